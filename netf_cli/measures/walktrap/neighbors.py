"""Each edge's squared distance, from the rows of a `table`.

The four rows of a tile are compared with four others at a time, so that each is read less often.
"""

from typing import Any

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, load, store, times_plus
from netf_cli.lanes.blocks import load_four, totals, zeros
from netf_cli.measures.walktrap.tiles import TILE, Tiles

_AT_ONCE = 512  # Columns. So much of a tile's neighbours stays in the cache for the next tile.
_ROUNDING = 1e-28  # Less than this share of a squared length is noise: equal vectors must tie at 0.


@routine
def fill_squares(
    entries: Floats,
    width: int,
    spacing: int,
    edges: Links,
    tiles: Tiles,
    scratch: Floats,
    squares: Floats,
) -> None:
    """`squares` comes as zeros."""
    n_nodes, others, place_of = len(edges.start) - 1, tiles.earlier, tiles.place_of
    for first in range(0, width, _AT_ONCE):
        columns, n_columns = entries[first:], min(_AT_ONCE, width - first)
        for top in range(0, n_nodes, TILE):
            for at in range(0, _list_earlier(tiles, top), TILE):
                _compare(columns, n_columns, spacing, top, others[at:], scratch[TILE * at :])
            for node in range(top, min(top + TILE, n_nodes)):
                for edge in range(edges.start[node], edges.start[node + 1]):
                    at = signed(place_of[edges.target[edge]])
                    squares[edge] += scratch[unsigned(TILE * at + node - top)]
    for node in range(n_nodes):
        noise = _ROUNDING * entries[unsigned(node * spacing + node)] ** 2
        for edge in range(edges.start[node], edges.start[node + 1]):
            squares[edge] = squares[edge] if squares[edge] > noise else 0.0


@inline
def _list_earlier(tiles: Tiles, top: int) -> int:
    """List the targets before the tile's last node, padded to fours. Returns how many they are."""
    n_listed = 0
    for target in tiles.target[tiles.start[top // TILE] : tiles.start[top // TILE + 1]]:
        tiles.earlier[unsigned(n_listed)], tiles.place_of[target] = target, n_listed
        n_listed += target < top + TILE - 1
    for padding in range(n_listed, n_listed + TILE - 1):
        tiles.earlier[unsigned(padding)] = top
    return n_listed


@inline
def _compare(
    entries: Floats, width: int, spacing: int, top: int, others: Nodes, found: Floats
) -> None:
    """Give `found` the squared distances of four rows from each of the first four `others`."""
    first = second = third = fourth = zeros()[:TILE]
    for column in range(0, width, WIDTH):
        rows = load_four(entries, top * spacing + column, spacing)
        first = _plus_squares(first, rows, load(entries, others[0] * spacing + column))
        second = _plus_squares(second, rows, load(entries, others[1] * spacing + column))
        third = _plus_squares(third, rows, load(entries, others[2] * spacing + column))
        fourth = _plus_squares(fourth, rows, load(entries, others[3] * spacing + column))
    store(found, 0, totals(first + second))
    store(found, WIDTH, totals(third + fourth))


@inline
def _plus_squares(sums: Any, rows: Any, other: Any) -> Any:
    apart = rows[0] - other, rows[1] - other, rows[2] - other, rows[3] - other
    return (
        times_plus(apart[0], apart[0], sums[0]),
        times_plus(apart[1], apart[1], sums[1]),
        times_plus(apart[2], apart[2], sums[2]),
        times_plus(apart[3], apart[3], sums[3]),
    )

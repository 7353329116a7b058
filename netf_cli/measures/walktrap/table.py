"""Distances from a table of all vectors, for graphs that are small or dense.

A community's row holds the *sum* of its members' vectors. A community is known by its first node.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes, both_ways
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDE, WIDTH, load_wide, splat_wide, store, times_plus
from netf_cli.measures.walktrap.chain import STEPS, Chain
from netf_cli.measures.walktrap.tiles import TILE, Tiles, Walks, first_step, new_tiles, step

_CACHED = 1 << 16  # So many entries of the table stay in the cache from writing to reading.
_ROUNDING = 1e-28  # Less than this share of a squared length is noise: equal vectors must tie at 0.


class Table(NamedTuple):
    entries: Floats
    width: int
    spacing: int
    """Of the rows. An odd number of blocks keeps them from competing for the same cache lines."""


def table_size(n_nodes: int) -> int:
    """The numbers that `new_table` needs room for."""
    return (n_nodes + TILE) * (n_nodes // WIDE + 4) * WIDE


@allocating
def new_table(chain: Chain, memory: Floats, squares: Floats) -> Table:
    """`squares` comes as zeros, and gets each edge's squared distance."""
    n_nodes, tiles = len(chain.stay), new_tiles(both_ways(chain.edges), chain.stay)
    width, n_lanes = -(-n_nodes // WIDE) * WIDE, (n_nodes + TILE) * WIDE
    table = Table(memory, width, width + WIDTH)
    rows = memory[n_nodes * table.spacing :]
    before = Walks(rows[:n_lanes], np.empty(len(tiles.start) - 1, np.uint32))
    after = Walks(rows[n_lanes : 2 * n_lanes], np.empty(len(tiles.start) - 1, np.uint32))
    _fill(table, chain, tiles, before, after, squares)
    return table


@routine
def _fill(
    table: Table, chain: Chain, tiles: Tiles, before: Walks, after: Walks, squares: Floats
) -> None:
    n_nodes, edges = len(chain.stay), chain.edges
    at_once = (_CACHED // table.width // WIDE + 1) * WIDE
    for first in range(0, table.width, at_once):
        stop = min(first + at_once, table.width)
        for column in range(first, stop, WIDE):
            _fill_columns(table, chain.scale, tiles, column, before, after)
        _add_distances(table, edges, first, stop, squares)
    for node in range(n_nodes):
        noise = _ROUNDING * table.entries[unsigned(node * table.spacing + node)] ** 2
        for edge in range(edges.start[node], edges.start[node + 1]):
            squares[edge] = squares[edge] if squares[edge] > noise else 0.0


@routine
def _fill_columns(
    table: Table, scale: Floats, tiles: Tiles, first: int, before: Walks, after: Walks
) -> None:
    """Walk from 32 nodes, one in each lane. S is symmetric, so that gives 32 columns of S⁴."""
    first_step(tiles, first, before)
    for _ in range(STEPS - 1):
        step(tiles, before, after)
        before, after = after, before
    for node in range(len(scale)):
        walked = splat_wide(scale[node]) * load_wide(before.held, node * WIDE)
        store(table.entries, node * table.spacing + first, walked)


@routine
def _add_distances(table: Table, edges: Links, first: int, stop: int, squares: Floats) -> None:
    entries, _, spacing = table
    for node in range(len(edges.start) - 1):
        for edge in range(edges.start[node], edges.start[node + 1]):
            other, apart = signed(edges.target[edge]), splat_wide(0.0)
            for column in range(first, stop, WIDE):
                own = load_wide(entries, node * spacing + column)
                difference = own - load_wide(entries, other * spacing + column)
                apart = times_plus(difference, difference, apart)
            squares[edge] += lanes.total(apart)


@inline
def separation(
    table: Table, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    entries, width, spacing = table
    apart = splat_wide(0.0)
    for column in range(0, width, WIDE):
        own = splat_wide(other_size) * load_wide(entries, one * spacing + column)
        difference = own - splat_wide(size) * load_wide(entries, other * spacing + column)
        apart = times_plus(difference, difference, apart)
    return lanes.total(apart)


@inline
def join(table: Table, kept: np.uint32, gone: np.uint32) -> None:
    entries, width, spacing = table
    for column in range(0, width, WIDE):
        at = kept * spacing + column
        store(entries, at, load_wide(entries, at) + load_wide(entries, gone * spacing + column))


@inline
def prefetch_coming(table: Table, coming: Nodes) -> None:
    """The processor sees for itself what comes next in a row."""

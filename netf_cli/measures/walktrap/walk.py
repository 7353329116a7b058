"""Four steps of the random walk, in 32 lanes at once.

With P the transition matrix and d the strengths, node k's vector has P⁴[k, s] / √d[s] as its
entry s. Starting lane s with 1 / √d[s] at node s and multiplying by P four times therefore gives
entry s of *every* node's vector. Only nodes within four links of a start get a row.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDE
from netf_cli.measures.walktrap.tiles import TILE, Tiles, new_tiles, step_tile

STEPS = 4
_LARGEST_FLOAT = np.finfo(np.float64).max
_LARGEST_SQUARE = 1e200
# Past this share of the links, or in a graph this small, every node gets a row without a search.
_NEARLY_ALL = 0.6
_FEW_NODES = 100
_PULL_WITHIN = 3  # Pulling costs about half of pushing per link, as it writes each row once.


class Walk(NamedTuple):
    graph: Links
    """Each edge both ways."""
    tiles: Tiles
    loop: Floats
    inverse_strength: Floats
    scale: Floats
    """1 / √strength, times one constant that keeps squares in range."""
    reached: Nodes
    """From index 1, the nodes reached, nearest first. `row_of` inverts it, with 0 for the rest."""
    row_of: Nodes
    ring_end: Nodes
    """Per step, the last row that it reaches; `ring_links` counts the links of those rows."""
    ring_links: Floats
    rows: Floats
    """32 lanes per node reached. Row 0 stays zero."""
    spare_rows: Floats


@allocating
def new_walk(graph: Links, loop: Floats, strength: Floats) -> Walk:
    """`strength` is each node's summed weight without its `loop`."""
    n_nodes = len(loop)
    inverse_strength, scale = np.empty(n_nodes, np.float64), np.empty(n_nodes, np.float64)
    weakest, strongest = np.inf, 0.0
    for node in range(n_nodes):
        weakest = min(weakest, strength[node] + loop[node])
        strongest = max(strongest, strength[node] + loop[node])
    constant = min(strongest, _LARGEST_SQUARE * weakest)
    for node in range(n_nodes):
        # Rows must stay finite: 0 · inf in an unused lane would count as a block past the end.
        inverse_strength[node] = min(1.0 / (strength[node] + loop[node]), _LARGEST_FLOAT)
        scale[node] = np.sqrt(constant * inverse_strength[node])
    return Walk(
        graph,
        new_tiles(graph, loop, inverse_strength),
        loop,
        inverse_strength,
        scale,
        np.empty(n_nodes + 2, np.uint32),
        np.zeros(n_nodes + TILE, np.uint32),
        np.zeros(STEPS + 1, np.uint32),
        np.empty(STEPS + 1, np.float64),
        lanes.aligned(np.empty((n_nodes + 2) * WIDE, np.float64)),
        lanes.aligned(np.empty((n_nodes + 2) * WIDE, np.float64)),
    )


@routine
def explore(walk: Walk, starts: Nodes) -> int:
    """Give rows to the nodes within reach of `starts`, these first. Returns the last row."""
    graph, reached, row_of = walk.graph, walk.reached, walk.row_of
    for row in range(1, walk.ring_end[STEPS] + 1):
        row_of[reached[row]] = 0
    last = len(starts)
    for index in range(last):
        reached[index + 1] = starts[index]
        row_of[starts[index]] = index + 1
    n_links = 0
    for step in range(STEPS + 1):
        ring_start = signed(walk.ring_end[step - 1]) if step else 0
        walk.ring_end[step] = last
        for row in range(ring_start + 1, last + 1):
            n_links += signed(graph.start[reached[row] + 1]) - graph.start[reached[row]]
        walk.ring_links[step] = n_links
        if step == STEPS or last == len(walk.loop):
            continue
        if n_links > _NEARLY_ALL * len(graph.target) or len(walk.loop) <= _FEW_NODES:
            for node in range(len(walk.loop)):  # Rows that stay zero cost less than the search.
                last = _reach(walk, np.uint32(node), last)
        else:
            for row in range(ring_start + 1, last + 1):
                for link in range(graph.start[reached[row]], graph.start[reached[row] + 1]):
                    last = _reach(walk, graph.target[link], last)
    return last


@routine
def enclose(walk: Walk, low: int, high: int) -> int:
    """Give rows to the nodes low..high - 1, then to those they link to. Returns the last row."""
    for row in range(1, walk.ring_end[STEPS] + 1):
        walk.row_of[walk.reached[row]] = 0
    last = 0
    for node in range(low, high):
        last = _reach(walk, np.uint32(node), last)
    for slot in range(walk.tiles.start[low // TILE], walk.tiles.start[-(-high // TILE)]):
        last = _reach(walk, walk.tiles.target[slot], last)
    walk.ring_end[STEPS] = last
    return last


@inline
def _reach(walk: Walk, node: np.uint32, last: int) -> int:
    """Give `node` the row after `last` unless it has one, without a branch. Returns the last."""
    known = walk.row_of[node]
    walk.reached[unsigned(last + 1)] = node
    last += known == 0
    walk.row_of[node] = known if known else np.uint32(last)
    return last


@routine
def walk_from_each(walk: Walk, sources: Nodes) -> int:
    """Leave in `rows` the entries at up to 32 `sources` of all vectors. Returns the last row."""
    last = explore(walk, sources)
    rows, spare = walk.rows, walk.spare_rows
    clear_rows(rows, signed(0), len(sources))
    for index in range(len(sources)):
        rows[(index + 1) * WIDE + index] = walk.scale[sources[index]]
    for step in range(STEPS):
        n_from, n_to = signed(walk.ring_end[step]), signed(walk.ring_end[step + 1])
        if walk.ring_links[step + 1] < _PULL_WITHIN * walk.ring_links[step]:
            clear_rows(rows, n_from + 1, last)
            _pull(walk, rows, spare, n_to)
        else:
            _push(walk, rows, spare, n_from, n_to)
        rows, spare = spare, rows
    return last


@routine
def clear_rows(rows: Floats, first: int, last: int) -> None:
    for row in range(first, last + 1):
        lanes.store(rows, row * WIDE, lanes.splat_wide(0.0))


@routine
def _pull(walk: Walk, before: Floats, after: Floats, n_to: int) -> None:
    """One step, in which each of the rows up to `n_to` reads its neighbours' rows."""
    for row in range(1, n_to + 1):
        tile = signed(walk.reached[row] // TILE)
        is_first = True  # Of the tile's nodes, the one with the lowest row does its work.
        for node in range(TILE * tile, TILE * tile + TILE):
            is_first &= (walk.row_of[node] == 0) | (walk.row_of[node] >= row)
        if is_first:
            step_tile(walk.tiles, tile, walk.row_of, before, after)
    clear_rows(after, signed(0), signed(0))


@routine
def _push(walk: Walk, before: Floats, after: Floats, n_from: int, n_to: int) -> None:
    """One step, in which each of the rows up to `n_from` adds itself to its neighbours' rows."""
    graph = walk.graph
    clear_rows(after, signed(0), n_to)
    for row in range(1, n_from + 1):
        node = walk.reached[row]
        held = lanes.load_wide(before, row * WIDE)
        kept = lanes.splat_wide(walk.loop[node]) * held
        lanes.store(after, row * WIDE, lanes.load_wide(after, row * WIDE) + kept)
        for link in range(graph.start[node], graph.start[node + 1]):
            at = signed(walk.row_of[graph.target[link]]) * WIDE
            sent = lanes.splat_wide(graph.weight[link]) * held
            lanes.store(after, at, lanes.load_wide(after, at) + sent)
    for row in range(1, n_to + 1):
        share = lanes.splat_wide(walk.inverse_strength[walk.reached[row]])
        lanes.store(after, row * WIDE, lanes.load_wide(after, row * WIDE) * share)


@routine
def walk_from_all(walk: Walk, members: Nodes) -> int:
    """Leave in `rows[row]` the sum of the `members`' vectors. Returns the last row.

    This walk runs forward from the members, in one lane, so a row is one number.
    """
    graph = walk.graph
    last = explore(walk, members)
    before, after = walk.rows, walk.spare_rows
    for row in range(1, len(members) + 1):
        before[row] = 1.0
    for step in range(STEPS):
        for row in range(1, walk.ring_end[step + 1] + 1):
            after[row] = 0.0
        for row in range(1, walk.ring_end[step] + 1):
            node = walk.reached[row]
            share = before[row] * walk.inverse_strength[node]
            after[row] += share * walk.loop[node]
            for link in range(graph.start[node], graph.start[node + 1]):
                after[walk.row_of[graph.target[link]]] += share * graph.weight[link]
        before, after = after, before
    for row in range(1, last + 1):
        before[row] *= walk.scale[walk.reached[row]]
    return last

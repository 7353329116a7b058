"""The inverse between each node near the root and all of its ancestors, not only its front.

Those nodes, the *crown*, have the wide fronts that make a `sweep` dear. With this table, a sweep
need not send their amounts on: it *parks* those along one path to the root, and pairs them off.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, load, mirrored, splat, store
from netf_cli.lanes.blocks import outer_plus, slanted_sum, zeros
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.series import Series, lowered, times

_AT_ONCE = 16  # Depths. So much of a front's rows stays in the cache from one node to the next.


class Crown(NamedTuple):
    walks: Floats
    """Its nodes' rows, which have a high series for each depth."""
    row: Nodes
    depth: Nodes
    anchor: Nodes
    """Per place: where its row begins; its depth; its lowest ancestor in the crown, or itself."""
    parked_row: Nodes
    parked_depth: Nodes
    parked: Floats
    """Scratch: each parked node's low series."""


@allocating
def no_crown(memory: Floats) -> Crown:
    none = np.empty(0, np.uint32)
    return Crown(memory[:0], none, none, none, none, none, memory[:0])


@allocating
def new_crown(
    tree: Tree, fronts: Fronts, factors: Floats, inverse: Floats, memory: Floats
) -> Crown:
    """Of the nodes with the largest subtrees, as many as `memory` has room for."""
    n_nodes, least = len(tree.node), _least_subtree(tree, len(memory) // WIDTH)
    row, anchor = np.empty(n_nodes, np.uint32), np.empty(n_nodes + 1, np.uint32)
    places, n_places, n_series, n_depths = np.empty(n_nodes, np.uint32), 0, 0, 0
    anchor[n_nodes] = n_nodes
    for place in range(n_nodes - 1, -1, -1):
        anchor[place] = anchor[tree.parent[place]]
        if place + 1 - tree.first[place] >= least:
            anchor[place], row[place], places[n_places] = place, n_series, place
            n_places, n_series = n_places + 1, n_series + signed(tree.depth[place]) + 1
            n_depths = max(n_depths, signed(tree.depth[place]) + 1)
    rows, depths = np.empty(n_depths, np.uint32), np.empty(n_depths, np.uint32)
    parked = lanes.aligned(np.empty((n_depths + 1) * WIDTH, np.float64))
    crown = Crown(memory, row, tree.depth, anchor, rows, depths, parked)
    path = np.empty(n_depths, np.uint32)
    for top in range(0, n_depths, _AT_ONCE):
        for place in places[:n_places]:
            if tree.depth[place] >= top:
                path[tree.depth[place]] = row[place]
                _fill(crown, fronts, factors, inverse, path, place, top)
    return crown


@routine
def _least_subtree(tree: Tree, most_series: int) -> int:
    least = 2
    while True:
        n_series = 0
        for place in range(len(tree.node)):
            n_series += (place + 1 - tree.first[place] >= least) * (signed(tree.depth[place]) + 1)
        if n_series <= most_series:
            return least
        least += least // 4 + 1


@routine
def _fill(
    crown: Crown,
    fronts: Fronts,
    factors: Floats,
    inverse: Floats,
    path: Nodes,
    place: np.uint32,
    top: int,
) -> None:
    """Some of a node's row, from `top` on: its factors times the rows of its front.

    `path` has its ancestors' rows.
    """
    walks, own, first = crown.walks, signed(crown.row[place]), signed(fronts.start[place])
    n_front, stop = fronts.start[place + 1] - first - 1, min(top + _AT_ONCE, crown.depth[place] + 1)
    rows, depths = crown.parked_row, crown.parked_depth
    for index in range(n_front):
        node = fronts.node[unsigned(first + 1 + index)]
        rows[unsigned(index)], depths[unsigned(index)] = crown.row[node], crown.depth[node]
    for depth in range(top, min(stop, signed(crown.depth[place]))):
        onward, row = zeros(), signed(path[depth])
        for index in range(unsigned(n_front)):
            at = rows[index] + depth if depths[index] >= depth else row + depths[index]
            factor = load(factors, (first + 1 + signed(index)) * WIDTH)
            onward = outer_plus(factor, load(walks, at * WIDTH), onward)
        store(walks, (own + depth) * WIDTH, lowered(slanted_sum(onward), 0.0))
    for entry in range(first, first + 1 + n_front):
        depth = signed(crown.depth[fronts.node[entry]])
        if top <= depth < stop:
            store(walks, (own + depth) * WIDTH, load(inverse, entry * WIDTH))


@inline
def lowest_anchor(crown: Crown, places: Nodes, end: int) -> int:
    """Where the path begins on which to park, or `end` for none."""
    lowest, most = end, -1
    for place in places[: len(crown.anchor)]:
        anchor = crown.anchor[place]
        if anchor != end and crown.depth[anchor] > most:
            lowest, most = signed(anchor), signed(crown.depth[anchor])
    return lowest


@inline
def park(crown: Crown, n_parked: int, place: np.uint32, low: Series) -> int:
    """Note a node's amount, if it has any. Returns how many are parked."""
    at = unsigned(n_parked)
    crown.parked_row[at], crown.parked_depth[at] = crown.row[place], crown.depth[place]
    store(crown.parked, n_parked * WIDTH, low)
    return n_parked + lanes.any_bit(low)


@routine
def among_parked(crown: Crown, n_parked: int) -> float:
    """The part of the square that each two of them have."""
    square, depths = splat(0.0), crown.parked_depth
    for lower in range(n_parked - 1):
        row, following = crown.parked_row[lower], crown.parked_row[lower + 1]
        low = load(crown.parked, lower * WIDTH)
        for upper in range(unsigned(lower + 1), unsigned(n_parked)):
            lanes.prefetch(crown.walks, (following + depths[upper]) * WIDTH)
            far = mirrored(load(crown.parked, upper * WIDTH))
            square += times(low, crown.walks, row + depths[upper]) * far
    return 2.0 * lanes.total(square)

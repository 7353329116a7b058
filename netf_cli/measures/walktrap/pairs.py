"""The pairs of adjacent communities, and what a merge makes of them.

Each pair has one record, which both of its communities list. Its *owner* is the one that changed
last, and only the owner queues for it. A record that is no longer needed is owned by nobody.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, unsigned

NOBODY = -1
_PAIR = np.dtype(
    [
        ("cost", "f8"),
        ("weight", "f8"),  # Of the edges between the two.
        ("owner", "i4"),
        ("other", "i4"),
        ("exact", "?"),  # Or else the cost is an estimate.
        ("touches_both", "?"),  # Whether `other` was adjacent to both parts of the owner.
    ],
    align=True,
)


class Pairs(NamedTuple):
    records: NDArray[Any]
    lists: Nodes
    """Community c's pairs are `lists[first[c]:stop[c]]`. Only one half is in use at a time."""
    first: Ints
    stop: Ints
    is_ranked: NDArray[np.bool_]
    """Per community, whether the queue has ranked its list since it was last written."""
    pair_with: Nodes
    """Scratch: per neighbour of a merging community, the pair plus 1."""


@allocating
def new_pairs(edges: Links, squares: Floats) -> Pairs:
    """A pair for each edge, from its squared distance. The lists take two places for each."""
    n_nodes, n_edges = len(edges.start) - 1, len(squares)
    pairs = Pairs(
        np.empty(n_edges, _PAIR),
        np.empty(2 * (4 * n_edges + n_nodes), np.uint32),
        np.empty(n_nodes, np.int64),
        np.zeros(n_nodes, np.int64),
        np.zeros(n_nodes, np.bool_),
        np.zeros(n_nodes, np.uint32),
    )
    for earlier in edges.target:
        pairs.stop[earlier] += 1
    vacant = 0
    for node in range(n_nodes):
        pairs.first[node], n_later = vacant, pairs.stop[node]
        for edge in range(edges.start[node], edges.start[node + 1]):
            pair, other = pairs.records[edge], edges.target[edge]
            pair.cost, pair.weight, pair.exact = 0.5 * squares[edge], edges.weight[edge], True
            pair.owner, pair.other = node, other
            pairs.lists[unsigned(vacant)] = pairs.lists[unsigned(pairs.stop[other])] = edge
            pairs.stop[other] += 1
            vacant += 1
        pairs.stop[node], vacant = vacant, vacant + n_later
    return pairs


@inline
def merge_pairs(pairs: Pairs, size: Floats, kept: int, gone: int, cost: float, vacant: int) -> int:
    """Give `kept` one pair for each neighbour of either, listed from `vacant`. Returns the end.

    `cost` is that of the merge, and `size` counts the members before it.
    """
    half = len(pairs.lists) // 2
    needed = pairs.stop[kept] - pairs.first[kept] + pairs.stop[gone] - pairs.first[gone]
    if vacant + needed >= (half if vacant < half else 2 * half):
        vacant = _move_lists(pairs, half if vacant < half else 0)
    first = vacant
    for part in (kept, gone):
        vacant = _take_over(pairs, size, kept, part, size[kept + gone - part], cost, vacant)
    for number in pairs.lists[first:vacant]:
        pair = pairs.records[number]
        other = np.uint32(pair.other)
        pair.cost = max(pair.cost, 0.0) / (size[kept] + size[gone] + size[other])
        pair.exact &= pair.touches_both
        pairs.pair_with[other] = 0
    pairs.first[kept], pairs.stop[kept], pairs.stop[gone] = first, vacant, pairs.first[gone]
    pairs.is_ranked[kept] = False
    return vacant


@inline
def _take_over(
    pairs: Pairs, size: Floats, heir: int, part: int, rest_size: float, cost: float, vacant: int
) -> int:
    """Give the pairs of one part of a merge to `heir`, listed from `vacant`. Returns the end.

    Their costs are left as the numerator of Lance and Williams' formula. That needs a neighbour's
    cost with each part; until the second turns up, the merge's own `cost` stands in for it.
    """
    for number in pairs.lists[pairs.first[part] : pairs.stop[part]]:
        pair = pairs.records[number]
        if pair.owner == NOBODY:
            continue
        other = np.uint32(pair.owner + pair.other - part)
        both_sizes = size[part] + size[other]
        if pairs.pair_with[other]:
            listed = pairs.records[np.uint32(pairs.pair_with[other] - 1)]
            listed.cost += both_sizes * pair.cost - both_sizes * cost
            listed.weight += pair.weight
            listed.exact, listed.touches_both = listed.exact & pair.exact, True
            pair.owner = NOBODY
        else:
            pair.cost = both_sizes * pair.cost + rest_size * cost
            pair.owner, pair.other, pair.touches_both = heir, other, False
            pairs.pair_with[other], pairs.lists[vacant] = number + 1, number
            vacant += 1
    return vacant


@routine
def _move_lists(pairs: Pairs, vacant: int) -> int:
    """Pack all lists into the other half of their array."""
    for community in range(len(pairs.first)):
        numbers = pairs.lists[pairs.first[community] : pairs.stop[community]]
        pairs.first[community] = vacant
        for number in numbers:
            pairs.lists[vacant] = number
            vacant += pairs.records[number].owner != NOBODY
        pairs.stop[community], pairs.is_ranked[community] = vacant, False
    return vacant

"""The pairs of adjacent communities, and what a merge makes of them.

Each pair has one record, which both of its communities list. Its *owner* is the one that changed
last, and only the owner queues for it. A record that is no longer needed is owned by nobody.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import prefetch
from netf_cli.measures.walktrap.chain import Weights

NOBODY = 0xFFFFFFFF
_PAIR = np.dtype(
    [
        ("cost", "f8"),
        ("weight", "f8"),  # Of the edges between the two.
        ("owner", "u4"),
        ("other", "u4"),
        ("exact", "?"),  # Or else the cost is an estimate.
        ("touches_both", "?"),  # Whether `other` was adjacent to both parts of the owner.
    ],
    align=True,
)
_COMMUNITY = np.dtype(
    [
        ("share", "f8"),  # Of the total weight.
        ("size", "u4"),
        ("first", "u4"),
        ("stop", "u4"),  # Of its list.
        ("queued", "u4"),  # The pair that it is queued for.
        ("pair_with", "u4"),  # While a neighbour merges, their pair plus 1.
        ("is_ranked", "?"),  # Whether the queue has ranked its list since that was written.
    ],
    align=True,
)
_PREFETCHED = 12


class Pairs(NamedTuple):
    records: NDArray[Any]
    communities: NDArray[Any]
    """Each is known by its first node."""
    lists: Nodes
    """Each community's pairs. Only one half is in use at a time."""


@allocating
def new_pairs(weights: Weights, squares: Floats) -> Pairs:
    """A pair for each edge, from its squared distance. The lists take two places for each."""
    edges, n_nodes, n_edges = weights.edges, len(weights.of_node), len(squares)
    records, communities = np.empty(n_edges, _PAIR), np.empty(n_nodes, _COMMUNITY)
    lists, place = np.empty(8 * n_edges + 2 * n_nodes, np.uint32), np.zeros(n_nodes, np.uint32)
    for earlier in edges.target:
        place[earlier] += 1
    vacant = 0
    for node in range(n_nodes):
        own, n_later = communities[node], place[node]
        own.share, own.size, own.first = weights.of_node[node], 1, vacant
        for edge in range(edges.start[node], edges.start[node + 1]):
            pair, other = records[edge], edges.target[edge]
            pair.cost, pair.weight, pair.exact = 0.5 * squares[edge], edges.weight[edge], True
            pair.owner, pair.other = node, other
            lists[unsigned(vacant)] = lists[place[other]] = edge
            place[other] += 1
            vacant += 1
        place[node], vacant = vacant, vacant + n_later
        own.stop, own.queued, own.pair_with, own.is_ranked = vacant, 0, 0, False
    return Pairs(records, communities, lists)


@inline
def merge_pairs(pairs: Pairs, kept: np.uint32, gone: np.uint32, cost: float, vacant: int) -> int:
    """Give `kept` one pair for each neighbour of either, listed from `vacant`. Returns the end.

    `cost` is that of the merge.
    """
    heir, rest, half = pairs.communities[kept], pairs.communities[gone], len(pairs.lists) // 2
    needed = signed(heir.stop - heir.first) + signed(rest.stop - rest.first)
    if vacant + needed >= (half if vacant < half else 2 * half):
        vacant = _move_lists(pairs, half if vacant < half else 0)
    first = vacant
    vacant = _take_over(pairs, kept, kept, float(rest.size) * cost, cost, vacant)
    vacant = _take_over(pairs, kept, gone, float(heir.size) * cost, cost, vacant)
    heir.size += rest.size
    heir.share += rest.share
    for place in range(unsigned(first), unsigned(vacant)):
        pair = pairs.records[pairs.lists[place]]
        other = pairs.communities[pair.other]
        pair.cost = max(pair.cost, 0.0) / (float(heir.size) + float(other.size))
        pair.exact &= pair.touches_both
        other.pair_with = 0
    heir.first, heir.stop, heir.is_ranked, rest.stop = first, vacant, False, rest.first
    return vacant


@inline
def _take_over(
    pairs: Pairs, heir: np.uint32, part: np.uint32, of_rest: float, cost: float, vacant: int
) -> int:
    """Give the pairs of one part of a merge to `heir`, listed from `vacant`. Returns the end.

    Their costs are left as the numerator of Lance and Williams' formula. That needs a neighbour's
    cost with each part; until the second turns up, the merge's own `cost` stands in for it.
    """
    own = pairs.communities[part]
    size = float(own.size)
    for place in range(own.first, own.stop):
        number = pairs.lists[place]
        pair = pairs.records[number]
        if pair.owner == NOBODY:
            continue
        neighbor = np.uint32(pair.owner ^ pair.other ^ part)
        other = pairs.communities[neighbor]
        both_sizes = size + float(other.size)
        if part != heir and other.pair_with:
            listed = pairs.records[np.uint32(other.pair_with - 1)]
            listed.cost += both_sizes * pair.cost - both_sizes * cost
            listed.weight += pair.weight
            listed.exact, listed.touches_both = listed.exact & pair.exact, True
            pair.owner = NOBODY
        else:
            pair.cost = both_sizes * pair.cost + of_rest
            pair.owner, pair.other, pair.touches_both = heir, neighbor, False
            other.pair_with, pairs.lists[unsigned(vacant)] = number + 1, number
            vacant += 1
    return vacant


@routine
def _move_lists(pairs: Pairs, vacant: int) -> int:
    """Pack all lists into the other half of their array."""
    for community in range(len(pairs.communities)):
        own = pairs.communities[community]
        numbers, own.first = pairs.lists[own.first : own.stop], vacant
        for number in numbers:
            pairs.lists[unsigned(vacant)] = number
            vacant += pairs.records[number].owner != NOBODY
        own.stop, own.is_ranked = vacant, False
    return vacant


@routine
def prefetch_pairs(pairs: Pairs, coming: Nodes, n_coming: int) -> int:
    """Start to fetch what the communities that come up next will need, one link at a time.

    `coming` has them in its even places. It gets those whose pair is still theirs, each followed by
    its partner. Returns how many places that fills.
    """
    records, communities, lists = pairs
    for community in coming[:n_coming:2]:
        prefetch(records, communities[community].queued)
        prefetch(lists, communities[community].first)
    n_kept = 0
    for community in coming[:n_coming:2]:
        pair = records[communities[community].queued]
        prefetch(communities, pair.other)
        _prefetch_list(pairs, community)
        coming[n_kept], coming[n_kept + 1] = community, pair.other
        n_kept += 2 * (pair.owner == community)
    for partner in coming[1:n_kept:2]:
        prefetch(lists, communities[partner].first)
    for place in range(0, n_kept, 2):
        if records[communities[coming[place]].queued].exact:
            _prefetch_list(pairs, coming[place + 1])
    return n_kept


@inline
def _prefetch_list(pairs: Pairs, community: np.uint32) -> None:
    own = pairs.communities[community]
    for place in range(own.first, min(own.stop, np.uint32(own.first + _PREFETCHED))):
        prefetch(pairs.records, pairs.lists[place])

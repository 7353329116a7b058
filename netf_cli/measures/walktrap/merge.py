"""Merge adjacent communities, cheapest first, and follow the modularity.

Merging A and B costs |A||B| / (|A| + |B|) times the squared distance between their mean vectors.
Each way to that distance gives it times (|A||B|)², which needs no division: their *separation*.

Losing a pair only makes a community's cheapest dearer, so a stale entry in the queue can wait until
it comes up. So can an estimated cost, and Walktrap's result depends on that.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, by_class, inline, routine, signed, unsigned
from netf_cli.measures.walktrap import table, walk
from netf_cli.measures.walktrap.chain import Weights
from netf_cli.measures.walktrap.factors import sweep, trails
from netf_cli.measures.walktrap.pairs import NOBODY, Pairs, merge_pairs, new_pairs, prefetch_pairs
from netf_cli.measures.walktrap.queue import (
    REGIONS,
    Queue,
    announce,
    front,
    is_empty,
    new_queue,
    remove,
    requeue,
)

_NINE_DECIMALS = 1e9  # Modularities that agree this far tie, and the first of them is the peak.
_PAST_THE_CACHE = 2500  # Nodes, from which it pays to fetch ahead, once in so many turns.
_TURNS = 16
_TALLY = np.dtype(
    [
        ("inner", "f8"),  # The modularity is the share of weight inside communities,
        ("expected", "f8"),  # less the share expected there.
        ("most_inner", "f8"),
        ("best", "f8"),
        ("n_merges", "i8"),
        ("n_to_best", "i8"),
        ("vacant", "i8"),  # In the lists of pairs.
    ],
    align=True,
)

Distances = table.Table | sweep.Sweep | trails.Trails | walk.Walk
_WAYS = {table.Table: table, sweep.Sweep: sweep, trails.Trails: trails, walk.Walk: walk}
_separation = by_class({kind: module.separation for kind, module in _WAYS.items()})
_join = by_class({kind: module.join for kind, module in _WAYS.items()})
_prefetch = by_class({kind: module.prefetch_coming for kind, module in _WAYS.items()})


class Cut(NamedTuple):
    """Where the modularity first peaks."""

    n_communities: int
    modularity: float
    merges: Nodes
    """A row (kept, gone) of two communities' first nodes for each merge that leads there."""


class Merging(NamedTuple):
    """All that it takes to go on, with the same way to the distances or another."""

    pairs: Pairs
    queue: Queue
    merges: Nodes
    tally: NDArray[Any]
    """One record."""
    coming: Nodes
    """Scratch: the communities to fetch ahead."""


@allocating
def best_cut(weights: Weights, squares: Floats, distances: Distances) -> Cut:
    merging = new_merging(weights, squares)
    merge_until(merging, distances, signed(1))
    return best_so_far(merging)


@allocating
def new_merging(weights: Weights, squares: Floats) -> Merging:
    """`squares` has each edge's squared distance."""
    pairs, tally = new_pairs(weights, squares), np.zeros(1, _TALLY)
    for share in weights.of_node:
        tally[0].expected += share * share
        tally[0].most_inner += share
    tally[0].vacant = 2 * len(pairs.records)
    merges = np.empty((len(weights.of_node), 2), np.uint32)
    return Merging(pairs, new_queue(pairs), merges, tally, np.empty(2 * REGIONS + 2, np.uint32))


@allocating
def best_so_far(merging: Merging) -> Cut:
    tally = merging.tally[0]
    return Cut(len(merging.merges) - tally.n_to_best, tally.best, merging.merges[: tally.n_to_best])


@routine
def merge_until(merging: Merging, distances: Distances, n_left: int) -> bool:
    """Stop at so many communities. Returns whether a better cut may still come."""
    pairs, queue, merges, _, coming = merging
    communities, tally, turn = pairs.communities, merging.tally[0], 0
    # The expected share only grows, so stop once even all weight inside could not beat the best.
    while not is_empty(queue) and tally.most_inner - tally.expected > tally.best:
        if len(communities) - tally.n_merges <= n_left:
            return True
        turn += len(communities) > _PAST_THE_CACHE
        if turn == _TURNS:
            turn, n_coming = 0, prefetch_pairs(pairs, coming, announce(queue, pairs, coming))
            _prefetch(distances, coming[:n_coming])
        community = front(queue)
        pair = pairs.records[communities[community].queued]
        own, other = communities[community], communities[pair.other]
        if pair.owner != community:
            pass  # A neighbour has merged since, and took the pair.
        elif not pair.exact:
            size, other_size = float(own.size), float(other.size)
            to_cost = 1.0 / (size * other_size * (size + other_size))
            pair.cost = to_cost * _separation(distances, community, size, pair.other, other_size)
            pair.exact = True
        else:
            tally.inner += pair.weight
            tally.expected += 2.0 * own.share * other.share
            community, gone = min(community, pair.other), max(community, pair.other)
            pair.owner = NOBODY
            tally.vacant = merge_pairs(pairs, community, gone, pair.cost, tally.vacant)
            _join(distances, community, gone)
            remove(queue, gone)
            _note(tally, merges, community, gone)
        requeue(queue, pairs, community)
    return False


@inline
def _note(tally: Any, merges: Nodes, kept: np.uint32, gone: np.uint32) -> None:
    merges[unsigned(tally.n_merges), 0], merges[unsigned(tally.n_merges), 1] = kept, gone
    tally.n_merges += 1
    modularity = tally.inner - tally.expected
    if round(modularity * _NINE_DECIMALS) > round(tally.best * _NINE_DECIMALS):
        tally.n_to_best, tally.best = tally.n_merges, modularity

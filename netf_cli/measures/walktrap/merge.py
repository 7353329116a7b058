"""Merge adjacent communities, cheapest first, and follow the modularity.

Merging A and B costs |A||B| / (|A| + |B|) times the squared distance between their mean vectors.
Each way to that distance gives it times (|A||B|)², which needs no division: their *separation*.

Losing a pair only makes a community's cheapest dearer, so a stale entry in the queue can wait until
it comes up. So can an estimated cost, and Walktrap's result depends on that.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, by_class, routine, unsigned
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


@allocating
def best_cut(weights: Weights, squares: Floats, distances: Distances) -> Cut:
    """`squares` has each edge's squared distance. The distances are used up."""
    n_nodes, pairs = len(weights.of_node), new_pairs(weights, squares)
    coming, merges = np.empty(2 * REGIONS + 2, np.uint32), np.empty((n_nodes, 2), np.uint32)
    n_merges, best = _merge(pairs, new_queue(pairs), distances, coming, merges)
    return Cut(n_nodes - n_merges, best, merges[:n_merges])


@routine
def _merge(
    pairs: Pairs, queue: Queue, distances: Distances, coming: Nodes, merges: Nodes
) -> tuple[int, float]:
    """The modularity is the share of weight inside communities, less the share expected there."""
    communities = pairs.communities
    inner = expected = most_inner = best = 0.0
    n_merges = n_to_best = best_rounded = turn = 0
    for node in range(len(communities)):
        expected += communities[node].share ** 2
        most_inner += communities[node].share
    vacant = 2 * len(pairs.records)
    # The expected share only grows, so stop once even all weight inside could not beat the best.
    while not is_empty(queue) and most_inner - expected > best:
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
            inner += pair.weight
            expected += 2.0 * own.share * other.share
            community, gone = min(community, pair.other), max(community, pair.other)
            pair.owner = NOBODY
            vacant = merge_pairs(pairs, community, gone, pair.cost, vacant)
            _join(distances, community, gone)
            remove(queue, gone)
            merges[unsigned(n_merges), 0], merges[unsigned(n_merges), 1] = community, gone
            n_merges += 1
            rounded = round((inner - expected) * _NINE_DECIMALS)
            if rounded > best_rounded:
                n_to_best, best, best_rounded = n_merges, inner - expected, rounded
        requeue(queue, pairs, community)
    return n_to_best, best

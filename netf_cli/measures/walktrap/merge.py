"""Merge adjacent communities, cheapest first, and follow the modularity.

The queue holds each community for the cheapest pair that it owns. Losing a pair only makes that
dearer, so a stale entry can wait until it comes up. So can an estimated cost, and Walktrap's result
depends on that.
"""

from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import inline, routine, signed, unsigned
from netf_cli.measures.walktrap.costs import Costs, exact_cost, join
from netf_cli.measures.walktrap.pairs import NOBODY, Pairs, merge_pairs
from netf_cli.measures.walktrap.queue import EMPTY, Queue, front, is_empty, key_of, requeue

_NINE_DECIMALS = 1e9  # Modularities that agree this far tie, and the first of them is the peak.


@routine
def best_cut(
    pairs: Pairs, queue: Queue, costs: Costs, strength: Floats, total: float, merges: Nodes
) -> tuple[int, float]:
    """The number of communities, and the modularity, where the curve first peaks.

    `strength` leaves loops out, and is used up. `total` counts each edge and loop once.
    The modularity is the share of weight inside communities, less the share expected there.
    Each merge fills a row of `merges` with the community that is kept and the one that is gone.
    """
    n_left = best_count = len(strength)
    inner = expected = most_inner = best = 0.0
    best_rounded = 0
    share = strength
    for node in range(n_left):
        share[node] = 0.5 * strength[node] / total
        expected += share[node] ** 2
        most_inner += share[node]
        _queue_cheapest(pairs, queue, node)
    vacant = 2 * len(pairs.records)
    # The expected share only grows, so stop once even all weight inside could not beat the best.
    while not is_empty(queue) and most_inner - expected > best:
        community = front(queue)
        pair = pairs.records[queue.pair[community]]
        if pair.owner != community:  # A neighbour has merged since, and took the pair.
            _queue_cheapest(pairs, queue, community)
        elif not pair.exact:
            pair.cost, pair.exact = exact_cost(costs, community, signed(pair.other)), True
            _queue_cheapest(pairs, queue, community)
        else:
            kept, gone = min(community, pair.other), max(community, pair.other)
            pair.owner = NOBODY
            vacant = merge_pairs(pairs, costs.size, kept, gone, pair.cost, vacant)
            join(costs, kept, gone)
            requeue(queue, gone, signed(EMPTY))
            _queue_cheapest(pairs, queue, kept)

            inner += pair.weight / total
            expected += 2.0 * share[kept] * share[gone]
            share[kept] += share[gone]
            merges[len(share) - n_left, 0], merges[len(share) - n_left, 1] = kept, gone
            n_left -= 1
            rounded = round((inner - expected) * _NINE_DECIMALS)
            if rounded > best_rounded:
                best_count, best, best_rounded = n_left, inner - expected, rounded
    return best_count, best


@inline
def _queue_cheapest(pairs: Pairs, queue: Queue, community: int) -> None:
    """Queue a community for its cheapest own pair; of equals, the first in its list."""
    first, least = pairs.first[community], EMPTY
    for index in range(pairs.stop[community] - first):
        pair = pairs.records[pairs.lists[unsigned(first + index)]]
        key = key_of(queue, pair.cost, index)
        least = min(least, key if pair.owner == community else EMPTY)
    if least != EMPTY:
        queue.pair[community] = pairs.lists[first + (least & queue.index_mask)]
    requeue(queue, community, least)

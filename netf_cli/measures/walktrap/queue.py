"""The queue of merges, which holds each community for the cheapest pair that it owns.

A key is one integer: a cost rounded to about 11 digits, then an index. Costs that differ only by
rounding noise therefore tie, and a tie goes to the lower index. Keys compete in a *tournament*: an
array whose place i holds the lesser key of places 2i and 2i + 1. The second half are the entrants.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.measures.walktrap.pairs import Pairs

_EMPTY = np.iinfo(np.int64).max
_MIN_INDEX_BITS = 16
_RUN = 32  # A hub's list is long, so it is ranked in runs of this many pairs.


class Queue(NamedTuple):
    tournament: Ints
    pair: Nodes
    """Per community, the pair that it is queued for."""
    of_runs: Ints
    """A tournament for each long list, at an eighth of that list's own place."""
    index_mask: int


@allocating
def new_queue(pairs: Pairs) -> Queue:
    n_communities, n_entrants = len(pairs.first), 1
    while n_entrants <= n_communities:
        n_entrants *= 2
    tournament = np.empty(2 * n_entrants, np.int64)
    for place in range(len(tournament)):
        tournament[place] = _EMPTY
    pair, of_runs = np.empty(n_communities, np.uint32), np.empty(len(pairs.lists) // 8, np.int64)
    return Queue(tournament, pair, of_runs, max(n_entrants, 1 << _MIN_INDEX_BITS) - 1)


@inline
def is_empty(queue: Queue) -> bool:
    return queue.tournament[1] == _EMPTY


@inline
def front(queue: Queue) -> int:
    """The community with the least key."""
    return queue.tournament[1] & queue.index_mask


@inline
def remove(queue: Queue, community: int) -> None:
    _enter(queue.tournament, len(queue.tournament) // 2 + community, signed(_EMPTY))


@inline
def requeue(queue: Queue, pairs: Pairs, community: int) -> None:
    """Queue a community for its cheapest own pair; of equals, the first in its list."""
    first, length = pairs.first[community], pairs.stop[community] - pairs.first[community]
    if length <= 2 * _RUN:
        key = _least(queue, pairs, community, signed(0), length)
    else:
        key = _least_of_runs(queue, pairs, community)
    if key != _EMPTY:
        queue.pair[community] = pairs.lists[unsigned(first + (key & queue.index_mask))]
        key = key & ~queue.index_mask | community
    _enter(queue.tournament, len(queue.tournament) // 2 + community, key)


@inline
def _least(queue: Queue, pairs: Pairs, community: int, start: int, stop: int) -> int:
    """The least key of the pairs that it owns in this part of its list."""
    first, least = pairs.first[community], _EMPTY
    for index in range(start, stop):
        pair = pairs.records[pairs.lists[unsigned(first + index)]]
        # The bits of a float that is not negative sort as its value does.
        bits = signed(np.float64(pair.cost).view(np.int64))
        key = (bits + queue.index_mask // 2) & ~queue.index_mask | index
        least = min(least, key if pair.owner == community else _EMPTY)
    return least


@routine
def _least_of_runs(queue: Queue, pairs: Pairs, community: int) -> int:
    """Once a list is ranked, only the run that won is read again. Others may be stale: too low."""
    length = pairs.stop[community] - pairs.first[community]
    n_runs, tournament = -(-length // _RUN), queue.of_runs[pairs.first[community] // 8 :]
    if pairs.is_ranked[community]:
        run = (tournament[1] & queue.index_mask) // _RUN
        key = _least(queue, pairs, community, run * _RUN, min(run * _RUN + _RUN, length))
        _enter(tournament, n_runs + run, key)
        return signed(tournament[1])
    for run in range(n_runs):
        key = _least(queue, pairs, community, run * _RUN, min(run * _RUN + _RUN, length))
        tournament[n_runs + run] = key
    for place in range(n_runs - 1, 0, -1):
        tournament[place] = min(tournament[2 * place], tournament[2 * place + 1])
    pairs.is_ranked[community] = True
    return signed(tournament[1])


@inline
def _enter(tournament: Ints, place: int, key: int) -> None:
    at = unsigned(place)
    while at > 1:
        tournament[at] = key
        key = min(key, tournament[at ^ unsigned(1)])
        at >>= unsigned(1)
    tournament[1] = key

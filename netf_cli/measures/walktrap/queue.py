"""The queue of merges, which holds each community for the cheapest pair that it owns.

A key is one integer: a cost, then an index in place of its last 16 or more bits. Costs that differ
only by rounding noise therefore tie, and a tie goes to the lower index.

Keys compete in a *tournament*: an array whose place i holds the lesser key of places 2i and 2i + 1.
The second half are the entrants.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import prefetch
from netf_cli.measures.walktrap.pairs import Pairs

_EMPTY = np.iinfo(np.int64).max
_MIN_INDEX_BITS = 16
REGIONS = 64
_COLD_LEVELS = 6
_RUN = 32  # A hub's list is long, so it is ranked in runs of this many pairs.


class Queue(NamedTuple):
    tournament: Ints
    of_runs: Ints
    """A tournament for each long list, at an eighth of that list's own place."""
    announced: Ints
    """Per region of the tournament, the last winner that `announce` gave."""
    index_mask: int


@allocating
def new_queue(pairs: Pairs) -> Queue:
    n_communities, n_entrants = len(pairs.communities), 1
    while n_entrants <= n_communities:
        n_entrants *= 2
    tournament = np.empty(2 * n_entrants, np.int64)
    of_runs, announced = np.empty(len(pairs.lists) // 8, np.int64), np.zeros(REGIONS, np.int64)
    queue = Queue(tournament, of_runs, announced, max(n_entrants, 1 << _MIN_INDEX_BITS) - 1)
    _fill(queue, pairs)
    return queue


@routine
def _fill(queue: Queue, pairs: Pairs) -> None:
    n_entrants = len(queue.tournament) // 2
    for community in range(n_entrants):
        is_one = community < len(pairs.communities)
        key = _choose(queue, pairs, np.uint32(community)) if is_one else _EMPTY
        queue.tournament[unsigned(n_entrants + community)] = key
    _play(queue.tournament, n_entrants)


@inline
def is_empty(queue: Queue) -> bool:
    return queue.tournament[1] == _EMPTY


@inline
def front(queue: Queue) -> np.uint32:
    """The community with the least key."""
    return np.uint32(queue.tournament[1] & queue.index_mask)


@inline
def remove(queue: Queue, community: np.uint32) -> None:
    _enter(queue.tournament, len(queue.tournament) // 2 + signed(community), signed(_EMPTY))


@inline
def requeue(queue: Queue, pairs: Pairs, community: np.uint32) -> None:
    _enter(
        queue.tournament,
        len(queue.tournament) // 2 + signed(community),
        _choose(queue, pairs, community),
    )


@inline
def _choose(queue: Queue, pairs: Pairs, community: np.uint32) -> int:
    """Note a community's cheapest own pair; of equals, the first in its list. Returns its key."""
    own = pairs.communities[community]
    length = signed(own.stop - own.first)
    if length <= 2 * _RUN:
        key = _least(queue, pairs, community, signed(0), length)
    else:
        key = _least_of_runs(queue, pairs, community)
    if key != _EMPTY:
        own.queued = pairs.lists[unsigned(own.first + (key & queue.index_mask))]
        key = key & ~queue.index_mask | signed(community)
    return key


@routine
def announce(queue: Queue, pairs: Pairs, coming: Nodes) -> int:
    """Put each region's new winner, which will come up soon, in an even place. Returns the end."""
    n_coming, n_entrants = 0, len(queue.tournament) // 2
    for region in range(REGIONS):
        key = queue.tournament[REGIONS + region]
        coming[unsigned(n_coming)] = key & queue.index_mask
        n_coming += 2 * ((key != queue.announced[region]) & (key != _EMPTY))
        queue.announced[region] = key
    for community in coming[:n_coming:2]:
        prefetch(pairs.communities, community)
        for level in range(_COLD_LEVELS):
            prefetch(queue.tournament, (n_entrants + community) >> level)
    return n_coming


@inline
def _least(queue: Queue, pairs: Pairs, community: np.uint32, start: int, stop: int) -> int:
    """The least key of the pairs that it owns in this part of its list."""
    first, least = pairs.communities[community].first, _EMPTY
    for index in range(start, stop):
        pair = pairs.records[pairs.lists[unsigned(first + index)]]
        # The bits of a float that is not negative sort as its value does.
        bits = signed(np.float64(pair.cost).view(np.int64))
        key = (bits + queue.index_mask // 2) & ~queue.index_mask | index
        least = min(least, key if pair.owner == community else _EMPTY)
    return least


@routine
def _least_of_runs(queue: Queue, pairs: Pairs, community: np.uint32) -> int:
    """Once a list is ranked, only the run that won is read again. Others may be stale: too low."""
    own = pairs.communities[community]
    length = signed(own.stop - own.first)
    n_runs, tournament = -(-length // _RUN), queue.of_runs[own.first // 8 :]
    if own.is_ranked:
        run = (tournament[1] & queue.index_mask) // _RUN
        key = _least(queue, pairs, community, run * _RUN, min(run * _RUN + _RUN, length))
        _enter(tournament, n_runs + run, key)
        return signed(tournament[1])
    for run in range(n_runs):
        key = _least(queue, pairs, community, run * _RUN, min(run * _RUN + _RUN, length))
        tournament[n_runs + run] = key
    _play(tournament, n_runs)
    own.is_ranked = True
    return signed(tournament[1])


@inline
def _play(tournament: Ints, n_entrants: int) -> None:
    for place in range(n_entrants - 1, 0, -1):
        keys = tournament[unsigned(2 * place)], tournament[unsigned(2 * place + 1)]
        tournament[unsigned(place)] = min(keys)


@inline
def _enter(tournament: Ints, place: int, key: int) -> None:
    at = unsigned(place)
    while at > 1:
        tournament[at] = key
        key = min(key, tournament[at ^ unsigned(1)])
        at >>= unsigned(1)
    tournament[1] = key

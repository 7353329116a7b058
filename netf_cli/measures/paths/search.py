"""Breadth-first search from 512 sources at once: each node holds one bit for each source."""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Ints
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, unsigned
from netf_cli.lanes import BITS, WIDTH

_GATHER_FROM = 3  # From a frontier of a third of the nodes on, gathering beats advancing.


class Search(NamedTuple):
    seen: Ints
    """Per node, 8 words: the sources that have reached it."""
    fresh: Ints
    """The sources that reached it at this level, for nodes in the frontier."""
    arriving: Ints
    """The sources on their way to it; all zero between levels."""
    frontier: Nodes
    touched: Nodes
    """The nodes with sources arriving, and `is_touched` marks them."""
    is_touched: Nodes


@allocating
def new_search(n_nodes: int) -> Search:
    return Search(
        lanes.aligned(np.zeros((n_nodes + 1) * WIDTH, np.int64)),
        lanes.aligned(np.empty((n_nodes + 1) * WIDTH, np.int64)),
        lanes.aligned(np.zeros((n_nodes + 1) * WIDTH, np.int64)),
        np.empty(n_nodes + 1, np.uint32),
        np.empty(n_nodes + 1, np.uint32),
        np.zeros(n_nodes, np.uint32),
    )


@routine
def start_search(search: Search, low: int, high: int, first: int) -> int:
    """Start in the nodes low..high - 1 from up to 512 sources from `first` on. Returns how many."""
    for node in range(low, high):
        lanes.store(search.seen, node * WIDTH, lanes.splat(0.0))
    n_sources = min(BITS, high - first)
    for bit in range(n_sources):
        at = (first + bit) * WIDTH
        search.seen[at + (bit >> 6)] = 1 << (bit & 63)
        search.frontier[bit] = first + bit
    for at in range(first * WIDTH, (first + n_sources) * WIDTH, WIDTH):
        lanes.store(search.fresh, at, lanes.load(search.seen, at))
    return n_sources


@inline
def next_level(
    search: Search, graph: Links, directed: bool, n_active: int, n_sources: int, low: int, high: int
) -> tuple[int, int]:
    """Go one link further. Returns the frontier's size, and the pairs newly connected."""
    if not directed and _GATHER_FROM * n_active > high - low:
        return _settle(search, _gather(search, graph, low, high, n_sources))
    return _settle(search, _advance(search, graph, n_active, low, high))


@routine
def _advance(search: Search, graph: Links, n_active: int, low: int, high: int) -> int:
    """Send the frontier's sources along its links into low..high - 1. Returns the nodes touched."""
    n_touched = 0
    for position in range(n_active):
        node = search.frontier[position]
        sources = lanes.load(search.fresh, node * WIDTH)
        for link in range(graph.start[node], graph.start[node + 1]):
            other = graph.target[link]
            if low <= other < high:
                at = other * WIDTH
                arriving = lanes.union(lanes.load(search.arriving, at), sources)
                lanes.store(search.arriving, at, arriving)
                search.touched[n_touched] = other
                n_touched += search.is_touched[other] == 0
                search.is_touched[other] = 1
    return n_touched


@routine
def _gather(search: Search, graph: Links, low: int, high: int, n_sources: int) -> int:
    """Let each node of low..high - 1 take all that its neighbours have seen, which is quicker than
    `_advance` when most are in the frontier. Returns the nodes touched."""
    n_touched = 0
    for node in range(low, high):
        search.touched[unsigned(n_touched)] = node
        n_touched += lanes.count_bits(lanes.load(search.seen, node * WIDTH)) < n_sources
    for node in search.touched[:n_touched]:
        arriving = lanes.splat(0.0)
        for link in range(graph.start[node], graph.start[node + 1]):
            arriving = lanes.union(arriving, lanes.load(search.seen, graph.target[link] * WIDTH))
        lanes.store(search.arriving, node * WIDTH, arriving)
    return n_touched


@routine
def _settle(search: Search, n_touched: int) -> tuple[int, int]:
    """Make the next frontier. Returns its size, and the (source, node) pairs newly connected."""
    n_active = n_found = 0
    for position in range(n_touched):
        node = search.touched[position]
        at = node * WIDTH
        seen = lanes.load(search.seen, at)
        fresh = lanes.without(lanes.load(search.arriving, at), seen)
        lanes.store(search.arriving, at, lanes.splat(0.0))
        lanes.store(search.seen, at, lanes.union(seen, fresh))
        lanes.store(search.fresh, at, fresh)
        search.is_touched[node] = 0
        search.frontier[n_active] = node
        n_active += lanes.any_bit(fresh)
        n_found += lanes.count_bits(fresh)
    return n_active, n_found

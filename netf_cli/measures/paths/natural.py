"""Path length of a natural visibility graph, by cutting time at points that no edge passes over.

A piece is a stretch of time. Its *gates* are the outside nodes that link into it; all are earlier
cuts, whose true distances to the piece's nodes are known. A path across a new cut goes through
the cut or a gate, so those distances give all pairs across it. Pieces that are short, or will not
cut cheaply, are searched in full.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Ints
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import BITS, WIDTH
from netf_cli.measures.paths.profiles import FAR, TOO_MANY, Distances, sum_across
from netf_cli.measures.paths.search import Search, advance, gather, new_search, settle, start_search

_MAX_DEPTH = 62  # A set of depths is the bits of one integer.
_GATHER_FROM = 3  # From a frontier of a third of the piece on, gathering beats advancing.


class _Cuts(NamedTuple):
    """The cuts that enclose the piece in hand, by depth. A set of gates is a bit mask of depths."""

    node: Ints
    distance: Distances
    """(depth, nodes): from the cut to each node of the piece that it cut."""
    listed: Ints
    """Scratch: the depths in a mask, as a list."""


@allocating
def natural_path_length(graph: Links) -> float:
    """`graph` lists each edge both ways, targets rising."""
    n_nodes = len(graph.start) - 1
    n_depths = _MAX_DEPTH if n_nodes > BITS else 0
    cuts = _Cuts(
        np.empty(n_depths, np.int64),
        np.empty((n_depths, n_nodes), np.int32),
        np.empty(n_depths, np.int64),
    )
    search = new_search(n_nodes)
    pieces = [(signed(0), n_nodes, signed(0), signed(0))]
    summed = 0.0
    while pieces:
        low, high, depth, gates = pieces.pop()  # The nodes low..high - 1, inside `depth` cuts.
        gates = _still_linked(graph, cuts, gates, low, high)
        across = TOO_MANY
        if high - low > BITS and depth < n_depths:
            cut = cuts.node[depth] = _most_central_cut(graph, low, high)
            if _worth_cutting(low, cut, high, lanes.count_bits(gates)):
                from_cut = _measure_from_cut(graph, cuts, depth, gates, low, high, search.frontier)
                across = _pairs_across(graph, cuts, gates | 1 << depth, low, cut, high)
        if across == TOO_MANY:
            summed += _pairs_within(graph, cuts, gates, low, high, search)
            continue
        summed += 2.0 * (from_cut + across)
        for side_low, side_high in ((low, cut), (cut + 1, high)):
            if side_high - side_low > 1:
                pieces.append((side_low, side_high, depth + 1, gates | 1 << depth))
    return summed / (n_nodes * (n_nodes - 1.0))


@routine
def _links_into(graph: Links, node: int, low: int, high: int) -> tuple[int, int]:
    """The run of `node`'s links that end in low..high - 1."""
    first, stop = signed(graph.start[node]), signed(graph.start[node + 1])
    while first < stop and graph.target[first] < low:
        first += 1
    while first < stop and graph.target[stop - 1] >= high:
        stop -= 1
    return first, stop


@routine
def _still_linked(graph: Links, cuts: _Cuts, gates: int, low: int, high: int) -> int:
    """Those of `gates` that link into low..high - 1."""
    linked = 0
    for depth in range(_MAX_DEPTH):
        if gates >> depth & 1:
            first, stop = _links_into(graph, cuts.node[depth], low, high)
            linked |= signed(first < stop) << depth
    return linked


@routine
def _list_depths(cuts: _Cuts, gates: int) -> int:
    """Put the depths in a mask into `cuts.listed`. Returns how many there are."""
    n_gates = 0
    for depth in range(_MAX_DEPTH):
        if gates >> depth & 1:
            cuts.listed[n_gates] = depth
            n_gates += 1
    return n_gates


@routine
def _most_central_cut(graph: Links, low: int, high: int) -> int:
    """Hop along the longest links: no edge of the piece passes over the nodes on the way."""
    before = after = low
    while 2 * after < low + high - 1:
        _, stop = _links_into(graph, after, low, high)
        before, after = after, signed(graph.target[stop - 1])
    return before if before - low >= high - 1 - after else after


@inline
def _worth_cutting(low: int, cut: int, high: int, n_gates: int) -> bool:
    """A cut near an end saves nothing yet, but may open the way; only long pieces can afford it."""
    return 8 * min(cut - low, high - cut) > high - low or high - low > 2 * BITS * (n_gates + 1)


@routine
def _measure_from_cut(
    graph: Links, cuts: _Cuts, depth: int, gates: int, low: int, high: int, queue: Nodes
) -> float:
    """Fill in the new cut's distances, by ways inside the piece or through a gate; sum them."""
    cut, distance = cuts.node[depth], cuts.distance[depth]
    for node in range(low, high):
        distance[node] = FAR
    distance[cut], queue[0] = 0, cut
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        head += 1
        for link in range(graph.start[node], graph.start[node + 1]):
            other = graph.target[link]
            if low <= other < high:
                queue[tail] = other
                tail += distance[other] == FAR
                distance[other] = min(distance[other], distance[node] + 1)
    for gate in cuts.listed[: _list_depths(cuts, gates)]:
        from_gate = cuts.distance[gate]
        to_gate = from_gate[cut]
        for node in range(unsigned(low), unsigned(high)):
            distance[node] = min(distance[node], to_gate + from_gate[node])
    summed = 0
    for node in range(low, high):
        summed += distance[node]
    return float(summed)


@allocating
def _pairs_across(graph: Links, cuts: _Cuts, gates: int, low: int, cut: int, high: int) -> float:
    """Sum the distances from left of the cut to right of it, or give TOO_MANY."""
    if cut == low or cut == high - 1:
        return 0.0
    # Every such path leaves either side through one of that side's own gates.
    left_gates = _still_linked(graph, cuts, gates, low, cut)
    right_gates = _still_linked(graph, cuts, gates, cut + 1, high)
    fewer = lanes.count_bits(left_gates) < lanes.count_bits(right_gates)
    depths = cuts.listed[: _list_depths(cuts, left_gates if fewer else right_gates)]
    return sum_across(cuts.distance, depths, low, cut, high)


@routine
def _pairs_within(
    graph: Links, cuts: _Cuts, gates: int, low: int, high: int, search: Search
) -> float:
    """Sum the distances over the piece's ordered pairs by search."""
    depths = cuts.listed[: _list_depths(cuts, gates)]
    summed = 0.0
    for first in range(low, high, BITS):
        n_active = n_sources = start_search(search, low, high, first)
        unreached = n_sources * (high - low - 1)
        level = 0
        while unreached:
            for depth in depths:
                gate, from_sources = cuts.node[depth], cuts.distance[depth, first:]
                search.frontier[n_active] = gate
                n_active += _let_in(search, gate, from_sources[:n_sources], level)
            summed += unreached
            if _GATHER_FROM * n_active > high - low:
                n_touched = gather(search, graph, low, high, n_sources)
            else:
                n_touched = advance(search, graph, n_active, low, high)
            n_active, n_found = settle(search, n_touched)
            unreached -= n_found
            level += 1
    return summed


@inline
def _let_in(search: Search, gate: int, from_sources: Distances, level: int) -> bool:
    """Mark at a gate the sources that are known to be `level` links away. Returns if any are."""
    for word in range(WIDTH):
        bits = 0
        for bit in range(min(64, len(from_sources) - 64 * word)):
            bits |= signed(from_sources[unsigned(64 * word + bit)] == level) << bit
        search.fresh[gate * WIDTH + word] = search.seen[gate * WIDTH + word] = bits
    return lanes.any_bit(lanes.load(search.fresh, gate * WIDTH))

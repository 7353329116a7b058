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
from netf_cli.measures.paths.search import Search, new_search, next_level, start_search

_MAX_DEPTH = 128
_NODES_PER_DEPTH = 64  # Short series get room for fewer cuts.
_NODES_PER_GATE = 700


class _Cuts(NamedTuple):
    """The cuts that enclose the piece in hand. Each is known by its depth."""

    node: Ints
    distance: Distances
    """(depth, nodes): from the cut to each node of the piece that it cut."""


@allocating
def natural_path_length(graph: Links) -> float:
    """`graph` lists each edge both ways, targets rising."""
    n_nodes = len(graph.start) - 1
    n_depths = min(_MAX_DEPTH, n_nodes // _NODES_PER_DEPTH)
    cuts = _Cuts(np.empty(n_depths, np.int64), np.empty((n_depths, n_nodes), np.int32))
    search = new_search(n_nodes)
    pieces = [(signed(0), n_nodes, signed(0))]
    summed = 0.0
    while pieces:
        low, high, depth = pieces.pop()  # The nodes low..high - 1, inside `depth` cuts.
        gates = _gates(graph, cuts, depth, low, high)
        across = TOO_MANY
        if high - low > BITS and depth < n_depths:
            cut = cuts.node[depth] = _most_central_cut(graph, low, high)
            if _worth_cutting(low, cut, high, len(gates)):
                from_cut = _measure_from_cut(graph, cuts, depth, gates, low, high, search.frontier)
                across = _pairs_across(graph, cuts, depth + 1, low, cut, high)
        if across == TOO_MANY:
            summed += _pairs_within(graph, cuts, gates, low, high, search)
            continue
        summed += 2.0 * (from_cut + across)
        for side_low, side_high in ((low, cut), (cut + 1, high)):
            if side_high - side_low > 1:
                pieces.append((side_low, side_high, depth + 1))
    return summed / (n_nodes * (n_nodes - 1.0))


@routine
def _last_before(graph: Links, node: int, high: int) -> int:
    """`node`'s last neighbour before `high`, or -1."""
    first, stop = signed(graph.start[node]), signed(graph.start[node + 1])
    last = -1
    while first < stop:
        middle = (first + stop) // 2
        if graph.target[middle] < high:
            first, last = middle + 1, signed(graph.target[middle])
        else:
            stop = middle
    return last


@allocating
def _gates(graph: Links, cuts: _Cuts, n_cuts: int, low: int, high: int) -> Ints:
    """Those of the first cuts that link into low..high - 1."""
    gates, n_gates = np.empty(n_cuts, np.int64), 0
    for depth in range(n_cuts):
        gates[n_gates] = depth
        n_gates += _last_before(graph, cuts.node[depth], high) >= low
    return gates[:n_gates]


@routine
def _most_central_cut(graph: Links, low: int, high: int) -> int:
    """Hop along the longest links: no edge of the piece passes over the nodes on the way."""
    before = after = low
    while 2 * after < low + high - 1:
        before, after = after, _last_before(graph, after, high)
    return before if before - low >= high - 1 - after else after


@inline
def _worth_cutting(low: int, cut: int, high: int, n_gates: int) -> bool:
    """A cut near an end saves nothing yet, but may open the way; only long pieces can afford it."""
    is_central = 8 * min(cut - low, high - cut) > high - low
    return is_central or high - low > _NODES_PER_GATE * (n_gates + 1)


@routine
def _measure_from_cut(
    graph: Links, cuts: _Cuts, depth: int, gates: Ints, low: int, high: int, queue: Nodes
) -> float:
    """Fill in the new cut's distances, and sum them.

    Those through the gates come first, so the search ends wherever it finds no shorter way.
    """
    cut, distance = cuts.node[depth], cuts.distance[depth]
    for node in range(low, high):
        distance[node] = FAR
    for gate in gates:
        if not _is_on_detour(cuts, gates, gate, cut):
            from_gate = cuts.distance[gate]
            to_gate = from_gate[cut]
            for node in range(unsigned(low), unsigned(high)):
                distance[node] = min(distance[node], np.int32(to_gate + from_gate[node]))
    distance[cut], queue[0] = 0, cut
    head, tail = 0, 1
    while head < tail:
        node = queue[head]
        head, onward = head + 1, distance[node] + 1
        for link in range(graph.start[node], graph.start[node + 1]):
            other = graph.target[link]
            if low <= other < high:
                queue[unsigned(tail)] = other
                tail += distance[other] > onward
                distance[other] = min(distance[other], onward)
    summed = 0
    for node in range(low, high):
        summed += distance[node]
    return float(summed)


@inline
def _is_on_detour(cuts: _Cuts, gates: Ints, gate: int, node: int) -> bool:
    """Whether another gate lies on a shortest path from `node` to this one."""
    for other in gates:
        between = cuts.distance[min(gate, other), cuts.node[max(gate, other)]]
        if other != gate and cuts.distance[other, node] + between == cuts.distance[gate, node]:
            return True
    return False


@allocating
def _pairs_across(graph: Links, cuts: _Cuts, n_cuts: int, low: int, cut: int, high: int) -> float:
    """Sum the distances from left of the cut to right of it, or give TOO_MANY."""
    if cut == low or cut == high - 1:
        return 0.0
    # Every such path leaves either side through one of that side's own gates.
    left, right = _gates(graph, cuts, n_cuts, low, cut), _gates(graph, cuts, n_cuts, cut + 1, high)
    return sum_across(cuts.distance, left if len(left) < len(right) else right, low, cut, high)


@routine
def _pairs_within(
    graph: Links, cuts: _Cuts, gates: Ints, low: int, high: int, search: Search
) -> float:
    """Sum the distances over the piece's ordered pairs by search."""
    summed = 0.0
    for first in range(low, high, BITS):
        n_active = n_sources = start_search(search, low, high, first)
        unreached = n_sources * (high - low - 1)
        level = 0
        while unreached:
            for depth in gates:
                gate, from_sources = cuts.node[depth], cuts.distance[depth, first:]
                search.frontier[n_active] = gate
                n_active += _let_in(search, gate, from_sources[:n_sources], level)
            summed += unreached
            n_active, n_found = next_level(search, graph, False, n_active, n_sources, low, high)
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

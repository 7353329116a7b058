"""Communities by the Louvain method (Blondel et al. 2008).

igraph's draws the nodes' order from Python's one global generator, so its result would depend on
other threads, and on what ran before. Here the order is shuffled in the same way every time.
"""

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes, both_ways, from_arcs, identity
from netf_cli.jit import allocating, kernel

_MULTIPLIER, _MODULUS = 48_271, 2**31 - 1  # Park and Miller's generator.


@kernel
def louvain(edges: Links) -> tuple[int, float]:
    """The number of communities and their modularity. Weights must be whole numbers."""
    graph = both_ways(edges)
    while True:
        n_nodes = len(graph.start) - 1
        strength, total, inside = np.zeros(n_nodes, np.float64), 0.0, 0.0
        for node in range(n_nodes):
            for link in range(graph.start[node], graph.start[node + 1]):
                strength[node] += graph.weight[link]
                inside += graph.weight[link] * (graph.target[link] == node)
            total += strength[node]
        graph = _merged(graph, _best_communities(graph, strength, total))
        if len(graph.start) - 1 == n_nodes:
            modularity = inside / total
            for summed in strength:
                modularity -= (summed / total) ** 2
            return n_nodes, modularity


@allocating
def _best_communities(graph: Links, strength: Floats, total: float) -> Nodes:
    """Move each node to the neighbouring community that gains most, until none gains."""
    n_nodes = len(strength)
    community, size = identity(n_nodes), strength.copy()
    shared = np.zeros(n_nodes, np.float64)
    order, has_moved = _shuffled(n_nodes), True
    while has_moved:
        has_moved = False
        for node in order:
            links = range(graph.start[node], graph.start[node + 1])
            for link in links:
                if graph.target[link] != node:
                    shared[community[graph.target[link]]] += graph.weight[link]
            best = own = community[node]
            size[own] -= strength[node]
            # Times the total weight, gains are whole numbers: rounding cannot make moves cycle.
            most = shared[own] * total - size[own] * strength[node]
            for link in links:
                other = community[graph.target[link]]
                gain = shared[other] * total - size[other] * strength[node]
                if gain > most:
                    best, most = other, gain
                shared[other] = 0.0
            size[best] += strength[node]
            community[node] = best
            has_moved |= best != own
    return community


@allocating
def _shuffled(n_nodes: int) -> Nodes:
    """In the order of time, a series' graph would be cut into slightly more communities."""
    order, draw = identity(n_nodes), 1
    for place in range(n_nodes - 1, 0, -1):
        draw = draw * _MULTIPLIER % _MODULUS
        other = draw % (place + 1)
        order[place], order[other] = order[other], order[place]
    return order


@allocating
def _merged(graph: Links, community: Nodes) -> Links:
    """A node for each community, with a loop for the weight within it."""
    number, n_numbered = np.zeros(len(community), np.uint32), 0
    for own in community:
        if not number[own]:
            n_numbered += 1
            number[own] = n_numbered
    source, target = np.empty(len(graph.target), np.uint32), np.empty(len(graph.target), np.uint32)
    for node in range(len(community)):
        for link in range(graph.start[node], graph.start[node + 1]):
            source[link] = number[community[node]] - 1
            target[link] = number[community[graph.target[link]]] - 1
    return from_arcs(source, target, graph.weight, n_numbered)

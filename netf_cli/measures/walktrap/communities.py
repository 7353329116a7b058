"""Walktrap from a graph to its number of communities and their modularity."""

import math

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.limits import MAX_WALK_STEPS
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, routine
from netf_cli.measures.walktrap.cells import gather_by_cells
from netf_cli.measures.walktrap.costs import gather_by_nodes, new_costs, products_to_costs
from netf_cli.measures.walktrap.forecast import forecast
from netf_cli.measures.walktrap.merge import best_cut
from netf_cli.measures.walktrap.pages import Pool
from netf_cli.measures.walktrap.pairs import new_pairs
from netf_cli.measures.walktrap.queue import new_queue
from netf_cli.measures.walktrap.walk import new_walk

_SAFE = 1e100


@allocating
def walktrap(arcs: Links, edges: Links, graph: Links, pool: Pool) -> tuple[int, float, Nodes]:
    """The number of communities and their modularity, and the merges that lead there.

    `arcs` is the graph as given, `edges` the same without loops and directions, and `graph` those
    edges both ways. A merge is a row (kept, gone) of two communities' first nodes, and only the
    first `n_nodes - count` rows count. Past the limit of steps, the count is 0.
    """
    factor = _into_safe_range(arcs.weight)
    if factor != 1.0:
        arcs, edges, graph = _scaled(arcs, factor), _scaled(edges, factor), _scaled(graph, factor)
    loop, strength, total = _loops_and_strengths(arcs)
    costs = new_costs(new_walk(graph, loop, strength), pool)
    cost, merges = np.zeros(len(edges.target), np.float64), np.empty((len(loop), 2), np.uint32)
    steps, fits, to_beat = forecast(costs)
    if not (to_beat and gather_by_cells(costs, edges, cost, min(to_beat, MAX_WALK_STEPS))):
        if steps > MAX_WALK_STEPS:
            return 0, np.nan, merges
        gather_by_nodes(costs, edges, cost, fits)
    products_to_costs(costs, edges, cost)
    pairs, queue = new_pairs(edges, graph, cost), new_queue(len(loop))
    count, modularity = best_cut(pairs, queue, costs, strength, total, merges)
    return count, modularity, merges


@routine
def _into_safe_range(weights: Floats) -> float:
    """A power of two that keeps sums and inverses of the weights from overflow and underflow.

    Only their ratios matter. Jumps near the largest float give weights below the least normal one.
    """
    lightest, heaviest = np.inf, 0.0
    for weight in weights:
        lightest, heaviest = min(lightest, weight or np.inf), max(heaviest, weight)
    if lightest > 1.0 / _SAFE and heaviest < _SAFE:
        return 1.0
    middle = (math.frexp(lightest)[1] + math.frexp(heaviest)[1]) // 2
    return math.ldexp(1.0, min(-middle, 1000))


@allocating
def _scaled(links: Links, factor: float) -> Links:
    weight = np.empty(len(links.weight), np.float64)
    for link in range(len(weight)):
        weight[link] = links.weight[link] * factor
    return Links(links.start, links.target, weight)


@allocating
def _loops_and_strengths(arcs: Links) -> tuple[Floats, Floats, float]:
    """Each node's loop in the walk, each node's strength without loops, and the total weight.

    A loop weighs double in the walk, and each node gets one more of its arcs' mean weight.
    """
    n_nodes = len(arcs.start) - 1
    loop, strength = np.zeros(n_nodes, np.float64), np.zeros(n_nodes, np.float64)
    degree = np.zeros(n_nodes, np.uint32)
    total = 0.0
    for node in range(n_nodes):
        for arc in range(arcs.start[node], arcs.start[node + 1]):
            other, weight = arcs.target[arc], arcs.weight[arc]
            total += weight
            degree[node] += 1
            degree[other] += 1
            if other == node:
                loop[node] += 2.0 * weight
            else:
                strength[node] += weight
                strength[other] += weight
    for node in range(n_nodes):
        weight = strength[node] + loop[node]
        loop[node] += weight / degree[node] if weight else 1.0
    return loop, strength, total

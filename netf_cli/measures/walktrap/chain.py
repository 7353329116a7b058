"""The random walk on a graph, as a symmetric matrix.

With A the weights and d the strengths, loops included, its entry S[i, j] is A[i, j] / √(d[i] d[j]).
Pons and Latapy give node i the *vector* of P⁴[i, j] / √d[j] over all j, with P the chances of a
step. That is row i of S⁴, times 1 / √d[i].
"""

import math
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links
from netf_cli.jit import allocating, inline, routine

STEPS = 4
_SAFE = 1e100
_LARGEST_SQUARE = 1e200
_ROUNDING = 1e-14  # Less than this share of a squared length is noise: equal vectors must tie at 0.


class Chain(NamedTuple):
    edges: Links
    """The graph without loops and directions, with the entries of S for weights."""
    stay: Floats
    """The diagonal of S."""
    scale: Floats
    """1 / √d, times one constant that keeps squares in range."""


class Weights(NamedTuple):
    """What the modularity needs, as shares of the total weight."""

    edges: Links
    of_node: Floats
    """Half of the weight at a node, without its loop."""


@allocating
def new_chain(arcs: Links, edges: Links) -> tuple[Chain, Weights]:
    """`arcs` is the graph as given, and `edges` the same without loops and directions."""
    unit = _into_safe_range(arcs.weight)
    loop, strength, total = _loops_and_strengths(arcs, unit)
    n_nodes, n_edges = len(loop), len(edges.target)
    weakest, strongest = np.inf, 0.0
    for node in range(n_nodes):
        weakest = min(weakest, strength[node] + loop[node])
        strongest = max(strongest, strength[node] + loop[node])
    constant = math.sqrt(min(strongest, _LARGEST_SQUARE * weakest))

    scale, entry = np.empty(n_nodes, np.float64), np.empty(n_edges, np.float64)
    weights = Weights(
        Links(edges.start, edges.target, np.empty(n_edges, np.float64)),
        np.empty(n_nodes, np.float64),
    )
    for node in range(n_nodes):
        scale[node] = 1.0 / math.sqrt(strength[node] + loop[node])
        loop[node] /= strength[node] + loop[node]
        weights.of_node[node] = 0.5 * strength[node] / total
    for node in range(n_nodes):
        for edge in range(edges.start[node], edges.start[node + 1]):
            entry[edge] = edges.weight[edge] * unit * scale[node] * scale[edges.target[edge]]
    to_share = 1.0 / total
    for edge in range(n_edges):
        weights.edges.weight[edge] = edges.weight[edge] * unit * to_share
    for node in range(n_nodes):
        scale[node] *= constant
    return Chain(Links(edges.start, edges.target, entry), loop, scale), weights


@inline
def apart(squares: float, product: float) -> float:
    """The squared distance of two vectors, from their summed squared lengths and dot product."""
    distance = squares - 2.0 * product
    return distance if distance > _ROUNDING * squares else 0.0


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
def _loops_and_strengths(arcs: Links, unit: float) -> tuple[Floats, Floats, float]:
    """Each node's loop in the walk, each node's strength without loops, and the total weight.

    A loop weighs double in the walk, and each node gets one more of its arcs' mean weight.
    """
    n_nodes = len(arcs.start) - 1
    loop, strength = np.zeros(n_nodes, np.float64), np.zeros(n_nodes, np.float64)
    degree = np.zeros(n_nodes, np.uint32)
    total = 0.0
    for node in range(n_nodes):
        leaving = 0.0
        for arc in range(arcs.start[node], arcs.start[node + 1]):
            other, weight = arcs.target[arc], arcs.weight[arc] * unit
            degree[other] += 1
            if other == node:
                loop[node] += 2.0 * weight
            else:
                leaving += weight
                strength[other] += weight
        degree[node] += arcs.start[node + 1] - arcs.start[node]
        strength[node] += leaving
        total += leaving + 0.5 * loop[node]
    for node in range(n_nodes):
        weight = strength[node] + loop[node]
        loop[node] += weight / degree[node] if weight else 1.0
    return loop, strength, total

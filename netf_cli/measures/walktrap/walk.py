"""Distances from a walk for each, for large graphs that neither split well nor fit in a table.

The difference of two communities' vectors is one walk that starts with a positive amount at the
members of one, and a negative amount at those of the other.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes, both_ways, identity
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.measures.walktrap.chain import STEPS, Chain

_SAMPLES = 16


class Walk(NamedTuple):
    graph: Links
    """The chain's edges both ways."""
    stay: Floats
    scale: Floats
    next_member: Nodes
    """Each community's members form a ring."""
    reached: Nodes
    """From index 1, the nodes reached. `row_of` inverts it, with 0 for the rest."""
    row_of: Nodes
    held: Floats
    """(2, rows): before and after a step."""


@allocating
def new_walk(chain: Chain) -> Walk:
    n_nodes, graph = len(chain.stay), both_ways(chain.edges)
    reached, row_of = np.empty(n_nodes + 2, np.uint32), np.zeros(n_nodes, np.uint32)
    held = np.zeros((2, n_nodes + 1), np.float64)
    return Walk(graph, chain.stay, chain.scale, identity(n_nodes), reached, row_of, held)


@routine
def links_per_walk(walk: Walk, edges: Links) -> float:
    """How many links the walk for an edge follows, by a sample of the edges."""
    n_links, node = 0, 0
    for sample in range(_SAMPLES if len(edges.target) else 0):
        edge = (2 * sample + 1) * len(edges.target) // (2 * _SAMPLES)
        while edges.start[node + 1] <= edge:
            node += 1
        n_links += _walk_apart(walk, np.uint32(node), 1.0, edges.target[edge], 1.0)[1]
    return n_links / _SAMPLES


@routine
def fill_squares(walk: Walk, edges: Links, squares: Floats) -> None:
    """Each edge's squared distance."""
    for node in range(len(walk.stay)):
        for edge in range(edges.start[node], edges.start[node + 1]):
            squares[edge] = separation(walk, np.uint32(node), 1.0, edges.target[edge], 1.0)


@inline
def separation(
    walk: Walk, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    return _walk_apart(walk, one, size, other, other_size)[0]


@inline
def join(walk: Walk, kept: np.uint32, gone: np.uint32) -> None:
    ring = walk.next_member
    ring[kept], ring[gone] = ring[gone], ring[kept]


@inline
def prefetch_coming(walk: Walk, coming: Nodes) -> None:
    """A walk takes far longer than the wait for its start."""


@routine
def _walk_apart(
    walk: Walk, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> tuple[float, int]:
    """The separation, and the links followed."""
    graph, before, after = walk.graph, walk.held[0], walk.held[1]
    last = n_links = 0
    for member, share in ((one, other_size), (other, -size)):
        while not walk.row_of[member]:
            last = _reach(walk, member, last)
            before[last] = share * walk.scale[member]
            member = walk.next_member[member]
    for _ in range(STEPS):
        for row in range(1, last + 1):
            node, amount = walk.reached[row], before[row]
            before[row] = 0.0
            after[row] += amount * walk.stay[node]
            n_links += signed(graph.start[node + 1]) - graph.start[node]
            for link in range(graph.start[node], graph.start[node + 1]):
                last = _reach(walk, graph.target[link], last)
                after[walk.row_of[graph.target[link]]] += amount * graph.weight[link]
        before, after = after, before
    square = 0.0
    for row in range(1, last + 1):
        square += before[row] * before[row]
        before[row] = walk.row_of[walk.reached[row]] = 0
    return square, n_links


@inline
def _reach(walk: Walk, node: np.uint32, last: int) -> int:
    """Give `node` the row after `last` unless it has one, without a branch. Returns the last."""
    known = walk.row_of[node]
    walk.reached[unsigned(last + 1)] = node
    last += known == 0
    walk.row_of[node] = known if known else np.uint32(last)
    return last

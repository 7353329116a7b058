"""Orders in which to eliminate the nodes, and the tree that an order gives.

Eliminating a node links all its remaining neighbours to each other. The first of those to be
eliminated is its *parent*. Every link then joins a node to one of its ancestors.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.graphs.links import Links, Nodes, identity
from netf_cli.jit import allocating, inline, signed, unsigned


class Tree(NamedTuple):
    """Each node has a *place*, just after the places of its descendants."""

    node: Nodes
    """Per place. `place` inverts it."""
    place: Nodes
    parent: Nodes
    """Per place, a place; for a root, the number of nodes."""
    first: Nodes
    """Per place, the first among its descendants' and its own."""
    depth: Nodes
    """Per place, its number of ancestors."""
    n_marks: int
    """The nodes plus the sum of the depths."""


@allocating
def by_cuts(graph: Links) -> Nodes:
    """Cut time at a node that no edge passes over, which comes last; and so on for both sides.

    In a visibility graph, those are the nodes met by hopping along the longest links. The best is
    central and has many links. `graph` lists each edge both ways, targets rising.
    """
    n_nodes = len(graph.start) - 1
    order, stop = np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.uint32)
    for node in range(n_nodes):
        stop[node] = graph.start[node + 1]
    waiting, n_waiting = np.empty(n_nodes + 1, np.uint32), 0  # The cuts to the right of the piece.
    low, high, n_left = 0, n_nodes, n_nodes
    while n_left:
        if low == high:
            n_waiting -= 1
            low, high = high + 1, signed(waiting[n_waiting])
            continue
        best, node = 0, low
        while node < high:
            degree = signed(graph.start[node + 1]) - graph.start[node]
            best = max(best, min(degree * min(node - low + 1, high - node), 1 << 30) << 32 | node)
            node = _hop(graph, stop, node, high)
        waiting[n_waiting], high = high, best & 0xFFFFFFFF
        n_waiting, n_left = n_waiting + 1, n_left - 1
        order[n_left] = high
    return order


@inline
def _hop(graph: Links, stop: Nodes, node: int, high: int) -> int:
    """The farthest neighbour before `high`, or the next node. `stop` only ever falls."""
    first, link = unsigned(graph.start[node]), unsigned(stop[node])
    while link > first and graph.target[link - unsigned(1)] >= high:
        link -= unsigned(1)
    stop[node] = link
    return max(node + 1, signed(graph.target[link - unsigned(1)]) if link > first else 0)


def by_least_degree(edges: Links) -> Nodes:
    """For other graphs: each time, a node with the fewest links left.

    SciPy gives that order only with a factorisation, so it is asked for the roughest there is.
    """
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import spilu

    n_nodes = len(edges.start) - 1
    linked = csc_array((np.ones(len(edges.target)), edges.target, edges.start), (n_nodes, n_nodes))
    matrix = linked + n_nodes * eye_array(n_nodes, format="csc")
    rough = spilu(matrix, 1, 1, permc_spec="MMD_AT_PLUS_A", options={"SymmetricMode": True})
    return np.argsort(rough.perm_c).astype(np.uint32)


@allocating
def new_tree(graph: Links, order: Nodes) -> Tree:
    """Each node's largest child takes the first places, so that few ancestors wait at any time."""
    n_nodes, parent = len(order), _parents(graph, order)
    size, largest = np.ones(n_nodes + 1, np.uint32), np.zeros(n_nodes + 1, np.int64)
    for node in order:
        size[parent[node]] += size[node]
        largest[parent[node]] = max(largest[parent[node]], signed(size[node]) << 32 | node)
    place, vacant = np.empty(n_nodes + 1, np.uint32), np.empty(n_nodes + 1, np.uint32)
    at, up, first = identity(n_nodes), identity(n_nodes), identity(n_nodes)
    depth, n_marks = np.empty(n_nodes + 1, np.uint32), 0
    depth[n_nodes] = -1
    place[n_nodes] = vacant[n_nodes] = n_nodes
    for index in range(n_nodes - 1, -1, -1):
        node = order[index]
        above, is_largest = parent[node], largest[parent[node]] & 0xFFFFFFFF == node
        stop = signed(place[above]) + 1 - size[above] + size[node] if is_largest else vacant[above]
        vacant[above] -= 0 if is_largest else size[node]
        place[node] = vacant[node] = stop - 1
        own = place[node]
        at[own], up[own], first[own] = node, place[above], stop - size[node]
        depth[own] = depth[up[own]] + 1
        n_marks += depth[own] + 1
    return Tree(at, place, up, first, depth, n_marks)


@allocating
def _parents(graph: Links, order: Nodes) -> Nodes:
    """Liu's method: a node adopts the root of each tree that it links to."""
    n_nodes = len(order)
    parent, higher = np.empty(n_nodes, np.uint32), np.zeros(n_nodes, np.uint32)
    is_done, roots = np.zeros(n_nodes, np.uint32), np.empty(n_nodes, np.uint32)
    for node in order:
        parent[node], higher[node], n_roots = n_nodes, node, 0
        for other in graph.target[graph.start[node] : graph.start[node + 1]]:
            roots[unsigned(n_roots)] = other
            n_roots += is_done[other]
        for root in roots[:n_roots]:
            while higher[root] != node:
                above, higher[root] = higher[root], node
                if above == root:
                    parent[root] = node
                root = above
        is_done[node] = 1
    return parent

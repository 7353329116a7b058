"""Where the factors have entries. Nodes are named by their places in the tree.

A node's *front* is the set of ancestors that it links to when it is eliminated: its own neighbours,
and those of its descendants. Its *column* has an entry for itself, and then one for each of those.

From when it first is in a front until it is eliminated, a node has a *desk*: an index into the
small arrays that collect what is sent up the tree. A front is sorted by desk.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Ints
from netf_cli.graphs.links import Links, Nodes, grouped, identity
from netf_cli.jit import allocating, inline, signed, unsigned
from netf_cli.lanes import count_bits
from netf_cli.measures.walktrap.factors.order import Tree


class Rising(NamedTuple):
    """Node i's edges to its ancestors are `edge[start[i]:start[i + 1]]`."""

    start: Nodes
    edge: Nodes
    ancestor: Nodes
    """Per edge."""


class Fronts(NamedTuple):
    start: Nodes
    """Node i's column is the entries `start[i]` to `start[i + 1]` - 1."""
    node: Nodes
    desk: Nodes
    """Both per entry."""
    rising: Rising
    n_desks: int
    n_pairs: float
    """The sum of the columns' squared lengths, which the work follows."""
    n_on_paths: float
    """The entries on the way to the root, summed over the nodes."""
    is_complete: bool


class _Desks(NamedTuple):
    after: Nodes
    """Per node, its desk plus 1, or 0."""
    node: Nodes
    """Per desk."""
    free: Nodes
    """All desks, those that are taken first."""
    in_front: Ints
    """A bit for each desk."""


@allocating
def new_fronts(edges: Links, tree: Tree, most_entries: int) -> Fronts:
    """Past the limit it stops, and they are not complete."""
    n_nodes, rising = len(tree.node), _rising(edges, tree)
    start = np.zeros(n_nodes + 1, np.uint32)
    nodes = np.empty(2 * len(edges.target) + 3 * n_nodes, np.uint32)
    desk = np.empty(len(nodes), np.uint32)
    bits = np.zeros(n_nodes // 64 + 1, np.int64)
    desks = _Desks(np.zeros(n_nodes, np.uint32), identity(n_nodes), identity(n_nodes + 1), bits)
    n_taken, n_desks, n_pairs, n_on_paths = 0, 0, 0.0, 0.0
    for node in range(n_nodes):
        first = signed(start[node])
        if first + n_nodes > len(nodes):
            nodes, desk = _doubled(nodes), _doubled(desk)
        n_taken = _seat(desks, np.uint32(node), n_taken)
        for edge in rising.edge[rising.start[node] : rising.start[node + 1]]:
            n_taken = _seat(desks, rising.ancestor[edge], n_taken)
        child = node - 1
        while child >= tree.first[node]:
            for taken in desk[start[child] + 1 : start[child + 1]]:
                bits[taken >> 6] |= 1 << (taken & 63)
            child = signed(tree.first[child]) - 1
        n_desks, n_taken = max(n_desks, n_taken), n_taken - 1
        nodes[first], desk[first] = node, desks.after[node] - 1
        desks.free[n_taken] = desk[first]
        bits[desk[first] >> 6] ^= 1 << (desk[first] & 63)
        start[node + 1] = stop = _list_front(desks, n_desks, nodes, desk, first + 1)
        n_pairs += float(stop - first) ** 2
        n_on_paths += float(stop - first) * (node + 1 - tree.first[node])
        if stop > most_entries:
            break
    end = start[-1]
    return Fronts(start, nodes[:end], desk[:end], rising, n_desks, n_pairs, n_on_paths, end > 0)


@allocating
def _rising(edges: Links, tree: Tree) -> Rising:
    n_edges = len(edges.target)
    lower, upper = np.empty(n_edges, np.uint32), np.empty(n_edges, np.uint32)
    for node in range(len(tree.node)):
        for edge in range(edges.start[node], edges.start[node + 1]):
            one, other = tree.place[node], tree.place[edges.target[edge]]
            lower[edge], upper[edge] = min(one, other), max(one, other)
    by_lower, start = grouped(identity(n_edges), lower, len(tree.node))
    return Rising(start, by_lower, upper)


@inline
def _seat(desks: _Desks, node: np.uint32, n_taken: int) -> int:
    """Mark a node's desk, a free one if it has none. Returns the number taken."""
    known = desks.after[node]
    desk = np.uint32(known - 1) if known else desks.free[unsigned(n_taken)]
    desks.after[node], desks.node[desk] = desk + 1, node
    desks.in_front[desk >> 6] |= 1 << (desk & 63)
    return n_taken + (known == 0)


@inline
def _list_front(desks: _Desks, n_desks: int, nodes: Nodes, desk: Nodes, entry: int) -> int:
    """List the marked desks from `entry` on, and clear the marks. Returns the end."""
    for word in range(n_desks // 64 + 1):
        bits, desks.in_front[word] = desks.in_front[word], 0
        while bits:
            lowest = unsigned(64 * word + count_bits(~bits & (bits - 1)))
            nodes[unsigned(entry)], desk[unsigned(entry)] = desks.node[lowest], lowest
            bits, entry = bits & (bits - 1), entry + 1
    return entry


@allocating
def _doubled(items: Nodes) -> Nodes:
    longer = np.empty(2 * len(items), np.uint32)
    for index in range(len(items)):
        longer[index] = items[index]
    return longer

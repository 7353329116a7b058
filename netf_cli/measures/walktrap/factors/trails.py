"""Distances from what each community leaves at its ancestors, kept and added up as they merge.

A `sweep` to the root leaves a series at each node on the way: a *trail*. The dot product of two
communities' vectors is a sum over the nodes on both trails. Where fronts are wide, that is far less
work than a sweep, but it takes memory for each node's every ancestor.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, load, mirrored, splat, store
from netf_cli.measures.walktrap.chain import Chain, apart
from netf_cli.measures.walktrap.factors.elimination import eliminate, room_to_work
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.series import LAST, Series, lowered, square_root, times

_END = 0  # No trail has this mark.
_AHEAD, _CACHED_MARKS = 24, 20_000
_DEPTHS_AT_ONCE = 48  # So much of a front's trails stays in the cache from one node to the next.
_MARK = np.dtype(
    [
        ("constant", "f8"),  # Of its series. Only a member has one.
        ("place", "u4"),
        ("next", "u4"),
    ],
    align=True,
)


class Trails(NamedTuple):
    """A trail is a linked list of *marks*, with falling places."""

    high: Floats
    """Per mark, a high series."""
    marks: NDArray[Any]
    head: Nodes
    square: Floats
    """Per community, its first mark, and the squared length of its summed vectors."""


def trails_size(tree: Tree, fronts: Fronts) -> int:
    """The numbers that `new_trails` needs room for."""
    n_marks = tree.n_marks + 1
    return n_marks * (WIDTH + 2) + len(fronts.desk) * WIDTH + room_to_work(fronts.n_desks)


@allocating
def new_trails(chain: Chain, tree: Tree, fronts: Fronts, memory: Floats, squares: Floats) -> Trails:
    """`squares` comes as zeros, and gets each edge's squared distance."""
    n_nodes, n_marks = len(tree.node), tree.n_marks + 1
    high, factors = memory[: n_marks * WIDTH], memory[n_marks * WIDTH : len(memory) - 2 * n_marks]
    marks = memory[len(memory) - 2 * n_marks :].view(_MARK)
    trails = Trails(high, marks, np.empty(n_nodes, np.uint32), np.zeros(n_nodes, np.float64))
    eliminate(chain, tree, fronts, factors, factors[len(fronts.desk) * WIDTH :])
    deepest = _link_marks(trails, chain.scale, tree)
    for top in range(0, deepest + 1, _DEPTHS_AT_ONCE):
        _lay(trails, chain.scale, tree, fronts, factors, top, squares)
    for node in range(n_nodes):
        for edge in range(chain.edges.start[node], chain.edges.start[node + 1]):
            both = trails.square[node] + trails.square[chain.edges.target[edge]]
            squares[edge] = apart(both, squares[edge])
    return trails


@routine
def _link_marks(trails: Trails, scale: Floats, tree: Tree) -> int:
    """Give each node a run of marks: its parent's places, then its own. Returns the most depth."""
    marks, first, deepest = trails.marks, 1, 0
    for place in range(len(scale) - 1, -1, -1):
        node, depth = tree.node[place], signed(tree.depth[place])
        above = trails.head[tree.node[tree.parent[place]]] if depth else 0
        for level in range(depth):
            mark = marks[unsigned(first + level)]
            mark.place, mark.next = marks[unsigned(above + level)].place, first + level + 1
            mark.constant = 0.0
        own = marks[first + depth]
        own.constant, own.place, own.next = scale[node], place, _END
        trails.head[node], first, deepest = first, first + depth + 1, max(deepest, depth)
    return deepest


@routine
def _lay(
    trails: Trails,
    scale: Floats,
    tree: Tree,
    fronts: Fronts,
    factors: Floats,
    top: int,
    products: Floats,
) -> None:
    """Fill in all marks at some depths from `top` on, and add up their part of the dot products.

    A node's trail is its own mark, and its factors times the trails of its front.
    """
    high, rising, stop = trails.high, fronts.rising, top + _DEPTHS_AT_ONCE
    for place in range(len(scale) - 1, -1, -1):
        node, depth, column = tree.node[place], signed(tree.depth[place]), fronts.start[place]
        if depth < top:
            continue
        first, own_scale = signed(trails.head[node]), splat(scale[node])
        for level in range(top, min(stop, depth)):
            store(high, (first + level) * WIDTH, splat(0.0))
        if depth < stop:
            own = own_scale * square_root(load(factors, column * WIDTH))
            store(high, (first + depth) * WIDTH, own)
        for entry in range(np.uint32(column + 1), fronts.start[place + 1]):
            other, last = tree.node[fronts.node[entry]], signed(tree.depth[fronts.node[entry]])
            if last >= top:
                leaving = own_scale * load(factors, entry * WIDTH)
                low, source = lowered(leaving / splat(scale[other]), 0.0), trails.head[other]
                for level in range(top, min(stop, last + 1)):
                    at = (first + level) * WIDTH
                    store(high, at, load(high, at) + times(low, high, source + level))
                if last < stop:
                    at = (first + last) * WIDTH
                    store(high, at, load(high, at) + leaving)
        trails.square[node] += _along(trails, node, node, top, min(stop, depth + 1))
        for edge in rising.edge[rising.start[place] : rising.start[place + 1]]:
            above = rising.ancestor[edge]
            if tree.depth[above] >= top:
                until = min(stop, signed(tree.depth[above]) + 1)
                products[edge] += _along(trails, node, tree.node[above], top, until)


@inline
def _along(trails: Trails, node: np.uint32, above: np.uint32, top: int, stop: int) -> float:
    """Part of the dot product of a node with itself or an ancestor, before any merge."""
    left, right, last = trails.head[node], trails.head[above], stop - 1
    product = _product(trails, np.uint32(left + last), np.uint32(right + last))
    for level in range(top, last):
        high = load(trails.high, (left + level) * WIDTH)
        product += mirrored(lowered(high, 0.0)) * load(trails.high, (right + level) * WIDTH)
    return lanes.total(product)


@inline
def separation(
    trails: Trails, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    marks, left, right, product = trails.marks, trails.head[one], trails.head[other], splat(0.0)
    while left != _END and right != _END:
        if marks[left].place == marks[right].place:
            _prefetch_beyond(trails, left, right)
            product += _product(trails, left, right)
            left, right = marks[left].next, marks[right].next
        elif marks[left].place > marks[right].place:
            left = marks[left].next
        else:
            right = marks[right].next
    both = trails.square[one] * other_size**2 + trails.square[other] * size**2
    return apart(both, lanes.total(product) * size * other_size)


@inline
def join(trails: Trails, kept: np.uint32, gone: np.uint32) -> None:
    high, marks, left, right = trails.high, trails.marks, trails.head[kept], trails.head[gone]
    product, last = splat(0.0), left  # Both trails start at the root.
    while left != _END and right != _END:
        if marks[left].place == marks[right].place:
            _prefetch_beyond(trails, left, right)
            product += _product(trails, left, right)
            store(high, left * WIDTH, load(high, left * WIDTH) + load(high, right * WIDTH))
            marks[left].constant += marks[right].constant
            right = marks[right].next
        elif marks[left].place < marks[right].place:
            left, right = right, left
            marks[last].next = left
        last, left = left, marks[left].next
    marks[last].next = max(left, right)
    trails.square[kept] += trails.square[gone] + 2.0 * lanes.total(product)


@routine
def prefetch_coming(trails: Trails, coming: Nodes) -> None:
    for community in coming:
        lanes.prefetch(trails.head, community)
        lanes.prefetch(trails.square, community)
    for community in coming:
        for mark in range(trails.head[community], trails.head[community] + _AHEAD, 4):
            lanes.prefetch(trails.marks, mark)
            for line in range(4):
                lanes.prefetch(trails.high, (mark + line) * WIDTH)


@inline
def _prefetch_beyond(trails: Trails, left: np.uint32, right: np.uint32) -> None:
    """Marks mostly follow each other in memory too."""
    if len(trails.marks) > _CACHED_MARKS:
        lanes.prefetch(trails.high, (left + _AHEAD) * WIDTH)
        lanes.prefetch(trails.high, (right + _AHEAD) * WIDTH)
        lanes.prefetch(trails.marks, left + _AHEAD)
        lanes.prefetch(trails.marks, right + _AHEAD)


@inline
def _product(trails: Trails, left: np.uint32, right: np.uint32) -> Series:
    """The term in z⁸ of two marks' product, as the sum of lanes."""
    high, other = load(trails.high, left * WIDTH), load(trails.high, right * WIDTH)
    last = trails.marks[right].constant * lanes.lane(high, LAST)
    return mirrored(lowered(high, trails.marks[left].constant)) * other + lowered(splat(0.0), last)

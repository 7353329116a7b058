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
from netf_cli.measures.walktrap.factors.fronts import Fronts, Rising
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.series import LAST, Series, lowered, square_root, times

_END = 0  # No trail has this mark.
_AHEAD = 24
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
    """`squares` gets each edge's squared distance."""
    n_nodes, n_marks = len(tree.node), tree.n_marks + 1
    high, factors = memory[: n_marks * WIDTH], memory[n_marks * WIDTH : len(memory) - 2 * n_marks]
    marks = memory[len(memory) - 2 * n_marks :].view(_MARK)
    trails = Trails(high, marks, np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.float64))
    eliminate(chain, tree, fronts, factors, factors[len(fronts.desk) * WIDTH :])
    first = 1
    for place in range(n_nodes - 1, -1, -1):
        trails.head[tree.node[place]] = first
        _lay(trails, chain.scale, tree, fronts, factors, place)
        _fill_squares(trails, tree, fronts.rising, place, squares)
        first += tree.depth[place] + 1
    return trails


@inline
def _lay(
    trails: Trails, scale: Floats, tree: Tree, fronts: Fronts, factors: Floats, place: int
) -> None:
    """A node's trail is its own mark, and its factors times the trails of its front."""
    high, marks, node = trails.high, trails.marks, tree.node[place]
    first, column = signed(trails.head[node]), fronts.start[place]
    own, above = (
        first + tree.depth[place],
        signed(trails.head[tree.node[min(tree.parent[place], len(scale) - 1)]]),
    )
    for depth in range(tree.depth[place]):
        store(high, (first + depth) * WIDTH, splat(0.0))
        mark = marks[unsigned(first + depth)]
        mark.constant, mark.place, mark.next = (
            0.0,
            marks[unsigned(above + depth)].place,
            first + depth + 1,
        )
    store(high, own * WIDTH, splat(scale[node]) * square_root(load(factors, column * WIDTH)))
    marks[own].constant, marks[own].place, marks[own].next = scale[node], place, _END
    for entry in range(np.uint32(column + 1), fronts.start[place + 1]):
        other, last = tree.node[fronts.node[entry]], signed(tree.depth[fronts.node[entry]])
        leaving = splat(scale[node]) * load(factors, entry * WIDTH)
        low, source = lowered(leaving / splat(scale[other]), 0.0), signed(trails.head[other])
        for depth in range(last + 1):
            at = (first + depth) * WIDTH
            store(high, at, load(high, at) + times(low, high, source + depth))
        at = (first + last) * WIDTH
        store(high, at, load(high, at) + leaving)


@inline
def _fill_squares(trails: Trails, tree: Tree, rising: Rising, place: int, squares: Floats) -> None:
    node = tree.node[place]
    own = trails.square[node] = _along(trails, node, node, tree.depth[place])
    for edge in rising.edge[rising.start[place] : rising.start[place + 1]]:
        other, depth = tree.node[rising.ancestor[edge]], tree.depth[rising.ancestor[edge]]
        squares[edge] = apart(own + trails.square[other], _along(trails, node, other, depth))


@inline
def _along(trails: Trails, node: np.uint32, above: np.uint32, depth: np.uint32) -> float:
    """The dot product of a node with itself or an ancestor at this depth, before any merge."""
    left, right, product = trails.head[node], trails.head[above], splat(0.0)
    for step in range(depth):
        high = load(trails.high, (left + step) * WIDTH)
        product += mirrored(lowered(high, 0.0)) * load(trails.high, (right + step) * WIDTH)
    return lanes.total(
        product + _product(trails, np.uint32(left + depth), np.uint32(right + depth))
    )


@inline
def separation(
    trails: Trails, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    marks, left, right, product = trails.marks, trails.head[one], trails.head[other], splat(0.0)
    while left != _END and right != _END:
        if marks[left].place == marks[right].place:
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
def _product(trails: Trails, left: np.uint32, right: np.uint32) -> Series:
    """The term in z⁸ of two marks' product, as the sum of lanes."""
    lanes.prefetch(trails.high, (left + _AHEAD) * WIDTH)
    lanes.prefetch(trails.high, (right + _AHEAD) * WIDTH)
    lanes.prefetch(trails.marks, left + _AHEAD)
    lanes.prefetch(trails.marks, right + _AHEAD)
    high, other = load(trails.high, left * WIDTH), load(trails.high, right * WIDTH)
    last = trails.marks[right].constant * lanes.lane(high, LAST)
    return mirrored(lowered(high, trails.marks[left].constant)) * other + lowered(splat(0.0), last)

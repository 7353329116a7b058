"""Distances from what each community leaves at its ancestors, kept and added up as they merge.

A `sweep` to the root leaves a series at each node on the way: a *trail*. The dot product of two
communities' vectors is a sum over the nodes on both trails. Where fronts are wide, that is far less
work than a sweep, but it takes memory for each community's every ancestor. `laying` makes them.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import inline, routine
from netf_cli.lanes import WIDTH, load, mirrored, splat, store
from netf_cli.measures.walktrap.chain import apart
from netf_cli.measures.walktrap.factors.series import LAST, Series, lowered

END = 0  # No trail has this mark.
_AHEAD, _CACHED_MARKS = 24, 20_000
MARK = np.dtype([("place", "u4"), ("next", "u4")])


class Trails(NamedTuple):
    """A trail is a linked list of *marks*, with falling places."""

    high: Floats
    """Per mark, a high series. Only a member's has a constant, and then its term in z⁸ meets no
    other: so the constant takes that lane, and is told from it by being negative."""
    marks: NDArray[Any]
    head: Nodes
    square: Floats
    """Per community, its first mark, and the squared length of its summed vectors."""


@inline
def dot(trails: Trails, one: np.uint32, other: np.uint32) -> float:
    marks, left, right, product = trails.marks, trails.head[one], trails.head[other], splat(0.0)
    while left != END and right != END:
        if marks[left].place == marks[right].place:
            _prefetch_beyond(trails, left, right)
            product += _product(trails, left, right)
            left, right = marks[left].next, marks[right].next
        elif marks[left].place > marks[right].place:
            left = marks[left].next
        else:
            right = marks[right].next
    return lanes.total(product)


@inline
def separation(
    trails: Trails, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    both = trails.square[one] * other_size**2 + trails.square[other] * size**2
    return apart(both, dot(trails, one, other) * size * other_size)


@inline
def join(trails: Trails, kept: np.uint32, gone: np.uint32) -> None:
    high, marks, left, right = trails.high, trails.marks, trails.head[kept], trails.head[gone]
    product, last = splat(0.0), left  # Both trails start at the root.
    while left != END and right != END:
        if marks[left].place == marks[right].place:
            _prefetch_beyond(trails, left, right)
            product += _product(trails, left, right)
            own, other = load(high, left * WIDTH), load(high, right * WIDTH)
            store(high, left * WIDTH, lanes.negative_or(lanes.minimum(own, other), own + other))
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
        for mark in range(trails.head[community], trails.head[community] + _AHEAD, 8):
            lanes.prefetch(trails.marks, mark)
            for line in range(8):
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
    return lanes.maximum(mirrored(lowered(high, -lanes.lane(high, LAST))) * other, splat(0.0))

"""Visibility graphs whose lines of sight may pass through a few points.

Looking back from a point, a farther one is in sight if it rises above all but `limit` of those
between. Both builders stop once past `MAX_EDGES`.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.limits import MAX_EDGES
from netf_cli.graphs.links import Nodes
from netf_cli.graphs.visibility import Terrain, sees_past, terrain_of, with_room
from netf_cli.jit import inline, kernel, routine, signed


class _Plain(NamedTuple):
    """The natural visibility graph, through which hidden stretches are skipped."""

    start: Nodes
    target: Nodes


@kernel
def penetrable_natural_links(
    values: Floats, times: Floats, limit: int, plain_start: Nodes, plain_target: Nodes
) -> tuple[Nodes, Nodes]:
    """`start` and `target`, given those of the graph that nothing may block."""
    terrain, plain = terrain_of(values, times), _Plain(plain_start, plain_target)
    start = np.zeros(len(values) + 1, np.uint32)
    target = np.empty(0, np.uint32)
    steepest = np.empty(limit + 1, np.int64)  # Of the points seen so far, in falling order.
    n_edges = signed(0)
    for point in range(1, len(values)):
        if n_edges > MAX_EDGES:
            break
        target = with_room(target, n_edges, point)
        seen = point - 1
        while seen >= 0:
            place = min(n_edges - signed(start[point]), limit)
            target[n_edges] = seen
            n_edges += 1
            while place and sees_past(terrain, point, steepest[place - 1], seen):
                steepest[place] = steepest[place - 1]
                place -= 1
            steepest[place] = seen
            seen -= 1
            if seen >= 0 and n_edges - start[point] > limit:
                seen = _next_above(terrain, plain, point, steepest[limit], seen)
        start[point + 1] = n_edges
    return start, target[:n_edges]


@routine
def _next_above(terrain: Terrain, plain: _Plain, point: int, blocker: int, at: int) -> int:
    """The latest point up to `at` that is above the line from `point` over `blocker`, or -1.

    From a point below that line, its links rise ever more steeply and pass over all between. So
    those that end above the line come last, and the search may go on from the one before them.
    """
    while not sees_past(terrain, point, blocker, at):
        nearest, farthest = signed(plain.start[at]), signed(plain.start[at + 1]) - 1
        if farthest < nearest:
            return -1
        far = signed(plain.target[farthest])
        if not sees_past(terrain, point, blocker, far):
            if not _is_steeper(terrain, at, far, point, blocker):
                return -1
            at = far
            continue
        low, high = nearest, farthest
        while low < high:
            middle = (low + high) // 2
            if sees_past(terrain, point, blocker, signed(plain.target[middle])):
                high = middle
            else:
                low = middle + 1
        at = signed(plain.target[max(low - 1, nearest)])
    return at


@inline
def _is_steeper(terrain: Terrain, near: int, far: int, point: int, blocker: int) -> bool:
    """Whether the line from `near` back to `far` gains on that from `point` back to `blocker`."""
    heights, times = terrain.heights, terrain.times
    own = (heights[far] - heights[near]) * (times[point] - times[blocker])
    return own > (heights[blocker] - heights[point]) * (times[near] - times[far])


@kernel
def penetrable_horizontal_links(values: Floats, limit: int) -> tuple[Nodes, Nodes]:
    """`start` and `target`. A point leaves the list once over `limit` later ones are as high."""
    start = np.zeros(len(values) + 1, np.uint32)
    target = np.empty(0, np.uint32)
    # Points are numbered from 1 in the list, so that 0 ends it.
    before = np.zeros(len(values) + 1, np.uint32)
    times_reached = np.zeros(len(values) + 1, np.uint32)
    n_edges = signed(0)
    for point, height in enumerate(values):
        if n_edges > MAX_EDGES:
            break
        target = with_room(target, n_edges, point)
        last, seen, n_blockers = point + 1, point, 0
        before[last] = seen
        while seen and n_blockers <= limit:
            target[n_edges] = seen - 1
            n_edges += 1
            n_blockers += values[seen - 1] >= height
            times_reached[seen] += values[seen - 1] <= height
            if times_reached[seen] > limit:
                before[last] = before[seen]
            else:
                last = seen
            seen = signed(before[seen])
        start[point + 1] = n_edges
    return start, target[:n_edges]

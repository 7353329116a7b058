"""Visibility graphs, in time proportional to their edges, whatever the shape of the series.

Looking back from a point, the points in sight form a chain: the next one is the first that rises
above the line of sight to the last one, and the last one sees it too. So each link is found among
the few links of its predecessor, and no hidden stretch is ever scanned.
"""

import math
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.limits import MAX_EDGES
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, kernel, routine, signed, unsigned

_ROUNDING = 2 * np.finfo(np.float64).eps
_SINGLE_ROUNDING = float(np.finfo(np.float32).eps)
_SINGLE_BY_CHANCE = 2.0**21  # Round numbers, such as eighths, need fewer bits than this.
_HUGE, _TINY = 2.0**500, 2.0**-500
_AT_ONCE = 4


class Terrain(NamedTuple):
    heights: Floats
    times: Floats
    rounding: float
    """How far rounding may have moved a height, for each unit of its size."""
    blur: float
    """How far rounding may have moved a time."""


@allocating
def terrain_of(values: Floats, times: Floats) -> Terrain:
    return Terrain(_in_safe_range(values), times, _value_rounding(values), _time_rounding(times))


@allocating
def with_room(target: Nodes, n_edges: int, more: int) -> Nodes:
    """`target`, or a larger copy of its first `n_edges`, with room for `more`."""
    if n_edges + more <= len(target):
        return target
    larger = np.empty(max(min(3 * len(target), MAX_EDGES), n_edges) + 2 * more, np.uint32)
    for edge in range(n_edges):
        larger[edge] = target[edge]
    return larger


@kernel
def natural_links(values: Floats, times: Floats) -> tuple[Nodes, Nodes]:
    """The natural visibility graph's `start` and `target`. It stops once past `MAX_EDGES`."""
    n_points = len(values)
    terrain = terrain_of(values, times)
    start = np.zeros(n_points + 1, np.uint32)
    target = np.empty(8 * n_points, np.uint32)
    linked = _link_natural(terrain, start, target, signed(1))
    while linked < n_points and start[linked] <= MAX_EDGES:
        target = with_room(target, signed(start[linked]), n_points)
        linked = _link_natural(terrain, start, target, linked)
    start[linked:] = start[linked]
    return start, target[: signed(start[-1])]


@kernel
def horizontal_links(values: Floats) -> tuple[Nodes, Nodes]:
    """The horizontal visibility graph's `start` and `target`."""
    n_points = len(values)
    start = np.zeros(n_points + 1, np.uint32)
    target = np.empty(2 * n_points + _AT_ONCE, np.uint32)
    # A stack of the points still in sight, from `top` on; infinite heights lie under it.
    in_sight = np.empty(n_points + _AT_ONCE, np.uint32)
    heights = np.empty(n_points + _AT_ONCE, np.float64)
    heights[n_points:] = np.inf
    n_edges, top = 0, n_points
    for point in range(n_points):
        height, n_lower = values[point], _AT_ONCE
        while n_lower == _AT_ONCE:  # Several at once, as no branch predictor can tell how many.
            n_lower = 0
            for below in range(_AT_ONCE):
                n_lower += heights[unsigned(top + below)] < height
                target[unsigned(n_edges + below)] = in_sight[unsigned(top + below)]
            top += n_lower
            n_edges += n_lower
        n_edges += top < n_points
        while heights[unsigned(top)] == height:
            top += 1
        top -= 1
        in_sight[unsigned(top)], heights[unsigned(top)] = point, height
        start[point + 1] = n_edges
    return start, target[:n_edges]


@routine
def _link_natural(terrain: Terrain, start: Nodes, target: Nodes, first: int) -> int:
    """Link the points from `first` on, while `target` has room. Returns the first one left."""
    n_edges = signed(start[first])
    for point in range(first, len(terrain.heights)):
        if n_edges + point > len(target):
            return point
        seen = point - 1
        while True:
            target[n_edges] = seen
            n_edges += 1
            # What `seen` sees rises ever more steeply, so the farthest tells whether any will do.
            low, high = signed(start[seen]), signed(start[seen + 1]) - 1
            if high < low or not sees_past(terrain, point, seen, target[high]):
                break
            first_link = low
            while low < high:  # Mostly it is one of the nearest, so the probes gallop from there.
                probe = min(low + (low - first_link) // 2, (low + high) // 2)
                if sees_past(terrain, point, seen, target[probe]):
                    high = probe
                else:
                    low = probe + 1
            seen = signed(target[low])
        start[point + 1] = n_edges
    return len(terrain.heights)


@inline
def sees_past(terrain: Terrain, point: int, near: int, far: int) -> bool:
    """Whether `near` lies below the line from `point` to `far` by more than rounding explains."""
    heights, times = terrain.heights, terrain.times
    to_near, to_far = times[point] - times[near], times[near] - times[far]
    rise_here, rise_there = heights[point] - heights[near], heights[far] - heights[near]
    clearance = rise_there * to_near + rise_here * to_far
    if clearance <= 0.0:
        return False
    size = abs(heights[near])
    sizes = (abs(heights[far]) + size) * to_near + (abs(heights[point]) + size) * to_far
    return clearance > terrain.rounding * sizes + terrain.blur * (abs(rise_here) + abs(rise_there))


@routine
def _value_rounding(values: Floats) -> float:
    """That of float32 if the values' own digits show that they were held in it."""
    is_single = False
    for value in values:
        if np.float32(value) != value:
            return float(_ROUNDING)
        if not is_single and value != np.floor(value):
            digits = math.frexp(value)[0] * _SINGLE_BY_CHANCE
            is_single = digits != np.floor(digits)
    return _SINGLE_ROUNDING if is_single else float(_ROUNDING)


@routine
def _time_rounding(times: Floats) -> float:
    """How far rounding may have moved a time. Whole numbers are exact."""
    for time in times:
        if time != np.floor(time):
            return _ROUNDING * times[-1]
    return 0.0


@allocating
def _in_safe_range(values: Floats) -> Floats:
    """The values, scaled exactly if products of them could overflow or underflow."""
    largest = 0.0
    for value in values:
        largest = max(largest, abs(value))
    if _TINY < largest < _HUGE:
        return values
    scaled = np.empty(len(values), np.float64)
    for point in range(len(values)):
        scaled[point] = values[point] * (_HUGE if largest < 1.0 else 2.0**-80)
    return scaled


@kernel
def distance_weights(
    start: Nodes, target: Nodes, values: Floats, times: Floats, unit: float
) -> Floats:
    """One over each edge's length, with the values counted in `unit`s."""
    weight = np.empty(len(target), np.float64)
    for point in range(len(values)):
        for edge in range(start[point], start[point + 1]):
            earlier = target[edge]
            run, rise = times[point] - times[earlier], (values[point] - values[earlier]) / unit
            if abs(rise) < _HUGE:
                weight[edge] = 1.0 / math.sqrt(run * run + rise * rise)
            else:  # The square would overflow, and the difference may have.
                half_rise = (0.5 * values[point] - 0.5 * values[earlier]) / unit
                weight[edge] = 0.5 / math.hypot(0.5 * run, half_rise)
    return weight

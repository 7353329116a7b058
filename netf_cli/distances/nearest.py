"""The nearest of many points, exactly, and whatever other queries come along.

A matrix product would be rounded by the shape of the batch, and would not find a copy at 0.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.jit import inline, kernel
from netf_cli.lanes import WIDE, least, load_wide, splat_wide, store

_QUERIES_PER_CALL = 256


class Places(NamedTuple):
    """Where points come from. Two whose spans `first:stop` meet are no neighbours."""

    first: Ints
    stop: Ints

    @classmethod
    def nowhere(cls, count: int) -> "Places":
        """For points that may meet any other."""
        return cls(np.full(count, -1), np.full(count, -1))

    def take(self, rows: Ints | slice) -> "Places":
        return Places(self.first[rows].copy(), self.stop[rows].copy())


class Nearest(NamedTuple):
    """Both are (queries, count)."""

    distances: Floats
    points: Ints


def as_panels(points: Floats) -> Floats:
    """(points, dimensions) as (panels, dimensions, lanes), filled up with points at infinity."""
    padded = np.pad(points, ((0, -len(points) % WIDE), (0, 0)), constant_values=np.inf)
    return np.ascontiguousarray(padded.reshape(-1, WIDE, points.shape[1]).swapaxes(1, 2), float)


def nearest_points(
    queries: Floats,
    panels: Floats,
    count: int = 1,
    places: tuple[Places, Places] | None = None,
    enough: float = 0.0,
) -> Nearest:
    """Each query's `count` nearest points. Distances rise, to infinity where neighbours run out.

    `places` are those of the queries and of the points. A query's search ends once it has `count`
    points within `enough`, so distances below that may not be the lowest.

    >>> nearest_points(np.array([[0.0, 0]]), as_panels(np.array([[3.0, 4], [0, 1]])), 3)
    Nearest(distances=array([[ 1.,  5., inf]]), points=array([[1, 0, 0]]))
    """
    own, theirs = places or (Places.nowhere(len(queries)), Places.nowhere(0))
    lowest = np.full((len(queries), count), np.inf)
    points = np.zeros(lowest.shape, np.int64)
    panels = np.require(panels, requirements=["C", "W"])  # so the kernel has one signature
    for first in range(0, len(queries), _QUERIES_PER_CALL):
        rows = slice(first, first + _QUERIES_PER_CALL)
        part = np.array(queries[rows], float, order="C")
        found = Nearest(lowest[rows], points[rows])
        _scan(part, own.take(rows), panels, theirs, enough**2, np.empty(WIDE), found)
    return Nearest(np.sqrt(lowest), points)


@kernel
def _scan(
    queries: Floats,
    own: Places,
    panels: Floats,
    theirs: Places,
    enough: float,
    squares: Floats,
    found: Nearest,
) -> None:
    lowest, points = found
    for panel in range(len(panels)):
        searching = False
        for row in range(len(queries)):
            if lowest[row, -1] <= enough:
                continue
            searching = True
            sums = splat_wide(0.0)
            for dimension in range(queries.shape[1]):
                values = load_wide(panels, (panel * queries.shape[1] + dimension) * WIDE)
                gaps = values - splat_wide(queries[row, dimension])
                sums += gaps * gaps
            if least(sums) < lowest[row, -1]:
                store(squares, 0, sums)
                for lane in range(WIDE):
                    if not _meet(own, row, theirs, panel * WIDE + lane):
                        _insert(lowest[row], points[row], squares[lane], panel * WIDE + lane)
        if not searching:
            return


@inline
def _insert(lowest: Floats, points: Ints, square: float, point: int) -> None:
    place = len(lowest) - 1
    if square < lowest[place]:
        while place and square < lowest[place - 1]:
            lowest[place], points[place] = lowest[place - 1], points[place - 1]
            place -= 1
        lowest[place], points[place] = square, point


@inline
def _meet(own: Places, row: int, theirs: Places, point: int) -> bool:
    if point >= len(theirs.first):
        return False
    return bool(own.first[row] < theirs.stop[point] and theirs.first[point] < own.stop[row])

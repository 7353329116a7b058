"""Eight series side by side, one a lane, made ready to be warped against one query.

The bundle's series run down the rows of the cost matrix and the query along its columns. Lanes may
differ in length: the short ones repeat their last value, and are read off at their own last row.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints, offsets_of
from netf_cli.jit import inline, routine
from netf_cli.lanes import WIDTH, aligned_zeros, load, maximum, minimum, splat, store

ROWS_PER_PASS = 4
NO_WINDOW = 1 << 40

# A lower bound adds its terms in another order than a path does, so it may round a little higher.
_ROUNDING_MARGIN = 1 + 1e-8
_SMALLEST = float(np.finfo(np.float64).tiny)


class Series(NamedTuple):
    """What kernels need of a collection."""

    data: Floats
    offsets: Ints

    @classmethod
    def of(cls, series: list[Floats]) -> "Series":
        """Join arrays of shape (channels, points)."""
        return cls(np.hstack(series), offsets_of([one.shape[1] for one in series]))

    def one(self, index: int) -> Floats:
        return self.data[:, self.offsets[index] : self.offsets[index + 1]]


class Bundle(NamedTuple):
    """One thread's workspace. Arrays that end in `lanes` are read eight doubles at a time."""

    window: int
    query: Floats
    """(channels, columns)."""
    envelope: Floats
    """(2, channels, rows): the query's highest and, negated, lowest value that a row can meet."""
    values: Floats
    """(channels, rows, lanes)."""
    lengths: Floats
    """(lanes,)."""
    limits: Floats
    """(lanes,): paths that cost this much are of no interest."""
    remaining: Floats
    """(rows, lanes): the least that a path pays from this row on."""
    walls: Floats
    """(diagonals, lanes): infinite outside the lane's window, negative inside."""
    row: Floats
    """(columns + 1, lanes): the cheapest paths to the last row done."""
    last_column: Floats
    """(ROWS_PER_PASS, lanes)."""
    costs: Floats
    """(lanes,): the result."""


def new_bundle(channels: int, longest: int, window: int) -> Bundle:
    """A workspace for queries and series of up to `longest` points."""
    size = longest + 2 * ROWS_PER_PASS

    def lanes(*shape: int) -> Floats:
        return aligned_zeros(math.prod(shape) * WIDTH).reshape(*shape, WIDTH)

    return Bundle(
        window=window,
        query=np.zeros((channels, size)),
        envelope=np.zeros((2, channels, 3 * size + 2 * WIDTH)),
        values=lanes(channels, size),
        lengths=lanes(),
        limits=lanes(),
        remaining=lanes(size),
        walls=lanes(0 if window == NO_WINDOW else 2 * size),
        row=lanes(size),
        last_column=lanes(ROWS_PER_PASS),
        costs=lanes(),
    )


@routine
def set_query(bundle: Bundle, queries: Series, index: int, series: Series, chosen: Ints) -> int:
    """Take in the query that the `chosen` series will meet, and return its length."""
    start = queries.offsets[index]
    columns = queries.offsets[index + 1] - start
    rows = excess = 0
    for other in chosen:
        length = series.offsets[other + 1] - series.offsets[other]
        rows, excess = max(rows, length), max(excess, abs(length - columns))
    reach = min(bundle.window + excess, max(rows, columns))
    for channel in range(len(bundle.query)):
        for column in range(columns):
            bundle.query[channel, column] = queries.data[channel, start + column]
        highest, lowest = bundle.envelope[0, channel], bundle.envelope[1, channel]
        for place in range(rows + 2 * reach):
            highest[place] = bundle.query[channel, min(max(place - reach, 0), columns - 1)]
            lowest[place] = -highest[place]
        _running_maximum(highest, rows, 2 * reach + 1)
        _running_maximum(lowest, rows, 2 * reach + 1)
    return columns


@routine
def _running_maximum(values: Floats, count: int, width: int) -> None:
    """Replace each of the first `count` values by the highest of the `width` that start there."""
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        covered += shift
        for place in range(0, count + width - covered, WIDTH):
            store(values, place, maximum(load(values, place), load(values, place + shift)))


@routine
def set_lanes(bundle: Bundle, columns: int, series: Series, chosen: Ints) -> tuple[int, int]:
    """Take in up to eight series, whose `limits` are set. Return the least and greatest length."""
    shortest, longest = NO_WINDOW, 0
    for lane in range(WIDTH):
        index = chosen[min(lane, len(chosen) - 1)]
        length = series.offsets[index + 1] - series.offsets[index]
        bundle.lengths[lane] = length
        shortest, longest = min(shortest, length), max(longest, length)
        if lane >= len(chosen):
            bundle.limits[lane] = -1.0
    for lane in range(len(chosen)):
        start, stop = series.offsets[chosen[lane]], series.offsets[chosen[lane] + 1]
        for channel in range(len(bundle.query)):
            source, target = series.data[channel, start:stop], bundle.values[channel]
            for row in range(len(source)):
                target[row, lane] = source[row]
            for row in range(len(source), longest + ROWS_PER_PASS):
                target[row, lane] = source[-1]
    set_bounds(bundle, shortest, longest, columns)
    return shortest, longest


@inline
def set_bounds(bundle: Bundle, shortest: int, longest: int, columns: int) -> None:
    """The last step before a sweep, once the lanes have their values, lengths and limits."""
    _tighten_limits(bundle, longest, columns)
    _bound_remaining_rows(bundle, longest)
    if len(bundle.walls):
        _raise_walls(bundle, shortest, longest, columns)


@inline
def row_values(bundle: Bundle, channel: int, row: int) -> Any:
    return load(bundle.values, (channel * bundle.values.shape[1] + row) * WIDTH)


@inline
def diagonals(window: int, shortest: int, longest: int, columns: int) -> tuple[int, int]:
    """The lowest and highest column − row that the window allows to rows of these lengths."""
    return (
        max(min(columns - longest, 0) - window, 1 - longest),
        min(max(columns - shortest, 0) + window, columns - 1),
    )


@inline
def _tighten_limits(bundle: Bundle, rows: int, columns: int) -> None:
    """The best path costs no more than the one down the main diagonal and along the edge."""
    straight = splat(0.0)
    for channel in range(len(bundle.query)):
        for step in range(max(rows, columns)):
            target = splat(bundle.query[channel, min(step, columns - 1)])
            gap = row_values(bundle, channel, min(step, rows - 1)) - target
            straight += gap * gap
    limits = minimum(load(bundle.limits, 0), straight)
    store(bundle.limits, 0, limits * splat(_ROUNDING_MARGIN) + splat(_SMALLEST))


@inline
def _bound_remaining_rows(bundle: Bundle, rows: int) -> None:
    """Every row pays at least its distance to the query's envelope (Keogh's bound)."""
    remaining = zero = splat(0.0)
    for row in range(rows, rows + ROWS_PER_PASS):
        store(bundle.remaining, row * WIDTH, zero)
    for row in range(rows - 1, -1, -1):
        unless_padding = (load(bundle.lengths, 0) - splat(row + 0.5)) * splat(np.inf)
        for channel in range(len(bundle.query)):
            values = row_values(bundle, channel, row)
            above = values - splat(bundle.envelope[0, channel, row])
            under = splat(-bundle.envelope[1, channel, row]) - values
            gap = maximum(minimum(maximum(above, under), unless_padding), zero)
            remaining += gap * gap
        store(bundle.remaining, row * WIDTH, remaining)


@inline
def _raise_walls(bundle: Bundle, shortest: int, longest: int, columns: int) -> None:
    lowest, highest = diagonals(bundle.window, shortest, longest, columns)
    excess = splat(float(columns)) - load(bundle.lengths, 0)
    first = minimum(excess, splat(0.0)) - splat(bundle.window + 0.5)
    last = maximum(excess, splat(0.0)) + splat(bundle.window + 0.5)
    for diagonal in range(lowest - ROWS_PER_PASS, highest + ROWS_PER_PASS):
        outside = maximum(first - splat(float(diagonal)), splat(float(diagonal)) - last)
        store(bundle.walls, (diagonal + len(bundle.row)) * WIDTH, outside * splat(np.inf))

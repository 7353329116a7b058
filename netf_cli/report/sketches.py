"""Series as SVG paths whose size does not grow with their length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.report.axes import Axis
from netf_cli.report.time_axis import Periods, Ticks, periods_of

WIDTH, HEIGHT = 1000, 200
"""The box that paths are drawn in. `parts.html` has it too, and stretches it to fit."""

_MAIN_COLUMNS, _MINOR_COLUMNS = 250, 60
_CHANNELS_SHOWN = 3
_LONG, _CLOSE_UP = 2_000, 200
_LEAST_HEIGHT = 0.2  # of the chart, for the main series; other series may not squash it below that


class Curve(NamedTuple):
    times: Floats
    values: Floats


class Chart(NamedTuple):
    """One series, over others on the same axes."""

    caption: str
    main: str
    others: list[str]
    low: float
    high: float
    ticks: Ticks


class Thumbnail(NamedTuple):
    id: str
    path: str
    length: int
    low: float
    high: float


def extremes(values: Floats, columns: int) -> Ints:
    """Where the ends are, and the low and the high of each of `columns` runs: no peak is lost.

    >>> extremes(np.array([2, 9, 3, 1, 4, 0, 7, 5]), 2).tolist()
    [0, 1, 3, 5, 6, 7]
    """
    length = len(values)
    run = -(-length // columns)
    whole = length - length % run
    runs, rest = values[:whole].reshape(-1, run), values[min(whole, length - 1) :]
    starts = np.arange(0, whole, run)
    in_rest = length - len(rest) + np.array([rest.argmin(), rest.argmax()])
    return np.unique(
        [0, *(starts + runs.argmin(1)), *(starts + runs.argmax(1)), *in_rest, length - 1]
    )


def charts(
    collection: Collection,
    main: int,
    others: Sequence[int] | Ints,
    channels: Sequence[int] | None = None,
    every_other: bool = False,
) -> list[Chart]:
    """A chart for each of the first channels; a long series gets a close-up of its start too.

    Series that ran at the same time are drawn at their times; else they start where `main` does.
    Those that would squash or hide `main` are left out, unless `every_other` is asked for.
    """
    periods, found = periods_of(collection), []
    is_long = collection.offsets[main + 1] - collection.offsets[main] >= _LONG and not every_other
    for channel in channels or range(len(collection.channels))[:_CHANNELS_SHOWN]:
        curve = _curve(collection, main, channel, _MAIN_COLUMNS)
        behind = []
        for other in () if is_long else others:
            times, values = _curve(collection, other, channel, _MINOR_COLUMNS)
            shift = 0 if periods.shared else periods.origin[main] - periods.origin[other]
            behind.append(Curve(times + shift, values))
        caption = collection.channels[channel] if len(collection.channels) > 1 else ""
        found.append(_chart(caption, curve, behind, periods, periods.axis(main), every_other))
        if is_long:
            start = _curve(collection, main, channel, _MAIN_COLUMNS, _CLOSE_UP)
            close_up = ", ".join(filter(None, (caption, f"the first {_CLOSE_UP} points")))
            found.append(_chart(close_up, start, [], periods, Axis(*start.times[[0, -1]])))
    return found


def thumbnail(collection: Collection, index: int) -> Thumbnail:
    """The first channel of one series, on its own scale."""
    curve = _curve(collection, index, 0, _MINOR_COLUMNS)
    low, high = float(curve.values.min()), float(curve.values.max())
    path = path_of(curve, periods_of(collection).axis(index), low, high)
    length = int(collection.offsets[index + 1] - collection.offsets[index])
    return Thumbnail(str(collection.ids[index]), path, length, low, high)


def _curve(
    collection: Collection, index: int, channel: int, columns: int, points: int | None = None
) -> Curve:
    first, stop = collection.offsets[index : index + 2]
    values = collection.data[channel, first:stop][:points]
    kept = extremes(values, columns)
    return Curve(periods_of(collection).times_at(collection, index, kept), values[kept])


def _chart(
    caption: str,
    main: Curve,
    others: list[Curve],
    periods: Periods,
    own: Axis,
    every_other: bool = False,
) -> Chart:
    low, high, across = float(main.values.min()), float(main.values.max()), own
    room = (high / 2 - low / 2) / _LEAST_HEIGHT
    fitting = []
    for other in others:
        lower, higher = min(low, float(other.values.min())), max(high, float(other.values.max()))
        wider = Axis(min(across.low, other.times[0]), max(across.high, other.times[-1]))
        fits = higher / 2 - lower / 2 <= room and wider.high - wider.low <= 2 * (own.high - own.low)
        if fits or every_other:
            low, high, across = lower, higher, wider
            fitting.append(other)
    path, *behind = (path_of(curve, across, low, high) for curve in (main, *fitting))
    return Chart(caption, path, behind, low, high, periods.ticks(across))


def path_of(curve: Curve, across: Axis, low: float, high: float) -> str:
    times, values = curve
    half_range = high / 2 - low / 2  # halved, so that it cannot overflow
    depth = (high / 2 - values / 2) / half_range if half_range else np.full(len(values), 0.5)
    corners = np.column_stack([across.place(times) / 100 * WIDTH, depth * HEIGHT])
    corners = corners.round().astype(int)
    steps = " ".join(map(str, np.diff(corners, axis=0).ravel().tolist())) or "0 0"
    return f"M{corners[0, 0]} {corners[0, 1]}l{steps}".replace(" -", "-")

"""When each series runs, as plain numbers; and the ticks of a time axis."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.io.time.clock import clock_of, floored, later
from netf_cli.io.time.dates import Stamps, face, read_times
from netf_cli.io.time.spans import DAY, MONTH, SECOND, span_of
from netf_cli.report.axes import Axis

Ticks = list[tuple[float, str]]
"""Places in percent of an axis, each with its text."""

_SPANS = (
    "1s 5s 15s 1min 5min 15min 30min 1h 3h 6h 12h 1D 2D 1W 2W 1M 3M 6M 1Y 2Y 5Y 10Y 20Y 50Y 100Y"
)
_STRAY_SHARE = 0.05  # of the series, which may start or end outside an axis that all share


class Periods(NamedTuple):
    """Times are microseconds since 1970 if they are dates, else the user's numbers or positions."""

    origin: Floats
    """(series,), where a window starts, which may be before its first point."""
    first: Floats
    last: Floats
    is_dated: bool
    shared: Axis | None
    """The time that the series have in common. None if each has its own, as windows do."""

    def times_at(self, series: Collection, rows: Ints | int, points: Ints) -> Floats:
        """The times of points, each given by its series and its position in it."""
        starts, ends = series.offsets[rows], series.offsets[rows + 1] - 1
        shares = points / (ends - starts)
        if (steps := series.times) is not None:
            shares = (steps[starts + points] - steps[starts]) / (steps[ends] - steps[starts])
        return self.first[rows] + shares * (self.last[rows] - self.first[rows])

    def axis(self, index: int) -> Axis:
        """One that holds this series."""
        low, high = self.origin[index], self.last[index]
        return (
            Axis(min(low, self.shared.low), max(high, self.shared.high))
            if self.shared
            else Axis(low, high)
        )

    def ticks(self, axis: Axis, most: int = 6) -> Ticks:
        if not self.is_dated:
            return axis.ticks()
        length = axis.high - axis.low
        if length < 2 * SECOND:
            return [(at, f"{text} ms") for at, text in Axis(0, length / 1000).ticks()]
        spans = [span_of(text) for text in _SPANS.split()]
        span = next((one for one in spans if length / one.microseconds <= most), spans[-1])
        low = dates(np.array([axis.low]))
        marks = later(
            floored(low, span, low), span, np.arange(int(length // span.microseconds) + 2)
        )
        places = marks.astype("M8[us]").view(np.int64)
        inside = (places >= axis.low) & (places <= axis.high)
        texts = (_text(pd.Timestamp(mark), span.microseconds) for mark in marks[inside])
        return list(zip(axis.place(places[inside]).tolist(), texts, strict=True))


def local_times(stamps: Stamps) -> Stamps:
    """A collection keeps zoned times and times of day as they were written. This reads them."""
    is_text = stamps.dtype == object
    return face(read_times(pa.array(stamps), None)[0], "local") if is_text else stamps


def dates(times: Floats) -> Stamps:
    return times.round().astype(np.int64).view("M8[us]")


def _text(time: pd.Timestamp, step: int) -> str:
    if step >= MONTH:
        return str(time.year) if step >= 12 * MONTH else f"{time.month_name()[:3]} {time.year}"
    # Durations and bare times of day count from 1970, which is no date of the user's.
    is_elapsed = time.year == 1970 and time.month == 1 and step < DAY
    if time == time.normalize() and not is_elapsed:
        return f"{time.day_name()[:3]} {time.day} {time.month_name()[:3]}"
    return time.strftime("%H:%M" if step >= 60 * SECOND else "%H:%M:%S")


_known: WeakKeyDictionary[Collection, Periods] = WeakKeyDictionary()


def periods_of(series: Collection) -> Periods:
    """A page asks for these with every picture, so they are kept while the collection lives."""
    if series not in _known:
        _known[series] = _periods(series)
    return _known[series]


def _periods(series: Collection) -> Periods:
    ends: Ints = np.stack([series.offsets[:-1], series.offsets[1:] - 1])
    windows, is_dated = series.windows, False
    if series.stamps is None:
        first, last = ends - ends[0] if series.times is None else series.times[ends]
        origin = first = first + (windows.first if windows else 0.0)
        last = last + origin
    else:
        stamps = series.stamps[ends]
        stamps = local_times(np.concatenate([windows.start if windows else stamps[0], *stamps]))
        if clock := clock_of(stamps):
            stamps, is_dated = clock.local.astype("M8[us]").view(np.int64), True
        origin, first, last = stamps.astype(np.float64).reshape(3, -1)
        # Past midnight, or back with the clocks; else too close for a float to tell apart.
        last = np.where(
            last > first, last, np.maximum(last + DAY * is_dated, first + np.spacing(first))
        )
    shared = None
    middle = np.median(first / 2 + last / 2)
    if (
        series.stamps is not None
        and not windows
        and ((first <= middle) & (middle <= last)).mean() > 0.5
    ):
        low = np.quantile(first, _STRAY_SHARE, method="lower")
        shared = Axis(low, np.quantile(last, 1 - _STRAY_SHARE, method="higher"))
    return Periods(np.minimum(origin, first), first, last, is_dated, shared)

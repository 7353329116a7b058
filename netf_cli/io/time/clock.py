"""Times of any kind as dates on the wall clock, which can be counted with; and the way back."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Ints
from netf_cli.io.time.dates import Stamps, face, zoned
from netf_cli.io.time.spans import DAY, HOUR, WEEK, Span

_EPOCH = np.datetime64(0, "D")  # so coarse that a sum keeps the other term's unit
_A_MONDAY = np.datetime64("1970-01-05", "us")
_YEARS = range(1800, 2200)
_COMPACT = {"%Y%m%d": 10_000, "%Y%m": 100}
_UNIX_SECONDS = (6e8, 4e9)  # the years 1989 to 2096


class Clock(NamedTuple):
    local: Stamps
    """Dates on the wall clock. Times of day and durations count from 1970."""
    ahead: Stamps | None = None
    """How far each is ahead of UTC, if they have a zone."""

    def stamps(self, like: Stamps) -> Stamps:
        """These times, in the form of those that `clock_of` was given."""
        if self.ahead is not None:
            codes, minutes = pd.factorize(self.ahead // np.timedelta64(1, "m"))
            signs = [f"{'+-'[m < 0]}{abs(m) // 60:02}:{abs(m) % 60:02}" for m in minutes.tolist()]
            shown = written(self.local, "s") + np.array(signs, object)[codes]
            return zoned(self.local - self.ahead, self.local, shown)
        if like.dtype.names:
            shown = np.array([text[11:] for text in written(self.local, "s")], object)
            return zoned(self.local - _EPOCH, self.local - _EPOCH, shown)
        if like.dtype.kind in "if":
            pattern = "%Y%m" if like[0] < 100 * _YEARS.stop else "%Y%m%d"
            return pd.DatetimeIndex(self.local).strftime(pattern).to_numpy().astype(like.dtype)
        return self.local - _EPOCH if like.dtype.kind == "m" else self.local

    def at(self, points: Ints, local: Stamps) -> "Clock":
        """Other times, each in the zone of one of these points."""
        return Clock(local, None if self.ahead is None else self.ahead[points])

    def shifts(self, series: Collection, span: Span) -> Stamps:
        """What to add to each time so that spans can be counted off, across clock changes.

        Long spans follow the wall clock. Those up to an hour keep a repeated hour apart.
        """
        if self.ahead is None or follows_wall_clock(span):
            return np.zeros(len(self.local), "m8[s]")
        return np.repeat(self.ahead[series.offsets[:-1]], series.lengths) - self.ahead


def follows_wall_clock(span: Span) -> bool:
    return span.microseconds > HOUR


def clock_of(stamps: Stamps | None) -> Clock | None:
    """None for plain numbers."""
    if stamps is None:
        return None
    local = compact_dates(face(stamps, "local"))
    if local.dtype.kind not in "Mm":
        return None
    if local.dtype.kind == "m":
        return Clock(_EPOCH + local)
    return Clock(local, local - stamps["instant"] if stamps.dtype.names else None)


def compact_dates(times: Stamps) -> Stamps:
    """Numbers such as 20190131 or 201901 as dates, if all are; other times as they are."""
    for pattern, scale in _COMPACT.items() if times.dtype.kind in "if" else ():
        if all(_YEARS.start <= time // scale < _YEARS.stop for time in (times[0], times[-1])):
            codes, distinct = pd.factorize(times)
            with suppress(ValueError):
                texts = pd.Index(distinct).astype(str).str.removesuffix(".0")
                return pd.to_datetime(texts, format=pattern).to_numpy()[codes]
    return times


def unix_dates(stamps: Stamps) -> Stamps:
    """Numbers that can be Unix time as dates in UTC; other times as they are."""
    if stamps.dtype.kind not in "if":
        return stamps
    low, high = _UNIX_SECONDS
    for power, unit in enumerate(("s", "ms", "us", "ns")):
        if low * 1000**power < np.nanmin(stamps) and np.nanmax(stamps) < high * 1000**power:
            if stamps.dtype.kind == "i":
                return stamps.astype(f"M8[{unit}]")
            return np.round(stamps * 1000.0 ** (2 - power)).astype("M8[us]")
    return stamps


def floored(times: Stamps, span: Span, first: Stamps) -> Stamps:
    """The start of the span that holds each time; `first` is the first time of its series.

    Weeks start on Monday and years in January. Other spans count from the first day's midnight.
    """
    if span.months:
        months = times.astype("M8[M]").view(np.int64) // span.months * span.months
        return months.view("M8[M]").astype("M8[us]")
    is_anchored = not span.microseconds % WEEK or not DAY % span.microseconds
    start = _A_MONDAY if is_anchored else first.astype("M8[D]")
    length = np.timedelta64(span.microseconds, "us")
    return start + (times - start) // length * length


def later(times: Stamps, span: Span, count: Ints | int = 1) -> Stamps:
    """`count` spans on. With months, the times must be the starts of months."""
    if span.months:
        return (times.astype("M8[M]") + count * span.months).astype("M8[us]")
    return times + count * np.timedelta64(span.microseconds, "us")


def date_unit(dates: Stamps, coarsest: str = "D") -> str:
    """The coarsest of NumPy's units that loses nothing of these dates."""
    units = ("D", "s", "ms", "us")
    fitting = (
        u for u in units[units.index(coarsest) :] if (dates.astype(f"M8[{u}]") == dates).all()
    )
    return next(fitting, "ns")


def written(stamps: Stamps, coarsest: str = "D") -> Stamps:
    """Times as texts for a reader.

    >>> written(np.array(["2024-03-01T00", "2024-03-02T00"], "M8[s]")).tolist()
    ['2024-03-01', '2024-03-02']
    """
    shown = face(stamps, "shown")
    if shown.dtype.kind != "M":
        return pd.Series(shown).astype(str).to_numpy(object)
    texts = np.datetime_as_string(shown, date_unit(shown, coarsest))  # type: ignore[call-overload]
    return np.array([text.replace("T", " ") for text in texts.tolist()], object)

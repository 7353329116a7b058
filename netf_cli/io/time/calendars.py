"""Where each series should have rows, and which of them are absent."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection, Ints
from netf_cli.io.time.clock import Clock, clock_of
from netf_cli.io.time.dates import Stamps
from netf_cli.io.time.spans import MONTH, Span
from netf_cli.io.time.steps import Ticks, timing

_DAY = np.timedelta64(1, "D")
_NO_TIME = np.timedelta64(0, "us")
_LEAST_NIGHTS = 2
_LATE_IN_MONTH = np.timedelta64(25, "D")


class Runs(NamedTuple):
    """Stretches without rows."""

    after: Ints
    """The point that each follows."""
    counts: Ints
    """The rows that it has room for."""

    def where(self, chosen: np.ndarray) -> "Runs":
        return Runs(self.after[chosen], self.counts[chosen])


class Calendar:
    """The calendars of series that are in order, and have two points or more."""

    def __init__(self, series: Collection, grid: Span | None = None) -> None:
        self.series = series
        stamps = series.times if series.stamps is None else series.stamps
        self.timing = None if stamps is None else timing(series, stamps, grid)
        self.times = None if self.timing is None else self.timing.times
        self.ticks = np.full(len(series), Ticks.NONE) if self.timing is None else self.timing.ticks
        self.is_regular = np.isin(self.ticks, (Ticks.ELAPSED, Ticks.MONTHS))
        """Business days are not: no one can tell a holiday from an absent row."""
        self.is_dated = self.timing is not None and self.timing.frequency is not None

    @cached_property
    def clock(self) -> Clock:
        clock = clock_of(self.series.stamps)
        assert clock is not None, "only dated series have a clock"
        return clock

    @cached_property
    def step(self) -> Stamps:
        """(series,), a step's length: that of the calendar, or else the median one."""
        assert self.timing is not None
        local, offsets = self.clock.local, self.series.offsets
        first, last = offsets[:-1], offsets[1:] - 1
        n_steps = last - first if self.times is None else self.times[last]
        median = (local[last] - local[first] + _NO_TIME) / n_steps
        months = self.ticks == Ticks.MONTHS
        exact = self.timing.step.astype(np.diff(local[:2]).dtype)
        exact = np.where(months, months * self.timing.step * np.timedelta64(MONTH, "us"), exact)
        return np.maximum(np.where(self.ticks == Ticks.NONE, median, exact), np.timedelta64(1))

    def owners(self, points: Ints) -> Ints:
        return np.searchsorted(self.series.offsets, points, "right") - 1

    @cached_property
    def pauses(self) -> Runs:
        """Every step of dated series that has room for a row, whatever their calendar."""
        if self.times is None or not self.is_dated:
            return Runs(np.empty(0, np.int64), np.empty(0, np.int64))
        steps = np.diff(self.times)
        after = np.flatnonzero(steps >= 2)
        counts = np.minimum(steps[after], 2**53).astype(np.int64) - 1
        if self.has_nights.any():
            owners, local = self.owners(after), self.clock.local
            opens, closes = (hours[owners] for hours in self._hours)
            evening, morning = _time_of_day(local[after]), _time_of_day(local[after + 1])
            is_night = self.has_nights[owners] & ~_same_day(local[after], local[after + 1])
            counts[is_night] = ((closes - evening + morning - opens) // self.step[owners])[is_night]
        return Runs(after, counts).where(counts > 0)

    @property
    def absent(self) -> Runs:
        """The absent rows of the regular series."""
        return self.pauses.where(self.is_regular[self.owners(self.pauses.after)])

    @cached_property
    def has_nights(self) -> np.ndarray:
        """(series,), those with opening hours, whose nights and closed days lack no rows."""
        maybe = (self.ticks == Ticks.ELAPSED) & (self.step < _DAY)
        if self.times is None or not maybe.any():
            return np.zeros(len(self.series), bool)
        local, (opens, closes) = self.clock.local, self._hours
        days = np.cumsum(np.append(0, ~_same_day(local[:-1], local[1:])))
        nights = days[self.series.offsets[1:] - 1] - days[self.series.offsets[:-1]]
        rows_a_day = (closes - opens) // self.step + 1
        is_busy = (rows_a_day > 1) & (2 * self.series.lengths > rows_a_day * nights)
        return maybe & is_busy & (rows_a_day * self.step < _DAY) & (nights >= _LEAST_NIGHTS)

    @cached_property
    def _hours(self) -> tuple[Stamps, Stamps]:
        """Each series' earliest and latest time of day."""
        hours, starts = _time_of_day(self.clock.local), self.series.offsets[:-1]
        return np.minimum.reduceat(hours, starts), np.maximum.reduceat(hours, starts)

    def moved(self, points: Ints, steps: Ints | int) -> Stamps:
        """The times of the rows that belong so many steps after these points, or before them."""
        assert self.timing is not None
        owners, times = self.owners(points), self.clock.local[points]
        kinds, step, steps = (
            self.ticks[owners],
            self.step[owners],
            np.broadcast_to(steps, len(points)),
        )
        # Uneven steps may be somewhat longer than their median.
        moved = times + steps * np.where(kinds == Ticks.NONE, step + step // 2, step)
        if (chosen := kinds == Ticks.MONTHS).any():
            moved[chosen] = _months_on(times[chosen], (steps * self.timing.step[owners])[chosen])
        if (chosen := kinds == Ticks.BUSINESS_DAYS).any():
            days = np.busday_offset(times[chosen].astype("M8[D]"), steps[chosen])
            moved[chosen] = days + _time_of_day(times[chosen])
        if (chosen := self.has_nights[owners]).any():
            opens, closes = (hours[owners] for hours in self._hours)
            hour = _time_of_day(times) + steps * step
            nights = chosen * ((hour > closes).astype(int) - (hour < opens))
            moved += nights * (_DAY - (closes - opens + step))
        return moved

    def absent_times(self, runs: Runs) -> Clock:
        """The time of every row of these runs."""
        after, counts = (np.repeat(one, runs.counts) for one in runs)
        steps = (
            np.arange(len(after)) + 1 - np.repeat(np.cumsum(runs.counts) - runs.counts, runs.counts)
        )
        times = self.moved(after, steps)
        # The next morning may be days away.
        is_morning = self.has_nights[self.owners(after)] & ~_same_day(
            times, self.clock.local[after]
        )
        times[is_morning] = self.moved(after[is_morning] + 1, (steps - counts - 1)[is_morning])
        return self.clock.at(after + is_morning, times)

    def beyond(self, span: Span) -> tuple[Stamps, Stamps]:
        """Each series' row before its first and after its last: a span with either is partial."""
        # Many a month starts or ends with a holiday.
        steps = 1 + ((self.ticks == Ticks.BUSINESS_DAYS) & (span.microseconds >= MONTH))
        offsets = self.series.offsets
        return self.moved(offsets[:-1], -steps), self.moved(offsets[1:] - 1, steps)


def _time_of_day(times: Stamps) -> Stamps:
    return times - times.astype("M8[D]")


def _same_day(ones: Stamps, others: Stamps) -> np.ndarray:
    return ones.astype("M8[D]") == others.astype("M8[D]")


def _months_on(times: Stamps, count: Ints) -> Stamps:
    """The same day of another month; or its last day, from near the end of one."""
    months = times.astype("M8[M]")
    start, stop = ((months + count + one).astype(times.dtype) for one in (0, 1))
    since_start = times - months.astype(times.dtype)
    last_day = stop - _DAY + _time_of_day(times)
    return np.where(since_start > _LATE_IN_MONTH, last_day, start + since_start)

"""One point for each stretch of time: `--resample 1h --aggregate mean`."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Ints, Mask
from netf_cli.errors import option
from netf_cli.io.prepare.gaps import within
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.ordering import one_a_time
from netf_cli.io.prepare.points import count_each, is_whole
from netf_cli.io.raw import Faults
from netf_cli.io.time.calendars import Calendar
from netf_cli.io.time.clock import Clock, clock_of, floored, follows_wall_clock
from netf_cli.io.time.dates import Stamps
from netf_cli.io.time.spans import Span

_ROUNDING = 1e-9  # 0.3 / 0.1 is just under 3


def resampled(series: Collection, options: Preparing) -> Collection:
    """Each point has the time at which its stretch starts. A stretch without rows stays absent."""
    if span := options.grid:
        stamps = _by_calendar(series, span)
    else:
        stamps = _by_numbers(series, float(options.resample or 1))
    series = replace(series, stamps=stamps, times=None, frequency=None)
    return one_a_time(series, options.aggregate or "mean", options)


def running_totals(series: Collection) -> Faults:
    """The series that rise and never fall. The changes of their sums mean nothing."""
    changes = np.diff(series.data, prepend=np.nan)
    changes[:, series.offsets[:-1]] = 0
    cause = (
        "it never falls, like a running total, and is resampled before diff; for the use in each"
        f" stretch, choose {option('aggregate', 'last')}"
    )
    rises, falls = (
        count_each(series, np.logical_or.reduce(way)) for way in (changes > 0, changes < 0)
    )
    return dict.fromkeys(np.flatnonzero((rises > 0) & (falls == 0)).tolist(), cause)


def _by_numbers(series: Collection, width: float) -> Stamps:
    times = series.steps() if series.stamps is None else series.stamps
    if clock_of(series.stamps):
        raise series.error(
            f"the times are dates, so {option('resample').rstrip('=')} needs a unit,"
            f" as in {option('resample', '1D')}"
        )
    if times.dtype.kind == "i" and width.is_integer():
        return times // int(width) * int(width)
    starts = np.floor(times / width + _ROUNDING) * width
    return (
        starts.astype(np.int64) if width.is_integer() else starts.round(12 - int(np.log10(width)))
    )


def _by_calendar(series: Collection, span: Span) -> Stamps:
    clock = clock_of(series.stamps)
    assert clock is not None and series.stamps is not None
    starts = _starts(series, clock, span, clock.local)
    # Only a new time is written out, as that is slow.
    is_new = np.append(True, starts[1:] != starts[:-1])
    if clock.ahead is not None and follows_wall_clock(span):
        return starts
    if clock.ahead is not None:
        is_new[1:] |= clock.ahead[1:] != clock.ahead[:-1]
    new = np.flatnonzero(is_new)
    return clock.at(new, starts[new]).stamps(series.stamps)[np.cumsum(is_new) - 1]


def _starts(series: Collection, clock: Clock, span: Span, times: Stamps) -> Stamps:
    """Where the stretches start that hold these times, one for each point and in its zone."""
    shifts = clock.shifts(series, span)
    first = np.repeat(clock.local[series.offsets[:-1]], series.lengths)
    return floored(times + shifts, span, first) - shifts


class _Stretches:
    """The stretches that resampling will merge, and which of them lack rows."""

    def __init__(self, calendar: Calendar, span: Span | None) -> None:
        assert span is not None
        self._calendar, self._span = calendar, span
        series, clock = calendar.series, calendar.clock
        self._starts = _starts(series, clock, span, clock.local)
        self.is_first = np.append(True, self._starts[1:] != self._starts[:-1])
        self.is_first[series.offsets[:-1]] = True
        self._numbers = np.cumsum(self.is_first)

    def holding(self, points: Ints | Mask) -> Mask:
        """All points of the stretches that hold these."""
        return np.isin(self._numbers, self._numbers[points])

    def sharing(self, points: Ints, times: Stamps) -> Mask:
        """All points of the stretches in which one of these lies together with its time."""
        series, clock = self._calendar.series, self._calendar.clock
        every = clock.local.astype(times.dtype)
        every[points] = times
        starts = _starts(series, clock, self._span, every)
        return self.holding(points[starts[points] == self._starts[points]])

    def cut_off(self) -> tuple[Mask, Mask]:
        """Those that a series starts within, and those that it ends within."""
        offsets = self._calendar.series.offsets
        before, beyond = self._calendar.beyond(self._span)
        return self.sharing(offsets[:-1], before), self.sharing(offsets[1:] - 1, beyond)


def without_partial_sums(calendar: Calendar, chosen: Mask, options: Preparing) -> Collection:
    """The chosen series made blank throughout each stretch that lacks rows or values.

    With `missing="drop"`, only the stretches at their ends are.
    """
    series, after = calendar.series, calendar.absent.after
    stretches = _Stretches(calendar, options.grid)
    lacking, blank = np.logical_or(*stretches.cut_off()), ~is_whole(series)
    if options.missing == "drop":
        blank &= ~within(series, ~blank)
    else:
        lacking |= stretches.sharing(after, calendar.moved(after, 1))
        lacking |= stretches.sharing(after + 1, calendar.moved(after + 1, -1))
    return _blanked(series, lacking | stretches.holding(blank), chosen)


def without_early_readings(calendar: Calendar, options: Preparing) -> Collection:
    """Regular series made blank throughout each stretch that lacks its last row.

    The change up to an earlier row is too small, and that from it too large.
    """
    series, stretches = calendar.series, _Stretches(calendar, options.grid)
    after = calendar.absent.after
    ends = after[stretches.is_first[after + 1]]  # After the others, rows resume within the stretch.
    lacking = stretches.sharing(ends, calendar.moved(ends, 1)) | stretches.cut_off()[1]
    return _blanked(series, lacking, calendar.is_regular)


def _blanked(series: Collection, points: Mask, chosen: Mask) -> Collection:
    points = points & np.repeat(chosen, series.lengths)
    return replace(series, data=np.where(points, np.nan, series.data))

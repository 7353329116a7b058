"""Windows by the calendar: days from midnight, weeks from Monday, months from their first."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from netf_cli.collection import MIN_LENGTH, Collection, Ints, offsets_of
from netf_cli.errors import option
from netf_cli.io.prepare.gaps import interpolated, longest_fill, with_rows
from netf_cli.io.prepare.options import Preparing, extent
from netf_cli.io.prepare.ordering import one_a_time
from netf_cli.io.prepare.windows import Cuts, cut, id_unit, without_gaps
from netf_cli.io.raw import BATCH_POINTS
from netf_cli.io.summary import Summary
from netf_cli.io.time.calendars import Calendar, Runs
from netf_cli.io.time.clock import floored, later, written
from netf_cli.io.time.dates import Stamps, face
from netf_cli.io.time.spans import Span

_UNEVEN_PAUSE = 10  # median steps; random arrivals make a longer one once in a thousand
_FEW_WINDOWS = 2**20  # more than this must not outnumber the points


def on_wall_clock(series: Collection, options: Preparing, summary: Summary) -> Collection:
    """Zoned series in local time, where every day has 24 hours.

    An hour that the clocks skip is interpolated, and one that they repeat is averaged.
    """
    calendar = Calendar(series, options.grid)
    local, ahead = calendar.clock
    if ahead is None:
        return series
    after = np.setdiff1d(np.flatnonzero(np.diff(ahead)), series.offsets - 1)
    owners, jumps = calendar.owners(after), ahead[after + 1] - ahead[after]
    steps = calendar.step[owners]
    is_skip = (local[after + 1] - local[after] == steps + jumps) & (jumps % steps == steps * 0)
    skips = Runs(after, jumps // steps).where(is_skip & (jumps >= steps))
    series = replace(series, stamps=local, times=None)
    if len(skips.after):
        series = with_rows(series, skips, calendar.absent_times(skips).local)
        series = interpolated(replace(series, times=None))
    summary.counts["clock change", "evened out"] += int((abs(jumps) >= steps).sum())
    return one_a_time(series, "mean", options)


def calendar_windows(
    series: Collection, calendar: Calendar, options: Preparing, summary: Summary
) -> Iterator[Collection]:
    """The whole windows of dated series, a batch at a time."""
    period = options.period
    assert period and calendar.series.stamps is not None
    shifts = calendar.clock.shifts(series, period)
    cuts = _every_window(calendar, calendar.clock.local + shifts, period, options)
    ends = later(cuts.start, period)

    before, beyond = calendar.beyond(period)
    beyond += shifts[series.offsets[1:] - 1]
    is_whole = (cuts.start > before[cuts.owners]) & (ends <= beyond[cuts.owners])
    summary.counts["partial window", "left out"] += int((~is_whole).sum())
    for index in np.setdiff1d(np.arange(len(series)), cuts.owners[is_whole]).tolist():
        first, last = written(series.stamps[series.offsets[index : index + 2] - [0, 1]])  # type: ignore[index]
        cause = f"from {first} to {last}, it holds no whole {option('window', options.window)}"
        summary.skip(series, index, cause)
    # Days on which a market or a shop is closed are not missed.
    is_closed = calendar.has_nights[cuts.owners] & (cuts.first == cuts.stop)
    cuts, ends = cuts.take(is_whole & ~is_closed), ends[is_whole & ~is_closed]
    if not len(ends):
        return

    runs = _intolerable(calendar, options)
    found = _overlapping(cuts, ends, runs, calendar, shifts)
    points = np.minimum(cuts.first, len(shifts) - 1)
    starts = calendar.clock.at(points, cuts.start - shifts[points]).stamps(calendar.series.stamps)
    cuts = cuts._replace(start=face(starts, "shown"))
    cuts = _with_points(
        without_gaps(cuts, found, runs, calendar, options, summary), series, summary
    )

    unit = id_unit(cuts.start)
    batches = offsets_of(cuts.stop - cuts.first)[:-1] // BATCH_POINTS
    edges = np.flatnonzero(np.diff(batches, prepend=-1, append=-1))
    for first, stop in pairwise(edges):
        yield cut(series, cuts.take(slice(first, stop)), unit, options, summary)


def _every_window(calendar: Calendar, times: Stamps, period: Span, options: Preparing) -> Cuts:
    series, step = calendar.series, extent(options.step) if options.step else period
    assert isinstance(step, Span)
    offsets = series.offsets
    earliest, latest = times[offsets[:-1]], times[offsets[1:] - 1]
    origins = floored(earliest, step, earliest)
    if step.months:
        counts = (latest.astype("M8[M]") - origins.astype("M8[M]")).view(
            np.int64
        ) // step.months + 1
    else:
        counts = (latest - origins) // np.timedelta64(step.microseconds, "us") + 1
    if counts.sum() > max(_FEW_WINDOWS, len(times)):
        index = int(counts.argmax())
        since, until = written(np.array([earliest[index], latest[index]]))
        raise series.error(
            f"from {since} to {until} a window every {step} makes {counts[index]:,} windows of"
            f" {series.lengths[index]:,} points; check them, or give a longer {option('step')}",
            index,
        )
    bounds = offsets_of(counts)
    owners = np.repeat(np.arange(len(series)), counts)
    starts = later(origins[owners], step, np.arange(bounds[-1]) - bounds[owners])
    edges = np.stack([starts, later(starts, period)])
    times, places = times + np.timedelta64(0, "us"), np.empty(edges.shape, np.int64)
    for index, (low, high) in enumerate(pairwise(offsets)):
        own = slice(bounds[index], bounds[index + 1])
        places[:, own] = low + times[low:high].searchsorted(edges[:, own])
    return Cuts(owners, places[0], places[1], starts)


def _intolerable(calendar: Calendar, options: Preparing) -> Runs:
    """The runs of absent rows that no window may lie over."""
    longest = longest_fill(calendar, options)
    if options.max_gap is None:
        longest = np.where(calendar.is_regular, longest, np.maximum(longest, _UNEVEN_PAUSE))
    if options.missing != "drop":  # What interpolation has left is long.
        longest = np.where(calendar.is_regular, 0, longest)
    runs = calendar.pauses
    return runs.where(runs.counts > longest[calendar.owners(runs.after)])


def _overlapping(cuts: Cuts, ends: Stamps, runs: Runs, calendar: Calendar, shifts: Stamps) -> Ints:
    """For each window, the first of the runs that reaches into it, or -1."""
    if not (n_runs := len(runs.after)):
        return np.full(len(ends), -1)
    earliest = calendar.moved(runs.after, 1) + shifts[runs.after]
    latest = calendar.moved(runs.after + 1, -1) + shifts[runs.after + 1]
    found = np.searchsorted(runs.after, cuts.first - 1)
    found += latest[found % n_runs] < cuts.start
    run = found % n_runs
    reaches = (found < n_runs) & (runs.after[run] < cuts.stop) & (earliest[run] < ends)
    return np.where(reaches, found, -1)


def _with_points(cuts: Cuts, series: Collection, summary: Summary) -> Cuts:
    is_short = cuts.stop - cuts.first < MIN_LENGTH
    short = cuts.take(is_short)
    summary.counts["window", "left out for lack of points"] += len(short.owners)
    found = np.unique(short.owners, return_index=True, return_counts=True)
    for index, first, count in zip(*found, strict=True):
        start = written(short.start[first : first + 1])[0]
        which = f"{count:,} windows, the first" if count > 1 else "the window"
        cause = f"{which} at {start}, as a window needs {MIN_LENGTH} points or more"
        summary.skipped.append(str(series.error(cause, index)))
    return cuts.take(~is_short)

"""Blank values and absent rows: finding them, and filling them."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Floats, Ints, Mask, offsets_of
from netf_cli.errors import option
from netf_cli.io.prepare.options import Preparing, extent
from netf_cli.io.prepare.points import at, count_each, has_value, is_whole, place
from netf_cli.io.raw import Faults, first_in_each
from netf_cli.io.time.calendars import Calendar, Runs
from netf_cli.io.time.dates import Stamps
from netf_cli.io.time.spans import HOUR, Span

SHORT_RUN, _WINDOW_PARTS, _LONGEST_BY_DEFAULT = 3, 8, 3 * HOUR
_MOST_NEW_ROWS = 2**26


def within(series: Collection, flags: Mask) -> Mask:
    """The points from each series' first flagged one to its last."""
    seen = offsets_of(flags)
    at_start = np.repeat(seen[series.offsets[:-1]], series.lengths)
    at_end = np.repeat(seen[series.offsets[1:]], series.lengths)
    return (seen[1:] > at_start) & (seen[:-1] < at_end)


def gaps_in(series: Collection) -> Mask:
    """The points that lack a value, but for the padding at the ends."""
    return ~is_whole(series) & within(series, has_value(series))


def gap_faults(series: Collection, options: Preparing) -> Faults:
    found = first_in_each(series.offsets, np.flatnonzero(gaps_in(series)))
    return {index: f"{_gap(series, index, point)}; {_remedy(options)}" for index, point in found}


def refuse_gaps(series: Collection, rest: Iterable[Collection], options: Preparing) -> None:
    gaps = np.flatnonzero(gaps_in(series))
    for index, point in first_in_each(series.offsets, gaps[:1]):
        count = len(gaps) + sum(int(gaps_in(part).sum()) for part in rest)
        among = "the only missing value" if count == 1 else f"the first of {count:,} missing values"
        cause = f"{_gap(series, index, point)}, {among}; {_remedy(options)}"
        raise series.error(cause, index)


def _gap(series: Collection, index: int, point: int) -> str:
    channel = series.channels[np.isnan(series.data[:, point]).argmax()]
    where = f" in channel {channel!r}" * (len(series.channels) > 1)
    return f"a gap at {place(series, index, point)}{where}"


def _strides(series: Collection) -> Ints:
    """(channels, series), the rows for each value of a channel that is slower than others; else 0.

    Most values of such a channel are followed by a row that only others have.
    """
    known = ~np.isnan(series.data)
    strides = np.zeros((len(known), len(series)), np.int64)
    if len(known) > 1 and not known.all():
        lone = known & np.roll(~known & has_value(series), -1, axis=1)
        for stride, values, alone in zip(strides, known, lone, strict=True):
            count = count_each(series, values)
            is_slow = count_each(series, alone) > np.maximum(count // 2, 2)
            stride[is_slow] = -(-series.lengths[is_slow] // count[is_slow])
    return strides


def slow_faults(series: Collection, options: Preparing) -> Faults:
    """The series in which dropping the blanks of a slower channel would thin out the others."""
    strides, fill = _strides(series), option("missing", "interpolate")
    if options.missing == "interpolate":
        fill = f"a longer {option('max_gap')}"
    return {
        index: f"channel {series.channels[row]!r} has a value in only one row of"
        f" {strides[row, index]:,}, and the other channels would lose the rest; fill it with"
        f" {fill}, or name the others with {option('value_columns')}"
        for row, index in np.argwhere(strides).tolist()
    }


def _remedy(options: Preparing) -> str:
    drop, interpolate = option("missing", "drop"), option("missing", "interpolate")
    if options.aggregate == "sum":
        return f"its sum lacks rows; choose {interpolate}, or {drop} to sum those there are"
    cause = "the reading at its end is lacking; " * options.reads_meter
    return f"{cause}choose {drop} or {interpolate}"


def longest_fill(calendar: Calendar, options: Preparing) -> Ints:
    """(series,), the most rows in a row that count as a short run. The series must be dated."""

    def rows_in(length: int | Span) -> Ints:
        if isinstance(length, int):
            return np.full(len(calendar.series), length)
        return np.timedelta64(length.microseconds, "us") // calendar.step

    if options.max_gap is not None:
        return rows_in(extent(options.max_gap))
    share = rows_in(extent(options.window or 0)) // _WINDOW_PARTS
    return np.maximum(SHORT_RUN, np.minimum(share, rows_in(Span(_LONGEST_BY_DEFAULT))))


def filled(calendar: Calendar, options: Preparing) -> tuple[Collection, int]:
    """The series with blanks and short runs of absent rows interpolated; and the new rows' number.

    Blanks at the ends stay. So do long runs of them, given `max_gap` or where whole windows or
    resampled points would be made up.
    """
    series, runs, longest = calendar.series, calendar.absent, None
    series = replace(series, times=calendar.times)
    is_bounded = options.needs_dates or options.max_gap is not None
    if calendar.is_dated and (is_bounded or len(runs.after)):
        longest = longest_fill(calendar, options)
        runs = runs.where(runs.counts <= longest[calendar.owners(runs.after)])
    elif isinstance(options.max_gap, int):
        longest = np.full(len(series), options.max_gap)
    if runs.counts.sum() > _MOST_NEW_ROWS:
        raise series.error(
            f"{option('max_gap', options.max_gap)} would add {runs.counts.sum():,} rows,"
            f" and the limit is {_MOST_NEW_ROWS:,}"
        )
    if len(runs.after):
        assert series.stamps is not None
        series = with_rows(series, runs, calendar.absent_times(runs).stamps(series.stamps))
    if longest is None or not is_bounded:
        return interpolated(series), int(runs.counts.sum())
    if options.max_gap is None:  # A slower channel's short run is counted in its own values.
        longest = np.maximum(longest, (SHORT_RUN + 1) * _strides(series))
    return interpolated(series, longest), int(runs.counts.sum())


def with_rows(series: Collection, runs: Runs, stamps: Stamps) -> Collection:
    """The series with blank rows at these stamps, a step apart. Each has the label before it."""
    copies = np.ones(series.offsets[-1], np.int64)
    copies[runs.after] += runs.counts
    places = offsets_of(copies)
    sources = np.repeat(np.arange(len(copies)), copies)
    longer = at(replace(series, times=series.steps()), sources, places[series.offsets])
    assert longer.stamps is not None and longer.times is not None
    steps_on = np.arange(len(sources)) - places[sources]
    longer.data[:, steps_on > 0] = np.nan
    longer.stamps[steps_on > 0] = stamps
    return replace(longer, times=longer.times + steps_on)


def interpolated(series: Collection, longest: Ints | None = None) -> Collection:
    """Blanks between two values of a series, filled linearly in time.

    Given `longest`, (series,) or (channels, series), runs of more blanks than that stay.
    """
    if not np.isnan(series.data).any():
        return series
    data, times = series.data.copy(), series.steps()
    limits = series.lengths if longest is None else longest
    for values, limit in zip(data, np.broadcast_to(limits, (len(data), len(series))), strict=True):
        _interpolate(values, times, series.offsets, limit)
    return replace(series, data=data)


def _interpolate(values: Floats, times: Floats, offsets: Ints, longest: Ints) -> None:
    gaps = np.flatnonzero(np.isnan(values))
    known = np.concatenate(([-1], np.flatnonzero(~np.isnan(values)), [len(values)]))
    following, owners = np.searchsorted(known, gaps), np.searchsorted(offsets, gaps, "right") - 1
    before, after = known[following - 1], known[following]
    fill = (before >= offsets[owners]) & (after < offsets[owners + 1])
    fill &= after - before - 1 <= longest[owners]
    gaps, before, after = gaps[fill], before[fill], after[fill]
    share = (times[gaps] - times[before]) / (times[after] - times[before])
    half_rise = share * (values[after] / 2 - values[before] / 2)  # Halves cannot overflow.
    values[gaps] = values[before] + half_rise + half_rise

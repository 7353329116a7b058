"""Raw series through every stage: order, resampling, gaps, transforms, timing, windows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Mask
from netf_cli.errors import option
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare import gaps
from netf_cli.io.prepare.labels import changes, guessed_rule
from netf_cli.io.prepare.options import extent
from netf_cli.io.prepare.ordering import as_durations, in_order, one_a_time, repeat_faults
from netf_cli.io.prepare.periods import calendar_windows, on_wall_clock
from netf_cli.io.prepare.points import (
    by_time,
    count_each,
    faults_at,
    has_value,
    is_whole,
    kept,
    too_short,
)
from netf_cli.io.prepare.resampling import (
    resampled,
    running_totals,
    without_early_readings,
    without_partial_sums,
)
from netf_cli.io.prepare.spacing import check_spacing, spacing_of
from netf_cli.io.prepare.transforms import transformed
from netf_cli.io.prepare.windows import counted_windows
from netf_cli.io.raw import Faults, Raw, first_in_each
from netf_cli.io.summary import Summary
from netf_cli.io.time.calendars import Calendar
from netf_cli.io.time.clock import clock_of, follows_wall_clock
from netf_cli.io.time.dates import face
from netf_cli.io.time.spans import DAY, Span

_EVENT_REPEATS = 0.1  # with a larger share of repeated times, rows are events and none is absent


class Stages:
    """One pass over an input. A stage may leave out every series, and the later ones then rest."""

    def __init__(self, options: ReadOptions, summary: Summary, *, drops_empty: bool) -> None:
        self._options, self._summary, self._drops_empty = options, summary, drops_empty
        self._is_merged = False
        """Whether the part in hand has been resampled to days or longer from finer rows."""
        self._time_columns: Sequence[str] = ()
        """Those of the part in hand, whose names may give the unit of its times."""

    def prepared(self, raws: Iterable[Raw]) -> Iterator[Collection]:
        parts = map(self._one_point_a_time, raws)
        for series in parts:
            series = self._without_gaps(series, parts)
            for name in self._options.transform:
                if len(series):
                    series = self._checked(
                        *transformed(series, name, self._options), f"after {name}"
                    )
            period = self._options.period
            if len(series) and period and follows_wall_clock(period):
                series = on_wall_clock(series, self._options, self._summary)
                series = self._checked(series, {}, "on the wall clock")
            if len(series):
                yield from self._finished(series)

    def _checked(self, series: Collection, faults: Faults, circumstance: str) -> Collection:
        infinite = faults_at(series, np.isinf(series.data), "the value at", " is infinite")
        faults = too_short(series, circumstance) | infinite | faults
        return self._summary.sifted(series, faults, self._options)

    def _one_point_a_time(self, raw: Raw) -> Collection:
        """The series in order and resampled. They may still have blanks."""
        self._summary.describe(raw)
        self._time_columns = raw.pinned.get("time_column", ())
        labels = raw.series.point_labels
        if labels is not None and not self._options.window_label:
            self._options = replace(self._options, window_label=guessed_rule(labels))
        options, circumstance = self._options, f"(read as {raw.layout or 'a collection'})"
        series, faults = self._without_empty(raw)
        series, is_new = in_order(series, options)
        if options.window is None:
            series, faults = _with_one_label(series, faults)
        if is_new is not None and not (options.duplicates or options.resample):
            faults = repeat_faults(series, ~is_new, options, raw.has_ids) | faults
        elif is_new is not None:
            self._summary.counts["repeated time", "merged"] += int((~is_new).sum())
        series = self._checked(series, faults, circumstance)
        if len(series) and is_new is not None and options.duplicates:
            series = self._checked(one_a_time(series, options.duplicates, options), {}, "in time")
        if len(series) and options.needs_dates:
            series = as_durations(series, self._time_columns)
            _check_dated(series, options)
        if options.aggregate == "sum" and "diff" in options.transform and len(series):
            series = self._summary.sifted(series, running_totals(series), options)
        if len(series) and options.grid and options.aggregate == "sum":
            series = self._ready_to_sum(series, raw.has_ids)
        if len(series) and options.reads_meter:
            series = self._ready_to_read(series)
        if len(series) and options.resample:
            n_rows, grid = series.offsets[-1], options.grid
            series = self._checked(resampled(series, options), {}, "after resampling")
            is_daily = grid is not None and grid.microseconds >= DAY
            self._is_merged = is_daily and n_rows >= 2 * series.offsets[-1]
        return series

    def _without_empty(self, raw: Raw) -> tuple[Collection, Faults]:
        series = raw.series
        if not self._drops_empty or (series.lengths.all() and not np.isnan(series.data).any()):
            return series, raw.faults
        stays = count_each(series, has_value(series)) > 0
        stays[list(raw.faults)] = True
        for index in np.flatnonzero(~stays).tolist():
            self._summary.skip(series, index, "it has no values")
        places = np.cumsum(stays) - 1
        faults = {int(places[index]): fault for index, fault in raw.faults.items()}
        return series if stays.all() else series.take(stays), faults

    def _ready_to_sum(self, series: Collection, has_ids: bool) -> Collection:
        """A meter's sum is too high with a repeated row and too low with an absent one."""
        options = self._options
        once = one_a_time(series, "sum", options)
        if faults := too_short(once, "in time"):
            series, once = (
                self._summary.sifted(series, faults, options),
                once.take(once.lengths > 1),
            )
            if not len(series):
                return series
        calendar = Calendar(once)
        is_metered = (once.lengths >= (1 - _EVENT_REPEATS) * series.lengths) & (calendar.ticks > 0)
        if (is_metered & (once.lengths < series.lengths)).any():
            twice = ~by_time(series)[1] & np.repeat(is_metered, series.lengths)
            faults = repeat_faults(series, twice, options, has_ids)
            good = self._summary.sifted(series, faults, options)
            return self._ready_to_sum(good, has_ids) if len(good) else good
        if options.missing == "interpolate":
            calendar = Calendar(self._filled(calendar, options))
        return without_partial_sums(calendar, is_metered, options)

    def _ready_to_read(self, series: Collection) -> Collection:
        """A meter's use is right only between readings at the ends of the stretches."""
        options = self._options
        series = self._checked(kept(series, has_value(series)), {}, "with a value")
        if len(series):
            series = self._checked(one_a_time(series, "last", options), {}, "in time")
        if not len(series):
            return series
        if options.missing == "interpolate":
            series = self._filled(Calendar(series), options)
        return without_early_readings(Calendar(series), options)

    def _filled(self, calendar: Calendar, options: ReadOptions) -> Collection:
        series, n_rows = gaps.filled(calendar, options)
        before, after = (int(np.isnan(one.data).sum()) for one in (calendar.series, series))
        self._summary.counts["blank", "filled"] += max(before - after, 0)
        self._summary.counts["absent row", "filled"] += n_rows
        return series

    def _without_gaps(self, series: Collection, rest: Iterator[Collection]) -> Collection:
        options = self._options
        if np.isnan(series.data).any():
            if options.missing is None:
                if not options.skip_bad:
                    gaps.refuse_gaps(series, rest, options)
                series = self._summary.sifted(series, gaps.gap_faults(series, options), options)
            elif options.missing == "drop" and series.stamps is None:
                series = replace(series, times=series.steps())
            if options.missing == "interpolate":
                series = kept(series, gaps.within(series, has_value(series)))
                series = self._checked(series, {}, "with a value")
            else:
                series = self._whole_points(series)
        if options.missing == "interpolate" and len(series):
            if self._is_merged and not isinstance(extent(options.max_gap or 0), Span):
                options = replace(options, max_gap=0)  # A whole day is no short run of its rows.
            series = self._filled(Calendar(series, options.grid), options)
            if series.stamps is None and options.max_gap is not None:
                series = replace(series, times=series.steps())
            series = self._whole_points(series)
        return series

    def _whole_points(self, series: Collection) -> Collection:
        faults = gaps.slow_faults(series, self._options)
        return self._checked(kept(series, is_whole(series)), faults, "with a value")

    def _finished(self, series: Collection) -> Iterator[Collection]:
        options, calendar = self._options, Calendar(series, self._options.grid)
        # On a finer grid than their own, rows are as far apart as ever.
        is_sparse = options.grid and calendar.times is not None
        timed = as_durations(series, self._time_columns)
        is_same = timed is series and not is_sparse
        self._summary.spacing |= spacing_of(calendar if is_same else Calendar(timed))
        check_spacing(options.spacing, self._summary.spacing)
        self._summary.counts["row", "absent"] += int(calendar.absent.counts.sum())
        frequency = calendar.timing and calendar.timing.frequency
        if options.frequency:
            frequency = np.full(len(series), options.frequency)
        elif series.frequency is not None and series.frequency.any():
            known = series.frequency > 0
            frequency = np.where(known, series.frequency, 1 if frequency is None else frequency)
        stamps = None if series.stamps is None else face(series.stamps, "shown")
        series = replace(series, times=calendar.times, stamps=stamps, frequency=frequency)
        if options.window:
            windows = calendar_windows if options.period else counted_windows
            yield from windows(series, calendar, options, self._summary)
        else:
            yield series


def _check_dated(series: Collection, options: ReadOptions) -> None:
    if not clock_of(series.stamps):
        has = "there are no times" if series.stamps is None else "the times are plain numbers"
        plain = option("resample" if options.grid else "window", 10)
        raise series.error(f"{options.needs_dates} needs dates, but {has}; count, as in {plain}")


def _with_one_label(series: Collection, faults: Faults) -> tuple[Collection, Faults]:
    """Without windows, a series has one label."""
    if (labels := series.point_labels) is None:
        return series, faults
    flags: Mask = changes(labels)
    flags[series.offsets[:-1]] = False
    mixed = {
        index: f"it has both {str(labels[point - 1])!r} and {str(labels[point])!r} as"
        f" its label; with {option('window')} each window takes its own, and"
        f" {option('label_column', 'none')} ignores them"
        for index, point in first_in_each(series.offsets, np.flatnonzero(flags))
    }
    return replace(series, labels=labels[series.offsets[:-1]], point_labels=None), mixed | faults

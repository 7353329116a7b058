"""Windows along long series, each a series of its own, named `id@start`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Ints, Windows, offsets_of
from netf_cli.errors import option
from netf_cli.io.prepare.gaps import longest_fill
from netf_cli.io.prepare.labels import labels_of
from netf_cli.io.prepare.options import POINTS, Preparing, extent
from netf_cli.io.prepare.points import place
from netf_cli.io.raw import BATCH_POINTS
from netf_cli.io.summary import Summary
from netf_cli.io.time.calendars import Calendar, Runs
from netf_cli.io.time.clock import date_unit, written
from netf_cli.io.time.dates import Stamps
from netf_cli.io.time.spans import DAY, WEEK, Span
from netf_cli.io.time.steps import Ticks

_NAMED = 7  # of the windows that one run of absent rows costs; more are given as a range


class Cuts(NamedTuple):
    """Some windows, in order."""

    owners: Ints
    first: Ints
    stop: Ints
    """Among the points of all series."""
    start: Stamps

    def take(self, which: np.ndarray | slice) -> "Cuts":
        return Cuts._make(array[which] for array in self)


def counted_windows(
    series: Collection, calendar: Calendar, options: Preparing, summary: Summary
) -> Iterator[Collection]:
    """Whole windows only, a batch at a time: overlapping ones can far outgrow their series."""
    width, step = (extent(one or 0) for one in (options.window, options.step or options.window))
    assert isinstance(width, int) and isinstance(step, int)
    if isinstance(options.window, int) and step > 1:
        _ask_if_days(calendar, width, options)
    lengths = series.lengths
    too_short = {
        index: f"its {lengths[index]} points are fewer than {option('window', width)}"
        for index in np.flatnonzero(lengths < width).tolist()
    }
    summary.sifted(series, too_short, options)
    first_window = offsets_of(np.where(lengths < width, 0, (lengths - width) // step + 1))
    unit, per_batch = id_unit(series.stamps), max(1, BATCH_POINTS // width)
    runs = calendar.absent
    for number in range(0, first_window[-1], per_batch):
        numbers = np.arange(number, min(number + per_batch, first_window[-1]))
        owners = np.searchsorted(first_window, numbers, "right") - 1
        positions = (numbers - first_window[owners]) * step
        first = series.offsets[owners] + positions
        start = positions if series.stamps is None else series.stamps[first]
        cuts = Cuts(owners, first, first + width, start)
        if options.missing == "interpolate" and len(runs.after):  # Only long runs are left.
            found = np.searchsorted(runs.after, first)
            found[found == np.searchsorted(runs.after, cuts.stop - 1)] = -1
            cuts = without_gaps(cuts, found, runs, calendar, options, summary)
        if len(cuts.owners):
            yield cut(series, cuts, unit, options, summary)


def _ask_if_days(calendar: Calendar, width: int, options: Preparing) -> None:
    """Windows of 24 hourly points drift off the day at each absent hour."""
    runs = calendar.absent
    if not len(runs.after):
        return
    owners = calendar.owners(runs.after)
    steps = calendar.step[owners] // np.timedelta64(1, "us")
    cycles = np.where(steps < DAY, DAY, WEEK) / np.maximum(steps, 1)
    drifts = (calendar.ticks[owners] == Ticks.ELAPSED) & (steps <= DAY) & (width % cycles == 0)
    for run in np.flatnonzero(drifts & (steps > 0))[:1]:
        index, step = owners[run], int(steps[run])
        days = option("window", str(Span(width * step)))
        if isinstance(options.step, int):
            days += f" with {option('step', str(Span(options.step * step)))}"
        raise calendar.series.error(
            f"{width} points make {Span(width * step)}, but rows are absent after"
            f" {place(calendar.series, index, runs.after[run])}; choose {days} to follow the"
            f" calendar, or {option('window', f'{width}{POINTS}')} to count points",
            index,
        )


def without_gaps(
    cuts: Cuts, found: Ints, runs: Runs, calendar: Calendar, options: Preparing, summary: Summary
) -> Cuts:
    """Leave out and list the windows that lie over a run; `found` has its index, or -1."""
    lost = np.flatnonzero(found >= 0)
    if not len(lost):
        return cuts
    summary.counts["window", "left out for absent rows"] += len(lost)
    series, longest = calendar.series, longest_fill(calendar, options)
    assert series.stamps is not None
    culprits, firsts = np.unique(found[lost], return_index=True)
    after, counts = runs.after[culprits], runs.counts[culprits].tolist()
    starts = np.split(written(cuts.start[lost]), firsts[1:])
    for index, time, count, names in zip(
        calendar.owners(after), written(series.stamps[after]), counts, starts, strict=True
    ):
        which = f"the window{'s' * (len(names) > 1)} at {', '.join(names[: _NAMED + 1])}"
        if len(names) > _NAMED:
            which = f"the {len(names):,} windows from {names[0]} to {names[-1]}"
        length = str(Span(count * options.grid.microseconds)) if options.grid else count
        is_long = count > longest[index] or options.missing == "interpolate"
        remedies = [option("max_gap", length)] * int(is_long)
        if calendar.is_regular[index] and not options.missing:
            remedies.insert(0, option("missing", "interpolate"))
        absent = f"{count:,} rows are" if count > 1 else "a row is"
        cause = f"{which}, as {absent} absent after {time}; {' with '.join(remedies)} bridges that"
        summary.skipped.append(str(series.error(cause, index)))
    return cuts.take(found < 0)


def rows_named(series: Collection, name: str) -> Ints:
    """The series with this id. Of one recording's windows, the start will do."""
    ids = series.ids.astype(str)
    if name not in ids and series.windows and len(pd.unique(series.windows.series)) == 1:
        prefix = f"{series.windows.series[0]}@"
        return np.flatnonzero(np.isin(ids, [prefix + name, prefix + name.replace(" ", "T")]))
    return np.flatnonzero(ids == name)


def id_unit(stamps: Stamps | None) -> str:
    """The unit in which ids tell these dates apart; nothing for other times."""
    if stamps is None or stamps.dtype.kind != "M":
        return ""
    return unit if (unit := date_unit(stamps)) in ("D", "s") else "ns"


def cut(
    series: Collection, cuts: Cuts, unit: str, options: Preparing, summary: Summary
) -> Collection:
    owners, first, stop, start = cuts
    offsets = offsets_of(stop - first)
    positions = np.arange(offsets[-1]) - np.repeat(offsets[:-1], stop - first)
    points = positions + np.repeat(first, stop - first)
    times = (
        None if series.times is None else series.times[points] - series.times[points - positions]
    )
    per_series = {
        name: getattr(series, name) for name in ("labels", "frequency", "is_test", "group")
    }
    fields = {name: array[owners] for name, array in per_series.items() if array is not None}
    if series.point_labels is not None:
        fields["labels"], mixed = labels_of(series.point_labels, first, stop, options.window_label)
        summary.counts["window", f"with several labels, given the {options.window_label}"] += mixed
    names = pd.Series(np.datetime_as_string(start, unit) if unit else start).astype(str)  # type: ignore[call-overload]
    origins = series.offsets[owners]
    end = stop - 1 - origins if series.stamps is None else series.stamps[stop - 1]
    return replace(
        series,
        data=series.data.take(points, axis=1),
        offsets=offsets,
        ids=(pd.Series(series.ids[owners]).astype(str) + "@" + names).to_numpy(),
        times=None if times is None or np.array_equal(times, positions) else times,
        stamps=None if series.stamps is None else series.stamps[points],
        point_labels=None,
        candidates={key: one[owners] for key, one in (series.candidates or {}).items()},
        windows=Windows(series.ids[owners], start, end, first - origins, stop - origins),
        **fields,
    )

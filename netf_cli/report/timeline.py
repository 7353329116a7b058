"""Each recording along its time axis, with its clusters, classes or stretches marked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.io.time.clock import written
from netf_cli.io.time.spans import DAY
from netf_cli.report.axes import Axis
from netf_cli.report.sketches import WIDTH, Curve, extremes, path_of
from netf_cli.report.time_axis import Periods, Ticks, dates, periods_of

RECORDINGS_SHOWN = 12
YEARS_SHOWN = 12
"""In the calendars of all recordings together."""

_COLUMNS = 500
_FEWEST_DAYS = 7
_MOST_PIECES = 200
_LEGEND = 30


class Year(NamedTuple):
    """A calendar whose columns are weeks, and whose rows are the days from Monday."""

    number: int
    months: list[tuple[int, str]]
    """The column in which each starts."""
    days: list[tuple[int, int, int, str]]
    """Column, row, group or -1, and the date."""


class Timeline(NamedTuple):
    name: str
    period: list[str]
    path: str
    low: float
    high: float
    ticks: Ticks
    bands: dict[int, str]
    """For each group, the stretches that it holds, as a path along the axis."""
    years: list[Year]


class Timelines(NamedTuple):
    shown: list[Timeline]
    n_recordings: int
    names: Sequence[str]
    legend: list[int]
    channel: str
    """The one that is drawn, if there are several."""


class _Marks(NamedTuple):
    rows: Ints
    start: Floats
    end: Floats
    groups: Ints


def timelines(
    series: Collection,
    groups: Ints,
    names: Sequence[str],
    stretches: tuple[Ints, Ints, Ints] | None = None,
) -> Timelines:
    """The recordings that `series` are, or are windows of. Those with marks come first.

    `groups` has an index into `names` for each series, or -1 to leave it unmarked. With `stretches`
    (a series' index, and `first` and `stop` among its points), it has one for each of those.
    """
    periods, groups = periods_of(series), np.asarray(groups)
    recordings, ids = pd.factorize(series.windows.series if series.windows else series.ids)
    marks = _marks(series, periods, groups, stretches)
    marks = _Marks._make(one[groups >= 0] for one in marks)
    chosen = pd.unique(np.concatenate([recordings[marks.rows], recordings]))[:RECORDINGS_SHOWN]
    is_daily = stretches is None and _is_daily(series, periods)
    shown = []
    for recording in chosen:
        rows = np.flatnonzero(recordings == recording)
        rows = rows[np.argsort(periods.first[rows], kind="stable")]
        own = _Marks._make(one[recordings[marks.rows] == recording] for one in marks)
        years = _years(periods.origin[rows], groups[rows]) if is_daily else []
        fullest = sorted(years, key=lambda year: len(year.days))[-(YEARS_SHOWN // len(chosen)) :]
        shown.append(_timeline(str(ids[recording]), series, rows, own, sorted(fullest)))
    legend = sorted({group for timeline in shown for group in timeline.bands})[:_LEGEND]
    channel = series.channels[0] * (len(series.channels) > 1)
    return Timelines(shown, len(ids), names, legend, channel)


def _marks(
    series: Collection, periods: Periods, groups: Ints, stretches: tuple[Ints, Ints, Ints] | None
) -> _Marks:
    """Each reaches to a step after its last point, where the next one would start."""
    step = (periods.last - periods.first) / (series.lengths - 1)
    if stretches is None:
        return _Marks(np.arange(len(series)), periods.origin, periods.last + step, groups)
    rows, first, stop = map(np.asarray, stretches)
    start, last = (periods.times_at(series, rows, points) for points in (first, stop - 1))
    return _Marks(rows, start, last + step[rows], groups)


def _timeline(
    name: str, series: Collection, rows: Ints, marks: _Marks, years: list[Year]
) -> Timeline:
    periods = periods_of(series)
    axis = Axis(
        periods.origin[rows].min(), max(periods.last[rows].max(), marks.end.max(initial=-np.inf))
    )
    pieces = _pieces(series, periods, rows)
    low = min(float(piece.values.min()) for piece in pieces)
    high = max(float(piece.values.max()) for piece in pieces)
    paths = (path_of(piece, axis, low, high) for piece in pieces)
    ends = [series.offsets[rows[0]], series.offsets[rows[-1] + 1] - 1]
    period = [] if series.stamps is None else written(series.stamps[ends]).tolist()
    ticks = periods.ticks(axis, most=13)
    return Timeline(name, period, "".join(paths), low, high, ticks, _bands(marks, axis), years)


def _pieces(series: Collection, periods: Periods, rows: Ints) -> list[Curve]:
    """The recording, put together from its windows, and broken where some are missing."""
    lengths = series.lengths[rows]
    first = series.windows.first[rows] if series.windows else np.zeros(len(rows), np.int64)
    covered = np.append(first[0], np.maximum.accumulate(first + lengths)[:-1])
    seen = np.clip(covered - first, 0, lengths)
    offsets = offsets_of(lengths - seen)
    shifts = series.offsets[rows] + seen - offsets[:-1]  # from the recording's points to the data's
    if len(rows) == 1:
        values = series.data[0, shifts[0] :][: offsets[-1]]
    else:
        values = series.data[0, np.arange(offsets[-1]) + np.repeat(shifts, lengths - seen)]
    reach = periods.last[rows] + (periods.last[rows] - periods.first[rows]) / 2
    is_apart = (first > covered)[1:] | (periods.first[rows][1:] > reach[:-1])
    breaks = offsets[1:-1][is_apart & (lengths > seen)[1:]]
    if len(breaks) > _MOST_PIECES:
        breaks = breaks[:0]
    kept = np.unique(np.concatenate([extremes(values, _COLUMNS), breaks - 1, breaks]))
    owners = np.searchsorted(offsets, kept, "right") - 1
    times = periods.times_at(series, rows[owners], kept - offsets[owners] + seen[owners])
    cuts = np.searchsorted(kept, breaks)
    return list(map(Curve, np.split(times, cuts), np.split(values[kept], cuts)))


def _bands(marks: _Marks, axis: Axis) -> dict[int, str]:
    """Each column of the picture goes to the group with the most marks in it."""
    groups, codes = np.unique(marks.groups, return_inverse=True)
    start, end = ((axis.place(one) * WIDTH / 100).round().astype(int) for one in marks[1:3])
    start = np.minimum(start, WIDTH - 2)
    end = np.maximum(end, start + 2)  # so that no mark is too thin to see
    votes = np.zeros((len(groups) + 1, WIDTH + 1), np.int64)
    np.add.at(votes, (codes + 1, start), 1)
    np.add.at(votes, (codes + 1, end), -1)
    winners = votes.cumsum(axis=1)[:, :WIDTH].argmax(axis=0)
    edges = np.flatnonzero(np.diff(winners, prepend=-1, append=-1))
    bands: dict[int, str] = {}
    for left, width in zip(edges[:-1].tolist(), np.diff(edges).tolist(), strict=True):
        if winners[left]:
            group = int(groups[winners[left] - 1])
            bands[group] = bands.get(group, "") + f"M{left} 0h{width}"
    return bands


def _is_daily(series: Collection, periods: Periods) -> bool:
    if not (series.windows and periods.is_dated):
        return False
    hours, days = periods.origin % DAY, np.unique(periods.origin // DAY)
    fills_a_day = DAY / 4 < np.median(periods.last - periods.origin) < DAY
    return bool(fills_a_day and np.ptp(hours) < DAY / 12 and len(days) >= _FEWEST_DAYS)


def _years(starts: Floats, groups: Ints) -> list[Year]:
    days = pd.DatetimeIndex(dates(starts))
    years = []
    for number in days.year.unique():
        own, its_groups = days[days.year == number], groups[days.year == number]
        months = pd.date_range(str(number), periods=12, freq="MS", unit="s")
        shift = months[0].day_of_week - 1
        columns = ((one.day_of_year + shift) // 7 for one in (months, own))
        titles = list(zip(next(columns), months.month_name().str[:3], strict=True))
        cells = zip(
            next(columns), own.day_of_week, its_groups, own.strftime("%Y-%m-%d"), strict=True
        )
        years.append(Year(number, titles, list(cells)))
    return years

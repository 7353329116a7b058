"""Times to steps and to a seasonal frequency, for all series at once.

Each series' dates are counted in the ticks of its own calendar: months, business days, local days
or elapsed time. A series whose ticks are evenly spaced is regular, whatever the calendar.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints, Mask, in_median_steps
from netf_cli.errors import InputError
from netf_cli.io.time.clock import compact_dates
from netf_cli.io.time.dates import Stamps, face
from netf_cli.io.time.spans import DAY, Span

_DAYS_A_WEEK, _BUSINESS_DAYS_A_WEEK, _WEEKS_A_YEAR, _MONTHS_A_YEAR = 7, 5, 52, 12
_MINUTES_A_DAY = 1440
_SHORTEST_MONTH = 26  # from one month's first business day to the next one's
_MONTH_EDGE = 4  # the days within which a month's first or last business day falls
_BUSINESS_SHARE = 0.8  # of steps that are one business day; holidays make the others


class Ticks(IntEnum):
    """What a series' steps are whole numbers of. Plain numbers and uneven dates have NONE."""

    NONE, ELAPSED, BUSINESS_DAYS, MONTHS = range(4)


class Timing(NamedTuple):
    times: Floats | None
    frequency: Ints | None
    """As a `Collection` has them."""
    ticks: Ints
    """(series,), of `Ticks`."""
    step: NDArray[Any]
    """(series,), the shortest step: in months, or else in the unit of the stamps."""


def timing(series: Collection, stamps: Stamps, grid: Span | None = None) -> Timing:
    """From rising stamps of two or more a series. `grid` is the step, if they were resampled."""
    first = stamps[: series.offsets[1]]
    equal_lengths = len(series) > 1 and (series.lengths == len(first)).all()
    if equal_lengths and (stamps.reshape(len(series), -1) == first).all():
        shared = timing(series.take(slice(0, 1)), first, grid)
        return Timing._make(None if one is None else np.tile(one, len(series)) for one in shared)
    ticks = compact_dates(face(stamps, "instant"))
    if ticks.dtype.kind == "f" and np.abs(ticks).max() < 2**53 and (ticks == ticks.round()).all():
        ticks = ticks.astype(np.int64)
    cycle, kinds, step = None, np.full(len(series), Ticks.NONE), 0
    if ticks.dtype.kind in "Mm":
        local = face(stamps, "local") if stamps.dtype.names else ticks
        ticks, cycle, kinds = _calendar(series, ticks, local, grid)
        step = (grid.months or _in_unit(grid.microseconds, local)) if grid else 0
    steps = _steps(series, ticks)
    shortest = _each(np.minimum, steps, series)
    if step:
        shortest[:] = step
    on_grid = shortest == _each(np.maximum, steps, series)
    times = None
    if not on_grid.all():
        times, on_grid = _uneven(series, ticks, steps, shortest, -1 if step else 0.5)
    if cycle is not None:
        cycle = np.where(on_grid & (cycle % shortest == 0), np.maximum(cycle // shortest, 1), 1)
    return Timing(times, cycle, np.where(on_grid, kinds, Ticks.NONE), shortest)


def _in_unit(microseconds: int, dates: Stamps) -> int:
    length = np.timedelta64(microseconds, "us")
    return int(length.astype(np.diff(dates[:2]).dtype).astype(np.int64))


def _each(reduction: np.ufunc, points: NDArray[Any], series: Collection) -> NDArray[Any]:
    return reduction.reduceat(points, series.offsets[:-1])


def _throughout(flags: Mask, series: Collection) -> Mask:
    return _each(np.logical_and, flags, series)


def _steps(series: Collection, ticks: NDArray[Any]) -> NDArray[Any]:
    """From each point to the next; a series' last point repeats the step before it."""
    steps = np.empty_like(ticks)
    np.subtract(ticks[1:], ticks[:-1], out=steps[:-1])
    last = series.offsets[1:] - 1
    steps[last] = steps[last - 1]
    return steps


def _share(flags: Mask, series: Collection) -> Floats:
    """The share of each series' steps that are flagged."""
    count = np.add.reduceat(flags, series.offsets[:-1], dtype=np.int64)
    return (count - flags[series.offsets[1:] - 1]) / (series.lengths - 1)


def _uneven(
    series: Collection,
    ticks: NDArray[Any],
    steps: NDArray[Any],
    shortest: NDArray[Any],
    least_share: float,
) -> tuple[Floats | None, Mask]:
    """Times in median steps, and which series are regular but for absent points.

    More than `least_share` of a regular series' steps are its shortest.
    """
    unit = np.repeat(shortest, series.lengths)
    on_grid = np.zeros(len(series), bool)
    if ticks.dtype.kind == "i":
        on_grid = _throughout(steps % unit == 0, series) & (
            _share(steps == unit, series) > least_share
        )
        on_grid &= _each(np.add, steps / unit, series) < 2**53  # Or floats could not count them.
    times = np.empty(len(ticks))
    if on_grid.any():
        times[:] = (ticks - np.repeat(ticks[series.offsets[:-1]], series.lengths)) / unit
    known: dict[bytes, Floats] = {}
    for start, end in zip(series.offsets[:-1][~on_grid], series.offsets[1:][~on_grid], strict=True):
        clock = ticks[start:end].tobytes()
        if clock not in known:
            try:
                known[clock] = in_median_steps(ticks[start:end])
            except InputError as problem:
                raise series.error(str(problem), int(series.offsets.searchsorted(start))) from None
        times[start:end] = known[clock]
    return None if np.array_equal(times, series.positions()) else times, on_grid


def _calendar(
    series: Collection, instants: Stamps, local: Stamps, grid: Span | None
) -> tuple[Ints, Ints, Ints]:
    """Each point's tick in its series' calendar; each series' ticks a cycle, and their kind."""
    day = _in_unit(DAY, instants)
    ticks, kinds = instants.view(np.int64), np.full(len(series), Ticks.ELAPSED)
    shortest = _each(np.minimum, _steps(series, ticks), series)
    if grid:
        shortest[:] = _in_unit(grid.microseconds, instants)
    cycle = np.where(shortest >= day // _MINUTES_A_DAY, day, 1)
    if (2 * shortest < day).all():
        return ticks, cycle, kinds

    def count_in(chosen: Mask, calendar_ticks: Ints, a_cycle: int | Ints, kind: Ticks) -> None:
        nonlocal ticks
        chosen_points = np.repeat(chosen, series.lengths)
        ticks = calendar_ticks if chosen.all() else np.where(chosen_points, calendar_ticks, ticks)
        np.copyto(cycle, a_cycle, where=chosen)
        kinds[chosen] = kind

    days = local.view(np.int64) // day
    time_of_day = local.view(np.int64) - days * day
    # A daily reading keeps its hour on the local clock, or else in UTC.
    is_daily = _throughout(_steps(series, time_of_day) == 0, series) & (2 * shortest >= day)
    cycle[shortest % day == 0] = _DAYS_A_WEEK * day
    day_steps = _steps(series, days)
    fewest, most = (_each(extreme, day_steps, series) for extreme in (np.minimum, np.maximum))
    fewest = shortest // day if grid else fewest
    weeks = np.where(fewest < _DAYS_A_WEEK, 1, _WEEKS_A_YEAR)
    count_in(is_daily, days * day, weeks * _DAYS_A_WEEK * day, Ticks.ELAPSED)
    if (maybe := is_daily & (fewest == 1) & (most > 1)).any():
        business_days, fits = _business_days(series, days)
        count_in(
            maybe & fits, business_days * day, _BUSINESS_DAYS_A_WEEK * day, Ticks.BUSINESS_DAYS
        )
    if (maybe := is_daily & (fewest >= _SHORTEST_MONTH)).any() and (not grid or grid.months):
        months, fits = _months(series, days)
        count_in(maybe & fits, months, _MONTHS_A_YEAR, Ticks.MONTHS)
    return ticks, cycle, kinds


def _business_days(series: Collection, days: Ints) -> tuple[Ints, Mask]:
    weeks, weekday = np.divmod(days + 3, _DAYS_A_WEEK)  # Day 0 was a Thursday.
    ticks = _BUSINESS_DAYS_A_WEEK * weeks + weekday
    unbroken = _share(_steps(series, ticks) == 1, series) >= _BUSINESS_SHARE
    return ticks, unbroken & _throughout(weekday < _BUSINESS_DAYS_A_WEEK, series)


def _months(series: Collection, days: Ints) -> tuple[Ints, Mask]:
    codes, distinct = pd.factorize(days)
    months = distinct.astype("M8[D]").astype("M8[M]")
    since_start, until_end = (
        np.abs(distinct - edge.astype("M8[D]").view(np.int64)) for edge in (months, months + 1)
    )
    fits = (
        _throughout(_steps(series, since_start[codes]) == 0, series)
        | _throughout((since_start < _MONTH_EDGE)[codes], series)
        | _throughout((until_end <= _MONTH_EDGE)[codes], series)
    )
    return months.view(np.int64)[codes], fits

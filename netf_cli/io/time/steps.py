"""Times to steps and to a seasonal frequency, for all series at once.

Each series' dates are counted in the ticks of its own calendar: months, business days, local days
or elapsed time. A series whose ticks are evenly spaced is regular, whatever the calendar.
"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints, in_median_steps
from netf_cli.io.table.cells import Mask
from netf_cli.io.time.dates import Stamps, face

Timing = tuple[Floats | None, Ints | None]

_DAYS_A_WEEK, _BUSINESS_DAYS_A_WEEK, _WEEKS_A_YEAR, _MONTHS_A_YEAR = 7, 5, 52, 12
_MINUTES_A_DAY = 1440
_SHORTEST_MONTH = 26  # from one month's first business day to the next one's
_MONTH_EDGE = 4  # the days within which a month's first or last business day falls
_BUSINESS_SHARE = 0.8  # of steps that are one business day; holidays make the others
_YEARS = range(1800, 2200)


def timing(series: Collection, stamps: Stamps) -> Timing:
    """A collection's `times` and `frequency`, from rising stamps of two or more a series."""
    first = stamps[: series.offsets[1]]
    equal_lengths = len(series) > 1 and (series.lengths == len(first)).all()
    if equal_lengths and (stamps.reshape(len(series), -1) == first).all():
        return _for_all(timing(series.take(slice(0, 1)), first), len(series))
    ticks = face(stamps, "instant")
    if ticks.dtype.kind == "f" and np.abs(ticks).max() < 2**53 and (ticks == ticks.round()).all():
        ticks = ticks.astype(np.int64)
    if ticks.dtype.kind == "i":
        ticks = _compact_dates(ticks)
    cycle = None
    if ticks.dtype.kind in "Mm":
        ticks, cycle = _calendar(
            series, ticks, face(stamps, "local") if stamps.dtype.names else ticks
        )
    steps = _steps(series, ticks)
    shortest = _each(np.minimum, steps, series)
    on_grid = shortest == _each(np.maximum, steps, series)
    times = None
    if not on_grid.all():
        times, on_grid = _uneven(series, ticks, steps, shortest)
    if cycle is None:
        return times, None
    return times, np.where(on_grid & (cycle % shortest == 0), np.maximum(cycle // shortest, 1), 1)


def _for_all(shared: Timing, n_series: int) -> Timing:
    times, frequency = shared
    return (
        None if times is None else np.tile(times, n_series),
        None if frequency is None else np.tile(frequency, n_series),
    )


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
    series: Collection, ticks: NDArray[Any], steps: NDArray[Any], shortest: NDArray[Any]
) -> tuple[Floats | None, Mask]:
    """Times in median steps, and which series are regular but for absent points."""
    unit = np.repeat(shortest, series.lengths)
    on_grid = np.zeros(len(series), bool)
    if ticks.dtype.kind == "i":
        on_grid = _throughout(steps % unit == 0, series) & (_share(steps == unit, series) > 0.5)
    times = np.empty(len(ticks))
    if on_grid.any():
        times[:] = (ticks - np.repeat(ticks[series.offsets[:-1]], series.lengths)) / unit
    known: dict[bytes, Floats] = {}
    for start, end in zip(series.offsets[:-1][~on_grid], series.offsets[1:][~on_grid], strict=True):
        clock = ticks[start:end].tobytes()
        if clock not in known:
            known[clock] = in_median_steps(ticks[start:end])
        times[start:end] = known[clock]
    return None if np.array_equal(times, series.positions()) else times, on_grid


def _compact_dates(ticks: Ints) -> Stamps:
    """Numbers such as 20190131 or 201901 as dates, if all are; other numbers as they are."""
    for pattern, scale in (("%Y%m%d", 10_000), ("%Y%m", 100)):
        if all(int(tick) // scale in _YEARS for tick in (ticks[0], ticks[-1])):
            codes, distinct = pd.factorize(ticks)
            with suppress(ValueError):
                return pd.to_datetime(distinct.astype(str), format=pattern).to_numpy()[codes]
    return ticks


def _calendar(series: Collection, instants: Stamps, local: Stamps) -> tuple[Ints, Ints]:
    """Each point's tick in its series' calendar, and each series' ticks a seasonal cycle."""
    day = int(np.timedelta64(1, "D").astype(np.diff(instants[:2]).dtype).astype(np.int64))
    ticks = instants.view(np.int64)
    shortest = _each(np.minimum, _steps(series, ticks), series)
    cycle = np.where(shortest >= day // _MINUTES_A_DAY, day, 1)
    if (2 * shortest < day).all():
        return ticks, cycle

    def count_in(chosen: Mask, calendar_ticks: Ints, ticks_a_cycle: int | Ints) -> None:
        nonlocal ticks, cycle
        chosen_points = np.repeat(chosen, series.lengths)
        ticks = calendar_ticks if chosen.all() else np.where(chosen_points, calendar_ticks, ticks)
        cycle = np.where(chosen, ticks_a_cycle, cycle)

    days = local.view(np.int64) // day
    time_of_day = local.view(np.int64) - days * day
    # A daily reading keeps its hour on the local clock, or else in UTC.
    is_daily = _throughout(_steps(series, time_of_day) == 0, series) & (2 * shortest >= day)
    count_in(shortest % day == 0, ticks, _DAYS_A_WEEK * day)
    day_steps = _steps(series, days)
    fewest, most = (_each(extreme, day_steps, series) for extreme in (np.minimum, np.maximum))
    count_in(is_daily, days, _DAYS_A_WEEK * np.where(fewest < _DAYS_A_WEEK, 1, _WEEKS_A_YEAR))
    if (maybe := is_daily & (fewest == 1) & (most > 1)).any():
        business_days, fits = _business_days(series, days)
        count_in(maybe & fits, business_days, _BUSINESS_DAYS_A_WEEK)
    if (maybe := is_daily & (fewest >= _SHORTEST_MONTH)).any():
        months, fits = _months(series, days)
        count_in(maybe & fits, months, _MONTHS_A_YEAR)
    return ticks, cycle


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

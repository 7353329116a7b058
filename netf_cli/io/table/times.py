"""Which columns of a table tell the time, and which only tell it again."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from netf_cli.collection import Floats, Mask
from netf_cli.errors import InputError
from netf_cli.io.table import cells, columns
from netf_cli.io.table.cells import Column
from netf_cli.io.table.sample import Sample
from netf_cli.io.time.dates import (
    Stamps,
    face,
    from_compact,
    from_serial_days,
    joined_parts,
    read_times,
)

Parts = dict[str, int]
"""The columns that together give the time: `date` and `time`, or `year` and `month`, or one."""

WHOLE = "whole"

_FINER = ("year", "month", "day", "hour", "minute", "second")
# The bounds of the least and of the greatest number in a column that shows its part by content.
_RANGES = {
    "year": (1800, 2100, 1800, 2100),
    "month": (1, 1, 12, 12),
    "day": (1, 1, 28, 31),
    "hour": (0, 1, 18, 24),
    "minute": (0, 0, 30, 59),
}
_GREATEST = {"quarter": 4, "month": 12, "week": 53, "day": 31, "hour": 24, "minute": 60}
# The seconds since midnight, for each way to write the time of day as a number.
_WITHIN_DAY: dict[str, Callable[[Floats], Floats]] = {
    "hours": lambda hours: 3600 * hours,
    "hhmm": lambda number: 3600 * (number // 100) + 60 * (number % 100),
    "hh.mm": lambda number: 3600 * (number // 1) + 6000 * (number % 1),
    "half hours": lambda count: 1800 * (count - 1),
    "quarter hours": lambda count: 900 * (count - 1),
}
_FIRST = 8  # columns, among which parts without a known name are looked for
_LEAST_STEPS = 10  # Fewer may rise by chance.
_DAY_OF_MINUTES = 3000  # rows that hold a whole one, wherever they start
_SECONDS_A_YEAR = 365.25 * 86_400


def time_parts(sample: Sample, free: list[int]) -> Parts:
    """The time among these columns, from their content and their names."""
    keys, holds = sample.keys, sample.holds
    stated = [one for one in sample.declared("time") if one in free]
    stated += sorted(
        (one for one in free if keys[one] in columns.TIMES and not _is_temperature(sample, one)),
        key=lambda one: columns.TIMES.index(keys[one]),
    )
    dates, clocks = (
        [one for one in (*stated, *free) if holds[one] == content] for content in ("dates", "clock")
    )
    if dates and (not stated or stated[0] in dates[:1] + clocks or keys[stated[0]] == "time"):
        parts = _with_time_of_day(sample, dates[0], clocks, free)
        if len(parts) > 1:
            return parts
    spread = _spread(sample, free)
    if clocks and "day" in spread and "hour" not in spread and stated[:1] in ([], clocks[:1]):
        return spread | {"time": clocks[0]}
    if len(spread) > 1 and not dates and {*stated} <= {*spread.values()}:
        return spread
    numbers = [one for one in free if holds[one] == "numbers"]
    counted = [one for key in columns.CALENDAR for one in numbers if keys[one] == key]
    rising = [one for one in numbers if columns.is_clock(keys[one]) and sample.rises(one)]
    # Bare names of months or weekdays give no order, so the rows keep their own.
    found = [*stated, *dates, *clocks, *spread.values(), *counted, *rising]
    if not found:
        return next(({WHOLE: one} for one in numbers if free[1:] and _runs_on(sample, one)), {})
    # The day of a recording is no rival to the clock that runs within it.
    for one in found[1:]:
        runs_on = holds[one] != "numbers" or (one in stated + rising and sample.rises(one))
        if runs_on and sample.runs(one) >= 2 * sample.runs(found[0]):
            return {WHOLE: one}
    return {WHOLE: found[0]}


def given_parts(sample: Sample, chosen: list[int]) -> Parts:
    """The time from the columns that the user names: as they show it, else from coarse to fine."""
    if len(chosen) == 1:
        return {WHOLE: chosen[0]}
    if len(parts := time_parts(sample, chosen)) == len(chosen):
        return parts
    if len(chosen) > len(order := _FINER):
        raise InputError(f"a time has at most {len(order)} columns: {', '.join(order)}")
    if sample.holds[chosen[0]] == "dates":
        order = ("date", *_FINER[3:])  # type: ignore[assignment]
    return {
        "time" if sample.holds[one] == "clock" else part: one
        for part, one in zip(order, chosen, strict=False)
    }


def _runs_on(sample: Sample, column: int) -> bool:
    """Whether a column is the clock of a table that has no other: by its name and its rise."""
    if not columns.mentions_time(sample.names[column]) or not sample.rises(column):
        return False
    steps = np.diff(sample.numbers(column))
    return bool(len(steps) >= _LEAST_STEPS and (steps > 0).mean() > 0.5)


def _is_temperature(sample: Sample, column: int) -> bool:
    if sample.names[column] != "T" or sample.holds[column] != "numbers" or sample.rises(column):
        return False
    return not sample.is_whole(column) or len(columns.CLOCKS.intersection(sample.keys)) > 1


def _with_time_of_day(sample: Sample, date: int, clocks: list[int], free: list[int]) -> Parts:
    if cells.matches(sample.head[date][:1000].cast(pa.string()), r"[ T][0:]*[1-9]\d?(:|$)").any():
        return {}
    is_named = bool(clocks) and sample.keys[clocks[0]] in columns.TIMES
    if is_named or (clocks and sample.count(date, clocks[0]) > sample.count(date)):
        return {"date": date, "time": clocks[0]}
    n_days = sample.count(date)
    if n_days == len(sample.head):
        return {}
    for one in free[:_FIRST]:
        if (unit := _unit_within_day(sample, one)) and sample.count(date, one) > 2 * n_days:
            return {"date": date, unit: one}
    return _refined(sample, {"date": date}, _FINER[3:], free)


def _unit_within_day(sample: Sample, column: int) -> str | None:
    """How numbers that run through each day count its time, unless they are whole hours."""
    if sample.holds[column] != "numbers" or not sample.rises(column):
        return None
    values, key = sample.numbers(column), sample.keys[column]
    if not (0 <= values.min() <= 1 or key in columns.CLOCKS):
        return None
    if not sample.is_whole(column):
        minutes = (values % 1 * 100).round()
        is_hours = 18 <= values.max() <= 24 and sample.repeats(column)
        return (
            ("hh.mm" if (minutes % 50).max() > 0 and minutes.max() < 60 else "hours")
            if is_hours
            else None
        )
    if 1800 <= values.max() <= 2400 and (values % 100 < 60).all() and not (values % 5).any():
        return "hhmm"
    is_slot = values.min() == 1 and key.endswith(("period", "slot", "interval"))
    return {48: "half hours", 96: "quarter hours"}.get(values.max()) if is_slot else None


def _spread(sample: Sample, free: list[int]) -> Parts:
    """A date that is spread over columns of numbers, from the year on."""
    year = _part(sample, "year", free)
    if year is None:
        return {}
    for finer in (_FINER[1:], ("week",), ("quarter",), ("day of the year", *_FINER[3:])):
        if len(parts := _refined(sample, {"year": year}, finer, free)) > 1:
            return parts
    for one in free:  # M01 or Q1
        if (
            sample.holds[one] == "text"
            and cells.matches(sample.head[one].cast(pa.string()), r"^(M\d\d|Q\d)$").all()
        ):
            return {"year": year, "period": one}
    return {"year": year} if sample.keys[year] in columns.PARTS["year"] else {}


def _refined(sample: Sample, parts: Parts, finer: tuple[str, ...], free: list[int]) -> Parts:
    for part in finer:
        column = _part(sample, part, [one for one in free if one not in parts.values()])
        if column is None:
            break
        is_named = sample.keys[column] in (*columns.PARTS[part], "mm")
        if not is_named and sample.count(*parts.values(), column) < 2 * sample.count(
            *parts.values()
        ):
            break
        parts = parts | {part: column}
    return parts


def _part(sample: Sample, part: str, free: list[int]) -> int | None:
    names = columns.PARTS[part] + ("mm",) * (part in ("month", "minute") and "dd" in sample.keys)
    for one in free:
        is_word = part in ("month", "quarter", "week") and sample.holds[one] == "text"
        if sample.keys[one] in names and (is_word or sample.is_whole(one)):
            return one
    for one in free[:_FIRST] if part in _RANGES else ():
        if sample.is_whole(one) and not columns.may_be_id(sample.names[one]):
            values, (low, least, most, high) = sample.numbers(one), _RANGES[part]
            is_within = low <= values.min() <= least and most <= values.max() <= high
            if is_within and (sample.rises(one) or (part == "year" and not np.ptp(values))):
                return one
    return None


def read_stamps(
    chunk: dict[int, Column], sample: Sample, parts: Parts, date_order: str | None
) -> tuple[Stamps, Mask]:
    """The times of these rows, and which rows have none that can be read."""
    if WHOLE not in parts:
        return _from_parts({part: chunk[one] for part, one in parts.items()}, date_order)
    stamps, unread = read_times(chunk[parts[WHOLE]], date_order)
    if sample.holds[parts[WHOLE]] == "dates" and stamps.dtype.kind in "if" and stamps[0] > 1e9:
        return (dates := from_compact(stamps)), np.isnat(dates)
    key = sample.keys[parts[WHOLE]]
    is_date = not unread.any() and (
        (key in columns.DATES and key != "timestamp") or _steps_by_parts_of_days(stamps)
    )
    return from_serial_days(stamps) if is_date else stamps, unread


def end_to_start(stamps: Stamps, sample: Sample, parts: Parts) -> Stamps:
    """Where days end with hour 24 and have no hour 0, each time is the end of a stretch of its
    date. These are the stretches' starts."""
    rows = {one: sample.head[one][:_DAY_OF_MINUTES] for one in parts.values()}
    hours = [one for part, one in parts.items() if part in (WHOLE, "time", "hour", *_WITHIN_DAY)]
    is_written = hours and (cells.is_text(rows[hours[0]]) or cells.is_numeric(rows[hours[0]]))
    if stamps.dtype.kind != "M" or not is_written:
        return stamps
    texts = cells.trimmed(rows[hours[0]].cast(pa.string()))
    ends = cells.matches(texts, r"(^|[ T])24([:h]?00)+$|^24$")
    if not ends.any():
        return stamps
    head, unread = read_stamps(rows, sample, parts, sample.options.date_order or "dmy")
    clock = (head - head.astype("M8[D]"))[~unread]
    is_midnight = clock == np.timedelta64(0)
    steps = np.diff(np.unique(np.append(clock, np.timedelta64(1, "D"))))
    is_even = len(steps) > 1 and (steps == steps[0]).all()
    return stamps - steps[0] if is_even and (is_midnight == ends[~unread]).all() else stamps


def _from_parts(parts: dict[str, Column], date_order: str | None) -> tuple[Stamps, Mask]:
    seconds = None
    if "day of the year" in parts:
        seconds = 86_400 * (cells.numbers(parts.pop("day of the year"))[0] - 1)
        first = pa.repeat(1, len(seconds))
        parts = {"year": parts["year"], "month": first, "day": first} | parts
    for unit in parts.keys() & _WITHIN_DAY:
        seconds = _WITHIN_DAY[unit](cells.numbers(parts.pop(unit))[0])
    stamps, unread = read_times(joined_parts(parts), date_order)
    if seconds is None or stamps.dtype.kind != "M":
        return stamps, unread
    is_read = np.abs(seconds) < _SECONDS_A_YEAR + 86_400
    return stamps + np.where(is_read, seconds, 0).round().astype("m8[s]"), unread | ~is_read


def _steps_by_parts_of_days(stamps: Stamps) -> bool:
    """Whether numbers step by whole minutes of a day, as by 0.0104167, and by no round decimal."""
    if stamps.dtype.kind != "f" or len(stamps) < 3:
        return False
    step = np.median(np.abs(np.diff(stamps[:1000].clip(-1e15, 1e15))))
    minutes, decimals = step * 1440, step * 1000
    return bool(abs(minutes - max(1, minutes.round())) < 0.02 < abs(decimals - decimals.round()))


def second_clocks(sample: Sample, parts: Parts, free: list[int]) -> list[int]:
    """The columns that tell the time again."""
    named = [one for one in free if _is_named_clock(sample, one)]
    if not parts:
        return named
    dated = [one for one in free if sample.holds[one] in ("dates", "clock")]
    return named + dated + [one for one in free[: _FIRST * 2] if _keeps_pace(sample, parts, one)]


def _is_named_clock(sample: Sample, column: int) -> bool:
    """By its name, unless its numbers say otherwise, as those of a tariff called `day` do."""
    key = sample.keys[column]
    if key not in (*columns.TIMES, *columns.CALENDAR):
        return False
    if sample.holds[column] != "numbers":
        return True
    if key in columns.TIMES:
        return key != "t" or sample.rises(column)
    values = sample.numbers(column)
    if not sample.is_whole(column):
        return sample.is_empty(column)
    is_within = not (values > _GREATEST.get(key, np.inf)).any()
    counts_on = np.isin(np.diff(values[np.isfinite(values)]), (0, 1))
    return is_within or bool(counts_on.sum() >= 0.9 * len(counts_on))


def _keeps_pace(sample: Sample, parts: Parts, column: int) -> bool:
    """A meter's count can rise as steadily as the time. So a clock also has a clock's name, or
    else holds seconds since 1970 or a year with decimals."""
    if sample.holds[column] != "numbers":
        return False
    values, has_name = sample.numbers(column), columns.is_clock(sample.names[column])
    if WHOLE in parts and sample.holds[parts[WHOLE]] == "numbers":
        # Beside dates, `Running hours` is a meter; beside `Test time`, `Step time` is a clock.
        has_name |= columns.mentions_time(sample.names[column])
    may_be_epoch, may_be_year = values[0] > 1e8, 1800 < values[0] < 2100
    if not (has_name or may_be_epoch or may_be_year):
        return False
    rows = {one: sample.head[one][: len(values)] for one in parts.values()}
    stamps, _ = read_stamps(rows, sample, parts, sample.options.date_order or "dmy")
    steps = np.diff(face(stamps, "instant"))
    is_dated = steps.dtype.kind == "m"
    rates = np.diff(values) / (steps / np.timedelta64(1, "s") if is_dated else steps)
    rates = rates[np.isfinite(rates)]
    rate = np.median(rates) if len(rates) > 1 else 0
    if rate <= 0 or np.isclose(rates, rate, rtol=0.15, atol=0).mean() < 0.8:
        return False
    is_epoch = may_be_epoch and np.isclose(rate, [1, 1e3, 1e6, 1e9], rtol=0.01).any()
    return bool(has_name or is_epoch or (may_be_year and abs(rate * _SECONDS_A_YEAR - 1) < 0.1))

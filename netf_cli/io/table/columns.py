"""What a column's name says about it."""

import re
from collections.abc import Sequence
from itertools import compress

import pyarrow as pa

from netf_cli.errors import InputError, unknown_name
from netf_cli.io.options import ReadOptions
from netf_cli.io.time.dates import MONTHS, looks_like_dates

# Where a table has two names of one kind, the earlier one here is used.
IDS = ("id", "unique_id", "series_id", "item_id", "series_name", "series")
DATES = ("ds", "timestamp", "datetime", "date_time", "date")
_UNITS = ("utc", "s", "sec", "seconds", "ms", "us", "ns", "min", "h")
TIMES = (
    *(*DATES, "time", "t", "time_idx", "timestep", "time_stamp"),
    *(f"{name}_{unit}" for name in ("timestamp", "time") for unit in _UNITS),
)
CALENDAR = ("year", "quarter", "month", "week", "day", "hour", "minute", "period", "step", "sort")
KINDS = ("kind", "variable", "channel")
LABELS = ("label", "class", "class_label", "labels")
VALUES = ("value", "values", "y")
FREQUENCY = ("frequency",)
NONE = "none"
"""As --label-column: the series have no labels."""

_ID_WORDS = (*KINDS, "name", "key", "sensor", "device", "tag", "metric", "symbol", "ticker")
_NUMBERED = re.compile(r"(\D*?)_?\d+(\.\d+)?")
_TIME_PREFIXES = ("t", "d", "time", "lag", "att", *CALENDAR)
_NEUTRAL_PREFIXES = ("", "v", "x", "c", "f", "col", "column", "var", "value", "feature")
_INDEX = re.compile(r"|index|level_0|unnamed:_\d+|\.\.\.\d+|__index_level_\d+__")


def key(name: str) -> str:
    """`Time (s)` as `time_s`."""
    return re.sub(r"[\s(\[-]+", "_", name.strip().casefold().rstrip(")]"))


def is_code(name: str) -> bool:
    """Whether numbers under this name stand for things, as under `store_id`."""
    return key(name).endswith("_id")


def may_be_id(name: str) -> bool:
    return is_code(name) or key(name) in _ID_WORDS


def is_index(name: str) -> bool:
    """Whether pandas or R would write a frame's index under this name."""
    return bool(_INDEX.fullmatch(key(name)))


def common_prefix(names: Sequence[str]) -> str | None:
    """`t` for t1, t2, t3; None unless the names are one word with a number."""
    prefixes = {match and match[1] for match in map(_NUMBERED.fullmatch, map(key, names))}
    return prefixes.pop() if len(prefixes) == 1 else None


def _is_month(name: str) -> bool:
    return len(name) >= 3 and any(month.startswith(key(name)) for month in MONTHS)


def are_times(names: Sequence[str]) -> bool:
    """Whether columns are named as the points of a row: t1, t2, or Jan, Feb, or by dates."""
    are_months = all(map(_is_month, names))
    return are_months or common_prefix(names) in _TIME_PREFIXES or looks_like_dates(pa.array(names))


def may_be_times(names: Sequence[str]) -> bool:
    return common_prefix(names) in _NEUTRAL_PREFIXES or are_times(names)


def beside_points(names: Sequence[str]) -> list[int]:
    """Which names stand apart from a row's points, as the ends of `sensor, v1, v2, v3, total`."""
    is_point = [_is_month(name) or any(map(str.isdecimal, name)) for name in names]
    points = list(compress(names, is_point))
    if all(is_point) or 2 * len(points) <= len(names) or not may_be_times(points):
        return []
    return [index for index, flag in enumerate(is_point) if not flag]


def known_keys(options: ReadOptions) -> set[str]:
    """The names that mark a row as the header."""
    chosen = (options.id_column, options.time_column, options.label_column, *options.value_columns)
    named = {key(name) for name in chosen if name and not name.isdecimal()}
    return named.union(IDS, TIMES, CALENDAR, LABELS, VALUES, FREQUENCY)


def find(names: Sequence[str], wanted: str) -> int:
    """The position of the column that an option names, or numbers from 1."""
    if wanted in names:
        return names.index(wanted)
    if key(wanted) in (keys := [key(name) for name in names]):
        return keys.index(key(wanted))
    if not wanted.isdecimal():
        raise unknown_name("column", wanted, names[:30])
    if not 1 <= int(wanted) <= len(names):
        raise InputError(f"there is no column {wanted}; they are numbered 1 to {len(names)}")
    return int(wanted) - 1


def time_columns(names: Sequence[str], options: ReadOptions) -> set[int]:
    if options.time_column:
        return {find(names, options.time_column)}
    by_name = {index for index, name in enumerate(names) if key(name) in TIMES + CALENDAR}
    return by_name - name_columns(names, options)


def chosen_label(names: Sequence[str], options: ReadOptions) -> int | None:
    wanted = options.label_column
    return None if not wanted or (wanted == NONE and NONE not in names) else find(names, wanted)


def name_columns(names: Sequence[str], options: ReadOptions) -> set[int]:
    """The columns that may hold ids or labels, in which `007` is not the number 7."""
    chosen = {find(names, options.id_column)} if options.id_column else set()
    if (label := chosen_label(names, options)) is not None:
        chosen.add(label)
    by_name = {one for one, name in enumerate(names) if key(name) in IDS + LABELS or is_code(name)}
    if is_index(names[0]):
        by_name.add(0)
    return chosen | (by_name - {find(names, name) for name in options.value_columns})

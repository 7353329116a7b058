"""What a column's name says about it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
import pyarrow as pa

from netf_cli.errors import InputError, unknown_name
from netf_cli.io.options import ReadOptions
from netf_cli.io.time.dates import MONTHS, looks_like_dates


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Where a table has two names of one kind, the earlier one here is used.
IDS = _words("id unique_id series_id item_id series_name series")
DATES = _words("ds timestamp datetime date_time date datum fecha yyyymmdd")
TIMES = (
    *DATES,
    *_words("time t time_idx timestep time_stamp timepoints zeit uhrzeit tiempo tijd"),
    *(
        f"{name}_{unit}"
        for name in ("timestamp", "time", "t", "zeit")
        for unit in _words("utc s sec seconds ms us ns min h")
    ),
)
CALENDAR = _words("year quarter month week day hour minute period step sort")
PARTS = {
    "year": _words("year yr yy yyyy jahr année annee año ano anno jaar år rok год 年"),
    "quarter": _words("quarter qtr quartal trimestre"),
    "month": _words("month mon mo monat mois mes mês mese maand месяц 月"),
    "week": _words("week woche kw semaine semana settimana"),
    "day": _words("day dd dy tag jour día dia giorno dag день 日"),
    "hour": _words("hour hr hh hour_ending stunde heure hora ora uur час 时 時"),
    "day of the year": _words("doy day_of_year dayofyear yday jday"),
    "minute": _words("minute mn minuto minuut 分"),
    "second": _words("second sekunde seconde segundo 秒"),
}
KINDS = _words("kind variable channel field")
LABELS = _words("label class class_label labels")
TARGETS = ("target", "y")
VALUES = ("value", "values", "y")
FREQUENCY = ("frequency",)
CLOCKS = {*TIMES, *CALENDAR, *PARTS["year"]}
ROLES = {*IDS, *CLOCKS, *LABELS, *FREQUENCY}
COUNTERS = _words(
    "# n no nr num number row rownum row_number line record recno rec index idx i seq sequence"
    " sample sample_no sample_number sample_index scan obs observation frame packet packetcounter"
    " counter cycle entry entry_id row_id record_id id №"
)
NONE = "none"
"""As --label-column: the series have no labels."""

_SUBJECTS = _words("subject participant patient person volunteer user animal machine")
_REPEATS = _words(
    "trial take rep repeat repetition replicate run session visit scan segment epoch beat cycle"
    " window n index"
)
NUMBERED_SUBJECTS = tuple(
    rf"(?i)(?:^|[\W_])(?P<subject>(?:{words})[-_ ]?\d+)"
    for words in ("|".join((*_SUBJECTS, "subj", "sub")), "p", "s")
)
"""Patterns for a person within the name of a file or a series, the surest first."""
_ID_WORDS = (
    *KINDS,
    *_SUBJECTS,
    *_words("name key sensor device tag metric symbol ticker station site store shop"),
    *_words("trial session recording unit item sku"),
)
_NUMBER_OF = re.compile(r"_?(id|no|nr|num|number|code)\.?$")
_ZONE = re.compile(r"(tz|time_?zone|zeitzone|dst|utc_offset)(_|$)")
_TIME_WORDS = {*_words("time temps zeit tiempo tijd hours minutes seconds secs sec")}
_CLOCK = re.compile(r"(time|timestamp|elapsed|epoch|unix|millis|micros|seconds)(_|$)|unixtime")
_NUMBERED = re.compile(r"(\D*?)_?(\d+(?:[.,]\d+)?)")
_WITH_UNIT = re.compile(
    r"(-?\d+(?:\.\d+)?)[ _]?((?:[^\W\d]|°){1,6}(?:\^?[-⁻][1¹])?)? ?([(\[*†].*)?"
)
_MANY_POINTS = 12
_YEARS = range(1800, 2101)
_TIME_PREFIXES = ("t", "d", "time", "lag", "att", *CALENDAR)
_NEUTRAL_PREFIXES = ("", "v", "x", "c", "f", "col", "column", "var", "value", "feature")
_INDEX = re.compile(r"|index|level_0|unnamed:_\d+|\.\.\.\d+|index_level_\d+__")


@lru_cache(2**16)
def key(name: str) -> str:
    """`Time (s)` as `time_s`."""
    plain = unicodedata.normalize("NFC", name).strip().casefold().lstrip("_").rstrip(")]")
    return re.sub(r"[\s(\[-]+", "_", plain)


def numbers(count: int) -> list[str]:
    """The names of columns that have none."""
    return [str(number) for number in range(1, count + 1)]


def is_code(name: str) -> bool:
    """Whether numbers under this name stand for things, as under `store_id` or `StoreID`."""
    return key(name).endswith("_id") or bool(re.search("[a-z]I[Dd]$", name))


def may_be_id(name: str) -> bool:
    return is_code(name) or _NUMBER_OF.sub("", key(name)) in _ID_WORDS


def is_subject(name: str) -> bool:
    """Whether a column tells who or what was measured, as `Patient` or `subject_id` does."""
    return _NUMBER_OF.sub("", key(name)) in _SUBJECTS


def is_repeat(name: str) -> bool:
    """Whether a column counts or dates the takes of something, as `trial` and `day` do."""
    return _NUMBER_OF.sub("", key(name)) in (*_REPEATS, *CLOCKS)


def is_numbered_subject(name: str) -> bool:
    return any(re.search(pattern, name) for pattern in NUMBERED_SUBJECTS)


def is_zone(name: str) -> bool:
    return bool(_ZONE.match(key(name)))


def mentions_time(name: str) -> bool:
    """As `Test_Time(s)` and `SampleTimeFine` do, but also `reaction time`, which is no clock."""
    return not _TIME_WORDS.isdisjoint(map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)))


def is_clock(name: str) -> bool:
    """Whether rising numbers under this name are times, as under `Elapsed (s)`."""
    return bool(_CLOCK.match(key(name)))


def is_index(name: str) -> bool:
    """Whether pandas or R would write a frame's index under this name."""
    return bool(_INDEX.fullmatch(key(name)))


def number_and_unit(name: str) -> tuple[str, str]:
    """`900` and `nm` for `900 nm`; `2020` alone for `2020 [note 1]`. Other names stay whole."""
    match = _WITH_UNIT.fullmatch(name.strip())
    return (match[1], match[2] or "") if match else (name, "")


def _prefix(name: str) -> str | None:
    match = _NUMBERED.fullmatch(key(number_and_unit(name)[0]))
    return match[1] if match else None


def common_prefix(names: Sequence[str]) -> str | None:
    """`t` for t1, t2, t3; None unless the names are one word with a number."""
    prefixes = {*map(_prefix, names)}
    return prefixes.pop() if len(prefixes) == 1 else None


def is_month(name: str) -> bool:
    return len(name) >= 3 and any(month.startswith(key(name)) for month in MONTHS)


def are_times(names: Sequence[str]) -> bool:
    """Whether columns are named as the points of a row: t1, t2, or Jan, Feb, or by dates."""
    are_months = all(map(is_month, names))
    return are_months or common_prefix(names) in _TIME_PREFIXES or looks_like_dates(pa.array(names))


def may_be_times(names: Sequence[str]) -> bool:
    return common_prefix(names) in _NEUTRAL_PREFIXES or are_times(names)


def are_fixed_points(names: Sequence[str]) -> bool:
    """Whether names mean the same points in any table, as wavelengths do. Dates and years move
    on, and a count from 0 or 1 goes as far as the longest series."""
    if are_times(names):
        return False
    if common_prefix(names) is None:
        return True
    found = [float(point_key(name)) for name in names]
    are_years = (
        all(number % 1 == 0 and int(number) in _YEARS for number in found)
        and not number_and_unit(names[0])[1]
    )
    return not are_years and not (min(found) <= 1 and (np.diff(sorted(found)) == 1).all())


def point_key(name: str) -> str:
    """One spelling for `900`, `900.0`, `X900` and `900 nm`."""
    plain = number_and_unit(name)[0]
    match = _NUMBERED.fullmatch(key(plain))
    sign = "-" * plain.startswith("-")
    return str(float(sign + match[2].replace(",", "."))) if match else key(name)


def beside_points(names: Sequence[str]) -> list[int]:
    """Which names stand apart from a row's points, as the ends of `sensor, v1, v2, v3, total`."""
    prefixes = [*map(_prefix, names)]
    for usual, count in Counter(prefixes).most_common(1):
        if usual is not None and count > max(_MANY_POINTS, 0.8 * len(names)):  # Also `CO2`.
            others = (index for index, prefix in enumerate(prefixes) if prefix != usual)
            return [index for index in others if not re.match(r"-?\d", names[index])]
    is_point = [is_month(name) or any(map(str.isdecimal, name)) for name in names]
    points = list(compress(names, is_point))
    if all(is_point) or 2 * len(points) <= len(names) or not may_be_times(points):
        return []
    return [index for index, flag in enumerate(is_point) if not flag]


def known_keys(options: ReadOptions) -> set[str]:
    """The names that mark a row as the header."""
    chosen = (*options.named_columns, options.label_column)
    return {key(name) for name in chosen if name and not name.isdecimal()}.union(ROLES, VALUES)


def find(names: Sequence[str], wanted: str) -> int:
    """The position of the column that an option names, or numbers from 1."""
    if wanted in names:
        return names.index(wanted)
    if key(wanted) in (keys := [key(name) for name in names]):
        return keys.index(key(wanted))
    if not wanted.isdecimal():
        raise unknown_name("column", wanted, names)
    if not 1 <= int(wanted) <= len(names):
        raise InputError(f"there is no column {wanted}; they are numbered 1 to {len(names)}")
    return int(wanted) - 1


def find_all(names: Sequence[str], wanted: Iterable[str] | None) -> list[int]:
    return list(dict.fromkeys(find(names, one) for one in wanted or ()))


def find_optional(names: Sequence[str], wanted: str | None, options: ReadOptions) -> int | None:
    """The label's or the group's column, which new series for a trained model need not have."""
    if not wanted or wanted == NONE not in names:
        return None
    return None if options.pinned and lacks(names, [wanted]) else find(names, wanted)


def label_among(width: int, options: ReadOptions) -> str | None:
    """Of a table without names, only its width tells whether it has the learned one's labels."""
    if not (width and options.labelled_width):
        return options.label_column
    lacking = options.labelled_width - width
    return None if lacking == 1 else options.label_column or (None if lacking else "1")


def lacks(names: Sequence[str], wanted: Iterable[str]) -> bool:
    return any(
        not (one in names or one.isdecimal() or key(one) in map(key, names)) for one in wanted
    )


def id_columns(names: Sequence[str], options: ReadOptions) -> list[int]:
    """Those that the options name. A new file of one series need not have them."""
    wanted = options.id_column or ()
    return find_all(names, (one for one in wanted if not (options.pinned and lacks(names, [one]))))


def value_columns(names: Sequence[str], options: ReadOptions) -> list[int]:
    """Those that the options name. `Close` stands for `Close AAA` and `Close BBB`."""
    wanted: list[str] = []
    for one in options.value_columns:
        below = lacks(names, [one]) and [
            name for name in names if name.casefold().startswith(f"{one.casefold()} ")
        ]
        wanted += below if below and below[1:] else [one]
    return find_all(names, wanted)


def label_columns(names: Sequence[str], options: ReadOptions) -> set[int]:
    chosen = find_optional(names, options.label_column, options)
    by_name = {one for one, name in enumerate(names) if key(name) in LABELS}
    return (by_name if chosen is None else {chosen}) - {*id_columns(names, options)}


def name_columns(names: Sequence[str], options: ReadOptions) -> set[int]:
    """The columns that may hold ids or labels, in which `007` is not the number 7."""
    found = {one for one, name in enumerate(names) if key(name) in IDS or is_code(name)}
    found |= {0} if is_index(names[0]) else set()
    found |= label_columns(names, options) | {*id_columns(names, options)}
    if (group := find_optional(names, options.group_column, options)) is not None:
        found.add(group)
    is_absent = options.pinned and lacks(names, options.value_columns)
    return found if is_absent else found - {*value_columns(names, options)}

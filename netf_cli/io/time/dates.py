"""A column of times to an array: numbers, dates, or dates that belong to a time zone."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Mask
from netf_cli.errors import InputError, option
from netf_cli.io.table import cells
from netf_cli.io.table.cells import Column

Stamps = NDArray[Any]

DATE_ORDERS = ("dmy", "mdy")
MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip

# How each month's name starts in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_STARTS = (
    "jan|jän|ene|gen", "feb|fév|fev", "mar|mär|mrz|mrt|maa", "apr|avr|abr", "may|mai|mei|mag",
    "jun|juin|giu", "jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|ott|out", "nov",
    "dec|dez|déc|dic",
)  # fmt: skip
_ANY_MONTH = "|".join(_MONTH_STARTS)
_IN_ENGLISH = {
    rf"(?i)(^|[ .-])(?:{starts})\pL*": rf"\1{month[:3]}"
    for starts, month in zip(_MONTH_STARTS, MONTHS, strict=True)
}
_DAY_AND_MONTH = r"^(\d\d?)([./-])(\d\d?)[./-](\d\d(?:\d\d)?)(\D|$)"
_UTC_OFFSET = r"^(.*\d:\d\d(?::[\d.]+)?) ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)$"
# Without CST, IST and others that stand for several zones.
_ZONE_NAMES = {
    rf" (?:{names})$": f"{hours:+03}:00"
    for hours, names in {
        -8: "PST", -7: "PDT|MST", -6: "MDT", -5: "EST", -4: "EDT", 0: "GMT|WET",
        1: "CET|MEZ|BST|WEST", 2: "CEST|MESZ|EET", 3: "EEST", 9: "JST", 10: "AEST", 11: "AEDT",
    }.items()
}  # fmt: skip
_TIME_OF_DAY = r"^(\d\d?:\d\d|\d{1,5}:\d\d:\d\d(\.\d+)?)( ?[AaPp][Mm])?$"  # or a duration
DATE_LIKE = "^({})".format(
    "|".join(
        [
            r"\d{1,4}[./-]\d\d?[./-]\d{1,4}(\b|T)",  # 31.01.2019
            r"\d{4}([/-]|[ -]?[QMW])\d\d?$",  # 2019-01, 2019Q1
            r"Q\d[ -]\d{4}$",  # Q1 2019
            r"\d\d?/\d{4}$",  # 01/2019
            r"\d\d?[:h]\d\d|\d{3,5}:\d\d:\d\d",  # 10:30, or 120:00:00 since the start
            r"\d{4}年\d",
            # 31 Jan 2019, or Thursday, January 31, 2019
            rf"([A-Z][a-z]+, )?(\d{{1,4}}[ .-]+)?(?i:{_ANY_MONTH})[a-zà-û]*([ .,-]+\d|$)",
        ]
    )
)
_CLOCK = r"^(\d\d?)[:h](\d\d)( ?[-–] ?\d\d?[:h]\d\d)?( Uhr)?$"
_COMPACT = {8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_END_OF_DAY = r"([ T])24(:00(?::00)?)$"
_SERIAL_DAYS = range(10_000, 80_000)  # the years 1927 to 2118
_JOINTS = {
    "time": " ", "quarter": "Q", "month": "-", "week": "-W", "day": "-", "hour": " ", "minute": ":",
    "second": ":",
}  # fmt: skip
_BEFORE_YEAR = r"^(\d\d?[./-](?:\d\d?|[A-Za-z]+)[./-])"
# What pandas would refuse or misread, respelled. In Arrow, \119 is group 1 and then 19.
_SPELLINGS = {
    _END_OF_DAY: r"\100\2",
    r"^(\d{4})年(\d\d?)月(\d\d?)日": r"\1-\2-\3",
    r"^(\d{4})年(\d\d?)月$": r"\1-\2",
    r"^([A-Za-z]+-\d\d)$": r"1-\1",
    _BEFORE_YEAR + r"(69|[7-9]\d)(\D|$)": r"\119\2\3",
    _BEFORE_YEAR + r"(\d\d)(\D|$)": r"\120\2\3",
    r"^(\d{4}) ?M(\d\d?)$": r"\1-\2",
    r"^(\d{4}) (Q\d)$": r"\1\2",
    r"^(Q\d)[ -](\d{4})$": r"\2\1",
    r"^(\d{4})[ -]?W(\d\d?)$": r"\1-W\2-1",
}


def looks_like_dates(column: Column) -> bool:
    if not cells.is_text(column):
        return pa.types.is_temporal(column.type)
    sample = cells.trimmed(column[:100])
    sample = sample.filter(~cells.is_blank(sample))
    is_date = cells.matches(sample, DATE_LIKE) & cells.matches(sample, r"\d")
    return bool(2 * is_date.sum() > len(sample))


def looks_like_clock(column: Column) -> bool:
    """Whether a column holds times of day, or stretches such as `00:00-00:15`."""
    if not cells.is_text(column):
        return pa.types.is_time(column.type)
    sample = cells.trimmed(column[:100])
    return bool(
        2 * cells.matches(sample, r"^\d\d?[:h]\d\d").sum() > (~cells.is_blank(sample)).sum()
    )


def from_compact(numbers: Stamps) -> Stamps:
    """Numbers such as 20190131 or 201901311200 as dates; NaT for those that are none."""
    codes, distinct = pd.factorize(np.where(np.abs(numbers) < 1e15, numbers, 0).astype(np.int64))
    texts = pd.Index(distinct).astype(str)
    pattern = _COMPACT.get(len(texts[0]), "")
    dates = pd.to_datetime(
        texts.where(texts.str.len() == len(texts[0])), format=pattern or "-", errors="coerce"
    )
    return dates.as_unit("us").to_numpy()[codes]


def are_compact_dates(numbers: Stamps) -> bool:
    is_near = f"{numbers[0]:.0f}"[:2] in ("19", "20") and numbers[0] > 1e7
    return bool(is_near and np.ptp(numbers) > 0 and not np.isnat(from_compact(numbers)).any())


def possible_orders(column: Column) -> set[str]:
    """Those of `DATE_ORDERS` that dates such as 01/02/2019 allow. Other columns allow none."""
    if not cells.is_text(column) or not cells.matches(column[:100], _DAY_AND_MONTH).any():
        return set()
    texts = pc.unique(column).to_pandas()
    parts = texts.str.extract(_DAY_AND_MONTH)
    with suppress(InputError):
        if not parts[0].astype(float).equals(parts[2].astype(float)):
            return {"dmy" if _day_first(texts, None)[0] else "mdy"}
    return {*DATE_ORDERS}


def evident_order(column: Column) -> str | None:
    orders = possible_orders(column)
    return orders.pop() if len(orders) == 1 else None


def read_times(column: Column, date_order: str | None) -> tuple[Stamps, Mask]:
    """The times, and which rows have none that can be read."""
    if pa.types.is_time(column.type):
        column = column.cast(pa.string())
    if cells.is_text(column):
        return _from_text(column, date_order)
    missing = cells.is_blank(column)
    if pa.types.is_timestamp(column.type) and column.type.tz:
        instants, local = _array(column), _array(pc.local_timestamp(column))
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.timestamp("s", column.type.tz))
        return zoned(instants, local, _array(column.cast(pa.string()))), missing
    if pa.types.is_date(column.type):
        column = column.cast(pa.timestamp("s"))
    elif not (pa.types.is_temporal(column.type) or pa.types.is_floating(column.type)):
        kind = pa.int64() if pa.types.is_integer(column.type) else pa.float64()
        column = column.cast(kind).fill_null(0)
    stamps = _array(column)
    return stamps, ~np.isfinite(stamps) if stamps.dtype.kind == "f" else missing


def from_serial_days(stamps: Stamps) -> Stamps:
    """A spreadsheet's dates that have lost their format, as dates; other times as they are."""
    if stamps.dtype.kind not in "if" or not all(
        int(day) in _SERIAL_DAYS for day in (stamps.min(), stamps.max())
    ):
        return stamps
    return np.datetime64("1899-12-30") + np.round(stamps * 86_400).astype("m8[s]")


def joined_parts(parts: dict[str, Column]) -> Column:
    """A time that is spread over columns, such as year and month, as one text."""
    texts = {name: cells.trimmed(part.cast(pa.string())) for name, part in parts.items()}
    if "date" in texts:
        texts["date"] = pc.replace_substring_regex(texts["date"], r"[ T]00:00:00[.0]*$", "")
        texts["date"] = pc.replace_substring_regex(
            texts["date"], r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3"
        )
    for name in texts.keys() & {"quarter", "week"}:
        texts[name] = pc.utf8_ltrim(texts[name], "QqWw")
    if "time" in texts:
        texts["time"] = pc.replace_substring_regex(texts["time"], _CLOCK, r"\1:\2")
    for name in texts.keys() & {"month", "day", "hour", "minute", "second"}:
        texts[name] = pc.utf8_lpad(texts[name], 2, "0")
    pieces = [piece for name, text in texts.items() for piece in (_JOINTS.get(name, ""), text)]
    ending = ":00" if "hour" in texts and "second" not in texts else ""
    return pc.binary_join_element_wise(*pieces, ending, "")


def zoned(instants: Stamps, local: Stamps, shown: Stamps) -> Stamps:
    """Times that have three faces: what orders them, what a calendar sees, and what was written."""
    faces = {"instant": instants, "local": local, "shown": shown}
    stamps = np.empty(len(instants), [(name, face.dtype) for name, face in faces.items()])
    for name, values in faces.items():
        stamps[name] = values
    return stamps


def face(stamps: Stamps, name: str) -> Stamps:
    return np.ascontiguousarray(stamps[name]) if stamps.dtype.names else stamps


def _array(column: Column) -> Stamps:
    return column.to_numpy(zero_copy_only=False)


def _from_text(texts: Column, date_order: str | None) -> tuple[Stamps, Mask]:
    for kind in (pa.int64(), pa.timestamp("us")):
        with suppress(pa.ArrowInvalid):
            texts[:1].cast(kind)  # A cast that fails reads the whole column first.
            return read_times(texts.cast(kind), date_order)
    texts = cells.trimmed(texts)
    if not looks_like_dates(texts):
        with suppress(pa.ArrowInvalid):
            return read_times(texts.cast(pa.int64()), date_order)
        values, _ = cells.numbers(texts)
        return values, ~np.isfinite(values)
    distinct = pc.unique(texts.fill_null(""))
    stamps = _parsed(distinct.to_pandas(), date_order)
    codes = _array(pc.index_in(texts.fill_null(""), distinct))
    return stamps[codes], np.isnat(face(stamps, "instant"))[codes]


def _parsed(texts: pd.Series, date_order: str | None) -> Stamps:
    if (is_time := texts.str.match(_TIME_OF_DAY)).mean() > 0.5:
        elapsed = _since_midnight(texts.where(is_time))
        return zoned(elapsed, elapsed, texts.to_numpy())
    if texts.str.contains(r"\d [A-Z]{3,4}$").any():
        texts = texts.replace(_ZONE_NAMES, regex=True)
    if not texts.str.match(_UTC_OFFSET).any():
        return _local_dates(texts, date_order)
    written, sign, hours, minutes = (part for _, part in texts.str.extract(_UTC_OFFSET).items())
    ahead = (60 * hours.astype(float).fillna(0) + minutes.astype(float).fillna(0)).astype(int)
    local = _local_dates(written.fillna(""), date_order)
    instants = local - np.where(sign == "-", -ahead, ahead).astype("m8[m]")
    return zoned(instants, local, texts.to_numpy())


def _since_midnight(texts: pd.Series) -> Stamps:
    clock = texts.str.rstrip(" AaPpMm")
    elapsed = pd.to_timedelta(clock.where(clock.str.count(":") > 1, clock + ":00"), errors="coerce")
    noon = pd.Timedelta(hours=12)
    by_halves = elapsed % noon + texts.str.contains("[Pp]", na=False).astype(int) * noon
    return elapsed.where(clock == texts, by_halves).to_numpy()


def _local_dates(texts: pd.Series, date_order: str | None) -> Stamps:
    day_first, fits_order = _day_first(texts, date_order)
    plain = pa.array(texts.where(fits_order & texts.str.contains(r"\d\d")), pa.large_string())
    year_first = r"\4-\3-\1" if day_first else r"\4-\1-\3"
    months = _IN_ENGLISH if cells.matches(plain, r"\pL{3}").any() else {}
    for spelling, better in {**months, **_SPELLINGS, _DAY_AND_MONTH: year_first + r"\5"}.items():
        plain = pc.replace_substring_regex(plain, spelling, better)
    pattern = "%G-W%V-%u" if cells.matches(plain, r"-W\d").any() else "mixed"
    with warnings.catch_warnings(action="ignore"):
        dates = pd.to_datetime(plain.to_pandas(), format=pattern, errors="coerce", utc=True)
    next_day = cells.matches(pa.array(texts), _END_OF_DAY).astype("m8[D]")
    dates = dates.dt.tz_localize(None).dt.as_unit("us") + next_day
    return dates.where(dates.dt.year > 1).to_numpy()  # Year 1 stands for a date without a year.


def _day_first(texts: pd.Series, date_order: str | None) -> tuple[bool, pd.Series]:
    """Whether dates such as 01/02/2019 start with the day, and which of them can be read so."""
    parts = texts.str.extract(_DAY_AND_MONTH)
    first, second = parts[0].astype(float), parts[2].astype(float)
    if first.isna().all():
        return False, first.isna()
    if date_order:
        day_first = date_order == "dmy"
    elif first.max() > 12 or second.max() > 12:
        day_first = (first > 12).sum() >= (second > 12).sum()
    elif (parts[1] == ".").any() or first.equals(second):
        day_first = True  # No country puts the month first and writes dots.
    else:
        example = texts[(first != second) & first.notna()].iloc[0]
        raise InputError(
            f"{example!r} may have the day or the month first;"
            f" choose with {option('date_order', 'dmy')} or {option('date_order', 'mdy')}"
        )
    return bool(day_first), ~((second if day_first else first) > 12)

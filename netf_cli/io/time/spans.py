"""Lengths of time as users write them: 15min, 1D, 3M."""

import re
from typing import NamedTuple

SECOND = 1_000_000
HOUR = 3600 * SECOND
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
"""In microseconds. A month's length serves only to compare spans; months are counted as such."""

_UNITS = {"W": WEEK, "D": DAY, "h": HOUR, "min": 60 * SECOND, "s": SECOND, "ms": SECOND // 1000}
_MONTHS = {"Y": 12, "Q": 3, "M": 1}
_SPELLINGS = {
    "Y": "y year YS YE", "Q": "q quarter QS QE", "M": "mo month MS ME", "W": "w week", "D": "d day",
    "h": "H hr hour", "min": "T Min minute", "s": "S sec second", "ms": "millisecond",
}  # fmt: skip
_BY_SPELLING = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, *words.split())}
_LONGEST = 1200 * MONTH


class Span(NamedTuple):
    microseconds: int
    months: int = 0
    """Above 0 for a span of calendar months, which differ in length."""

    def __str__(self) -> str:
        count, units = (self.months, _MONTHS) if self.months else (self.microseconds, _UNITS)
        whole = (f"{count // size}{unit}" for unit, size in units.items() if not count % size)
        return next(whole, f"{count / 1000:g}ms")


def roughly(microseconds: float) -> Span:
    """To two digits of the unit that suits it, up to days.

    >>> [str(roughly(length)) for length in (33_333.3, 2777.8, 0.999 * DAY, 30.4 * DAY)]
    ['33ms', '2.8ms', '1D', '30D']
    """
    unit = max((size for size in _UNITS.values() if size <= min(microseconds, DAY)), default=1)
    return Span(max(1, round(float(f"{microseconds / unit:.2g}") * unit)))


def span_of(text: str) -> Span:
    """The span that a text names. Any other text raises a ValueError.

    >>> [str(span_of(text)) for text in ("90 minutes", "day", "2.5s", "12M")]
    ['90min', '1D', '2500ms', '1Y']
    """
    found = re.fullmatch(r"(\d+(?:\.\d+)?)? ?([A-Za-z]+)", text.strip())
    number, word = (float(found[1] or 1), found[2]) if found else (0.0, "")
    unit = _BY_SPELLING.get(word.lower().removesuffix("s") if len(word) > 3 else word)
    if not unit or (unit in _MONTHS and not number.is_integer()):
        raise ValueError(
            "input should be a number, or a time such as 30s, 15min, 6h, 1D, 1W, 1M (a month) or 1Y"
        )
    size = _MONTHS[unit] * MONTH if unit in _MONTHS else _UNITS[unit]
    if not 1 <= number * size <= _LONGEST:
        raise ValueError("input should be a time above 0, and of 100 years at most")
    return Span(round(number * size), int(number) * _MONTHS.get(unit, 0))

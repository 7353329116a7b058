"""Where a table's block of data starts, and which of the rows above it name its columns."""

import re
from collections.abc import Sequence
from itertools import chain, takewhile, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.errors import InputError, option
from netf_cli.io.options import ReadOptions
from netf_cli.io.table import cells, columns
from netf_cli.io.time.dates import DATE_LIKE

Rows = Sequence[list[str]]

SAMPLE_ROWS = 400

_BLANK, _GAP, _NUMBER, _DATE, _WORD = range(5)
_SAMPLE_CELLS = 50_000
_UNIT = re.compile(r"\S{,4}|[\[(].*|.*[°%/²³^].*|deg.*")
_YEARS = range(1000, 2200)
_MANY = 10


class Block(NamedTuple):
    names: list[str]
    """Empty if the table has no header."""
    first_row: int
    notes: tuple[str, ...] = ()


def find_block(rows: Rows, options: ReadOptions, spaced: bool = False) -> Block:
    """Where the data start, and what their columns are called. `spaced` rows were cut at spaces."""
    skipped = (options.header_row or 1) - 1
    places = [at for at, row in enumerate(rows[: skipped + SAMPLE_ROWS]) if "".join(row).strip()]
    places = [at for at in places if at >= skipped]
    if not places:
        raise InputError(f"it has no row {skipped + 1}" if skipped else "the file is empty")
    top = _Top([[cell.strip() for cell in rows[at]] for at in places], places, options, spaced)
    if options.header is False:
        header, first = None, 0 if options.header_row else top.start
    else:
        header = 0 if options.header_row else top.header(options.header)
        first = top.start if header is None else top.data_below(header)
    names = [] if header is None else top.names(header, first)
    others = [f"{at + 1}" for row, at in enumerate(places[:first]) if row != header]
    which = f"rows {', '.join(others)}" if len(others) < 4 else f"{len(others)} rows"
    note = f"took {f'row {others[0]}' if len(others) == 1 else which} for titles, names or units"
    return Block(names, [*places, places[-1] + 1][first], (note,) if others else ())


class _Top:
    """A table's first filled rows, each held against what its columns hold further down."""

    def __init__(self, rows: Rows, places: list[int], options: ReadOptions, spaced: bool) -> None:
        is_remark = [bool(re.match(r"#(\s|[A-Za-z]|$)|sep=|```", row[0])) for row in rows]
        self.is_remark = np.array(is_remark) & np.array([spaced or row[0] != "#" for row in rows])
        self.rows = [
            _uncommented(row) if remark else row
            for row, remark in zip(rows, self.is_remark, strict=True)
        ]
        self.kinds = kinds = _kinds(self.rows)
        known = columns.known_keys(options)
        self.known = np.array(
            [len(known.intersection(map(columns.key, r[:30]))) for r in self.rows]
        )
        has_figures = np.isin(kinds, (_NUMBER, _DATE)).any(axis=1)
        named = np.flatnonzero((self.known > 0) & ~has_figures)[-1:]
        figures = np.flatnonzero(has_figures)
        figures = (
            figures[figures > named[0]]
            if max(figures, default=-1) > max(named, default=len(rows))
            else figures
        )
        lower = figures[len(figures) // 2 :] if len(figures) else [-1]
        counts = np.array([(kinds[lower] == kind).sum(axis=0) for kind in (_NUMBER, _DATE, _WORD)])
        self.usual = usual = np.where(counts.any(axis=0), _NUMBER + counts.argmax(axis=0), _BLANK)
        self.typed = typed = np.isin(usual, (_NUMBER, _DATE))
        self.fits = (typed & (kinds == usual)).sum(axis=1)
        self.misfits = (typed & (kinds != usual) & (kinds > _GAP)).sum(axis=1)
        self.names_dates = ((usual == _DATE) & (kinds == _WORD)).any(axis=1)
        self.section = np.cumsum(np.diff(places, prepend=places[0]) > 1)

        filled = kinds > _BLANK
        reach = kinds.shape[1] - filled[:, ::-1].argmax(axis=1)
        width = np.sort(reach[lower])[len(lower) // 2]
        self.spans = (reach >= width) | (2 * (filled & typed).sum(axis=1) > typed.sum())
        # A title's words are no names, however many they are. R names all columns but the first.
        self.spans &= (reach <= width) | ~(spaced | self.is_remark)
        self.spans &= (reach == width) | ~(spaced & self.is_remark)
        self.spans |= ((self.known > 1) | (self.known > 0) & (reach == width - 1)) & ~self.is_remark

        is_data = (self.fits > 1) | (self.fits > 0) & (
            self.spans | (self.fits == filled.sum(axis=1))
        )
        is_data = is_data & ~self.names_dates | (self.misfits == 0) & (kinds == _GAP).any(axis=1)
        is_data &= ~self.is_remark
        # Lines of settings can look like data, but then a clear header follows them.
        follows_blank = (np.diff(self.section, prepend=0) > 0) & self.spans & ~is_data
        is_clear = (self.known + follows_blank > 1) & (self.misfits > 0) & ~self.is_remark
        is_data[: is_clear.argmax()] = False
        is_clean = is_data & (self.misfits == 0) & (self.fits > 0)
        start = next(iter(np.flatnonzero(is_clean if is_clean.any() else is_data)), len(rows))
        while start and is_data[start - 1]:
            start -= 1
        self.start = int(start if typed.any() else 0)

    def header(self, must_have: bool | None) -> int | None:
        """The row of names: the best of those above the data, or else the data's first row."""

        def merit(row: int) -> tuple[object, ...]:
            is_units, distinct = self._is_units(row), len({*self._typed_cells(row)} - {""})
            plain = (not self.is_remark[row], self.section[row], self.known[row])
            return (*plain, distinct, not is_units, -row if is_units else row)

        start = self.start
        best = max(np.flatnonzero(self.spans[:start]).tolist(), key=merit, default=None)
        if start == len(self.rows):
            return best
        if best is None:
            return start if must_have or self._are_names(start) else None
        is_apart = self.is_remark[best] or self.section[best] < self.section[start]
        is_weak = not self.known[best] and (is_apart or not _distinct(self._typed_cells(best)))
        return start if is_weak and self._are_names(start) else best

    def data_below(self, header: int) -> int:
        """The first row under the header that is not one of units or further names."""
        is_text = self.usual == _WORD
        for row in range(header + 1, len(self.rows)):
            named = np.flatnonzero(is_text & (self.kinds[row] > _GAP))
            below = {
                (at, cell) for rest in self.rows[row + 1 :][:20] for at, cell in enumerate(rest)
            }
            goes_on = any((at, self.rows[row][at]) in below for at in named)
            is_blank = not self.misfits[row] and (len(named) or _DATE not in self.usual)
            is_data = self.fits[row] or (is_blank and (len(named) or not is_text.any()))
            if goes_on or (is_data and not self.names_dates[row]):
                return row
        return len(self.rows)

    def names(self, header: int, first: int) -> list[str]:
        """The header's cells; if they repeat, joined with those above and below them."""
        names, typed = list(self.rows[header]), self._typed_cells(header)
        for row in range(header + 1, first):  # pandas names its index in a row of its own.
            index = list(takewhile(bool, self.rows[row]))
            if not any(self.rows[row][len(index) :]) and self.known[row] >= len(index):
                names[: len(index)] = index if 2 * len(index) <= len(names) else names[: len(index)]
        levels = [row for row in range(first) if self.section[row] == self.section[header]]
        levels = [row for row in levels if row == header or self.spans[row] > self.is_remark[row]]
        if _distinct(typed[not names[0] :]) or len(levels) == 1:
            return names
        merged = [_filled_right(self.rows[row]) for row in levels]
        joined = [" ".join(filter(None, parts)) for parts in zip_longest(*merged, fillvalue="")]
        is_number = [*(self.usual == _NUMBER), *[True] * len(joined)]
        return [
            whole if number and not (own and columns.key(own) in columns.ROLES) else own
            for own, whole, number in zip(
                names + [""] * len(joined), joined, is_number, strict=False
            )
        ]

    def _typed_cells(self, row: int) -> list[str]:
        return [cell for cell, typed in zip(self.rows[row], self.typed, strict=False) if typed]

    def _is_units(self, row: int) -> bool:
        return all(map(_UNIT.fullmatch, self._typed_cells(row)))

    def _are_names(self, row: int) -> bool:
        """Whether a row that has numbers holds names, as `country,2001,2002` does."""
        if self.known[row] or self.misfits[row] >= self.fits[row]:
            return bool(self.known[row] or self.misfits[row] or not self.typed.any())
        at = np.flatnonzero(self.kinds[row] == _NUMBER)
        sample = [
            [(rest + [""] * at[-1])[one] for one in at] for rest in self.rows[row:][:20] if len(at)
        ]
        if len(sample) < 2 or (self.kinds[row] == _DATE).any():
            return False
        grid = cells.numbers(pc.replace_substring(pa.array(chain(*sample)), ",", "."))[0]
        first, below = grid[: len(at)], grid[len(at) :].reshape(-1, len(at))
        steps, is_whole = np.diff(first), (first == first.round()).all()
        if is_whole and not self.rows[row][0] and self.kinds[row + 1 :, 0].all():
            return True
        has_mark = [bool(re.search("[.,]", cell)) for cell in chain(*sample[1:]) if cell]
        is_plain = not re.search("[.,]", "".join(sample[0]))
        is_even = len(at) > 1 and steps[0] != 0 and np.allclose(steps, steps[0])
        counts, is_long = is_even and is_plain and abs(steps[0]) == 1, len(at) >= _MANY
        in_order = len(at) > 2 and _in_order(first) and not _in_order(below[0])
        are_years = is_plain and all(number in _YEARS for number in first[[0, -1]].tolist())
        is_named = self.kinds[row, 0] == _WORD
        if are_years and (
            counts or (at[2:].size and _in_order(first) and not (abs(below - first) < 200).all())
        ):
            return True
        if counts and ((first[0] < 2 and any(has_mark)) or (is_long and is_named)):
            return True
        stands_out = is_plain and len(has_mark) >= _MANY and all(has_mark) and _distinct(sample[0])
        is_axis = ((is_even or is_named) and in_order and is_long) or (
            counts and (is_long or not first[0])
        )
        if is_axis or (stands_out and (len(at) > 1 or not first[0])):
            raise InputError(
                f"the first row ({', '.join(sample[0][:3])}) may hold names or values;"
                f" choose with {option('header', True)} or {option('header', False)}"
            )
        return False


def _uncommented(row: list[str]) -> list[str]:
    return row[1:] if row[0] == "#" and row[1:] else [row[0].lstrip("# "), *row[1:]]


def _filled_right(row: list[str]) -> list[str]:
    """A merged cell stands for the empty ones to its right."""
    return pd.Series(row).replace("", None).ffill().fillna("").tolist()


def _kinds(rows: Rows) -> NDArray[np.int_]:
    rows = [row[: max(20, _SAMPLE_CELLS // len(rows))] for row in rows]
    texts = pa.array(chain.from_iterable(rows), pa.string())
    tests = {
        _BLANK: cells.is_blank(texts, [""]),
        _GAP: cells.is_blank(texts) | cells.matches(texts, cells.SHEET_ERROR),
        _NUMBER: cells.looks_like_number(texts) | cells.matches(texts, cells.CENSORED),
        _DATE: cells.matches(texts, DATE_LIKE) & cells.matches(texts, r"\d"),
    }
    lengths = np.array([len(row) for row in rows])
    kinds = np.zeros((len(rows), lengths.max()), int)
    kinds[np.arange(lengths.max()) < lengths[:, None]] = np.select(
        [*tests.values()], [*tests], _WORD
    )
    return kinds


def _distinct(names: Sequence[str]) -> bool:
    return len({*names} - {""}) == len(names)


def _in_order(numbers: NDArray[np.float64]) -> bool:
    return bool((np.diff(numbers) > 0).all() or (np.diff(numbers) < 0).all())

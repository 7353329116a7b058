"""Where a table's block of data starts, and which of the rows above it name its columns."""

import re
from collections.abc import Sequence
from itertools import chain, compress, takewhile, zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Floats, Ints, Mask
from netf_cli.errors import InputError, option, shortened
from netf_cli.io.options import ReadOptions
from netf_cli.io.table import cells, columns
from netf_cli.io.time.dates import DATE_LIKE

Rows = Sequence[list[str]]

SAMPLE_ROWS = 400

_BLANK, _GAP, _NUMBER, _DATE, _WORD = range(5)
_SAMPLE_CELLS = 50_000
_REMARK = re.compile(r"#(\s|[A-Za-z]|$)|sep=|```")
_UNIT = re.compile(r"\S{,4}|[\[(].*|.*[°%/²³^].*|deg.*")
_YEARS = range(1000, 2200)
_MANY = 10
_LOOK_AHEAD = 20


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
    if header is None and first == len(places):
        raise InputError("the table has no rows of numbers")
    names = [] if header is None else top.names(header, first)
    others = [f"{at + 1}" for row, at in enumerate(places[:first]) if row != header]
    which = f"rows {', '.join(others)}" if len(others) < 4 else f"{len(others)} rows"
    note = f"took {f'row {others[0]}' if len(others) == 1 else which} for titles, names or units"
    return Block(names, [*places, places[-1] + 1][first], (note,) if others else ())


class _Top:
    """A table's first filled rows, each held against what its columns hold further down."""

    def __init__(self, rows: Rows, places: list[int], options: ReadOptions, spaced: bool) -> None:
        marked = [bool(_REMARK.match(row[0])) and (spaced or row[0] != "#") for row in rows]
        self.is_remark = np.array(marked)
        self.rows = [
            _uncommented(row) if mark else row for row, mark in zip(rows, marked, strict=True)
        ]
        self.section = np.cumsum(np.diff(places, prepend=places[0]) > 1)
        """Empty rows start a new one."""
        self.kinds = kinds = _kinds(self.rows)
        known = columns.known_keys(options)
        words = (compress(row, flags) for row, flags in zip(self.rows, kinds == _WORD, strict=True))
        self.known = np.array([len(known.intersection(map(columns.key, row))) for row in words])
        """How many of a row's words are names that have a role."""
        data = self._surely_data()
        counts = np.array([(kinds[data] == kind).sum(axis=0) for kind in (_NUMBER, _DATE, _WORD)])
        self.usual = np.where(counts.any(axis=0), _NUMBER + counts.argmax(axis=0), _BLANK)
        self.typed = np.isin(self.usual, (_NUMBER, _DATE))
        self.fits = (self.typed & (kinds == self.usual)).sum(axis=1)
        self.misfits = (self.typed & (kinds != self.usual) & (kinds > _GAP)).sum(axis=1)
        """In the columns of numbers and of dates: a row's cells that are such, and that are not."""
        self.names_dates = ((self.usual == _DATE) & (kinds == _WORD)).any(axis=1)
        self.spans = self._spanning(data, spaced)
        self.start = self._start() if self.typed.any() else 0

    def _surely_data(self) -> Ints:
        """The lower half of the rows with numbers or dates, from the last evident header on."""
        has_figures = np.isin(self.kinds, (_NUMBER, _DATE)).any(axis=1)
        if not has_figures.any():
            return np.array([-1])
        rows = np.flatnonzero(has_figures)
        headers = np.flatnonzero(((self.known > 0) & ~has_figures)[: rows[-1]])
        rows = rows[rows > max(headers, default=-1)]
        return rows[len(rows) // 2 :]

    def _spanning(self, data: Ints, spaced: bool) -> Mask:
        """The rows that are as wide as the table, as a title is not."""
        filled = self.kinds > _BLANK
        reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
        width = np.sort(reach[data])[len(data) // 2]
        spans = (reach >= width) | (2 * (filled & self.typed).sum(axis=1) > self.typed.sum())
        # A sentence that was cut at its spaces or commas can have any width.
        spans &= (reach <= width) | ~(spaced | self.is_remark)
        spans &= (reach == width) | ~(spaced & self.is_remark)
        # R names all columns but the first.
        is_named = (self.known > 1) | ((self.known > 0) & (reach == width - 1))
        return spans | (is_named & ~self.is_remark)

    def _start(self) -> int:
        """The first row of the run that looks like data. It may yet be a row of numeric names."""
        is_all_figures = self.fits == (self.kinds > _BLANK).sum(axis=1)
        has_figures = (self.fits > 1) | ((self.fits > 0) & (self.spans | is_all_figures))
        has_gaps = (self.misfits == 0) & (self.kinds == _GAP).any(axis=1)
        is_data = ((has_figures & ~self.names_dates) | has_gaps) & ~self.is_remark
        is_clean = is_data & (self.misfits == 0) & (self.fits > 0)
        # Lines of settings can look like data, but start with a word, and a clear header follows.
        follows_blank = (np.diff(self.section, prepend=0) > 0) & self.spans & ~is_data
        is_header = (self.known + follows_blank > 1) & (self.misfits > 0) & ~self.is_remark
        clear = int(is_header.argmax())
        n_data_above = (is_clean & (self.kinds[:, 0] != _WORD))[:clear].sum()
        if n_data_above < 3 and self.rows[clear] not in self.rows[:clear]:
            is_data[:clear] = is_clean[:clear] = False
        start = int(
            min(np.flatnonzero(is_clean if is_clean.any() else is_data), default=len(is_data))
        )
        while start and is_data[start - 1]:
            start -= 1
        return start

    def header(self, must_have: bool | None) -> int | None:
        """The row of names: the best of those above the data, or else the data's first row."""

        def merit(row: int) -> tuple[object, ...]:
            is_units, distinct = self._is_units(row), len({*self._typed_cells(row)} - {""})
            plain = (not self.is_remark[row], self.section[row], self.known[row])
            is_worded = _NUMBER not in self.kinds[row]
            return (*plain, distinct, is_worded, not is_units, -row if is_units else row)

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
            if self._tells_times(row):
                continue
            ids = [
                (at, self.rows[row][at])
                for at in np.flatnonzero(is_text & (self.kinds[row] > _GAP))
            ]
            below = chain(*map(enumerate, self.rows[row + 1 :][:_LOOK_AHEAD]))
            # A row without values is data if it has its id or, like the others, no text at all.
            is_gap = not self.misfits[row] and (ids or (self.usual <= _NUMBER).all())
            if ((self.fits[row] or is_gap) and not self.names_dates[row]) or {*ids} & {*below}:
                return row
        return len(self.rows)

    def names(self, header: int, first: int) -> list[str]:
        """The header's cells; if they repeat, joined with those above and below them."""
        names, typed = list(self.rows[header]), self._typed_cells(header)
        for row in range(header + 1, first):  # pandas names its index in a row of its own.
            index = list(takewhile(bool, self.rows[row]))
            is_alone = not any(self.rows[row][len(index) :]) and 2 * len(index) <= len(names)
            if is_alone and self.known[row] >= len(index):
                names[: len(index)] = index
        levels = [row for row in range(first) if self.section[row] == self.section[header]]
        levels = [row for row in levels if row == header or self.spans[row] > self.is_remark[row]]
        if _distinct(typed[not names[0] :]) or len(levels) == 1:
            return names
        merged = [_filled_right(self.rows[row]) for row in levels]
        joined = [" ".join(filter(None, parts)) for parts in zip_longest(*merged, fillvalue="")]
        for at, (name, usual) in enumerate(zip(names, self.usual, strict=False)):
            if usual != _NUMBER or columns.key(name) in columns.ROLES:
                joined[at] = name
        return joined

    def _tells_times(self, row: int) -> bool:
        """As `Time [s], 0, 600, 1200` does under the numbers of a plate reader's cycles."""
        name, *others = self.rows[row]
        if len(others) < _MANY or columns.key(name) not in columns.TIMES or name in "tT":
            return False
        return _in_order(cells.numbers(pa.array([*filter(None, others)], pa.string()))[0])

    def _typed_cells(self, row: int) -> list[str]:
        return [cell for cell, typed in zip(self.rows[row], self.typed, strict=False) if typed]

    def _is_units(self, row: int) -> bool:
        return all(map(_UNIT.fullmatch, self._typed_cells(row)))

    def _are_names(self, row: int) -> bool:
        """Whether a row that has numbers holds names, as `country,2001,2002` does."""
        if self.known[row] or self.misfits[row] >= self.fits[row]:
            return bool(self.known[row] or self.misfits[row] or not self.typed.any())
        at = np.flatnonzero(self.kinds[row] == _NUMBER)
        if row + 1 == len(self.rows) or _DATE in self.kinds[row] or not len(at):
            return False
        padded = [rest + [""] * at[-1] for rest in self.rows[row:][:_LOOK_AHEAD]]
        first, *below = ([rest[one] for one in at] for rest in padded)
        heads_index = not self.rows[row][0] and self.kinds[row + 1 :, 0].all()
        if heads_index and all(map(str.isdecimal, first)):
            return True
        words = compress(self.rows[row], self.kinds[row] == _WORD)
        is_headed = self.misfits[row] or any(map(columns.is_code, words))
        if is_headed and len(first) >= _MANY and _in_order(cells.numbers(pa.array(first))[0]):
            return True  # As `Sample ID, Fat, 900, 902`.
        return _are_numbered_names(first, below, after_name=self.kinds[row, 0] == _WORD)


def _are_numbered_names(first: list[str], below: Rows, after_name: bool) -> bool:
    """Numbers are names when they are years, or count the columns above fractions."""
    texts = pc.replace_substring(pa.array(chain(first, *below)), ",", ".")
    grid = cells.numbers(texts)[0].reshape(-1, len(first))
    has_mark = cells.matches(texts, r"\.")[len(first) :][~np.isnan(grid[1:]).ravel()]
    numbers, is_long = grid[0], len(first) >= _MANY
    are_whole = all(map(str.isdecimal, first))
    steps = np.diff(numbers)
    is_even, is_unlike = np.allclose(steps, steps[:1]), not (abs(grid - numbers) < 200).all()
    counts = are_whole and is_even and abs(steps[:1]).sum() == 1
    are_years = are_whole and all(number in _YEARS for number in numbers[[0, -1]].tolist())
    if are_years and (counts or (len(first) > 2 and _in_order(numbers) and is_unlike)):
        return True
    if counts and ((numbers[0] < 2 and has_mark.any()) or (is_long and after_name)):
        return True
    is_axis = (is_even or after_name) and _in_order(numbers) and not _in_order(grid[1])
    stands_out = are_whole and _distinct(first) and len(has_mark) >= _MANY and has_mark.all()
    may_count = (counts or stands_out) and numbers[0] == 0
    if may_count or (is_long and (counts or is_axis)) or (stands_out and len(first) > 1):
        raise InputError(
            f"the first row ({', '.join(map(shortened, first[:3]))}) may hold names or values;"
            f" choose with {option('header', True)} or {option('header', False)}"
        )
    return False


def _uncommented(row: list[str]) -> list[str]:
    return row[1:] if row[0] == "#" and row[1:] else [row[0].lstrip("# "), *row[1:]]


def _filled_right(row: list[str]) -> list[str]:
    """A merged cell stands for the empty ones to its right."""
    return pd.Series(row).replace("", None).ffill().fillna("").tolist()


def _kinds(rows: Rows) -> Ints:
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


def _in_order(numbers: Floats) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all() or (numbers[1:] < numbers[:-1]).all())

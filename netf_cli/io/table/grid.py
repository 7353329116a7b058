"""Rows of text to a table: where the header is, and how the numbers are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, takewhile, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import offsets_of
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table
from netf_cli.io.table import cells, columns
from netf_cli.io.table.cells import Mask

Rows = Sequence[list[str]]

SAMPLE_ROWS = 60
MAX_CELLS = 200_000_000
"""For tables that are read cell by cell."""

_SAMPLE_COLUMNS = 1000
_REMARKS = ("# ", "sep=")
_FOOTER = re.compile(r"\s*(((grand )?totals?|sum):?\s*$|(sources?|notes?):)", re.IGNORECASE)
_LONG_COUNT = 10
_YEARS = range(1000, 2200)


@dataclass(frozen=True)
class Header:
    names: list[str]
    """The columns' numbers from 1, if the table has no names."""
    first_row: int
    """Where the data start."""
    is_written: bool


def find_header(rows: Rows, options: ReadOptions) -> Header:
    """Skip the titles above the table, and tell a row of names from a row of data."""
    numbered = [(number, row) for number, row in enumerate(rows) if any(map(str.strip, row))]
    if not numbered:
        raise InputError("the file is empty")
    places, rows = zip(*numbered[:SAMPLE_ROWS], strict=True)
    # A title does not reach as far to the right as the table's typical row.
    filled, is_number = _kinds([row[:_SAMPLE_COLUMNS] for row in rows])
    reach = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    width = np.sort(reach[len(reach) // 2 :])[len(reach) // 4]
    n_numbers, known = is_number.sum(axis=1), columns.known_keys(options)
    like_data = (
        (n_numbers > 1) | (n_numbers == filled.sum(axis=1)) | (n_numbers > 0) & (reach >= width)
    )
    n_known = np.array([len(known.intersection(map(columns.key, row[:100]))) for row in rows])
    after_blank = (np.diff(places, prepend=places[0]) > 1) & ~like_data
    # The titles end at the first row of data, unless a later row is clearly the header.
    last = like_data.argmax() if like_data.any() else len(rows) - 1
    last = max(last, (n_known + after_blank > 1).argmax())

    def as_header(row: int) -> tuple[object, ...]:
        # R leaves out the name of the row names.
        spans_table = reach[row] >= width or (reach[row] == width - 1 > 1 and n_known[row] > 1)
        is_remark = rows[row][0].startswith(_REMARKS)
        return (
            spans_table or like_data[row],
            n_known[row],
            not is_remark,
            after_blank[row],
            not like_data[row],
        )

    top = max(range(last + 1), key=as_header)
    is_written = options.header
    if is_written is None:
        is_written = bool(n_known[top]) or _are_names(rows[top:], filled[top:], is_number[top:])
    if is_written:
        return Header([name.strip() for name in rows[top]], places[top] + 1, True)
    count = max(map(len, rows[top:]))
    return Header([str(number) for number in range(1, count + 1)], places[top], False)


def _kinds(rows: Rows) -> tuple[Mask, Mask]:
    """For each cell: whether it holds anything, and whether that is a number."""
    texts = pa.array(chain.from_iterable(rows), pa.string())
    lengths = np.array([len(row) for row in rows])
    exists = np.arange(lengths.max()) < lengths[:, None]
    filled, is_number = np.zeros_like(exists), np.zeros_like(exists)
    filled[exists], is_number[exists] = ~cells.is_blank(texts, [""]), cells.looks_like_number(texts)
    return filled, is_number


def _are_names(rows: Rows, filled: Mask, is_number: Mask) -> bool:
    first = [cell.strip() for cell in rows[0][:_SAMPLE_COLUMNS]]
    words = np.array([cell not in cells.BLANKS for cell in first]) & ~is_number[0, : len(first)]
    above_numbers = is_number[1:, : len(first)].any(axis=0)
    if not is_number[0].any():
        return bool((words & above_numbers).any() or (words.any() and not above_numbers.any()))
    if (words & above_numbers).sum() >= is_number[0].sum():
        return True
    numbers = [cell for cell, flag in zip(first, is_number[0], strict=False) if flag]
    if len(rows) == 1 or not all(cell.isdecimal() and len(cell) < 10 for cell in numbers):
        return False
    if not first[0] and filled[1:, 0].all():
        return True
    below = [
        cell for row in rows[1:] for cell, flag in zip(row, is_number[0], strict=False) if flag
    ]
    return _are_numbered_names([*map(int, numbers)], below, after_name=bool(words[0]))


def _are_numbered_names(numbers: list[int], below: list[str], after_name: bool) -> bool:
    """Whole numbers are names when they count the columns, as 0, 1, 2 or 2001, 2002 do."""
    start, has_fraction = numbers[0], ["." in cell or "," in cell for cell in below if cell.strip()]
    counts = len(numbers) > 1 and numbers == [*range(start, start + len(numbers))]
    is_long = len(numbers) >= _LONG_COUNT
    if counts and (
        start in _YEARS or (start < 2 and any(has_fraction)) or (is_long and after_name)
    ):
        return True
    stands_out = len(has_fraction) >= _LONG_COUNT and all(has_fraction)
    stands_out &= len(set(numbers)) == len(numbers)
    if (counts and (is_long or start == 0)) or (stands_out and (start == 0 or len(numbers) > 1)):
        raise InputError(
            f"the first row ({', '.join(map(str, numbers[:3]))}) may hold names or values;"
            " choose with --header or --no-header"
        )
    return False


def grid_table(
    rows: Rows, options: ReadOptions, customary_mark: str, notes: tuple[str, ...]
) -> Table:
    header = find_header(rows, options)
    table = text_columns(rows[header.first_row :], header)
    return finished(table, header, options, options.decimal, customary_mark, notes)


def text_columns(rows: Rows, header: Header) -> pa.Table:
    """Rows of any lengths as columns; short rows end in blanks."""
    names = header.names
    if header.is_written:
        for number, row in enumerate(rows, header.first_row + 1):
            if any(map(str.strip, row[len(names) :])):
                raise InputError(
                    f"row {number} has {len(row)} fields, but the header has {len(names)};"
                    " a separator inside a field needs quotes"
                )
        width = len(names)
    else:
        width = max(map(len, rows))
        names = [str(number) for number in range(1, width + 1)]
    if width * len(rows) > MAX_CELLS:
        raise InputError(
            f"rows of several lengths may span {MAX_CELLS:,} cells, and these span more"
        )
    cells_by_column = list(zip_longest([""] * width, *rows, fillvalue=""))[:width]
    return pa.table([pa.array(column[1:], pa.string()) for column in cells_by_column], names=names)


def finished(
    table: pa.Table,
    header: Header,
    options: ReadOptions,
    mark: str | None,
    customary_mark: str,
    notes: tuple[str, ...],
) -> Table:
    """Without empty rows and footer, and with the numbers that are still text spelled plainly."""
    names, arrays = table.column_names, table.columns
    as_typed = columns.name_columns(names, options)
    if all(cells.is_text(column) or column.null_count for column in arrays):
        empty = reduce(np.logical_and, (cells.is_blank(column, [""]) for column in arrays))
        arrays = table.filter(~empty).columns if empty.any() else arrays
    if footer := _footer(arrays[0]):
        notes += (f"left out the last rows, from {footer[0][:40]!r}",)
        arrays = [column[: -len(footer)] for column in arrays]
    texts = [one for one, column in enumerate(arrays) if cells.is_text(column)]
    texts = [one for one in texts if one not in as_typed and _has_numbers(arrays[one])]
    if texts:
        joined = pa.chunked_array([piece for one in texts for piece in arrays[one].chunks])
        joined = cells.respelled(joined, mark or cells.decimal_mark(joined, customary_mark))
        bounds = offsets_of([len(arrays[one]) for one in texts])
        for one, start, end in zip(texts, bounds, bounds[1:], strict=False):
            arrays[one] = joined[start:end]
    while not header.is_written and len(arrays) > 1 and cells.is_blank(arrays[-1], [""]).all():
        arrays.pop()
    return Table.of(
        pa.table(arrays, names[: len(arrays)]), has_header=header.is_written, notes=notes
    )


def _footer(first_column: cells.Column) -> list[str]:
    """How the totals and notes below a table start. A long table's series `Total` is none."""
    last = reversed(first_column[1:][-SAMPLE_ROWS:].to_pylist())
    footer = list(takewhile(lambda cell: _FOOTER.match(str(cell)), last))[::-1]
    is_alone = all(pc.sum(pc.equal(first_column, cell)).as_py() == 1 for cell in footer)
    return footer if is_alone else []


def _has_numbers(column: cells.Column) -> bool:
    """False for the columns of names and dates that need no pass over all their rows."""
    if len(column) <= 1000:
        return len(column) > 0
    start = column[:1000]
    return bool((cells.looks_like_number(start) | cells.is_blank(start)).any())

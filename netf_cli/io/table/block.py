"""A block of text to a table, without empty rows and totals, its numbers spelled plainly."""

import re
from functools import reduce
from itertools import takewhile, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table
from netf_cli.io.table import cells, columns
from netf_cli.io.table.header import SAMPLE_ROWS, Block, Rows
from netf_cli.io.time.dates import DATE_LIKE, looks_like_dates

MAX_CELLS = 200_000_000
"""For tables that are read cell by cell."""

_FOOTER = re.compile(r"(?i)((grand )?totals?|summe|sum|gesamt):?$|(sources?|notes?):|# |```")
_SUMMARY = re.compile(
    r"(?i)(tota|sum|average|mean|mittel|durchschn|moyenne|media|min|max|合计)\D*$"
)


def text_columns(rows: Rows, block: Block) -> pa.Table:
    """Rows of any lengths as columns; short rows end in blanks."""
    width = len(block.names) or max(map(len, rows), default=0)
    for number, row in enumerate(rows, block.first_row + 1):
        if any(map(str.strip, row[width:])):
            raise InputError(
                f"row {number} has {len(row)} fields, but the header has {width};"
                " a separator inside a field needs quotes"
            )
    if width * len(rows) > MAX_CELLS:
        raise InputError(
            f"rows of several lengths may span {MAX_CELLS:,} cells, and these span more"
        )
    by_column = list(zip_longest([""] * width, *rows, fillvalue=""))[:width]
    return pa.table([pa.array(one[1:], pa.string()) for one in by_column], columns.numbers(width))


def finished(
    table: pa.Table, block: Block, options: ReadOptions, mark: str | None, customary_mark: str
) -> Table:
    """Without empty rows and footer, and with the numbers that are still text spelled plainly."""
    names, arrays, notes = (
        block.names or columns.numbers(table.num_columns),
        table.columns,
        block.notes,
    )
    if all(cells.is_text(column) or column.null_count for column in arrays):
        empty = reduce(np.logical_and, (cells.is_blank(column, [""]) for column in arrays))
        if block.names and all(map(cells.is_text, arrays)):  # As where files were joined.
            again = (cells.mask(pc.equal(arrays[one], names[one])) for one in (0, -1))
            empty |= np.logical_and(*again)
        arrays = table.filter(~empty).columns if empty.any() else arrays
    if footer := _footer(arrays):
        which = f"rows, from {footer[0]!r}" if footer[0] else "row, which has no date"
        notes += (f"left out the last {which}",)
        arrays = [column[: -len(footer)] for column in arrays]
    as_typed = columns.name_columns(names, options)
    texts = [
        one for one, column in enumerate(arrays) if one not in as_typed and _has_numbers(column)
    ]
    if texts:
        joined = pa.chunked_array([piece for one in texts for piece in arrays[one].chunks])
        mark = mark or cells.decimal_mark(joined, customary_mark)
        joined, n_rows = cells.respelled(joined, mark), len(arrays[0])
        for place, one in enumerate(texts):
            arrays[one] = joined.slice(place * n_rows, n_rows)
    for one in columns.label_columns(names, options):
        labels = cells.unmarked_labels(arrays[one], options, mark or customary_mark)
        arrays[one] = cells.numeric_labels(labels, mark or customary_mark)
    while not block.names and len(arrays) > 1 and cells.is_blank(arrays[-1], [""]).all():
        arrays.pop()
    table = pa.table(arrays, names[: len(arrays)])
    return Table.of(table, has_header=bool(block.names), notes=notes)


def _footer(arrays: list[cells.Column]) -> list[str]:
    """How the totals and notes below a table start. A long table's series `Total` is none."""
    first = arrays[0]
    if not cells.is_text(first) or len(first) < 2:
        return []
    tail = [(cell or "").strip() for cell in first[max(1, len(first) - SAMPLE_ROWS) :].to_pylist()]

    def n_beside(from_end: int) -> int:
        return sum(one[-from_end].as_py() not in ("", None) for one in arrays[1:])

    is_dated = looks_like_dates(first)
    if is_dated and arrays[1:]:
        below = [*takewhile(lambda cell: not re.match(DATE_LIKE, cell), reversed(tail))][::-1]
        is_titled = 0 < len(below) < len(tail) and below[0][:1].isalpha()
        if below == [""] or (is_titled and not n_beside(len(below))):
            return below  # A total without a name, or a further block under its own title.
    under_figures = is_dated or cells.looks_like_number(first[:20]).mean() > 0.5
    footer: list[str] = []
    for from_end, cell in enumerate(reversed(tail), 1):
        is_sentence = re.match(r"[^\W\d]{2}.* ", cell) and arrays[1:] and not n_beside(from_end)
        is_note = under_figures and (_SUMMARY.match(cell) or is_sentence)
        is_setting = cell.endswith(":") and arrays[3:] and n_beside(from_end) <= 1
        if not ((is_note and not re.match(DATE_LIKE, cell)) or is_setting or _FOOTER.match(cell)):
            break
        footer.insert(0, cell)
    is_once = all(pc.sum(pc.equal(first, cell)).as_py() <= 1 for cell in footer)
    return footer if is_once else []


def _has_numbers(column: cells.Column) -> bool:
    """False for the columns of names and dates that need no pass over all their rows."""
    if not cells.is_text(column) or len(column) <= 1000:
        return cells.is_text(column) and len(column) > 0
    return bool((cells.looks_like_number(column[:1000]) | cells.is_blank(column[:1000])).any())

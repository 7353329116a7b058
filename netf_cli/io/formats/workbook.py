"""One sheet of an Excel workbook."""

import operator
import re
from datetime import date, datetime, time, timedelta
from io import BytesIO
from typing import Any
from zipfile import is_zipfile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from netf_cli.errors import InputError, option, unknown_name
from netf_cli.io.formats.file import File, check_sizes, zip_members
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table
from netf_cli.io.table.block import finished, text_columns
from netf_cli.io.table.header import SAMPLE_ROWS, find_block

Cells = list[list[Any]]

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d?\d?\.\d\d\d")
_DAY_ONE = datetime(1900, 1, 1)
_FEW = 3  # cells of one kind, as the settings above a table may have
_DRIFT = 100_000  # microseconds


def read(file: File, options: ReadOptions) -> Table:
    data = BytesIO(file.read())
    if is_zipfile(data):
        check_sizes(zip_members(data))
    data.seek(0)
    try:
        name, cells = _sheet(CalamineWorkbook.from_filelike(data), options.sheet)
    except CalamineError as problem:
        raise InputError(f"it is no readable workbook: {problem}") from None
    columns = _with_stopwatch([*map(_steadied, zip(*cells, strict=True))])
    by_column = ([*map(_as_text, column)] for column in columns)
    rows = [*map(list, zip(*by_column, strict=True))]
    block = find_block(rows, options)
    block = block._replace(notes=(f"sheet {name!r}", *block.notes))
    return finished(
        text_columns(rows[block.first_row :], block), block, options, options.decimal, "."
    )


def _sheet(book: CalamineWorkbook, wanted: str | None) -> tuple[str, Cells]:
    """The sheet that was asked for, or else the only visible one with numbers."""
    names = book.sheet_names
    if wanted is None:
        usual = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        names = [one.name for one in book.sheets_metadata if (one.typ, one.visible) == usual]
    elif wanted not in names and wanted.isdecimal() and 1 <= int(wanted) <= len(names):
        names = [names[int(wanted) - 1]]
    elif wanted in names:
        names = [wanted]
    else:
        raise unknown_name("sheet", wanted, names)
    sheets = {name: cells for name in names if (cells := _cells(book, name))}
    if not sheets:
        raise InputError(
            "the workbook is empty" if wanted is None else f"sheet {wanted!r} is empty"
        )
    filled = [name for name, rows in sheets.items() if _has_numbers(rows)] or list(sheets)
    if len(filled) > 1:
        listed = ", ".join(map(repr, filled))
        raise InputError(
            f"it has the sheets {listed}; choose with {option('sheet', filled[0])} or another"
        )
    return filled[0], sheets[filled[0]]


def _cells(book: CalamineWorkbook, name: str) -> Cells:
    """From the sheet's row 1, so that rows have their own numbers. Merged cells are filled down."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if not sheet.height or not sheet.start:
        return []
    top, left = sheet.start
    cells: Cells = [*[[""] * sheet.width] * top, *sheet.to_python(preserve_errors=True)]
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first >= top and 0 <= column - left < sheet.width:
            for row in cells[first + 1 : last + 1]:
                row[column - left] = cells[first][column - left]
    return cells


def _has_numbers(rows: Cells) -> bool:
    """Whether a sheet holds more than the odd number that a cover sheet has."""
    return sum(any(isinstance(cell, float | int) for cell in row) for row in rows[:500]) > 1


def _steadied(column: tuple[Any, ...]) -> list[Any]:
    """Times that were summed from a step such as 1/24, back on their whole seconds."""
    kinds = {*map(type, column)}
    if not kinds & {time, datetime}:
        return [*column]
    moments = [datetime.combine(_DAY_ONE, one) if type(one) is time else one for one in column]
    moments = [datetime.combine(one, time()) if type(one) is date else one for one in moments]
    found = {one for one in moments if type(one) is datetime and one.year < datetime.max.year}
    nearest = {one: (one + timedelta(microseconds=_DRIFT)).replace(microsecond=0) for one in found}
    drifts = all(min(one.microsecond, 10**6 - one.microsecond) < _DRIFT for one in found)
    if drifts and 2 * len({*nearest.values()}) > len(found):
        moments = [nearest.get(one, one) if type(one) is datetime else one for one in moments]
    # Past 24 hours, a time of day is stored as a day in January 1900.
    is_clock = time in kinds and all(one.year <= _DAY_ONE.year for one in found)
    has_times = any(one.time() != time() for one in moments if type(one) is datetime)
    face = datetime.time if is_clock else (lambda one: one) if has_times else datetime.date
    return [face(one) if type(one) is datetime else one for one in moments]


def _with_stopwatch(columns: Cells) -> Cells:
    """In a sheet without dates, the first durations that rise are times. Others become seconds."""

    def has_many(column: list[Any], kinds: tuple[type, ...]) -> bool:
        return sum(isinstance(cell, kinds) for cell in column[:SAMPLE_ROWS]) > _FEW

    for at, column in enumerate(columns):
        if not has_many(column, (timedelta,)):
            continue
        spans = [cell for cell in column if isinstance(cell, timedelta)]
        rises = sum(map(operator.lt, spans, spans[1:])) >= 0.8 * (len(spans) - 1)
        if rises and min(spans) >= timedelta(0):
            if not any(has_many(one, (date, time)) for one in columns):
                columns[at] = [_elapsed(one) if type(one) is timedelta else one for one in column]
            break
    return columns


def _elapsed(span: timedelta) -> str:
    """As the sheet shows it: `36:04:10`."""
    minutes, seconds = divmod(round(span.total_seconds(), 3), 60)
    return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = round(cell.total_seconds(), 3)
    if isinstance(cell, float):
        # Workbooks keep all numbers as floats: the id 7 is not "7.0", and 1.234 is never 1234.
        return repr(cell).removesuffix(".0") + "0" * bool(_LIKE_THOUSANDS.fullmatch(repr(cell)))
    return cell.value if isinstance(cell, CellError) else str(cell)

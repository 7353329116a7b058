"""One sheet of an Excel workbook."""

from datetime import timedelta
from io import BytesIO
from zipfile import is_zipfile

from python_calamine import CalamineError, CalamineWorkbook

from netf_cli.errors import InputError, unknown_name
from netf_cli.io.formats.file import File, check_sizes, zip_members
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table
from netf_cli.io.table.grid import grid_table


def read(file: File, options: ReadOptions) -> Table:
    data = BytesIO(file.read())
    if is_zipfile(data):
        check_sizes(zip_members(data))
    data.seek(0)
    try:
        name, rows = _sheet(CalamineWorkbook.from_filelike(data), options.sheet)
    except CalamineError as problem:
        raise InputError(f"it is no readable workbook: {problem}") from None
    return grid_table(rows, options, customary_mark=".", notes=(f"sheet {name!r}",))


def _sheet(book: CalamineWorkbook, wanted: str | None) -> tuple[str, list[list[str]]]:
    """The sheet that was asked for, or else the only one with numbers."""
    names = book.sheet_names
    if wanted is not None:
        if wanted.isdecimal() and wanted not in names and 1 <= int(wanted) <= len(names):
            wanted = names[int(wanted) - 1]
        if wanted not in names:
            raise unknown_name("sheet", wanted, names)
        names = [wanted]
    sheets = {}
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            sheets[name] = sheet.to_python()
    if not sheets:
        raise InputError(
            "the workbook is empty" if wanted is None else f"sheet {wanted!r} is empty"
        )
    filled = [name for name, rows in sheets.items() if _has_numbers(rows)] or list(sheets)
    if len(filled) > 1:
        raise InputError(f"it has the sheets {', '.join(map(repr, filled))}; choose with --sheet")
    return filled[0], [[_as_text(cell) for cell in row] for row in sheets[filled[0]]]


def _has_numbers(rows: list[list]) -> bool:
    """Whether a sheet holds more than the odd number that a cover sheet has."""
    return sum(any(isinstance(cell, float | int) for cell in row) for row in rows[:100]) > 1


def _as_text(cell: object) -> str:
    if isinstance(cell, timedelta):
        cell = cell.total_seconds()
    # Workbooks keep all numbers as floats, and the id 7 is not "7.0".
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)

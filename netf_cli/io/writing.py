"""Tables out: the extension chooses the format, and a file appears whole or not at all."""

import csv
import gzip
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from netf_cli.errors import InputError
from netf_cli.files import whole_file
from netf_cli.io import apostrophes
from netf_cli.io.table.cells import arrow_table

_SHEET_ROWS = 1_048_576
_SHEET_COLUMNS = 16_384
_CELL_CHARACTERS = 32_767
_FIRST_SHEET_DAY = date(1900, 3, 1)  # They start with 1900, and take it for a leap year.

Writer = Callable[[pa.Schema, Iterator[pa.Table], Path], None]


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write a frame's columns, without its index."""
    write_batches([frame], path)


def write_batches(frames: Iterable[pd.DataFrame], path: str | Path) -> None:
    """Write frames that have the same columns as one table, holding one at a time."""
    path = Path(path)
    check_format(path)
    tables = map(arrow_table, frames)
    first = next(tables, None)
    if first is None:
        raise InputError(f"{path}: there is nothing to write")
    with whole_file(path) as staged:
        _WRITERS[_extension(path)](first.schema, chain([first], tables), staged)


def check_format(path: str | Path) -> None:
    """Refuse a path that no table can be written to, before any work is done."""
    if not _extension(Path(path)):
        raise InputError(f"{path}: a table's name must end in one of {', '.join(_WRITERS)}")
    if Path(path).is_dir():
        raise InputError(f"{path}: this is a folder, and a table needs a file's name")


def _extension(path: Path) -> str:
    return next((ending for ending in _WRITERS if path.name.lower().endswith(ending)), "")


def _write_delimited(
    separator: str, schema: pa.Schema, tables: Iterator[pa.Table], path: Path
) -> None:
    names = apostrophes.added(pa.array(schema.names, pa.string()))
    header = io.StringIO()
    csv.writer(
        header,
        delimiter=separator,
        lineterminator="\n",
        quoting=csv.QUOTE_ALL if _needs_quotes(names) else csv.QUOTE_MINIMAL,
    ).writerow(names.to_pylist())
    packed = path.suffix.lower() == ".gz"
    with gzip.GzipFile(path, "wb", compresslevel=1, mtime=0) if packed else path.open("wb") as file:
        file.write(header.getvalue().encode())
        for table in tables:
            table = pa.table([_as_written(column) for column in table], table.column_names)
            # Arrow quotes either all text or none, so it quotes only where some text needs it.
            quoting = "needed" if any(map(_needs_quotes, table)) else "none"
            style = pyarrow.csv.WriteOptions(
                include_header=False, delimiter=separator, quoting_style=quoting
            )
            pyarrow.csv.write_csv(table, file, style)


def _as_written(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return apostrophes.added(column) if pa.types.is_string(column.type) else _shortest_times(column)


def _needs_quotes(column: pa.Array | pa.ChunkedArray) -> bool:
    if not pa.types.is_string(column.type):
        return False
    return bool(pc.any(pc.match_substring_regex(column.unique(), r'[,;|"\t\r\n]')).as_py())


def _shortest_times(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type) and not column.type.tz:
        for unit, shorter in (("day", pa.date32()), ("second", pa.timestamp("s"))):
            if pc.floor_temporal(column, unit=unit).equals(column):
                return column.cast(shorter)
    return column


def _write_parquet(schema: pa.Schema, tables: Iterator[pa.Table], path: Path) -> None:
    from pyarrow.parquet import ParquetWriter

    with path.open("wb") as file, ParquetWriter(file, schema) as writer:
        for table in tables:
            writer.write_table(table.cast(schema))


def _write_workbook(schema: pa.Schema, tables: Iterator[pa.Table], path: Path) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    settings = {
        "constant_memory": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "use_zip64": True,
    }
    # Packed in memory: a zip that fails on the disk complains again when it is collected.
    packed = io.BytesIO()
    with TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as parts:
        book = Workbook(packed, settings | {"tmpdir": parts})
        sheet = book.add_worksheet()
        try:
            _fill_sheet(sheet, schema, tables, path)
            book.close()
        except FileCreateError as problem:
            raise problem.args[0] from None
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
    path.write_bytes(packed.getbuffer())


def _fill_sheet(sheet: Any, schema: pa.Schema, tables: Iterator[pa.Table], path: Path) -> None:
    sheet.add_write_handler(str, _write_as_text)
    sheet.write_row(0, 0, schema.names)
    written = 1
    for table in tables:
        if written + len(table) > _SHEET_ROWS or len(schema) > _SHEET_COLUMNS:
            raise InputError(
                f"{path.name}: a sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,}"
                " columns, and this table has more; write .csv or .parquet"
            )
        for row in zip(*map(_sheet_cells, table), strict=True):
            sheet.write_row(written, 0, row)
            written += 1


def _sheet_cells(column: pa.ChunkedArray) -> list[Any]:
    """A column with a date that spreadsheets cannot count is text throughout."""
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        first = pc.min(column).cast(pa.date32()).as_py()
        if first and first < _FIRST_SHEET_DAY:
            column = _shortest_times(column).cast(pa.string())
    return column.to_pylist()


def _write_as_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Left to itself, the library makes formulas and links of text that looks like them."""
    if len(text) > _CELL_CHARACTERS:
        raise InputError(
            f"a cell of a sheet holds {_CELL_CHARACTERS:,} characters, and {text!r}"
            " has more; write .csv or .parquet"
        )
    return sheet.write_string(row, column, text, *style)


_WRITERS: dict[str, Writer] = {
    ".csv": partial(_write_delimited, ","),
    ".csv.gz": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".tsv.gz": partial(_write_delimited, "\t"),
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}

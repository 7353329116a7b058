"""CSV and its kin. The first lines show how the file is written, and Arrow then reads it all."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from clevercsv import Detector

from netf_cli.errors import InputError, option
from netf_cli.io import apostrophes
from netf_cli.io.formats import ucr
from netf_cli.io.formats.arrays import names_columns
from netf_cli.io.formats.file import File, as_utf8
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table
from netf_cli.io.table import cells, columns
from netf_cli.io.table.block import finished, text_columns
from netf_cli.io.table.header import SAMPLE_ROWS, Block, Rows, find_block

MAX_COLUMNS = 200_000

_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 8
_SNIFFED_LINES, _SNIFFED_CHARACTERS = 20, 4000
_SPACES = " "
_NONE = "\x1f"  # for a single column
_BY_NAME = {"tab": "\t", "space": _SPACES, "none": _NONE}
_LINE = re.compile(rb"[^\r\n]*(\r\n|\r|\n|\Z)")


def read(file: File, options: ReadOptions) -> Table | Iterator[Raw]:
    data, notes = as_utf8(file.read(), options.encoding)
    if data.count(0, 0, _SAMPLE_BYTES) > max(2, min(len(data), _SAMPLE_BYTES) // 100):
        raise InputError(
            f"it is not a text table; UTF-16 without a mark needs {option('encoding')}"
        )
    lines = _first_lines(data, options.header_row or 1)
    separator = options.separator or _separator(lines, options)
    separator = _BY_NAME.get(separator, separator)
    sample, line_ends = _rows(lines, separator, whole=False)
    block = find_block(sample, options, spaced=separator == _SPACES)
    if separator != _NONE and not options.separator and _is_one_column(sample, block, separator):
        return read(file, replace(options, separator="none"))
    if separator == _NONE:
        data = data.replace(b'""', b"NA")  # How pandas tells a missing value from an empty line.
    body = [row for row in sample[block.first_row :] if any(row)]
    n_above = [0, *line_ends][block.first_row]
    start = sum(len(line.encode()) for line in lines[:n_above])
    customary = "," if separator == ";" else "."
    if _is_one_series_a_line(file, block, body, options) and data.find(b'"', start) < 0:
        width = len(body[0]) if len({*map(len, body)}) == 1 else 0
        label = columns.label_among(width, options)
        labelled = label == "1" or bool(file.split and not options.label_column)
        raws = ucr.read_lines(
            data[start:], separator, labelled, options.decimal, customary, options
        )
        pins = {"pinned": True, "layout": "rows", "labelled_width": width} if labelled else {}
        pins |= {"label_column": "1"} if labelled and options.label_column else {}
        return (replace(raw, notes=notes + block.notes, pinned=pins) for raw in raws)
    names = apostrophes.removed(pa.array(block.names, pa.string())).to_pylist()
    # R's `write.table` starts each row with a quoted name, and the header with none.
    if names and {*map(len, body)} == {len(names) + 1} and lines[n_above].startswith('"'):
        names.insert(0, "")
    block = Block(names, block.first_row, notes + block.notes)
    if len(names or body[0]) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} columns, the limit for a table")
    table: pa.Table | None = None
    mark: str | None = options.decimal
    if separator != _SPACES and body and f'{separator} "' not in "".join(lines):
        evident, types = _column_types(names, body, options, customary)
        with suppress(pa.ArrowInvalid):
            table = _arrow_table(data, start, separator, evident or customary, types, lines)
            mark = evident
    if table is None:
        # Arrow reads no rows of several lengths, and no spaces before quotes or as separators.
        rows, _ = _rows(StringIO(data[start:].decode(), newline=""), separator, whole=True)
        table = text_columns(rows, block)
    if b"'" in data:
        arrays = [apostrophes.removed(one) if cells.is_text(one) else one for one in table.columns]
        table = pa.table(arrays, table.column_names)
    return finished(table, block, options, mark, customary)


def _first_lines(data: bytes, first: int) -> list[str]:
    lines = []
    for line in islice(_LINE.finditer(data), first + SAMPLE_ROWS):
        lines.append(line[0].decode())
        enough = 3 if len(line[0]) > _SAMPLE_BYTES else _SAMPLE_LINES
        if line.end() > _SAMPLE_BYTES and len(lines) >= first + enough - 1:
            break
    return lines


def _separator(lines: list[str], options: ReadOptions) -> str:
    """From the later of the first lines, which are data and no titles. Without one, spaces part."""
    filled = [line.rstrip("\r\n") for line in lines if line.strip() and not line.startswith("# ")]
    sample = "\n".join(filled[len(filled) // 2 :][-_SNIFFED_LINES:])[-_SNIFFED_CHARACTERS:]
    marks = "\t;|" if options.decimal == "," and '"' not in sample else "\t;|,"
    dialect = Detector().detect(sample.replace("\0", ""), marks)
    return (dialect and dialect.delimiter) or _SPACES


def _is_one_column(rows: Rows, block: Block, separator: str) -> bool:
    """Under a single name, `1,5` is one number; above single numbers, `water level` is one name."""
    above = [row for row in rows[: block.first_row] if any(row)]
    body = [row for row in rows[block.first_row :] if any(row)]
    if separator == _SPACES:
        return sum(len(row) > 1 for row in body) <= len(body) // 10
    texts = pa.array(map(separator.join, body), pa.string())
    are_numbers = (cells.looks_like_number(texts) | cells.is_blank(texts)).sum() > 0.9 * len(body)
    return bool(above and len(above[-1]) == 1 and are_numbers)


def _rows(lines: Iterator[str] | list[str], separator: str, whole: bool) -> tuple[Rows, list[int]]:
    """The rows, and how many lines have been read at the end of each."""
    if separator == _SPACES:
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=whole)
    rows, line_ends = [], []
    try:
        for row in reader:
            rows.append(row)
            line_ends.append(reader.line_num)
    except csv.Error as problem:
        raise InputError(f"row {len(rows) + 1} of the table is damaged: {problem}") from None
    return rows, line_ends


def _is_one_series_a_line(file: File, block: Block, body: Rows, options: ReadOptions) -> bool:
    if block.names or options.layout not in (None, "rows"):
        return False
    if options.label_column in ("1", columns.NONE):
        return not names_columns(replace(options, label_column=None))
    if names_columns(options):
        return False
    starts_with_number = cells.looks_like_number(pa.array([row[0] for row in body])).all()
    return bool(file.split or (starts_with_number and (options.layout or len(body) == 1)))


def _column_types(
    names: list[str], body: Rows, options: ReadOptions, customary: str
) -> tuple[str | None, list[pa.DataType]]:
    """The decimal mark, if the first rows show it, and which columns Arrow should convert."""
    starts_apart = 0 in columns.beside_points(names) if names else False
    names = names or columns.numbers(max(map(len, body)))
    width = len(names)
    texts = pa.array(
        chain.from_iterable([*row, *[""] * width][:width] for row in body), pa.string()
    )
    numeric = np.ones(width, bool)
    as_typed = columns.name_columns(names, options)
    as_typed |= {one for one, name in enumerate(names) if columns.may_be_id(name)}
    numeric[list(as_typed)] = False
    numeric[0] &= not starts_apart
    numeric &= (
        (cells.looks_like_number(texts) | cells.is_blank(texts)).reshape(-1, width).all(axis=0)
    )
    numbers = texts.filter(np.tile(numeric, len(body)))
    mark = options.decimal or cells.evident_mark(numbers)
    if not mark and len(cells.doubtful_numbers(numbers, customary)):
        return None, [pa.string()] * width
    types = [pa.float64() if flag else pa.string() for flag in numeric]
    named = [one for one, name in enumerate(names) if columns.key(name) in columns.CLOCKS]
    is_absent = options.pinned and columns.lacks(names, options.time_column or ())
    for one in {
        *(columns.find_all(names, () if is_absent else options.time_column) or named)
    } - as_typed:
        # Whole times stay whole, since nanoseconds do not fit a float.
        for kind in (pa.int64(), pa.timestamp("us")):
            with suppress(pa.ArrowInvalid):
                texts[one::width].cast(kind)
                types[one] = kind
                break
    return mark, types


def _arrow_table(
    data: bytes, start: int, separator: str, mark: str, types: list[pa.DataType], lines: list[str]
) -> pa.Table:
    names = [str(one) for one in range(len(types))]
    has_quotes = data.find(b'"', start) >= 0
    if has_quotes and data.count(b'"', start) % 2:
        raise pa.ArrowInvalid("Arrow would read all that follows an unclosed quote as one field")
    block = min(2**30, max(2**20, 256 * max(map(len, lines))))

    def parsed(types: list[pa.DataType]) -> pa.Table:
        return pyarrow.csv.read_csv(
            pa.py_buffer(data)[start:],
            pyarrow.csv.ReadOptions(column_names=names, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=has_quotes),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)),
                # A row of nothing but NA is a gap, where a row of empty fields is no row.
                null_values=cells.BLANKS if set(types) != {pa.float64()} else [""],
                decimal_point=mark,
                check_utf8=False,
            ),
        )

    with suppress(pa.ArrowInvalid):
        return parsed(types)
    return parsed([pa.string()] * len(types))

"""CSV and its kin. The first lines show how the file is written, and Arrow then reads it all."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.csv

from netf_cli.errors import InputError
from netf_cli.io.formats import ucr
from netf_cli.io.formats.arrays import names_columns
from netf_cli.io.formats.file import File, as_utf8
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table
from netf_cli.io.table import cells, columns, grid

MAX_COLUMNS = 200_000

_SAMPLE_BYTES = 2**16
_SAMPLE_LINES = 8
_SEPARATORS = "\t;|,"  # Where several fit, the rarer mark is the separator: 1,5;2,5.
_SPACES = " "
_NONE = "\x1f"  # for a single column
_LINE = re.compile(rb"[^\r\n]*(\r\n|\r|\n|\Z)")
_WORD = re.compile(r"[^\W\deE]")
_QUOTED = re.compile(r'"[^"]*"')


def read(file: File, options: ReadOptions) -> Table | Iterator[Raw]:
    data, notes = as_utf8(file.read(), options.encoding)
    lines = _first_lines(data)
    if data.count(0, 0, _SAMPLE_BYTES) > max(2, min(len(data), _SAMPLE_BYTES) // 100):
        raise InputError("it is not a text table; for UTF-16 without a mark, give --encoding")
    separator = _separator(lines, options)
    if separator == _NONE:
        data = data.replace(b'""', b"NA")  # How pandas tells a missing value from an empty line.
    sample, line_ends = _rows(lines, separator, whole=False)
    header = grid.find_header(sample, options)
    body = [row for row in sample[header.first_row :] if any(row)]
    start = sum(len(line.encode()) for line in lines[: ([0, *line_ends])[header.first_row]])
    customary = "," if separator == ";" else "."
    if _is_one_series_a_line(file, header, body, options) and data.find(b'"', start) < 0:
        labelled = options.label_column == "1" or (
            file.split is not None and not options.label_column
        )
        return ucr.read_lines(data[start:], separator, labelled, options.decimal, customary)
    if _has_row_names(header, body, lines[line_ends[header.first_row - 1] :]):
        header = replace(header, names=["", *header.names])
    if len(header.names) > MAX_COLUMNS:
        raise InputError(f"it has more than {MAX_COLUMNS:,} columns, the limit for a table")
    if separator != _SPACES and body and f'{separator} "' not in "".join(lines):
        mark, types = _column_types(header, body, options, customary)
        with suppress(pa.ArrowInvalid):
            table = _arrow_table(data, start, separator, mark or customary, types, lines)
            table = table.rename_columns(header.names)
            return grid.finished(table, header, options, mark, customary, notes)
    # Rows of several lengths, or spaces before quotes or as separators: Arrow reads none of these.
    rows, _ = _rows(StringIO(data[start:].decode(), newline=""), separator, whole=True)
    table = grid.text_columns(rows, header)
    return grid.finished(table, header, options, options.decimal, customary, notes)


def _first_lines(data: bytes) -> list[str]:
    lines = []
    for line in _LINE.finditer(data):
        lines.append(line[0].decode())
        if line.end() > _SAMPLE_BYTES and len(lines) >= (
            3 if len(line[0]) > _SAMPLE_BYTES else _SAMPLE_LINES
        ):
            break
    return lines[: 4 * grid.SAMPLE_ROWS]


def _separator(lines: list[str], options: ReadOptions) -> str:
    unquoted = re.sub("['\"]", "", _QUOTED.sub("x", "".join(lines)))
    filled = [line[:_SAMPLE_BYTES] for line in unquoted.splitlines() if line.strip()]
    if not filled:
        raise InputError("the file is empty")
    body = filled[len(filled) // 2 :][:_SAMPLE_LINES]
    longest = max(body, key=len)
    # Under a single name, 1,5 is one number.
    worded = [line for line in filled if _WORD.search(line)]
    has_one_name = set("".join(worded)).isdisjoint(_SEPARATORS) and (
        worded or options.decimal == ","
    )
    if has_one_name and cells.looks_like_number(pa.array(body)).all() and "," in "".join(body):
        return _NONE
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    # The sniffer wants rows that are alike, which titles and ragged rows are not.
    for sample in (filled[:_SAMPLE_LINES], body, [longest]):
        with suppress(csv.Error):
            found = sniffer.sniff("\n".join(sample), _SEPARATORS).delimiter
            return _SPACES if _is_spaced(longest, found) else found
    return _SPACES if _is_spaced(longest, _NONE) else _NONE


def _is_spaced(line: str, separator: str) -> bool:
    """Whether a line is better cut at its spaces, as `a 1.5` and `1,5 2,5` are."""
    words = line.split()
    if separator not in (",", _NONE) or len(words) < 2:
        return False
    is_number = cells.looks_like_number(pa.array(words)) & ~cells.matches(pa.array(words), ",$")
    return bool(is_number.all() or (separator == _NONE and is_number.any()))


def _rows(
    lines: Iterator[str] | list[str], separator: str, whole: bool
) -> tuple[grid.Rows, list[int]]:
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


def _is_one_series_a_line(
    file: File, header: grid.Header, body: grid.Rows, options: ReadOptions
) -> bool:
    if header.is_written or options.layout not in (None, "rows"):
        return False
    if options.label_column in ("1", columns.NONE):
        return not names_columns(replace(options, label_column=None))
    if names_columns(options):
        return False
    starts_with_number = cells.looks_like_number(pa.array([row[0] for row in body])).all()
    return bool(file.split or (starts_with_number and (options.layout or len(body) == 1)))


def _has_row_names(header: grid.Header, body: grid.Rows, lines: list[str]) -> bool:
    """R's `write.table` starts each row with a quoted name, and the header with none."""
    longer = all(len(row) == len(header.names) + 1 for row in body)
    return header.is_written and longer and bool(body) and lines[0].startswith('"')


def _column_types(
    header: grid.Header, body: grid.Rows, options: ReadOptions, customary: str
) -> tuple[str | None, list[pa.DataType]]:
    """The decimal mark, if the first rows show it, and which columns Arrow should convert."""
    width = len(header.names)
    texts = pa.array(
        chain.from_iterable([*row, *[""] * width][:width] for row in body), pa.string()
    )
    numeric = np.ones(width, bool)
    numeric[list(columns.name_columns(header.names, options))] = False
    numeric[0] &= not (header.is_written and 0 in columns.beside_points(header.names))
    numeric &= (
        (cells.looks_like_number(texts) | cells.is_blank(texts)).reshape(-1, width).all(axis=0)
    )
    numbers = texts.filter(np.tile(numeric, len(body)))
    mark = options.decimal or cells.evident_mark(numbers)
    if not mark and len(cells.doubtful_numbers(numbers, customary)):
        return None, [pa.string()] * width
    types = [pa.float64() if flag else pa.string() for flag in numeric]
    for one in columns.time_columns(header.names, options):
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

"""Parquet, a batch of rows at a time, so that no file is too large."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from netf_cli.errors import InputError
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import BATCH_POINTS, HEAD_ROWS, Table
from netf_cli.io.table.cells import plain_types

MAX_EXPANSION = 10_000
"""Cells for each byte of the file. Runs of one value take no room, but times and values do."""

_BUFFER = 2**16
_FREE_CELLS = 2**27
_KEY_COLUMNS = 3


def read(file: File, options: ReadOptions) -> Table:
    source = file.path if file.is_plain and file.path else pa.py_buffer(file.read())
    size = source.size if isinstance(source, pa.Buffer) else source.stat().st_size

    def opened() -> ParquetFile:
        # Without these settings Arrow loads whole row groups, which can be the whole file.
        return ParquetFile(source, buffer_size=_BUFFER, pre_buffer=False)

    with opened() as parquet:
        schema, n_rows = parquet.schema_arrow, parquet.metadata.num_rows
    if n_rows * len(schema) > max(_FREE_CELLS, MAX_EXPANSION * size):
        raise InputError(f"it holds more than {MAX_EXPANSION:,} cells a byte, which is the limit")
    stored = _index_first(schema)
    names = ["" if name.startswith("__index_level_0") else name for name in stored]

    def chunks(columns: list[int], most_rows: int = BATCH_POINTS) -> Iterator[pa.Table]:
        rows = max(1, min(most_rows, BATCH_POINTS // max(1, len(columns) - _KEY_COLUMNS)))
        chosen = [stored[one] for one in columns]
        with opened() as parquet:
            for batch in parquet.iter_batches(rows, columns=chosen, use_threads=False):
                table = plain_types(pa.Table.from_batches([batch]).select(chosen))
                yield table.rename_columns([names[one] for one in columns])

    head = next(chunks(list(range(len(names))), HEAD_ROWS), schema.empty_table())
    return Table(head, n_rows, chunks, streams=True)


def _index_first(schema: pa.Schema) -> list[str]:
    """pandas stores a frame's index after its columns."""
    match schema.pandas_metadata:
        case {"index_columns": list(index)}:
            return sorted(schema.names, key=lambda name: name not in index)
    return schema.names

"""Parquet, a batch of rows at a time, so that no file is too large."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from netf_cli.errors import InputError
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import BATCH_POINTS, HEAD_ROWS, Table
from netf_cli.io.table.cells import is_list, plain_types

MAX_EXPANSION = 10_000
"""Cells for each byte of the file. Runs of one value take no room, but times and values do."""

_BUFFER = 2**16
_FREE_CELLS = 2**27
_KEY_COLUMNS = 3


pa.array(pd.array([], "period[D]"))  # pandas teaches Arrow its periods on first use.


def read(file: File, options: ReadOptions) -> Table:
    source = file.path if file.is_plain and file.path else pa.py_buffer(file.read())
    size = source.size if isinstance(source, pa.Buffer) else source.stat().st_size

    def opened() -> ParquetFile:
        # Without these settings Arrow loads whole row groups, which can be the whole file.
        return ParquetFile(
            source, buffer_size=_BUFFER, pre_buffer=False, page_checksum_verification=True
        )

    with opened() as parquet:
        schema, n_rows = parquet.schema_arrow, parquet.metadata.num_rows
        groups = [*map(parquet.metadata.row_group, range(parquet.num_row_groups))]
    _check_expansion(n_rows * len(schema), size)
    levels, counted = _index(schema, n_rows)
    stored = [*counted, *levels, *(name for name in schema.names if name not in levels)]
    names = ["" if name.startswith("__index_level_0") else name for name in stored]
    # A row of lists is a whole series, whose length only its bytes hint at.
    row_bytes = sum(one.total_byte_size for one in groups) // max(1, n_rows)
    least_points = max(1, row_bytes // 4 * any(map(is_list, schema.types)))

    def chunks(columns: list[int], most_rows: int = BATCH_POINTS) -> Iterator[pa.Table]:
        rows = min(most_rows, BATCH_POINTS // max(least_points, len(columns) - _KEY_COLUMNS))
        chosen, done, listed = [stored[one] for one in columns], 0, 0
        to_read = [name for name in chosen if name not in counted] or schema.names[:1]
        with opened() as parquet:
            for batch in parquet.iter_batches(max(1, rows), columns=to_read, use_threads=False):
                listed += sum(len(one.values) for one in batch.columns if is_list(one.type))
                _check_expansion(listed, size)
                for name, (start, step) in counted.items():
                    batch = batch.append_column(name, start + step * (done + np.arange(len(batch))))
                done += len(batch)
                table = plain_types(pa.Table.from_batches([batch]).select(chosen))
                yield table.rename_columns([names[one] for one in columns])
        if done != n_rows:
            raise InputError(f"it is damaged: it should have {n_rows:,} rows, and has {done:,}")

    head = next(chunks(list(range(len(names))), HEAD_ROWS), schema.empty_table())
    declared = dict.fromkeys(range(len(counted) + len(levels)), "index")
    return Table(head, n_rows, chunks, streams=True, declared=declared)


def _check_expansion(n_cells: int, size: int) -> None:
    if n_cells > max(_FREE_CELLS, MAX_EXPANSION * size):
        raise InputError(f"it holds more than {MAX_EXPANSION:,} cells a byte, which is the limit")


def _index(schema: pa.Schema, n_rows: int) -> tuple[list[str], dict[str, tuple[int, int]]]:
    """pandas' index: the columns that store it, or the start and step of its range."""
    match schema.pandas_metadata:
        case {
            "index_columns": [
                {"name": name, "start": int(start), "stop": int(stop), "step": int(step)}
            ]
        }:
            tells = name is not None or (start, step) != (0, 1)
            if tells and step and len(range(start, stop, step)) == n_rows:
                return [], {} if name in schema.names else {str(name or ""): (start, step)}
        case {"index_columns": list(index)}:
            return [name for name in index if name in schema.names], {}
    return [], {}

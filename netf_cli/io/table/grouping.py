"""The rows of a long table, regrouped so that each chunk holds whole series.

A table whose rows are grouped by id keeps its order. Any other is put in the order of its ids, so
that every shuffle of the same rows gives the same result.
"""

from collections import defaultdict
from collections.abc import Iterator
from tempfile import TemporaryFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Ints, offsets_of
from netf_cli.io.raw import BATCH_POINTS, Table
from netf_cli.io.table import cells
from netf_cli.io.table.cells import Column

Grouped = tuple[pa.Table, Ints]
"""Rows, and the offsets of the series in them."""


def whole_series(table: Table, used: list[int], id_column: int) -> Iterator[Grouped]:
    key = used.index(id_column)
    if not table.streams:
        yield _grouped(pa.concat_tables(table.chunks(used)), key)
        return
    ids, are_grouped = _survey(chunk[0] for chunk in table.chunks([id_column]))
    if are_grouped:
        yield from _rejoined(table.chunks(used), key)
    else:
        n_buckets = 1 + table.n_rows * max(1, len(used) - 3) // BATCH_POINTS
        yield from _through_disk(table.chunks(used), key, _sorted(ids), n_buckets)


def run_starts(column: Column) -> Ints:
    """The rows at which a column's value changes, and row 0."""
    column = _comparable(column)
    changes = cells.mask(pc.not_equal(column[1:], column[:-1]))
    return np.concatenate(([0], np.flatnonzero(changes) + 1))


def _comparable(column: Column) -> Column:
    return column.cast(pa.string()).fill_null("") if column.null_count else column


def _keys(column: Column) -> Column:
    return cells.normalised(_comparable(column))


def _sorted(ids: Column) -> Column:
    values, _ = cells.numbers(ids)
    order = pa.table({"value": pa.array(values, from_pandas=True), "id": ids})
    return order.sort_by([("value", "ascending"), ("id", "ascending")])["id"].combine_chunks()


def _runs(column: Column) -> tuple[Ints, Column]:
    """The offsets of the runs of equal ids, and each run's id."""
    starts = run_starts(column)
    is_start = np.zeros(len(column), bool)
    is_start[starts] = True
    return np.append(starts, len(column)), _keys(column.filter(is_start))


def _grouped(rows: pa.Table, key: int) -> Grouped:
    offsets, run_ids = _runs(rows[key])
    distinct = pc.unique(run_ids)
    if len(distinct) == len(run_ids):
        return rows, offsets
    # An id typed once with a stray space must not change the order of the series.
    if len(run_starts(run_ids)) > len(distinct):
        distinct = _sorted(distinct)
    return _by_code(rows, np.repeat(pc.index_in(run_ids, distinct).to_numpy(), np.diff(offsets)))


def _by_code(rows: pa.Table, codes: Ints) -> Grouped:
    """The rows in the order of their codes, and where each code from 0 on starts."""
    # NumPy sorts narrow integers by radix, in linear time.
    order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    return rows.take(order), offsets_of(np.bincount(codes))


def _survey(id_chunks: Iterator[Column]) -> tuple[Column, bool]:
    """The distinct ids, and whether each has its rows together."""
    held: list[pa.Array] = []
    n_runs, room, last = 0, BATCH_POINTS, None
    for column in id_chunks:
        # As text, since a chunk with blank ids has them as text.
        run_ids = _runs(column)[1].cast(pa.string()).combine_chunks()
        n_runs += len(run_ids) - (run_ids[0] == last)
        last = run_ids[-1]
        held.append(run_ids)
        if sum(map(len, held)) > room:
            held = [pa.chunked_array(held).unique()]
            room = len(held[0]) + max(len(held[0]), BATCH_POINTS)
    distinct = pa.chunked_array(held).unique()
    return distinct, n_runs == len(distinct)


def _rejoined(chunks: Iterator[pa.Table], key: int) -> Iterator[Grouped]:
    """Each chunk's last series may go on in the next, so it waits for it."""
    waiting: list[pa.Table] = []
    for chunk in chunks:
        last_start = run_starts(chunk[key])[-1]
        if last_start:
            yield _grouped(pa.concat_tables([*waiting, chunk[:last_start]]), key)
            waiting = []
        waiting.append(chunk[last_start:])
    yield _grouped(pa.concat_tables(waiting), key)


def _through_disk(
    chunks: Iterator[pa.Table], key: int, ids: Column, n_buckets: int
) -> Iterator[Grouped]:
    """Deal the rows into buckets of consecutive ids in a temporary file, and read each back."""
    ranks = pd.Index(ids.to_pandas())
    bucket_size = -(-len(ids) // n_buckets)
    pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)
    with TemporaryFile() as spill:
        for chunk in chunks:
            offsets, run_ids = _runs(chunk[key])
            rank = ranks.get_indexer(run_ids.cast(pa.string()).to_pandas())
            buckets, codes = np.divmod(np.repeat(rank, np.diff(offsets)), bucket_size)
            rows, starts = _by_code(chunk.append_column("code", [codes]), buckets)
            for bucket in np.flatnonzero(np.diff(starts)).tolist():
                for piece in rows[starts[bucket] : starts[bucket + 1]].to_batches():
                    pieces[bucket].append((spill.tell(), spill.write(piece.serialize())))
        for bucket in sorted(pieces):
            batches = []
            for start, size in pieces[bucket]:
                spill.seek(start)
                batches.append(pa.ipc.read_record_batch(spill.read(size), rows.schema))
            held = pa.Table.from_batches(batches)
            yield _by_code(held.select(range(held.num_columns - 1)), held.columns[-1].to_numpy())

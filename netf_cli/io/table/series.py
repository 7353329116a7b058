"""A table to raw series, in any of the three layouts. Files and DataFrames share this path."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import BATCH_POINTS, Raw, Table, equal_lengths, first_in_each, not_a_number
from netf_cli.io.table import cells, columns
from netf_cli.io.table.cells import Column, Mask
from netf_cli.io.table.grouping import run_starts, whole_series
from netf_cli.io.table.layout import LAYOUTS, ONE_SERIES, Plan, understand
from netf_cli.io.time.dates import (
    Stamps,
    face,
    from_serial_days,
    joined_parts,
    looks_like_dates,
    read_times,
)

Chunk = dict[int, Column]
"""Some rows of the columns that a plan uses, by their position in the table."""

_BLOCK_POINTS = 2**16


def table_series(table: Table, options: ReadOptions, *, in_split: bool = False) -> Iterator[Raw]:
    plan = understand(table, options, in_split=in_split)
    names, used = table.head.column_names, plan.used
    unused = sorted({*range(len(names))} - {*used, plan.index})
    left_out = [repr(names[one]) for one in unused if not _holds_nothing(table, one)]
    notes = table.notes
    if left_out and not options.value_columns:
        notes += (f"left out {', '.join(left_out[:5])}{', ...' * (len(left_out) > 5)}",)
    read = {"long": _long, "columns": _columns, "rows": _rows}[plan.layout]
    for raw in read(table, plan, options):
        yield replace(raw, notes=notes)


def _holds_nothing(table: Table, column: int) -> bool:
    return table.n_rows == len(table.head) and bool(cells.is_blank(table.head[column]).all())


def _by_position(rows: pa.Table, positions: list[int]) -> Chunk:
    return dict(zip(positions, rows.columns, strict=True))


def _long(table: Table, plan: Plan, options: ReadOptions) -> Iterator[Raw]:
    assert plan.id is not None
    names = table.head.column_names
    if 2 < table.n_rows == len(table.head[plan.id].unique()):
        raise InputError(
            f"no two rows share their {names[plan.id]!r}, so each series has only 1 point;"
            " choose another --id-column, or --layout columns or --layout rows"
        )
    channels = tuple(names[one] for one in plan.values) if len(plan.values) > 1 else ("value",)
    if len(set(channels)) < len(channels):
        raise InputError("two columns of values have one name; choose with --value-column")
    kinds = None if plan.kind is None else table.distinct([plan.kind])[0].combine_chunks().sort()
    for rows, offsets in whole_series(table, plan.used, plan.id):
        chunk = _by_position(rows, plan.used)
        faults: dict[int, str] = {}
        ids = _ids(_at(chunk[plan.id], offsets[:-1]), faults)
        stamps = None
        if plan.time:
            stamps, unread = _times(chunk, names, plan, options)
            for index, row in first_in_each(offsets, np.flatnonzero(unread)):
                faults.setdefault(index, _no_time(chunk, names, plan, row))
        data = np.empty((len(plan.values), len(rows)))
        for values, one in zip(data, plan.values, strict=True):
            for index, row in first_in_each(offsets, _fill(values, chunk[one])):
                faults.setdefault(index, not_a_number(chunk[one][row], names[one]))
        fields = _metadata(chunk, names, plan, offsets, faults)
        series = Collection(data, offsets, ids, stamps=stamps, channels=channels, **fields)
        if plan.kind is not None:
            series = _by_kind(series, chunk[plan.kind], kinds)
        yield Raw(series, LAYOUTS["long"], faults, has_ids=True)


def _by_kind(series: Collection, column: Column, kinds: pa.Array) -> Collection:
    """One channel for each kind. A time that repeats within a kind stays two points."""
    codes, stamps = pc.index_in(column, kinds).to_numpy(), series.stamps
    owners = np.repeat(np.arange(len(series)), series.lengths)
    rows = pd.DataFrame({"owner": owners, "time": 0 if stamps is None else face(stamps, "instant")})
    rows["repeat"] = rows.groupby(["owner", "time", codes], dropna=False).cumcount()
    points = rows.groupby(["owner", "time", "repeat"], dropna=False).ngroup().to_numpy()
    _, first = np.unique(points, return_index=True)
    data = np.full((len(kinds), len(first)), np.nan)
    data[codes, points] = series.data[0]
    return replace(
        series,
        data=data,
        offsets=offsets_of(np.bincount(owners[first])),
        stamps=None if stamps is None else stamps[first],
        channels=tuple(map(str, kinds.to_pylist())),
    )


def _columns(table: Table, plan: Plan, options: ReadOptions) -> Iterator[Raw]:
    names = table.head.column_names
    shared = replace(plan, values=()).used
    stamps, fields = None, {}
    if shared:
        chunk = _by_position(pa.concat_tables(table.chunks(shared)), shared)
        if plan.time:
            stamps, unread = _times(chunk, names, plan, options)
            if unread.any():
                raise InputError(_no_time(chunk, names, plan, int(unread.argmax())))
        table_faults: dict[int, str] = {}
        fields = _metadata(chunk, names, plan, offsets_of([table.n_rows]), table_faults)
        if table_faults:
            raise InputError(table_faults[0])
    per_batch = max(1, BATCH_POINTS // table.n_rows) if table.streams else len(plan.values)
    for first in range(0, len(plan.values), per_batch):
        chosen = list(plan.values[first : first + per_batch])
        data, faults = np.empty((1, len(chosen), table.n_rows)), {}
        for index, column in enumerate(pa.concat_tables(table.chunks(chosen)).columns):
            if len(text_rows := _fill(data[0, index], column)):
                faults[index] = not_a_number(column[text_rows[0]])
        ids = (
            [names[one] for one in chosen]
            if table.has_header
            else range(first, first + len(chosen))
        )
        series = equal_lengths(
            data,
            ids=np.array(ids, object if table.has_header else np.int64),
            stamps=None if stamps is None else np.tile(stamps, len(chosen)),
            **{name: np.repeat(value, len(chosen)) for name, value in fields.items()},
        )
        yield Raw(series, LAYOUTS["columns"] if len(plan.values) > 1 else ONE_SERIES, faults)


def _rows(table: Table, plan: Plan, options: ReadOptions) -> Iterator[Raw]:
    names = table.head.column_names
    header = pa.array([names[one] for one in plan.values])
    stamps = _header_times(header, options) if table.has_header else None
    done = 0
    for rows in table.chunks(plan.used):
        chunk = _by_position(rows, plan.used)
        faults: dict[int, str] = {}
        ids = np.arange(done, done + len(rows)) if plan.id is None else _ids(chunk[plan.id], faults)
        by_column = np.empty((len(plan.values), len(rows)))
        for values, one in zip(by_column, plan.values, strict=True):
            for row in _fill(values, chunk[one]).tolist():
                faults.setdefault(row, not_a_number(chunk[one][row], names[one]))
        series = equal_lengths(
            _transposed(by_column)[None],
            ids=ids,
            stamps=None if stamps is None else np.tile(stamps, len(rows)),
            **_metadata(chunk, names, plan, np.arange(len(rows) + 1), faults),
        )
        done += len(rows)
        yield Raw(series, LAYOUTS["rows"], faults, has_ids=plan.id not in (None, plan.index))


def _transposed(array: Floats) -> Floats:
    """In blocks that stay in the cache."""
    result = np.empty(array.shape[::-1])
    block = max(8, _BLOCK_POINTS // len(array))
    for first in range(0, len(result), block):
        result[first : first + block] = array[:, first : first + block].T
    return result


def _fill(values: Floats, column: Column) -> Ints:
    """Copy a column's numbers into `values`, and return the rows that hold text."""
    if column.type == pa.float64():
        pieces = [piece.to_numpy(zero_copy_only=False) for piece in column.chunks]
        np.concatenate(pieces, out=values)
        return np.empty(0, np.int64)
    values[:], text_rows = cells.numbers(column)
    return text_rows


def _at(column: Column, rows: Ints) -> Column:
    """Like `take` for rising rows, which would first join the column's pieces."""
    chosen = np.zeros(len(column), bool)
    chosen[rows] = True
    return column.filter(chosen)


def _ids(column: Column, faults: dict[int, str]) -> NDArray[Any]:
    ids = cells.names(column)
    for index in np.flatnonzero(cells.is_blank(column, [""])).tolist():
        ids[index], faults[index] = "", "some rows have no id"
    return ids


def _metadata(
    chunk: Chunk, names: list[str], plan: Plan, offsets: Ints, faults: dict[int, str]
) -> dict[str, Any]:
    """The label and the frequency, of which a series has one each."""

    def of_each_series(position: int, remedy: str) -> Column:
        column = chunk[position]
        changes = np.setdiff1d(run_starts(column), offsets, assume_unique=True)
        for index, row in first_in_each(offsets, changes):
            both = f"{str(column[row - 1])!r} and {str(column[row])!r}"
            faults.setdefault(index, f"it has both {both} in column {names[position]!r}; {remedy}")
        return _at(column, offsets[:-1])

    fields = {}
    if plan.label is not None:
        fields["labels"] = cells.names(of_each_series(plan.label, "--label-column none ignores it"))
    if plan.frequency is not None:
        values, _ = cells.numbers(of_each_series(plan.frequency, "--frequency overrides it"))
        # Blanks and words such as "monthly" become 0, which leaves the frequency to the calendar.
        fields["frequency"] = np.where((values >= 1) & (values < 2**31), values, 0).astype(np.int64)
    return fields


def _times(chunk: Chunk, names: list[str], plan: Plan, options: ReadOptions) -> tuple[Stamps, Mask]:
    if len(plan.time) == 1:
        stamps, unread = read_times(chunk[plan.time[0]], options.date_order)
        is_date = columns.key(names[plan.time[0]]) in ("date", "ds")
        return from_serial_days(stamps) if is_date and not unread.any() else stamps, unread
    parts = {columns.key(names[one]): chunk[one] for one in plan.time}
    return read_times(joined_parts(parts), options.date_order)


def _no_time(chunk: Chunk, names: list[str], plan: Plan, row: int) -> str:
    written = " ".join(str(chunk[one][row].as_py() or "") for one in plan.time).strip()
    column = names[plan.time[0]]
    if not written:
        return f"a row has no time in column {column!r}"
    return f"{written[:40]!r} in column {column!r} is not a time"


def _header_times(header: pa.Array, options: ReadOptions) -> Stamps | None:
    """Names that are dates, or numbers in order, are the times of one series a row."""
    if looks_like_dates(header):
        stamps, unread = read_times(header, options.date_order)
        if unread.any():
            name = header[int(unread.argmax())].as_py()
            raise InputError(f"column {name!r} is among dates but is none; see --value-column")
        return stamps
    steps = np.diff(cells.numbers(header)[0])
    return read_times(header, None)[0] if (steps > 0).all() or (steps < 0).all() else None

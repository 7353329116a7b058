"""A table to raw series, in any layout. Files and DataFrames share this path."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.errors import InputError, option
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import (
    BATCH_POINTS,
    Faults,
    Raw,
    Table,
    equal_lengths,
    first_in_each,
    left_out_note,
    not_a_number,
)
from netf_cli.io.table import cells, columns
from netf_cli.io.table.cells import Column
from netf_cli.io.table.grouping import whole_series
from netf_cli.io.table.layout import LAYOUTS, ONE_SERIES, either, in_own_layout, understand
from netf_cli.io.table.naming import Chunk, at_rows, id_names, joined_ids, per_series
from netf_cli.io.table.plan import Plan, described, pinned
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import end_to_start, read_stamps
from netf_cli.io.time.dates import Stamps, face, looks_like_dates, read_times

_BLOCK_POINTS = 2**16
_ID = -1
"""The place in a chunk of the ids, which may be joined from several columns."""


def table_series(table: Table, options: ReadOptions, *, in_split: bool = False) -> Iterator[Raw]:
    sample = Sample(table, options)
    sample, plan = in_own_layout(sample) or (sample, understand(sample, in_split=in_split))
    unused = sorted(plan.aside.keys() - {*plan.used, plan.index})
    left_out = [sample.names[one] for one in unused if not sample.is_empty(one)]
    notes = table.notes
    if left_out and not sample.options.value_columns:
        notes += left_out_note(left_out)
        if any(map(sample.is_flagged, plan.texts)):
            notes += (f"{option('flagged', 'keep')} reads numbers with a flag or a currency",)
    guessed = [one for one in plan.ids if one != plan.index and sample.keys[one] not in columns.IDS]
    if guessed and not sample.options.id_column:
        notes += (f"ids from {', '.join(repr(sample.names[one]) for one in plan.ids)}",)
    if plan.group is not None and not options.group_column:
        notes += (f"the rows of one {sample.names[plan.group]!r} are a group",)
    roles, pins = described(sample, plan), pinned(sample, plan)
    read = {"columns": _columns, "rows": _rows, "lists": _lists}.get(plan.layout, _long)
    for raw in read(sample, plan):
        yield replace(raw, notes=notes, columns=roles, pinned=pins)


def _chunk(rows: pa.Table, positions: list[int]) -> Chunk:
    return dict(zip(positions, rows.columns, strict=True))


def _by_series(table: Table, plan: Plan) -> Iterator[tuple[Chunk, Ints]]:
    """Runs of whole series, and their offsets."""
    used = plan.used
    if not plan.ids:
        yield _chunk(pa.concat_tables(table.chunks(used)), used), offsets_of([table.n_rows])
        return

    def chunks(wanted: list[int]) -> Iterator[pa.Table]:
        stored = sorted({*wanted, *plan.ids} - {_ID})
        for rows in table.chunks(stored):
            chunk = _chunk(rows, stored)
            chunk[_ID] = joined_ids([chunk[one] for one in plan.ids])
            yield pa.table([chunk[one] for one in wanted], [str(one) for one in wanted])

    beside = (plan.label, plan.group, *plan.candidates)
    wanted = [_ID, *(one for one in used if one not in plan.ids or one in beside)]
    for rows, offsets in whole_series(replace(table, chunks=chunks), wanted, _ID):
        yield _chunk(rows, wanted), offsets


def _long(sample: Sample, plan: Plan) -> Iterator[Raw]:
    """Also a table without ids whose columns are the channels of one series."""
    _check_ids_repeat(sample, plan)
    table, kinds = sample.table, None
    if plan.kind is not None:
        kinds = table.distinct([plan.kind])[0].combine_chunks().sort()
    for chunk, offsets in _by_series(table, plan):
        faults: Faults = {}
        ids = id_names(at_rows(chunk[_ID], offsets[:-1]), faults) if plan.ids else np.arange(1)
        series = _points(chunk, offsets, ids, sample, plan, faults)
        series = replace(series, **per_series(chunk, sample, plan, offsets, faults))
        if plan.kind is not None:
            series = _by_kind(series, chunk[plan.kind], kinds)
        yield Raw(series, LAYOUTS["long" if plan.ids else "channels"], faults, bool(plan.ids))


def _check_ids_repeat(sample: Sample, plan: Plan) -> None:
    n_rows = sample.table.n_rows
    if not plan.ids or not 2 < n_rows == sample.count(*plan.ids):
        return
    if len(cells.normalised(joined_ids([sample.head[one] for one in plan.ids])).unique()) == n_rows:
        layouts = ["columns"] * (not plan.time or sample.are_distinct(*plan.time.values()))
        layouts += ["rows"] * (len(plan.values) > 1)
        name, advice = sample.names[plan.ids[0]], f"; read it with {either(*layouts)}"
        cause = f"no two rows share their {name!r}, so each series has only 1 point"
        raise InputError(cause + advice * bool(layouts))


def _points(
    chunk: Chunk, offsets: Ints, ids: NDArray[Any], sample: Sample, plan: Plan, faults: Faults
) -> Collection:
    names = sample.names
    channels = tuple(names[one] for one in plan.values) if len(plan.values) > 1 else ("value",)
    if len(set(channels)) < len(channels):
        distinct = {names[one]: one for one in reversed(plan.values)}.values()
        advice = sample.advice("value_columns", *sorted(distinct))
        raise InputError(f"two columns of values have one name; choose by number, as in {advice}")
    stamps = _times(chunk, offsets, sample, plan, faults)
    data = np.empty((len(plan.values), offsets[-1]))
    for values, one in zip(data, plan.values, strict=True):
        for index, row in first_in_each(offsets, _fill(values, chunk[one], sample.options)):
            faults.setdefault(index, not_a_number(chunk[one][row], names[one]))
    return Collection(data, offsets, ids, stamps=stamps, channels=channels)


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
        point_labels=None if series.point_labels is None else series.point_labels[first],
        channels=tuple(map(str, kinds.to_pylist())),
    )


def _columns(sample: Sample, plan: Plan) -> Iterator[Raw]:
    table, names, shared = sample.table, sample.names, replace(plan, values=[]).used
    fields: dict[str, Any] = {}
    if shared:
        chunk = _chunk(pa.concat_tables(table.chunks(shared)), shared)
        whole, faults = offsets_of([table.n_rows]), {}  # type: Ints, Faults
        fields = per_series(chunk, sample, plan, whole, faults)
        fields["stamps"] = _times(chunk, whole, sample, plan, faults)
        if faults:
            raise InputError(faults[0])
    offered = fields.pop("candidates", {})
    per_batch = max(1, BATCH_POINTS // table.n_rows) if table.streams else len(plan.values)
    for first in range(0, len(plan.values), per_batch):
        chosen = plan.values[first : first + per_batch]
        data, faults = np.empty((1, len(chosen), table.n_rows)), {}
        for index, column in enumerate(pa.concat_tables(table.chunks(chosen)).columns):
            if len(text_rows := _fill(data[0, index], column, sample.options)):
                faults[index] = not_a_number(column[text_rows[0]])
        ids = cells.names(pa.array([names[one] or str(one + 1) for one in chosen]))
        series = equal_lengths(
            data,
            candidates={key: np.tile(one, len(chosen)) for key, one in offered.items()},
            ids=ids if table.has_header else np.arange(first, first + len(chosen)),
            **{key: np.tile(one, len(chosen)) for key, one in fields.items() if one is not None},
        )
        yield Raw(series, LAYOUTS["columns"] if len(plan.values) > 1 else ONE_SERIES, faults)


def _by_row(sample: Sample, plan: Plan) -> Iterator[tuple[Chunk, dict[str, Any], Faults]]:
    """Runs of rows that are a series each, with their ids, labels and the like."""
    done, seen = 0, defaultdict(lambda: count(1))  # type: int, dict[str, Iterator[int]]
    for rows in sample.table.chunks(plan.used):
        chunk, faults = _chunk(rows, plan.used), {}  # type: Chunk, Faults
        fields = per_series(chunk, sample, plan, np.arange(len(rows) + 1), faults)
        fields["ids"] = np.arange(done, done + len(rows))
        if plan.ids:
            fields["ids"] = id_names(joined_ids([chunk[one] for one in plan.ids]), faults)
        if plan.replicates:
            numbered = [one and f"{one}/{next(seen[one])}" for one in map(str, fields["ids"])]
            fields["ids"] = np.array(numbered, object)
        done += len(rows)
        yield chunk, fields, faults


def _rows(sample: Sample, plan: Plan) -> Iterator[Raw]:
    header = pa.array([sample.names[one] for one in plan.values])
    stamps = _header_times(header, sample.options) if sample.table.has_header else None
    for chunk, fields, faults in _by_row(sample, plan):
        n_rows = len(fields["ids"])
        by_column = np.empty((len(plan.values), n_rows))
        for values, one in zip(by_column, plan.values, strict=True):
            for row in _fill(values, chunk[one], sample.options).tolist():
                faults.setdefault(row, not_a_number(chunk[one][row], sample.names[one]))
        fields["stamps"] = None if stamps is None else np.tile(stamps, n_rows)
        series = equal_lengths(_transposed(by_column)[None], **fields)
        yield Raw(series, LAYOUTS["rows"], faults, has_ids=plan.ids not in ([], [plan.index]))


def _lists(sample: Sample, plan: Plan) -> Iterator[Raw]:
    for chunk, fields, faults in _by_row(sample, plan):
        listed = [*plan.values, *plan.time.values()]
        lengths = np.array([pc.list_value_length(chunk[one]).fill_null(0) for one in listed])
        for row in np.flatnonzero((lengths != lengths[0]).any(axis=0)):
            raise InputError(f"series {str(fields['ids'][row])!r}: its lists differ in length")
        flat = {one: pc.list_flatten(chunk[one]) for one in listed}
        series = _points(flat, offsets_of(lengths[0]), fields["ids"], sample, plan, faults)
        has_ids = plan.ids not in ([], [plan.index])
        yield Raw(replace(series, **fields), LAYOUTS["rows"], faults, has_ids)


def _transposed(array: Floats) -> Floats:
    """In blocks that stay in the cache."""
    result = np.empty(array.shape[::-1])
    block = max(8, _BLOCK_POINTS // len(array))
    for first in range(0, len(result), block):
        result[first : first + block] = array[:, first : first + block].T
    return result


def _fill(values: Floats, column: Column, options: ReadOptions) -> Ints:
    """Copy a column's numbers into `values`, and return the rows that hold text."""
    if column.type == pa.float64():
        pieces = [piece.to_numpy(zero_copy_only=False) for piece in column.chunks]
        np.concatenate(pieces, out=values)
        return np.empty(0, np.int64)
    values[:], text_rows = cells.values(column, options)
    return text_rows


def _times(
    chunk: Chunk, offsets: Ints, sample: Sample, plan: Plan, faults: Faults
) -> Stamps | None:
    if not plan.time:
        return None
    stamps, unread = read_stamps(chunk, sample, plan.time, sample.options.date_order)
    name = sample.names[next(iter(plan.time.values()))]

    def written(row: int) -> str:
        parts = (chunk[one][row].as_py() for one in plan.time.values())
        return " ".join(str(part).removesuffix(".0") for part in parts if part is not None).strip()

    for index, row in first_in_each(offsets, np.flatnonzero(unread)):
        cause = f"a row has no time in column {name!r}"
        if written(row):
            cause = f"{written(row)!r} in column {name!r} is not a time"
        place = f" (below {written(row - 1)!r})" if row > offsets[index] else ""
        faults.setdefault(index, cause + place)
    return end_to_start(stamps, sample, plan.time)


def _header_times(header: pa.Array, options: ReadOptions) -> Stamps | None:
    """Names that are dates, or numbers in order, are the times of one series a row."""
    if looks_like_dates(header):
        stamps, unread = read_times(header, options.date_order)
        if unread.any():
            name = header[int(unread.argmax())].as_py()
            raise InputError(f"column {name!r} is among dates but is none")
        return stamps
    numbers, units = zip(*map(columns.number_and_unit, header.to_pylist()), strict=True)
    if len({*units} - {""}) < 2:
        header = pa.array(numbers)
    steps = np.diff(cells.numbers(header)[0])
    return read_times(header, None)[0] if (steps > 0).all() or (steps < 0).all() else None

"""NumPy's `.npz`: named arrays, which the options choose as they choose columns."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.errors import InputError, option
from netf_cli.io.formats import npy
from netf_cli.io.formats.arrays import array_series
from netf_cli.io.formats.file import File, check_sizes, zip_members
from netf_cli.io.groups import Clue, clue_in
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table, left_out_note
from netf_cli.io.table import cells, columns
from netf_cli.io.time.dates import read_times

Arrays = dict[str, NDArray[Any]]

_IDS = (*columns.IDS, "ids", "names")
_LABELS = (*columns.LABELS, "y", "target", "targets", "arr_1")
_GROUPS = ("group", "groups")
_TIMES = (*columns.TIMES, "times", "dates", "timestamps")
_SPLIT = re.compile(r"_?(train|test)_?", re.IGNORECASE)


def read(file: File, options: ReadOptions) -> Table | Iterator[Raw]:
    arrays = _arrays(file.read())
    if len(arrays) == 1 and (options.pinned or not options.value_columns):
        (only,) = arrays.values()
        if only.ndim != 1 or only.dtype.names:
            return npy.content_of(only, options)
    if all(array.ndim == 1 for array in arrays.values()):
        return npy.table_of(arrays)
    train, test = _part(arrays, "train"), _part(arrays, "test")
    if not all(any(array.ndim > 1 for array in part.values()) for part in (train, test)):
        return iter([_series(arrays, options)])
    shared = {name: array for name, array in arrays.items() if not _SPLIT.search(name)}
    first, second = (_series(shared | part, options) for part in (train, test))
    ids = second.series.ids if second.has_ids else second.series.ids + len(first.series)
    second = replace(second, series=replace(second.series, ids=ids))
    return (
        replace(raw, series=replace(raw.series, is_test=np.full(len(raw.series), raw is second)))
        for raw in (first, second)
    )


def _arrays(data: bytes) -> Arrays:
    """All but single numbers, such as a sampling rate."""
    members = [one for one in zip_members(BytesIO(data)) if one.filename.endswith(".npy")]
    check_sizes(members)
    arrays = {}
    with zipfile.ZipFile(BytesIO(data)) as archive:
        for member in members:
            name = member.filename.removesuffix(".npy")
            with npy.parsing(f"{name!r} is no array"):
                arrays[name] = npy.parsed(archive.read(member))
    if not (arrays := {name: array for name, array in arrays.items() if array.ndim}):
        raise InputError("it holds no array")
    return arrays


def _part(arrays: Arrays, split: str) -> Arrays:
    """`X_train` and `y_train` as `X` and `y`."""
    return {
        _SPLIT.sub("", name) or "X": array
        for name, array in arrays.items()
        if split in name.lower()
    }


def _series(arrays: Arrays, options: ReadOptions) -> Raw:
    """The series of one array, with the ids, labels and times of others."""
    names = list(arrays)

    def chosen(asked: Sequence[str] | None, known: tuple[str, ...]) -> list[str]:
        if asked and not (options.pinned and columns.lacks(names, asked)):
            return [names[columns.find(names, name)] for name in asked]
        return [name for name in names if columns.key(name) in known and name in lists][:1]

    lists = {name for name, array in arrays.items() if array.size == len(array)}
    values = chosen(options.value_columns, ()) or _evident_values(arrays, lists)
    ids, times = chosen(options.id_column, _IDS), chosen(options.time_column, _TIMES)
    label = options.label_column
    labels = [] if label == columns.NONE else chosen([label] if label else None, _LABELS)
    group = options.group_column
    groups = chosen([group], ()) if group and group != columns.NONE else []
    block = _block([arrays[name] for name in values])
    by_time = [len(arrays[name]) for name in times] == [len(block)] != [block.shape[-1]]
    layout = None if options.pinned and options.layout == "long" else options.layout
    layout = layout or ("columns" if by_time and block.ndim == 2 else None)
    (raw,) = array_series(block, ReadOptions(layout=layout))
    series = raw.series

    def column(found: list[str], length: int, what: str) -> pa.Array:
        name = found[0]
        if len(found) > 1 or name not in lists or len(arrays[name]) != length:
            raise InputError(
                f"{name!r} has the shape {arrays[name].shape}, but {values[0]!r} has"
                f" {length:,} {what}, and one array must hold a value for each"
            )
        return npy.column_of(name, arrays[name].ravel())

    if len(values) > 1:
        series = replace(series, channels=tuple(values))
    if ids:
        series = replace(series, ids=cells.names(column(ids, len(series), "series")))
    if labels:
        series = replace(series, labels=cells.names(column(labels, len(series), "series")))
    if groups:
        series = replace(series, group=cells.names(column(groups, len(series), "series")))
    offered = {
        (clue, name): cells.names(column([name], len(series), "series"))
        for name in names
        if labels and not group and name in lists - {*labels} and len(arrays[name]) == len(series)
        if (clue := Clue.STATED if columns.key(name) in _GROUPS else clue_in(name.rstrip("sS")))
    }
    series = replace(series, candidates=offered or None)
    if times:
        stamps, unread = read_times(column(times, series.lengths[0], "points"), options.date_order)
        if unread.any():
            raise InputError(f"entry {unread.argmax()} of {times[0]!r} is not a time")
        series = replace(series, stamps=np.tile(stamps, len(series)))
    used = (*values, *ids, *labels, *groups, *times, *(name for _, name in offered))
    notes = left_out_note([name for name in names if name not in used])
    return replace(raw, series=series, has_ids=bool(ids), notes=notes)


def _evident_values(arrays: Arrays, lists: set[str]) -> list[str]:
    blocks = [name for name in arrays if name not in lists] or list(arrays)
    if len(blocks) > 1:
        advice = " or ".join(option("value_columns", name) for name in blocks[:5])
        raise InputError(f"several of its arrays may hold the series; choose with {advice}")
    return blocks


def _block(chosen: list[NDArray[Any]]) -> NDArray[Any]:
    """Several arrays of (series, points) are channels."""
    if len(chosen) == 1:
        return chosen[0]
    if any(one.shape != chosen[0].shape or one.dtype.kind not in "biuf" for one in chosen):
        raise InputError("arrays that are channels must hold numbers, and have one shape")
    return np.stack([np.atleast_2d(one) for one in chosen], axis=1)

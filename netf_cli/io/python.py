"""Series from a Python caller. Nothing that is passed in is changed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.errors import InputError, shortened
from netf_cli.io.formats.arrays import array_series, check_axes, names_columns
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.raw import Raw, Table, channel_names, without_sentinels
from netf_cli.io.reading import Reading, reading_of
from netf_cli.io.table import cells, columns
from netf_cli.io.table.layout import LAYOUTS
from netf_cli.io.table.series import table_series
from netf_cli.io.time.dates import Stamps, looks_like_dates, read_times


class _Listed(NamedTuple):
    values: NDArray[Any]
    """(channels, points)"""
    channels: tuple[str, ...]
    """Empty if they have no names."""
    stamps: Stamps | None


def as_collection(X: Any, options: ReadOptions = DEFAULTS) -> Collection:
    """The series in `X`, checked and with their padding removed.

    - An array is (points,), (series, points) or (series, channels, points); NaN pads short series.
    - A list holds series of any lengths, each (points,), (channels, points) or a table with
      one channel a column, matched by name; a dict names them.
    - A pandas, Polars or Arrow table is read as a file is. One with only numbers and no id or
      time column is one series a row; one indexed by time is one series a column.

    >>> as_collection([[1, 2, 3], [4, 5]]).lengths
    array([3, 2])
    """
    if isinstance(X, Collection):
        return reading_of(X, options).collection()
    return Reading.of_raw(lambda _: raw_series(X, options), options).collection()


def raw_series(X: Any, options: ReadOptions) -> Iterator[Raw]:
    try:
        yield from (without_sentinels(raw, options) for raw in _raw_series(X, options))
    except pa.ArrowException as problem:
        raise InputError(f"the table cannot be read as series: {problem}") from None


def _raw_series(X: Any, options: ReadOptions) -> Iterable[Raw]:
    if isinstance(X, pd.Series) and not (len(X) and np.ndim(X.iloc[0])):
        has_role = X.name is None or columns.key(str(X.name)) in columns.known_keys(options)
        X = X.to_frame("value" if has_role else X.name)
    if isinstance(X, pd.DataFrame):
        return _frame_series(X, options)
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
        return _table_series(Table.of(cells.plain_types(pa.table(X))), options)
    if isinstance(X, Mapping | pd.Series):
        ids, series = np.array(list(X.keys()), object), [one for _, one in X.items()]
        return [_listed(series, ids, options)]
    if isinstance(X, str | bytes) or not (isinstance(X, Iterable) or hasattr(X, "__array__")):
        raise InputError(f"expected an array, a list of series or a table, not {type(X).__name__}")
    if hasattr(X, "toarray"):
        raise InputError("sparse input is not supported; convert it with .toarray()")
    X = np.asanyarray(X) if hasattr(X, "__array__") else list(X)
    is_nested = isinstance(X, list) or (X.dtype == object and X.ndim == 1)
    if is_nested and len(X) and isinstance(X[0], Iterable) and not isinstance(X[0], str):
        is_block = len({*map(_length, X)}) == 1 and not hasattr(X[0], "columns")
        if not (is_block and (options.layout or names_columns(options))):
            return [_listed(list(X), np.arange(len(X)), options)]
        X = list(X)
    return array_series(_numbers(X), options)


def _length(series: Any) -> int:
    return len(series) if hasattr(series, "__len__") else 0


def _numbers(values: Any) -> NDArray[Any]:
    """An array of real numbers, in which None and masked values are NaN."""
    try:
        if np.ma.isMaskedArray(values):
            return np.ma.filled(values.astype(np.float64), np.nan)
        array = np.asarray(values)
        if array.dtype.kind in "OUS":
            array = np.where(pd.isna(array), np.nan, array.astype(object)).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as problem:
        raise InputError(f"series must hold numbers: {problem}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"series must hold real numbers, not {array.dtype}")
    return array


def _listed(series: list[Any], ids: NDArray[Any], options: ReadOptions) -> Raw:
    if not series:
        raise InputError("there are no series")
    parts: list[_Listed] = []
    for name, one in zip(ids, series, strict=True):
        try:
            parts.append(_in_order_of(_one_series(one, options), parts[:1]))
        except InputError as problem:
            raise InputError(f"series {str(name)!r}: {problem}") from None
    if len(shapes := {part.values.shape for part in parts}) == 1 and not parts[0].channels:
        check_axes((len(parts), *shapes.pop()), options)
    count = len(parts[0].values)
    channels = parts[0].channels if count > 1 and parts[0].channels else channel_names(count)
    joined = Collection.from_series([part.values for part in parts], ids=ids, channels=channels)
    stamps = [part.stamps for part in parts if part.stamps is not None]
    if (
        len(stamps) == len(parts)
        and len({(one.dtype.kind in "if", one.dtype.names) for one in stamps}) == 1
    ):
        joined = replace(joined, stamps=np.concatenate(stamps))
    return Raw(joined, "a list of series")


def _one_series(one: Any, options: ReadOptions) -> _Listed:
    if not hasattr(one, "columns"):
        values = _numbers(one)
        is_by_column = values.ndim == 2 and options.layout == "channels"
        return _Listed(
            values.T if is_by_column else np.array(values, copy=None, ndmin=2), (), _dates_of(one)
        )
    frame = one if isinstance(one, pd.DataFrame) else pa.table(one).to_pandas()
    names = tuple(map(str, frame.columns))
    has_roles = options.named_columns or not columns.ROLES.isdisjoint(map(columns.key, names))
    if not (len(names) > 1 and (has_roles or not _all_numbers(frame))):
        is_named = not pd.api.types.is_integer_dtype(frame.columns) and len({*names}) == len(names)
        return _Listed(_numbers(frame).T, names if is_named else (), _dates_of(frame))
    (raw,) = _frame_series(frame, replace(options, layout="channels"))
    if raw.faults or len(raw.series) > 1:
        raise InputError(next(iter(raw.faults.values()), "its table holds several series"))
    return _Listed(raw.series.data, raw.series.channels, raw.series.stamps)


def _dates_of(one: Any) -> Stamps | None:
    index = getattr(one, "index", None)
    if not isinstance(index, (pd.DatetimeIndex, pd.PeriodIndex)):
        return None
    stamps, unread = read_times(cells.arrow_column(index.to_series()), None)
    if unread.any():
        raise InputError("its index has a missing time")
    return stamps


def _in_order_of(part: _Listed, before: list[_Listed]) -> _Listed:
    """The series with the channels of the one before, matched by name if both have names."""
    first = before[0] if before else part
    if part.values.shape[:-1] != first.values.shape[:1]:
        raise InputError(
            "each series must be (points,) or (channels, points), with the same channels,"
            f" but its shape is {part.values.shape}"
        )
    if len(part.channels) < 2 or not first.channels or part.channels == first.channels:
        return part
    if {*part.channels} != {*first.channels}:
        raise InputError(
            f"its columns ({', '.join(map(shortened, part.channels))}) differ"
            " from those of the first series"
            f" ({', '.join(map(shortened, first.channels))})"
        )
    return part._replace(values=part.values[[part.channels.index(one) for one in first.channels]])


def _all_numbers(frame: pd.DataFrame) -> bool:
    return all(dtype.kind in "biuf" for dtype in set(frame.dtypes))


def _frame_series(frame: pd.DataFrame, options: ReadOptions) -> Iterator[Raw]:
    """A frame is read as its file would be, with its index as the first columns."""
    frame, index = frame.set_axis(_flat(frame.columns), axis="columns"), frame.index
    names, levels = [*frame.columns], ["" if name is None else str(name) for name in index.names]
    is_plain = index.nlevels == 1 and columns.key(levels[0]) not in columns.known_keys(options)
    is_plain = is_plain and not looks_like_dates(cells.arrow_column(index[:100].to_series()))
    if (
        is_plain
        and _all_numbers(frame)
        and _is_matrix(names, options)
        and not looks_like_dates(pa.array(names))
    ):
        raws = array_series(frame.to_numpy(np.float64, na_value=np.nan), options)
    else:
        table = cells.arrow_table(_with_nested_dates(frame))
        is_counted = is_plain and not levels[0] and index.dtype.kind != "f"
        kept = (
            []
            if is_counted
            else [at for at, name in enumerate(levels) if not name or name not in names]
        )
        for at in reversed(kept):
            level = cells.arrow_table(index.get_level_values(at).to_frame(index=False))[0]
            table = table.add_column(0, levels[at], level)
        raws = _table_series(
            Table.of(table, declared=dict.fromkeys(range(len(kept)), "index")), options
        )
    for raw in raws:
        if is_plain and raw.layout == LAYOUTS["rows"] and not raw.has_ids:
            raw = replace(raw, series=replace(raw.series, ids=index.to_numpy()))
        yield raw


def _flat(names: pd.Index) -> list[str]:
    """Column names as text. Of several levels, those that tell the columns apart are joined."""
    if isinstance(names, pd.MultiIndex):
        levels = [names.get_level_values(at).astype(str) for at in range(names.nlevels)]
        telling = [level for level in levels if level.nunique() > 1] or levels[-1:]
        return [" ".join(filter(None, parts)) for parts in zip(*telling, strict=True)]
    return [*map(str, names.to_timestamp() if isinstance(names, pd.PeriodIndex) else names)]


def _with_nested_dates(frame: pd.DataFrame) -> pd.DataFrame:
    """sktime's nested frames keep the dates in the index of each cell."""
    nested = [at for at, dtype in enumerate(frame.dtypes) if dtype.kind == "O" and len(frame)]
    nested = [at for at in nested if isinstance(frame.iat[0, at], pd.Series)]
    stamps = [_dates_of(cell) for at in nested[:1] for cell in frame.iloc[:, at]]
    is_dated = stamps and all(one is not None and not one.dtype.names for one in stamps)
    return frame.assign(timestamp=stamps) if is_dated else frame


def _is_matrix(names: list[str], options: ReadOptions) -> bool:
    """Whether the names and the options leave a table's columns as mere positions."""
    plain = columns.known_keys(options).isdisjoint(map(columns.key, names))
    asked = names_columns(options) or options.layout in ("columns", "channels")
    return plain and not asked and len(names) > 1 and not columns.is_index(names[0])


def _table_series(table: Table, options: ReadOptions) -> Iterator[Raw]:
    if _is_matrix(table.head.column_names, options) and all(
        map(cells.is_numeric, table.head.columns)
    ):
        table = replace(table, layout=None if table.declared else "rows")
    return table_series(table, options)

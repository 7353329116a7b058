"""Series from a Python caller. Nothing that is passed in is changed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.io.formats.arrays import array_series, names_columns
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.raw import Raw, Table, channel_names
from netf_cli.io.reading import Reading, reading_of
from netf_cli.io.table import cells, columns
from netf_cli.io.table.layout import LAYOUTS
from netf_cli.io.table.series import table_series
from netf_cli.io.time.dates import looks_like_dates, read_times


def as_collection(X: Any, options: ReadOptions = DEFAULTS) -> Collection:
    """The series in `X`, checked and with their padding removed.

    - An array is (points,), (series, points) or (series, channels, points); NaN pads short series.
    - A list holds series of any lengths, each (points,), (channels, points) or a table with
      one channel a column; a dict names them.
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
        yield from _raw_series(X, options)
    except pa.ArrowException as problem:
        raise InputError(f"the table cannot be read as series: {problem}") from None


def _raw_series(X: Any, options: ReadOptions) -> Iterable[Raw]:
    if isinstance(X, pd.Series) and not (len(X) and np.ndim(X.iloc[0])):
        has_role = X.name is None or columns.key(str(X.name)) in columns.known_keys(options)
        X = X.to_frame("value" if has_role else X.name)
    if isinstance(X, pd.DataFrame):
        return _frame_series(X, options)
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns"):
        return _table_series(cells.plain_types(pa.table(X)), options)
    if isinstance(X, Mapping | pd.Series):
        ids, series = np.array(list(X.keys()), object), [one for _, one in X.items()]
        return [_listed(series, ids)]
    if isinstance(X, str | bytes) or not (isinstance(X, Iterable) or hasattr(X, "__array__")):
        raise InputError(f"expected an array, a list of series or a table, not {type(X).__name__}")
    if hasattr(X, "toarray"):
        raise InputError("sparse input is not supported; convert it with .toarray()")
    X = np.asanyarray(X) if hasattr(X, "__array__") else list(X)
    is_nested = isinstance(X, list) or (X.dtype == object and X.ndim == 1)
    if is_nested and len(X) and isinstance(X[0], Iterable) and not isinstance(X[0], str):
        if len({_length(one) for one in X}) > 1 or not (options.layout or names_columns(options)):
            return [_listed(list(X), np.arange(len(X)))]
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


def _listed(series: list[Any], ids: NDArray[Any]) -> Raw:
    if not series:
        raise InputError("there are no series")
    arrays = []
    for name, one in zip(ids, series, strict=True):
        try:
            values = _numbers(one)
            arrays.append(values.T if hasattr(one, "columns") else np.atleast_2d(values))
            if arrays[-1].shape[:-1] != arrays[0].shape[:1]:
                raise InputError(
                    "each series must be (points,) or (channels, points), with the same channels,"
                    f" but its shape is {np.shape(one)}"
                )
        except InputError as problem:
            raise InputError(f"series {str(name)!r}: {problem}") from None
    joined = Collection.from_series(arrays, ids=ids, channels=channel_names(len(arrays[0])))
    if all(
        isinstance(one, pd.Series) and isinstance(one.index, pd.DatetimeIndex) for one in series
    ):
        index = series[0].index.append([one.index for one in series[1:]])
        stamps, unread = read_times(pa.array(index), None)
        if unread.any():
            raise InputError("the index of a series has a missing time")
        joined = replace(joined, stamps=stamps)
    return Raw(joined, "a list of series")


def _frame_series(frame: pd.DataFrame, options: ReadOptions) -> Iterator[Raw]:
    index = frame.index
    known = columns.known_keys(options)
    levels = [columns.key(str(name)) if name is not None else "" for name in index.names]
    if isinstance(frame.columns, pd.PeriodIndex):
        frame = frame.set_axis(frame.columns.to_timestamp(), axis="columns")
    if index.nlevels == 2 and not known.issuperset(levels):
        # Panels are indexed by series and time, in either order and under any names.
        time_first = _holds_times(index.levels[0]) or levels[0] in columns.TIMES
        if not (options.id_column or options.time_column):
            frame = frame.rename_axis(["t", "id"] if time_first else ["id", "t"])
    elif index.nlevels == 1 and levels[0] not in known and _holds_times(index):
        has_time = any(columns.key(str(name)) in columns.DATES for name in frame.columns)
        frame = frame.reset_index(drop=True) if has_time else frame.rename_axis("timestamp")
    elif index.nlevels == 1 and levels[0] not in known:
        yield from _indexed_by_id(frame, options)
        return
    fresh = [name for name in frame.index.names if name is not None and name not in frame.columns]
    yield from _table_series(
        cells.arrow_table(frame.reset_index(fresh or None, drop=not fresh)), options
    )


def _holds_times(index: pd.Index) -> bool:
    return index.dtype.kind not in "biuf" and looks_like_dates(
        cells.arrow_column(index[:100].to_series())
    )


def _indexed_by_id(frame: pd.DataFrame, options: ReadOptions) -> Iterator[Raw]:
    """A frame whose index, should its rows be series, names them."""
    names = [str(name) for name in frame.columns]
    all_numbers = all(dtype.kind in "biuf" for dtype in set(frame.dtypes))
    if all_numbers and _is_matrix(names, options) and not looks_like_dates(pa.array(names)):
        raws = array_series(frame.to_numpy(np.float64, na_value=np.nan), options)
    else:
        raws = _table_series(cells.arrow_table(frame), options)
    for raw in raws:
        if raw.layout == LAYOUTS["rows"] and not raw.has_ids:
            raw = replace(raw, series=replace(raw.series, ids=frame.index.to_numpy()))
        yield raw


def _is_matrix(names: list[str], options: ReadOptions) -> bool:
    """Whether the names and the options leave a table's columns as mere positions."""
    plain = columns.known_keys(options).isdisjoint(map(columns.key, names))
    asked = names_columns(options) or options.layout == "columns"
    return plain and not asked and len(names) > 1 and not columns.is_index(names[0])


def _table_series(table: pa.Table, options: ReadOptions) -> Iterator[Raw]:
    if _is_matrix(table.column_names, options) and all(map(cells.is_numeric, table.columns)):
        options = replace(options, layout="rows")
    return table_series(Table.of(table), options)

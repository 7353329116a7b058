"""An array to raw series: (points,), (series, points) or (series, channels, points)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table, channel_names, equal_lengths
from netf_cli.io.table.layout import LAYOUTS, ONE_SERIES
from netf_cli.io.table.series import table_series


def array_series(
    array: NDArray[Any], options: ReadOptions, batch_points: int | None = None
) -> Iterator[Raw]:
    if array.dtype.kind not in "biuf":
        raise InputError(f"series must hold real numbers, not {array.dtype}")
    if not 1 <= array.ndim <= 3 or not array.size:
        raise InputError(
            "an array must have the shape (points,), (series, points) or"
            f" (series, channels, points), with none of them 0, not {array.shape}"
        )
    if array.ndim == 2 and names_columns(options):
        names = [str(number) for number in range(1, array.shape[1] + 1)]
        table = pa.table(list(array.T.astype(np.float64)), names=names)
        yield from table_series(Table.of(table, has_header=False), options)
        return
    layout = ONE_SERIES if array.ndim == 1 else LAYOUTS["rows"]
    if array.ndim == 2 and options.layout == "columns":
        array, layout = array.T, LAYOUTS["columns"]
    cube = array if array.ndim == 3 else np.atleast_2d(array)[:, None]
    per_batch = max(1, batch_points // cube[0].size) if batch_points else len(cube)
    for first in range(0, len(cube), per_batch):
        values = np.array(cube[first : first + per_batch].swapaxes(0, 1), np.float64, order="C")
        ids = np.arange(first, first + values.shape[1])
        yield Raw(equal_lengths(values, ids=ids, channels=channel_names(len(values))), layout)


def names_columns(options: ReadOptions) -> bool:
    """Whether the options give some column a part, so that numbers are to be read as a table."""
    roles = (options.id_column, options.time_column, options.label_column, options.value_columns)
    return any(roles) or options.layout == "long"

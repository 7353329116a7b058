"""An array to raw series: (points,), (series, points) or (series, channels, points)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.errors import InputError, option, worded
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table, channel_names, equal_lengths
from netf_cli.io.table import columns
from netf_cli.io.table.layout import LAYOUTS, ONE_SERIES
from netf_cli.io.table.series import table_series

_FEW_POINTS = 16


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
        names = columns.numbers(array.shape[1])
        table = pa.table(list(array.T.astype(np.float64)), names=names)
        yield from table_series(Table.of(table, has_header=False), options)
        return
    layout = ONE_SERIES if array.ndim == 1 else LAYOUTS["rows"]
    if array.ndim == 2 and options.layout == "columns":
        array, layout = array.T, LAYOUTS["columns"]
    elif array.ndim > 1 and options.layout == "channels":
        array, layout = array.reshape(-1, *array.shape[-2:]).swapaxes(1, 2), LAYOUTS["channels"]
    check_axes(array.shape, options)
    cube = array if array.ndim == 3 else np.atleast_2d(array)[:, None]
    per_batch = max(1, batch_points // cube[0].size) if batch_points else len(cube)
    for first in range(0, len(cube), per_batch):
        values = np.array(cube[first : first + per_batch].swapaxes(0, 1), np.float64, order="C")
        ids = np.arange(first, first + values.shape[1])
        yield Raw(equal_lengths(values, ids=ids, channels=channel_names(len(values))), layout)


def check_axes(shape: tuple[int, ...], options: ReadOptions) -> None:
    """Many channels of a few points each are more likely tslearn's (series, points, channels)."""
    if len(shape) < 3 or options.layout:
        return
    _, n_channels, n_points = shape
    if n_points == 1 < n_channels or (
        n_points <= _FEW_POINTS and n_channels >= max(10, 3 * n_points)
    ):
        raise InputError(
            f"the axes of shape {shape} would be {n_channels:,} channels of {n_points}"
            f" point{'s' * (n_points > 1)}; if they are (series, points, channels), as in tslearn,"
            f" {worded('give', 'pass X.transpose(0, 2, 1), or give')}"
            f" {option('layout', 'channels')}"
            + f"; if not, {option('layout', 'rows')}"
            * (n_points > 1)
        )


def names_columns(options: ReadOptions) -> bool:
    """Whether the options give some column a part, so that numbers are to be read as a table."""
    return bool(options.named_columns or options.label_column) or options.layout == "long"

"""NumPy's `.npy`, of numbers only: arrays of objects are pickles, which could run code."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.lib import format as npy
from numpy.typing import NDArray

from netf_cli.errors import InputError
from netf_cli.io.formats.arrays import array_series
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import BATCH_POINTS, Raw, Table


def read(file: File, options: ReadOptions) -> Table | Iterator[Raw]:
    data = None if file.is_plain else file.read()
    with parsing("it is no .npy file"):
        array = np.asarray(npy.open_memmap(str(file.path), "r")) if data is None else parsed(data)
    return content_of(array, options)


def parsed(data: bytes) -> NDArray[Any]:
    return npy.read_array(BytesIO(data), allow_pickle=False)


def content_of(array: NDArray[Any], options: ReadOptions) -> Table | Iterator[Raw]:
    if array.dtype.names and array.ndim == 1:
        return table_of({name: array[name] for name in array.dtype.names})
    options = options.without_names()
    is_one_column = array.ndim == 2 and array.shape[1] == 1 and not options.layout
    return array_series(array[:, 0] if is_one_column else array, options, BATCH_POINTS)


def table_of(arrays: dict[str, NDArray[Any]]) -> Table:
    """Named arrays as columns. The shorter ones end in blanks."""
    found = [column_of(name, array) for name, array in arrays.items()]
    height = max(map(len, found))
    padded = [pa.chunked_array([one, pa.nulls(height - len(one), one.type)]) for one in found]
    return Table.of(pa.table(padded, list(arrays)))


def column_of(name: str, array: NDArray[Any]) -> pa.Array:
    if array.ndim != 1 or array.dtype.kind not in "biufUSMm" or not array.itemsize:
        raise InputError(f"{name!r} is no column of numbers, text or dates")
    if array.dtype.kind in "Mm" and np.datetime_data(array.dtype)[0] not in ("ms", "us", "ns"):
        array = array.astype(f"{array.dtype.kind}8[s]")  # Arrow has no months, hours or minutes.
    column = pa.array(array.astype(array.dtype.newbyteorder("=")), from_pandas=True)
    return column.cast(pa.string()) if array.dtype.kind == "S" else column


@contextmanager
def parsing(refusal: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            yield
    except Exception as problem:  # A header is parsed as Python, and has as many ways to fail.
        cause = " ".join(str(problem).split())
        if "bject" in cause:
            cause = "objects are not loaded, as that could run code; save .astype(float) or (str)"
        raise InputError(f"{refusal} of plain numbers: {cause}") from None

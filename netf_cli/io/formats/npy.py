"""NumPy's `.npy`, of numbers only: arrays of objects are pickles, which could run code."""

from collections.abc import Iterator
from io import BytesIO
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from netf_cli.errors import InputError
from netf_cli.io.formats.arrays import array_series
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import BATCH_POINTS, Raw


def read(file: File, options: ReadOptions) -> Iterator[Raw]:
    try:
        if file.is_plain and file.path:
            array = np.asarray(npy.open_memmap(file.path, "r"))
        else:
            array = npy.read_array(BytesIO(file.read()), allow_pickle=False)
    except (ValueError, SyntaxError, TokenError, MemoryError, OverflowError) as problem:
        cause = " ".join(str(problem).split())[:200]
        raise InputError(f"it is no .npy file of plain numbers: {cause}") from None
    is_one_column = array.ndim == 2 and array.shape[1] == 1 and not options.layout
    return array_series(array[:, 0] if is_one_column else array, options, BATCH_POINTS)

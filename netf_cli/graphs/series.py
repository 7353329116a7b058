"""What a Python caller passes to a graph's builder, checked."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats, checked_series
from netf_cli.errors import InputError


class Series(NamedTuple):
    values: Floats
    steps: Floats
    """The times, in median steps."""
    stamps: Any
    """The times as they were given; else the positions."""


def one_series(y: Any, t: ArrayLike | None = None) -> Series:
    """Without `t`, a pandas Series that is indexed by time is read as a file's column would be."""
    if t is not None or not is_dated(y):
        values, steps = checked_series(y, t)
        return Series(values, steps, steps if t is None else np.array(t))
    from netf_cli.io.python import as_collection

    if y.index.hasnans or y.index.has_duplicates:
        raise InputError(
            "the index of a series has a missing or a repeated time;"
            " pass its .to_numpy() to take the points in order, without times"
        )
    y = y.sort_index()
    values, _ = checked_series(y)
    # The reader knows that months and business days are even steps.
    return Series(values, as_collection(y.astype(float).rename(None)).steps(), y.index)


def is_dated(y: Any) -> bool:
    index_type = getattr(getattr(y, "index", None), "inferred_type", None)
    return index_type in ("datetime64", "timedelta64", "period", "date", "datetime")

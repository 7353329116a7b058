"""`netf.search`."""

from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import MIN_LENGTH, Collection
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection
from netf_cli.matching.matches import find_matches
from netf_cli.transform.spaces import Space


def search(
    query: Any,
    X: Any,
    top: int = 5,
    dist: str = "dtw",
    window: int | None = None,
    inside: bool = False,
    *,
    rho: float = 0.0,
    band: bool = False,
    n_jobs: int = -1,
    missing: Any = None,
) -> pd.DataFrame:
    """The `top` series of `X` that are nearest to `query`: `id`, `start`, `end` and `distance`.

    With `inside`, the nearest stretches within the series: as long as the query, z-scored as it
    is, and not overlapping. `window` limits DTW, and `rho` compresses both sides first. Several
    queries get `top` rows each, and a column `query`.

    >>> search([0, 1, 0], [[5, 5, 5], [0, 2, 0]], top=1)
       id  start  end  distance
    0   1      0    2       1.0
    >>> search([0, 1, 0], [3, 4, 5, 9, 5, 1], top=1, inside=True)
       id  start  end  distance
    0   0      2    4       0.0
    """
    if not isinstance(top, Integral) or top < 1:
        raise InputError(f"top must be a whole number, 1 or more, not {top!r}")
    space, options = Space(dist, rho, window, band, n_jobs), ReadOptions(missing=missing)
    series = _uncopied(X) or as_collection(X, options)
    queries = as_collection(query, options)
    if len(queries) == len(series.channels) > 1 == len(queries.channels):
        queries = as_collection([list(queries)], options)  # It was one series, a channel a row.
    table = find_matches(queries, series, space, int(top), inside).table()
    return table if len(queries) > 1 else table.drop(columns="query")


def _uncopied(X: Any) -> Collection | None:
    """A clean array as it lies in memory, since one long series may fill most of that."""
    if type(X) is list and len(X) == 1 and np.ndim(X[0]) == 1:
        X = X[0]
    if type(X) not in (np.ndarray, np.memmap) or X.dtype != np.float64 or X.ndim not in (1, 2):
        return None
    if not X.size or X.shape[-1] < MIN_LENGTH or not np.isfinite([X.min(), X.max()]).all():
        return None
    offsets = np.arange(0, X.size + 1, X.shape[-1])
    return Collection(np.ascontiguousarray(X).reshape(1, -1), offsets, np.arange(len(offsets) - 1))

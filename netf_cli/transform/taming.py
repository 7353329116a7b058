"""Two ways to keep one wild value from flattening the rest of its column.

Both take the `noise` of each column: the difference that rounding alone could make.
"""

import numpy as np

from netf_cli.collection import Floats
from netf_cli.jit import kernel

_RANKS = 32
_COLUMNS_IN_CACHE = 64
_TAIL = 0.05
_FENCE = 3


class Ranks:
    """Each value becomes its rank among 32 quantiles. Ties take the middle of their ranks."""

    def __init__(self, quantiles: Floats, noise: Floats) -> None:
        self._quantiles, self._noise = quantiles, noise

    @classmethod
    def of(cls, table: Floats, noise: Floats) -> "Ranks":
        places = ((np.arange(_RANKS) + 0.5) * len(table) / _RANKS).astype(np.int64)
        return cls(np.sort(table, axis=0)[places], noise)

    def __call__(self, table: Floats) -> Floats:
        ranks = np.zeros(table.shape)
        _rank(np.ascontiguousarray(table), self._quantiles.copy(), self._noise.copy(), ranks)
        return ranks


@kernel
def _rank(table: Floats, quantiles: Floats, noise: Floats, ranks: Floats) -> None:
    for first in range(0, table.shape[1], _COLUMNS_IN_CACHE):
        last = first + _COLUMNS_IN_CACHE
        slack = noise[first:last]
        for row in range(len(table)):
            values, out = table[row, first:last], ranks[row, first:last]
            for place in range(len(quantiles)):
                quantile = quantiles[place, first:last]
                for column in range(len(values)):
                    gap = values[column] - quantile[column]
                    out[column] += (gap > slack[column]) + (gap >= -slack[column])


class Fences:
    """Values keep their distances, between fences far outside the bulk of their column.

    A missing value takes the median. If any was missing at first, one more column tells which.
    """

    def __init__(self, table: Floats, noise: Floats) -> None:
        known = np.isfinite(table)
        self._gappy = np.flatnonzero(~known.all(axis=0))
        ordered = np.sort(np.where(known, table / 2, np.nan), axis=0)  # Halves never overflow.
        last = np.maximum(known.sum(axis=0) - 1, 0)
        tail = np.minimum(np.ceil(_TAIL * last).astype(np.int64), last // 2)
        places = np.array([0 * last, tail, last // 2, last - tail, last])
        least, low, middle, high, most = np.nan_to_num(np.take_along_axis(ordered, places, axis=0))
        spread = np.where(high - low > noise, high - low, most - least)
        self._median, self._spread = middle, np.where(spread > noise, spread, np.inf)

    def __call__(self, table: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            tamed = ((table / 2 - self._median) / self._spread).clip(-_FENCE, _FENCE)
        return np.hstack([np.nan_to_num(tamed, copy=False), ~np.isfinite(table[:, self._gappy])])

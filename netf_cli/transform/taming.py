"""Two ways to keep one wild value from flattening the rest of its column.

Both take the `noise` of each column: the difference that rounding alone could make.
"""

import numpy as np

from netf_cli.collection import Floats
from netf_cli.jit import kernel
from netf_cli.lanes import WIDTH, load, maximum, minimum, splat, store

_RANKS = 32
_COLUMNS_IN_CACHE = 64
_LEAST_NOISE = np.finfo(float).tiny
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
        spare = -table.shape[1] % WIDTH
        table, quantiles = (_widened(one, spare) for one in (table, self._quantiles))
        slack = np.pad(self._noise.clip(_LEAST_NOISE), (0, spare), constant_values=1)
        ranks = np.empty(table.shape)
        _rank(table, quantiles, slack, ranks)
        return np.rint(ranks, out=ranks)[:, : len(self._noise)]


def _widened(table: Floats, spare: int) -> Floats:
    return np.require(
        np.pad(table, ((0, 0), (0, spare))) if spare else table, requirements=["C", "W"]
    )


@kernel
def _rank(table: Floats, quantiles: Floats, slack: Floats, ranks: Floats) -> None:
    """Each quantile adds 2 if it lies below the value, 1 if within the slack of it, or else 0."""
    width = table.shape[1]
    for first in range(0, width, _COLUMNS_IN_CACHE):
        for row in range(len(table)):
            for column in range(first, min(first + _COLUMNS_IN_CACHE, width), WIDTH):
                values, most = load(table, row * width + column), load(slack, column)
                total, least = splat(0.0), splat(0.0) - most
                for place in range(_RANKS):
                    gap = values - load(quantiles, place * width + column)
                    total += minimum(maximum(gap, least), most)
                store(ranks, row * width + column, total / most + splat(float(_RANKS)))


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

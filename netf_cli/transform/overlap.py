"""Windows and stretches that share points are one find, and are not each other's neighbours."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Ints
from netf_cli.distances.nearest import Places
from netf_cli.jit import kernel


def places_by_overlap(series: Collection) -> Places:
    """Each series meets itself, and a window meets those that share a point with it."""
    if series.windows is None:
        return Places(np.arange(len(series)), np.arange(len(series)) + 1)
    first, stop = series.windows.first, series.windows.stop
    shifts = pd.factorize(series.windows.series)[0] * (stop.max() + 1)  # Recordings never touch.
    return Places(first + shifts, stop + shifts)


def places_by_group(series: Collection) -> Places:
    """The series of a group or recording meet. Within a lone recording, only overlap counts."""
    groups = series.groups()
    if groups is None or not groups.any():
        return places_by_overlap(series)
    return Places(groups, groups + 1)


def most_met(first: Ints, stop: Ints) -> int:
    """The most spans `first:stop` that one of them meets, itself included."""
    begun, ended = np.searchsorted(np.sort(first), stop), np.searchsorted(np.sort(stop), first + 1)
    return int((begun - ended).max())


def best_apart(first: Ints, stop: Ints, order: Ints, count: int) -> Ints:
    """Up to `count` of the spans `first:stop`, taken in `order` unless they meet one taken before.

    >>> best_apart(np.array([0, 2, 4]), np.array([3, 5, 7]), np.array([2, 1, 0]), 5).tolist()
    [2, 0]
    """
    along = np.argsort(first, kind="stable")
    places = np.empty_like(along)
    places[along] = np.arange(len(along))
    taken = np.empty(min(count, len(order)), np.int64)
    free = np.ones(len(along), np.bool_)
    return along[taken[: _take(first[along], stop[along], places[order], free, taken)]]


@kernel
def _take(first: Ints, stop: Ints, order: Ints, free: NDArray[np.bool_], taken: Ints) -> int:
    count = 0
    for span in order:
        if free[span] and count < len(taken):
            taken[count], count = span, count + 1
            before = after = span
            while before >= 0 and stop[before] > first[span]:
                free[before], before = False, before - 1
            while after < len(first) and first[after] < stop[span]:
                free[after], after = False, after + 1
    return count

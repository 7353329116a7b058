"""Which series are held out together, so that none is judged by a near-copy of itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats, Ints, Mask, Windows

_STRETCHES = 10
_BATCH = 1_024


class Folds(NamedTuple):
    """A fold is some series that a model must not see. Each series is judged in one fold.

    The three arrays have an entry for each member of each fold, fold after fold.
    """

    numbers: Ints
    rows: Ints
    judged: Mask
    """False for a window that is only withheld, as it overlaps those that are judged."""

    def batches(self) -> Iterator[tuple[Ints, Mask]]:
        """The rows of folds of equal size, as (folds, size), and which of them are judged."""
        sizes = np.bincount(self.numbers)[self.numbers]
        for size in np.unique(sizes):
            members = np.flatnonzero(sizes == size).reshape(-1, size)
            step = max(1, _BATCH // size)
            for batch in np.split(members, range(step, len(members), step)):
                yield self.rows[batch], self.judged[batch]

    def sizes(self) -> Ints:
        """For each series, how many are judged in its fold."""
        numbers = self.numbers[self.judged][np.argsort(self.rows[self.judged])]
        return np.bincount(numbers)[numbers]

    def sums_without(self, values: Floats, withheld: float = 1) -> Floats:
        """For each series, the sum of the rows of `values` outside its fold.

        Of a window that is only withheld, the share `withheld` is taken away.
        """
        within = np.zeros((self.numbers[-1] + 1, values.shape[1]))
        shares = np.where(self.judged, 1, withheld)[:, None]
        np.add.at(within, self.numbers, shares * values[self.rows])
        sums = np.empty_like(values)
        sums[self.rows[self.judged]] = values.sum(axis=0) - within[self.numbers[self.judged]]
        return sums


def folds_of(series: Collection) -> Folds:
    """A fold for each group or recording. A lone recording is split by time."""
    groups = series.groups()
    if groups is None:
        groups = np.arange(len(series))
    elif series.windows and not groups.any():
        return _stretches(series.windows)
    rows = np.argsort(groups, kind="stable")
    return Folds(groups[rows], rows, np.ones(len(rows), bool))


def _stretches(windows: Windows) -> Folds:
    in_time = np.argsort(windows.first, kind="stable")
    folds = []
    for number, judged in enumerate(np.array_split(in_time, min(_STRETCHES, len(in_time)))):
        first, stop = windows.first[judged].min(), windows.stop[judged].max()
        rows = np.flatnonzero((windows.first < stop) & (windows.stop > first))
        folds.append((np.full(len(rows), number), rows, np.isin(rows, judged)))
    return Folds(*map(np.concatenate, zip(*folds, strict=True)))

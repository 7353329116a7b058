"""Dated series that cover only part of the others' period, such as stocks that were listed late.

The views lay series over each other from end to end, so they cannot see that such a series moves
with another on the dates that they share. Where it plainly does, that other stands in for it.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints

_WHOLE = 0.9  # of the dates
_SPARSEST = 0.1
_CANDIDATES, _BLOCK = 1000, 1000
_LEAST_CORRELATION, _LEAST_ERRORS = 0.3, 5
_NEARLY = 0.8  # of the best correlation with another latecomer
_ITSELF = 0.999  # a latecomer that correlates better is the same series, and no rival
_SIZE_RATIO = 2


class _Moves(NamedTuple):
    changes: NDArray[np.float32]
    """(series, dates), from the point before, in units of `sizes`; 0 where there is none."""
    present: NDArray[np.bool_]
    sizes: Floats
    means: Floats
    deviations: Floats

    def take(self, rows: Ints) -> "_Moves":
        return _Moves._make(one[rows] for one in self)


class StandIns(NamedTuple):
    """What a model keeps of its table, so that no series' stand-in depends on its batch."""

    calendar: NDArray[Any]
    rows: Ints
    """Where `wholes` are among the fitted series."""
    wholes: _Moves
    latecomers: _Moves

    def rows_for(self, series: Collection) -> Ints:
        """For each series, the fitted row that stands in for it, or -1."""
        chosen = np.full(len(series), -1)
        if not _is_dated(series):
            return chosen
        late = np.flatnonzero(series.lengths < _WHOLE * len(self.calendar))
        for start in range(0, len(late), _BLOCK):
            rows = late[start : start + _BLOCK]
            moves = _moves(series.take(rows), self.calendar)
            fits, rivals = _likeness(moves, self.wholes), _likeness(moves, self.latecomers)
            is_found = fits.max(axis=1) > _NEARLY * (rivals * (rivals < _ITSELF)).max(axis=1)
            chosen[rows[is_found]] = self.rows[fits.argmax(axis=1)[is_found]]
        return chosen


def stand_ins_of(series: Collection) -> StandIns | None:
    """None unless the series are a table of one period, with both whole series and latecomers."""
    if not _is_dated(series) or series.lengths.min() >= _WHOLE * series.lengths.max():
        return None
    calendar = np.sort(pd.unique(np.asarray(series.stamps)))
    is_whole = series.lengths >= _WHOLE * len(calendar)
    if not is_whole.any() or series.lengths.mean() < _SPARSEST * len(calendar):
        return None
    moves = _moves(series, calendar)
    wholes, late = (_some(np.flatnonzero(kind), moves.sizes) for kind in (is_whole, ~is_whole))
    return StandIns(calendar, wholes, moves.take(wholes), moves.take(late))


def _is_dated(series: Collection) -> bool:
    has_dates = series.stamps is not None and series.stamps.dtype.kind in "MO"
    return has_dates and len(series.channels) == 1


@np.errstate(all="ignore")  # What is flat or overflows matches nothing.
def _moves(series: Collection, calendar: NDArray[Any]) -> _Moves:
    dates = pd.Index(calendar).get_indexer(pd.Index(series.stamps))
    starts, lengths = series.offsets[:-1], series.lengths
    owners = np.repeat(np.arange(len(series)), lengths)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values, starts) / lengths

    steps = np.diff(series.values, prepend=0)
    steps[starts] = 0
    steps -= mean(steps)[owners]
    sizes, means = mean(np.abs(steps)), mean(series.values)
    changes = np.zeros((len(series), len(calendar) + 1), np.float32)  # The last takes other dates.
    present = np.zeros(changes.shape, bool)
    changes[owners, dates], present[owners, dates] = np.nan_to_num(steps / sizes[owners]), True
    deviations = mean(np.abs(series.values - means[owners]))
    return _Moves(changes[:, :-1], present[:, :-1], sizes, means, deviations)


def _some(rows: Ints, sizes: Floats) -> Ints:
    """A sample that does not depend on the order of the series."""
    return rows[np.argsort(sizes[rows])][:: -(-len(rows) // _CANDIDATES)]


@np.errstate(all="ignore")
def _likeness(moves: _Moves, others: _Moves) -> Floats:
    """(moves, others), the correlation of the changes on shared dates.

    It is 0 if chance could give it, or if the two differ in level or size, which the views count.
    """
    # In full precision, as the rounding of a product depends on how many rows it has.
    ours, theirs = moves.changes.astype(float), others.changes.T.astype(float)
    here, there = moves.present.astype(float), others.present.T.astype(float)
    correlation = ours @ theirs / np.sqrt((ours**2 @ there) * (here @ theirs**2))
    is_clear = correlation > np.maximum(_LEAST_CORRELATION, _LEAST_ERRORS / np.sqrt(here @ there))
    is_like = np.abs(np.log(moves.sizes[:, None] / others.sizes)) < np.log(_SIZE_RATIO)
    is_like &= np.abs(moves.means[:, None] - others.means) < others.deviations
    return np.where(is_clear & is_like, correlation, 0)

"""Dated series that cover only part of the others' period, such as stocks that were listed late.

The views lay series over each other from end to end, so they cannot see that such a series moves
with another on the dates that they share. Where it plainly does, that other stands in for it.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints

_WHOLE = 0.9  # of the dates
_SPARSEST = 0.1
_CANDIDATES, _BLOCK = 1000, 1000
_LEAST_CORRELATION, _LEAST_ERRORS = 0.3, 5
_NEARLY = 0.8  # of the best correlation with another latecomer
_SIZE_RATIO = 2


class _Moves(NamedTuple):
    changes: NDArray[np.float32]
    """(series, dates), from the point before, in units of `sizes`; 0 where there is none."""
    present: NDArray[np.bool_]
    sizes: Floats
    means: Floats
    deviations: Floats


def with_stand_ins(series: Collection) -> Collection:
    """The collection with each latecomer's values replaced by those of its stand-in, if any."""
    if series.stamps is None or series.stamps.dtype.kind not in "MO" or len(series.channels) > 1:
        return series
    if series.lengths.min() >= _WHOLE * series.lengths.max():
        return series
    dates, calendar = pd.factorize(series.stamps, sort=True)
    is_whole = series.lengths >= _WHOLE * len(calendar)
    if not is_whole.any() or series.lengths.mean() < _SPARSEST * len(calendar):
        return series
    chosen, late = np.arange(len(series)), np.flatnonzero(~is_whole)
    with np.errstate(all="ignore"):  # What is flat or overflows matches nothing.
        moves = _moves(series, dates, len(calendar))
        wholes, peers = (_some(rows, moves.sizes) for rows in (np.flatnonzero(is_whole), late))
        for rows in np.array_split(late, -(-len(late) // _BLOCK)):
            fits, rivals = _likeness(moves, rows, wholes), _likeness(moves, rows, peers)
            is_found = fits.max(axis=1) > _NEARLY * rivals.max(axis=1)
            chosen[rows[is_found]] = wholes[fits.argmax(axis=1)[is_found]]
    return series.take(chosen)


def _moves(series: Collection, dates: Ints, n_dates: int) -> _Moves:
    starts, lengths = series.offsets[:-1], series.lengths
    owners = np.repeat(np.arange(len(series)), lengths)

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values, starts) / lengths

    steps = np.diff(series.values, prepend=0)
    steps[starts] = 0
    steps -= mean(steps)[owners]
    sizes, means = mean(np.abs(steps)), mean(series.values)
    changes = np.zeros((len(series), n_dates), np.float32)
    present = np.zeros(changes.shape, bool)
    changes[owners, dates], present[owners, dates] = np.nan_to_num(steps / sizes[owners]), True
    return _Moves(changes, present, sizes, means, mean(np.abs(series.values - means[owners])))


def _some(rows: Ints, sizes: Floats) -> Ints:
    """A sample that does not depend on the order of the series."""
    return rows[np.argsort(sizes[rows])][:: -(-len(rows) // _CANDIDATES)]


def _likeness(moves: _Moves, rows: Ints, others: Ints) -> Floats:
    """(rows, others), the correlation of the changes on shared dates.

    It is 0 if chance could give it, or if the two differ in level or size, which the views count.
    """
    ours, theirs = moves.changes[rows], moves.changes[others].T
    here, there = moves.present[rows].astype(np.float32), moves.present[others].T.astype(np.float32)
    correlation = ours @ theirs / np.sqrt((ours**2 @ there) * (here @ theirs**2))
    is_clear = correlation > np.maximum(_LEAST_CORRELATION, _LEAST_ERRORS / np.sqrt(here @ there))
    own = rows[:, None]
    is_like = np.abs(np.log(moves.sizes[own] / moves.sizes[others])) < np.log(_SIZE_RATIO)
    is_like &= np.abs(moves.means[own] - moves.means[others]) < moves.deviations[others]
    return np.where(is_clear & is_like & (own != others), correlation, 0)

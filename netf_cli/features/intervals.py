"""Quantiles over intervals of a series, of its differences and of its spectrum.

After QUANT (Dempster, Schmidt and Webb 2024). Intervals are shares of the length, so series of any
lengths get the same columns. Values keep their unit: this set sees level and scale.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import ZSCORE, FeatureSet
from netf_cli.scaling import standardised

# Parts of the length -> quantiles in each interval of one part. Neighbours overlap by half.
_QUANTILES = {1: 17, 2: 9, 4: 7, 8: 5, 16: 3, 32: 3}
_SIGNALS = {
    "value": "the values",
    "slope": "the smoothed differences",
    "bend": "the second differences",
    "spectrum": "the spectrum",
}
_SMOOTHING = 5
_BLOCK_POINTS = 1 << 16
_ENOUGH_COLUMNS = 10_000


def _signals(block: Floats) -> Iterator[Floats]:
    yield block
    slope = np.diff(block)
    padded = np.pad(slope, ((0, 0), (_SMOOTHING // 2,) * 2), mode="edge")
    lagged = [padded[:, lag : lag + slope.shape[1]] for lag in range(_SMOOTHING)]
    yield np.mean(lagged, axis=0)
    yield np.diff(slope) if slope.shape[1] > 1 else np.zeros_like(slope)
    centred = block - block.mean(axis=1, keepdims=True)
    yield np.abs(np.fft.rfft(centred)[:, 1:]) / np.sqrt(block.shape[1])


@cache
def _evenly(last: int, count: int) -> Ints:
    return np.linspace(0, last, count).round().astype(np.int64)


def _quantiles(signal: Floats, parts: int) -> Floats:
    length, count = signal.shape[1], _QUANTILES[parts]
    width = -(-length // parts)
    intervals = sliding_window_view(signal, width, axis=1)[
        :, _evenly(length - width, 2 * parts - 1)
    ]
    intervals.sort()
    quantiles = intervals[:, :, _evenly(width - 1, count)]
    # Every second one is measured from the mean, so that it tells of spread whatever the level.
    quantiles[:, :, ::2] -= intervals.mean(axis=2, keepdims=True)
    return quantiles.reshape(len(signal), -1)


def _compute(series: Collection, zscore: bool) -> Floats:
    return _table(standardised(series) if zscore else series, list(_QUANTILES))


def _table(series: Collection, divisions: list[int]) -> Floats:
    """The columns of each channel in turn, with the length divided into so many parts."""
    lengths, n_channels = series.lengths, len(series.channels)
    features = np.empty((len(series), n_channels * _width(divisions)))
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        step = max(1, _BLOCK_POINTS // (length * n_channels))
        for rows in np.split(alike, range(step, len(alike), step)):
            points = series.offsets[rows, None] + np.arange(length)
            block = series.data.take(points, axis=1).swapaxes(0, 1).reshape(-1, length)
            with np.errstate(over="ignore", invalid="ignore"):
                tables = [_quantiles(one, parts) for one in _signals(block) for parts in divisions]
            features[rows] = np.hstack(tables).reshape(len(rows), -1)
    features[np.isinf(features)] = np.nan
    return features


def _width(divisions: list[int]) -> int:
    return len(_SIGNALS) * sum((2 * parts - 1) * _QUANTILES[parts] for parts in divisions)


class CoarseIntervals:
    """The columns of all channels, less the finest where series are short or channels many."""

    def __init__(self, series: Collection) -> None:
        n_channels, length = len(series.channels), np.median(series.lengths)
        self._divisions = [parts for parts in _QUANTILES if parts <= length]
        while len(self._divisions) > 1 and n_channels * _width(self._divisions) > _ENOUGH_COLUMNS:
            self._divisions.pop()
        self.width = n_channels * _width(self._divisions)

    def __call__(self, series: Collection) -> Floats:
        return _table(series, self._divisions)


def _columns() -> Iterator[tuple[str, str]]:
    for name, signal in _SIGNALS.items():
        for parts, count in _QUANTILES.items():
            for place in range(2 * parts - 1):
                span = f"from {place / 2 / parts:.0%} to {(place + 2) / 2 / parts:.0%} of the way"
                for rank in range(count):
                    level = round(100 * rank / (count - 1))
                    origin = "" if rank % 2 else ", less their mean"
                    yield (
                        f"interval_{name}_{parts}_{place}_p{level}",
                        f"percentile {level} of {signal} {span}{origin}",
                    )


_COLUMNS = dict(_columns())
INTERVALS = FeatureSet(
    _COLUMNS,
    _compute,
    (ZSCORE,),
    keeps_unit=True,
    readable=False,
    view=lambda series, *_: CoarseIntervals(series),
)

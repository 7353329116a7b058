"""How often, how strongly and where a series answers to small dilated kernels.

After MiniRocket (Dempster, Schmidt and Webb 2021): the 84 kernels of nine taps, three of weight 2
and six of weight −1, at dilations from 1 to the series' length. A threshold is the kernel's answer
at a random point of a random series. A tap may read the mean of the points up to the next tap,
since a single point is mostly noise beside a long pattern.
"""

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import ZSCORE, FeatureSet
from netf_cli.features.kernel_answers import (
    DEVIATION,
    HEAVY_TAPS,
    REACH,
    TAPS,
    Int32s,
    Slots,
    summarise,
)
from netf_cli.features.order import canonical_order
from netf_cli.scaling import deviations, standardised

_THRESHOLDS = 3
_SHARES = {
    "share1": "share of points that pass the first threshold of",
    "share2": "share of points that pass the second threshold of",
    "share3": "share of points that pass the third threshold of",
    "excess": "mean excess over the first threshold of",
}
_PEAKS = {
    "peak": "strongest answer to",
    "place": "mean place of the points that pass the second threshold of",
}
_LARGEST = 1 << 26  # no answer overflows
_LINEAR_DEVIATIONS = 16  # values farther out count by their logarithm
_MIXES = 7
_MOST_TERMS = 9
_MOST_DILATIONS = {False: 32, True: 12}  # by whether only the shape counts
_POINTS_FOR_MOST = 256
_CHUNK_POINTS = 1 << 17


class _Scale(NamedTuple):
    """For each channel, as a column."""

    level: Floats
    deviation: Floats


class _Bank(NamedTuple):
    dilations: Ints
    thresholds: Int32s
    """(dilations, kernels, thresholds)."""
    scale: _Scale | None
    """Common to all series; None where each is standardised by itself."""
    signals: tuple[Ints, Ints, Floats] | None = None
    """The spans, channels and signs of `Slots`; None for one channel as it is."""


class MixedKernels:
    """The kernels on sums and differences of the channels, at fewer dilations for short series."""

    def __init__(
        self, shape: bool, series: Collection, seed: int, smooth: bool, reach: float
    ) -> None:
        points = np.median(series.lengths) * len(series.channels)
        share = np.sqrt(min(1, points / _POINTS_FOR_MOST))
        n_dilations = max(4, round(share * reach * _MOST_DILATIONS[shape]))
        self._bank = _fit(n_dilations, shape, series, seed, smooth=smooth, reach=reach)
        self._statistics = len(_statistics(shape))
        self.width = n_dilations * len(HEAVY_TAPS) * self._statistics

    def __call__(self, series: Collection) -> Floats:
        return _compute(self._statistics, series, self._bank)


def common_scale(series: Collection) -> _Scale:
    """Each channel's median, and the deviation of its typical series."""
    levels = np.quantile(series.data, 0.5, axis=1, method="lower")
    typical = []
    for values, level, within in zip(series.data, levels, deviations(series), strict=True):
        spreads = within if within.any() else np.abs(values / 2 - level / 2)
        spreads = np.sort(spreads[spreads > 0])
        typical.append(spreads[(len(spreads) - 1) // 2] if len(spreads) else 1.0)
    return _Scale(levels[:, None], np.array(typical)[:, None])


def _whole_numbers(series: Collection, scale: _Scale | None) -> Int32s:
    if scale is None:
        values = standardised(series).data
    else:
        with np.errstate(over="ignore"):
            values = (series.data - scale.level) / scale.deviation
        values = np.arcsinh(values / _LINEAR_DEVIATIONS) * _LINEAR_DEVIATIONS
    return np.rint(values * DEVIATION).clip(-_LARGEST, _LARGEST).astype(np.int32, order="C")


def _fit(
    n_dilations: int,
    shape: bool,
    series: Collection,
    seed: int,
    zscore: bool = False,
    smooth: bool = True,
    reach: float = 1,
) -> _Bank:
    widest = max(1, (np.median(series.lengths) - 1) / (TAPS - 1))
    dilations = np.geomspace(1, widest**reach, n_dilations).astype(np.int64)
    spans = np.where(smooth & (shape | (np.arange(n_dilations) % 2 == 1)), dilations, 1)
    random = np.random.default_rng([seed, n_dilations])
    draws = random.integers(len(series), size=(n_dilations, len(HEAVY_TAPS), _THRESHOLDS, 1))
    drawn, rows = np.unique(draws, return_inverse=True)
    sample = series.take(canonical_order(series)[drawn])
    scale = None if shape or zscore else common_scale(sample)
    slots = Slots(dilations, spans, *_mixes(n_dilations, len(series.channels), random))
    starts, ends = sample.offsets[rows], sample.offsets[rows + 1]
    places = random.integers(starts, ends)
    values = np.hstack(
        [
            _whole_numbers(chunk, scale)
            for chunk in sample.chunks(_CHUNK_POINTS // len(sample.channels))
        ]
    )
    thresholds = _answers_at(values, starts, ends, places, slots)
    return _Bank(dilations, thresholds, scale, (spans, slots.channels, slots.signs))


def _mixes(n_slots: int, n_channels: int, random: np.random.Generator) -> tuple[Ints, Floats]:
    """Random channels with random signs: most often one or two, and up to nine."""
    mixes = (n_slots, _MIXES if n_channels > 1 else 1)
    channels = random.random((*mixes, n_channels)).argsort()[..., :_MOST_TERMS].copy()
    most = channels.shape[-1]
    signs = random.choice([-1.0, 1.0], channels.shape) if n_channels > 1 else 1.0
    return channels, signs * (np.arange(1, most + 1) <= (most + 1) ** random.random((*mixes, 1)))


def _answers_at(values: Int32s, starts: Ints, ends: Ints, places: Ints, slots: Slots) -> Int32s:
    """Each kernel's answers at `places`, which are (slots, kernels, thresholds, 1)."""
    totals = np.zeros((len(values), values.shape[1] + 1), np.int64)
    np.cumsum(values, axis=1, out=totals[:, 1:])
    spans = slots.spans[:, None, None, None]
    places = places + np.multiply.outer(slots.dilations, range(-REACH, REACH + 1))[:, None, None]
    first, last = ((places - spans // 2 + shift).clip(starts, ends) for shift in (0, spans))
    per_mix = len(HEAVY_TAPS) // slots.signs.shape[1]
    channels = slots.channels.repeat(per_mix, axis=1).transpose(2, 0, 1)[..., None, None]
    signs = slots.signs.repeat(per_mix, axis=1).transpose(2, 0, 1)[..., None, None]
    mixed = (signs * (totals[channels, last] - totals[channels, first])).sum(axis=0)
    taps = (mixed * (1 / (spans * np.abs(signs).sum(axis=0)))).astype(np.int32)
    taps[(places < starts) | (places >= ends)] = 0
    heavy = np.take_along_axis(taps, HEAVY_TAPS[None, :, None], axis=3)
    return (3 * heavy.sum(axis=3) - taps.sum(axis=3)).astype(np.int32)


def _compute(n_statistics: int, series: Collection, bank: _Bank) -> Floats:
    features = np.empty((len(series), *bank.thresholds.shape[:2], n_statistics))
    ones = np.ones((len(bank.dilations), 1, 1), np.int64)
    spans, channels, signs = bank.signals or (ones.ravel(), ones - 1, ones.astype(np.float64))
    # Copies are writable and contiguous, so the kernel has one signature.
    slots = Slots(bank.dilations.copy(), spans.copy(), channels.copy(), signs.copy())
    values = _whole_numbers(series, bank.scale)
    summarise(values, series.offsets.copy(), slots, bank.thresholds.copy(), features)
    return features.reshape(len(series), -1)


def _statistics(shape: bool) -> dict[str, str]:
    return _SHARES | _PEAKS if shape else _SHARES


def _feature_set(shape: bool) -> FeatureSet:
    prefix, n_dilations = "shape" if shape else "kernel", _MOST_DILATIONS[shape]
    columns = {
        f"{prefix}_{slot}_{index}_{name}": f"{meaning} kernel {index} at dilation number {slot}"
        for slot, index, (name, meaning) in product(
            range(n_dilations), range(len(HEAVY_TAPS)), _statistics(shape).items()
        )
    }
    compute, fit = partial(_compute, len(_statistics(shape))), partial(_fit, n_dilations, shape)
    settings, view = () if shape else (ZSCORE,), partial(MixedKernels, shape)
    return FeatureSet(columns, compute, settings, fit, readable=False, view=view)


KERNELS = _feature_set(shape=False)
SHAPE_KERNELS = _feature_set(shape=True)

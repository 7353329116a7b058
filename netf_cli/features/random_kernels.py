"""How often, how strongly and where a series answers to small dilated kernels.

After MiniRocket (Dempster, Schmidt and Webb 2021): the 84 kernels of nine taps, three of weight 2
and six of weight −1, at dilations from 1 to the series' length. A threshold is the kernel's answer
at a random point of a random series. Values are rounded to 32-bit integers, whose sums are exact in
any order, so the compiler may vectorise them.
"""

from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import ZSCORE, FeatureSet
from netf_cli.jit import inline, kernel, routine
from netf_cli.scaling import deviations, standardised

Int32s = NDArray[np.int32]

_TAPS = 9
_REACH = _TAPS // 2
_HEAVY_TAPS = np.array(list(combinations(range(_TAPS), 3)))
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
_N_SHARES = len(_SHARES)
_DEVIATION = 1 << 18
_LARGEST = 1 << 26  # no answer overflows
_LINEAR_DEVIATIONS = 16  # values farther out count by their logarithm


class _Scale(NamedTuple):
    level: float
    deviation: float


class _Bank(NamedTuple):
    dilations: Ints
    thresholds: Int32s
    """(dilations, kernels, thresholds)."""
    scale: _Scale | None
    """Common to all series; None where each is standardised by itself."""


class _Taps(NamedTuple):
    """For each point, the values under a kernel's three heavy taps, and the sum under all nine."""

    left: Int32s
    middle: Int32s
    right: Int32s
    sums: Int32s


def _common_scale(series: Collection) -> _Scale:
    level = float(np.quantile(series.values, 0.5, method="lower"))
    within = deviations(series)
    spreads = within if within.any() else np.abs(series.values / 2 - level / 2)
    typical = np.quantile(spreads[spreads > 0], 0.5, method="lower") if spreads.any() else 1
    return _Scale(level, float(typical))


def _whole_numbers(series: Collection, scale: _Scale | None) -> Int32s:
    if scale is None:
        values = standardised(series).values
    else:
        with np.errstate(over="ignore"):
            values = (series.values - scale.level) / scale.deviation
        values = np.arcsinh(values / _LINEAR_DEVIATIONS) * _LINEAR_DEVIATIONS
    return np.rint(values * _DEVIATION).clip(-_LARGEST, _LARGEST).astype(np.int32)


def _fit(
    n_dilations: int, shape: bool, series: Collection, seed: int, zscore: bool = False
) -> _Bank:
    widest = max(1, (np.median(series.lengths) - 1) / (_TAPS - 1))
    dilations = np.geomspace(1, widest, n_dilations).astype(np.int64)
    random = np.random.default_rng([seed, n_dilations])
    draws = random.integers(len(series), size=(n_dilations, len(_HEAVY_TAPS), _THRESHOLDS, 1))
    drawn, rows = np.unique(draws, return_inverse=True)
    sample = series.take(drawn)
    scale = None if shape or zscore else _common_scale(sample)
    lengths = sample.lengths[rows]
    lags = np.multiply.outer(dilations, range(-_REACH, _REACH + 1))
    places = random.integers(lengths) + lags[:, None, None]
    taps = _whole_numbers(sample, scale)[sample.offsets[rows] + places.clip(0, lengths - 1)]
    taps[(places < 0) | (places >= lengths)] = 0
    heavy = np.take_along_axis(taps, _HEAVY_TAPS[None, :, None], axis=3)
    return _Bank(dilations, (3 * heavy.sum(axis=3) - taps.sum(axis=3)).astype(np.int32), scale)


def _compute(width: int, series: Collection, bank: _Bank) -> Floats:
    features = np.empty((len(series), *bank.thresholds.shape[:2], width))
    longest = int(series.lengths.max())
    padded = np.empty(longest + 2 * _REACH * bank.dilations[-1], np.int32)
    values, sums = _whole_numbers(series, bank.scale), np.empty(longest, np.int32)
    # Copies are writable and contiguous, so the kernel has one signature.
    dilations, thresholds = bank.dilations.copy(), bank.thresholds.copy()
    _transform(values, series.offsets.copy(), dilations, thresholds, padded, sums, features)
    return features.reshape(len(series), -1)


@kernel
def _transform(
    values: Int32s,
    offsets: Ints,
    dilations: Ints,
    thresholds: Int32s,
    padded: Int32s,
    sums: Int32s,
    features: Floats,
) -> None:
    margin = _REACH * dilations[-1]
    for row in range(len(offsets) - 1):
        length = offsets[row + 1] - offsets[row]
        for point in range(length + 2 * margin):
            inside = margin <= point < margin + length
            padded[point] = values[offsets[row] + point - margin] if inside else 0
        for slot, dilation in enumerate(dilations):
            shifted = padded[margin - _REACH * dilation :]
            _add_taps(shifted, dilation, sums[:length])
            _pool(shifted, sums[:length], dilation, slot, thresholds[slot], features[row, slot])


@routine
def _pool(
    padded: Int32s, sums: Int32s, dilation: int, slot: int, thresholds: Int32s, out: Floats
) -> None:
    """The statistics of all kernels at one dilation."""
    length, reach = len(sums), _REACH * dilation
    for index in range(len(_HEAVY_TAPS)):
        # Every second kernel looks only where all its taps fall on the series.
        trim = reach if (slot + index) % 2 and length > 2 * reach else 0
        taps = _Taps(
            padded[trim + _HEAVY_TAPS[index, 0] * dilation :],
            padded[trim + _HEAVY_TAPS[index, 1] * dilation :],
            padded[trim + _HEAVY_TAPS[index, 2] * dilation :],
            sums[trim : length - trim],
        )
        _shares(taps, thresholds[index], out[index])
        if out.shape[1] > _N_SHARES:
            _peaks(taps, thresholds[index, 1], out[index, _N_SHARES:])


@inline
def _add_taps(padded: Int32s, dilation: int, sums: Int32s) -> None:
    for point in range(len(sums)):
        sums[point] = 0
    for tap in range(_TAPS):
        shifted = padded[tap * dilation :]
        for point in range(len(sums)):
            sums[point] += shifted[point]


@inline
def _answer(taps: _Taps, point: int) -> np.int32:
    # Numba widens every sum to 64 bits; narrowing it again doubles the points in a vector.
    heavy = taps.left[point] + taps.middle[point] + taps.right[point]
    return np.int32(3 * heavy - taps.sums[point])


@inline
def _shares(taps: _Taps, thresholds: Int32s, out: Floats) -> None:
    first, second, third, length = thresholds[0], thresholds[1], thresholds[2], len(taps.sums)
    above_first = above_second = above_third = np.int32(0)
    floored = np.int64(0)
    for point in range(length):
        answer = _answer(taps, point)
        above_first = np.int32(above_first + (answer > first))
        above_second = np.int32(above_second + (answer > second))
        above_third = np.int32(above_third + (answer > third))
        floored += max(answer, first)
    out[0], out[1], out[2] = above_first / length, above_second / length, above_third / length
    out[3] = (floored - first * length) / max(above_first, 1) / _DEVIATION


@inline
def _peaks(taps: _Taps, threshold: int, out: Floats) -> None:
    peak, above, places = _answer(taps, 0), np.int32(0), 0
    for point in range(len(taps.sums)):
        answer = _answer(taps, point)
        peak = max(peak, answer)
        above = np.int32(above + (answer > threshold))
        places += point if answer > threshold else 0
    out[0] = peak / _DEVIATION
    out[1] = (places / above + 0.5) / len(taps.sums) if above else 0.5


def _feature_set(n_dilations: int, shape: bool) -> FeatureSet:
    prefix, statistics = ("shape", _SHARES | _PEAKS) if shape else ("kernel", _SHARES)
    columns = {
        f"{prefix}_{slot}_{index}_{name}": f"{meaning} kernel {index} at dilation number {slot}"
        for slot, index, (name, meaning) in product(
            range(n_dilations), range(len(_HEAVY_TAPS)), statistics.items()
        )
    }
    compute, fit = partial(_compute, len(statistics)), partial(_fit, n_dilations, shape)
    return FeatureSet(columns, compute, () if shape else (ZSCORE,), fit)


KERNELS = _feature_set(n_dilations=32, shape=False)
SHAPE_KERNELS = _feature_set(n_dilations=12, shape=True)

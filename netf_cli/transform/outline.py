"""A few dozen numbers for each channel of a series: enough to see that something is off with it.

The views that tell classes apart rank or clip their columns, so that one wild series cannot spoil
them. Here a wild series must stand out. Columns are ratios or their logarithms, and have no unit.
"""

from collections.abc import Iterator

import numpy as np

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.jit import inline, kernel
from netf_cli.parallel import spread
from netf_cli.scaling import deviations, each_rescaled, rescaled, standardised

_LAGS, _PARTS = 8, 16
ASPECTS = {
    "level": 1,
    "spread": 1,
    "peaks": 2,
    "jumps": 2,
    "stillness": 1,
    "noise": 1,
    "roughness": 1,
    "rhythm": _LAGS,
    "course": _PARTS,
}
"""What the columns of a channel measure, in order, with the number of columns of each."""

_WIDTH = sum(ASPECTS.values())
_LEVEL, _SPREAD, _PEAKS, _, _, _NOISE, _ROUGHNESS, _RHYTHM, _COURSE, _ = offsets_of(
    list(ASPECTS.values())
).tolist()
"""The first column of each aspect."""
_FLAT = 1e-6  # of the usual spread: what a constant series counts as
_SMOOTH = 1e-2  # of a series' spread: changes below this are all alike
_FARTHEST = 1e100
_WILD_SHARE = 0.02
_LEAST_UNIT, _MOST_UNIT_OF_SPREAD = 0.05, 0.25
_NOISE_WEIGHT = 1.3
_FILTER_REACH, _POINTS_FOR_FILTER, _RIDGE, _FILTER_GAIN = 4, 1 << 14, 1e-8, 2.5
_SERIES_FOR_UNITS = 1000
_CHUNK_POINTS = 1 << 18
_CHUNK_CELLS = 1 << 16


class Outline:
    """Series as points, on axes along which the series first seen vary alike in each aspect."""

    def fit_transform(self, series: Collection, n_jobs: int | None) -> Floats:
        """(series, channels × columns)."""
        some = series.take(np.arange(0, len(series), 1 + len(series) // _SERIES_FOR_UNITS))
        levels, spreads = _levels(some), deviations(some)
        self._level = np.quantile(levels, 0.5, axis=1, method="lower", keepdims=True)
        self._spread = np.array([[_usual(*pair)] for pair in zip(spreads, levels, strict=True)])
        longest_lag = max(1, np.median(series.lengths) // 4)
        self._lags = np.geomspace(1, longest_lag, _LAGS).round().astype(np.int64)
        self._filters = _filters(standardised(some))
        table = np.concatenate(list(spread(self._measured, list(chunks(series)), n_jobs)))
        self._weights = _weights(table)
        table *= self._weights
        return table

    def __call__(self, series: Collection) -> Floats:
        return self._measured(series) * self._weights

    def unweighted(self, points: Floats) -> Floats:
        """Points, or the gaps between them, in the columns' own ratios and logarithms."""
        return points / self._weights

    def _measured(self, series: Collection) -> Floats:
        table = np.empty((len(series.channels), len(series), _WIDTH))
        with np.errstate(over="ignore"):
            shifts = (_levels(series) - self._level) / self._spread
            ratios = deviations(series) / self._spread
        table[..., _LEVEL] = np.arcsinh(shifts.clip(-_FARTHEST, _FARTHEST))
        table[..., _SPREAD] = np.log(ratios.clip(_FLAT, _FARTHEST))
        for values, taps, rows in zip(standardised(series).data, self._filters, table, strict=True):
            _measure(values, series.offsets.copy(), self._lags.copy(), taps.copy(), rows)
        # A sensor's noise stays the same while the signal's spread comes and goes.
        noises, spreads = table[..., _NOISE:_RHYTHM], np.exp(table[..., _SPREAD:_PEAKS])
        noises[:] = np.log(noises * spreads + _SMOOTH)
        return table.swapaxes(0, 1).reshape(len(series), -1)


def chunks(series: Collection) -> Iterator[Collection]:
    return series.chunks(_CHUNK_POINTS, max(1, _CHUNK_CELLS // _WIDTH // len(series.channels)))


def _weights(table: Floats) -> Floats:
    sizes = np.tile(list(ASPECTS.values()), table.shape[1] // _WIDTH)
    tamed = table.clip(*np.quantile(table, [_WILD_SHARE, 1 - _WILD_SHARE], 0, method="nearest"))
    variances = np.add.reduceat(tamed.var(axis=0), offsets_of(sizes)[:-1]) / sizes
    units = np.sqrt(variances).clip(_LEAST_UNIT)
    unit = dict(zip(ASPECTS, units.reshape(-1, len(ASPECTS)).T, strict=True))  # views of `units`
    # Classes of unlike sizes must not make a rescaled series look ordinary.
    unit["spread"][:] = unit["spread"].clip(max=_MOST_UNIT_OF_SPREAD)
    unit["noise"] /= _NOISE_WEIGHT
    unit["roughness"] /= _NOISE_WEIGHT
    return np.repeat(1 / units / np.sqrt(sizes), sizes)


def _filters(z: Collection) -> Floats:
    """For each channel, the taps that leave what of a step the steps around it do not foretell.

    They cancel the usual rhythms, which fixed differences would let through as noise.
    """
    reach = min(_FILTER_REACH, int(np.median(z.lengths)) // 8)
    starts = np.arange(0, z.offsets[-1], 1 + z.offsets[-1] // _POINTS_FOR_FILTER)
    points = starts[:, np.newaxis] + np.arange(2 * reach + 2)
    points = points[points[:, -1] < z.offsets[np.searchsorted(z.offsets, starts, "right")]]
    filters, identity = [], np.eye(2 * reach + 1)
    for values in z.data:
        steps = np.diff(values[points])
        gram = np.einsum("ij,ik->jk", steps, steps)
        gram += _RIDGE * (gram.trace() or 1) * identity
        taps = np.convolve(np.linalg.solve(gram, identity[reach]), [1, -1])
        filters.append(_FILTER_GAIN * taps / np.linalg.norm(taps))
    return np.array(filters)


def _levels(series: Collection) -> Floats:
    data, exponents = each_rescaled(series)
    return rescaled(np.add.reduceat(data, series.offsets[:-1], axis=1) / series.lengths, -exponents)


def _usual(spreads: Floats, levels: Floats) -> float:
    """The median spread of the series that vary. If none does, their size has to serve."""
    for values in (spreads, np.abs(levels)):
        if values.any():
            return float(np.quantile(values[values > 0], 0.5, method="lower"))
    return 1.0


@kernel
def _measure(values: Floats, offsets: Ints, lags: Ints, taps: Floats, table: Floats) -> None:
    """Fill all columns but the level and the spread, from standardised series."""
    for row in range(len(table)):
        z, out = values[offsets[row] : offsets[row + 1]], table[row]
        _extremes(z, out[_PEAKS:_NOISE])
        out[_NOISE], out[_ROUGHNESS] = _worst_noise(z, taps), _roughness(z)
        for slot, lag in enumerate(lags):
            out[_RHYTHM + slot] = np.log(_mean_change(z, min(lag, len(z) - 1)) + _SMOOTH)
        for part in range(_PARTS):
            first = part * len(z) // _PARTS
            stop = max((part + 1) * len(z) // _PARTS, first + 1)
            total = 0.0
            for value in z[first:stop]:
                total += value
            out[_COURSE + part] = total / (stop - first)


@inline
def _extremes(z: Floats, out: Floats) -> None:
    """The columns of the peaks, the jumps and the stillness."""
    high = low = z[0]
    jump = kink = step = 0.0
    still = longest = 0
    for point in range(1, len(z)):
        before, step = step, z[point] - z[point - 1]
        high, low, jump = max(high, z[point]), min(low, z[point]), max(jump, abs(step))
        kink = max(kink, abs(step - before) if point > 1 else 0.0)
        still = still + 1 if step == 0 else 0
        longest = max(longest, still)
    out[0], out[1] = np.log1p(high), np.log1p(-low)
    out[2], out[3] = np.log(jump + _SMOOTH), np.log(kink + _SMOOTH)
    out[4] = 4 * longest / len(z)


@inline
def _worst_noise(z: Floats, taps: Floats) -> float:
    """The mean size of what the filter leaves, in the third of the series where it is greatest."""
    count = len(z) - len(taps) + 1
    worst = previous = 0.0
    for sixth in range(6 if count > 0 else 0):
        total = 0.0
        for point in range(sixth * count // 6, (sixth + 1) * count // 6):
            left, near = 0.0, z[point:]
            for tap in range(len(taps)):
                left += taps[tap] * near[tap]
            total += abs(left)
        worst, previous = max(worst, (previous + total) * 3 / count), total
    return worst


@inline
def _roughness(z: Floats) -> float:
    """The size of the second differences, by their roots, so that sharp edges count little."""
    total = 0.0
    for point in range(2, len(z)):
        total += np.sqrt(abs(z[point] - 2 * z[point - 1] + z[point - 2]))
    return (total / max(len(z) - 2, 1)) ** 2


@inline
def _mean_change(z: Floats, lag: int) -> float:
    total, later = 0.0, z[lag:]
    for point in range(len(later)):
        total += abs(later[point] - z[point])
    return total / max(len(later), 1)

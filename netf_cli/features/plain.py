"""Everyday measures of a series. Reports use them when a method has none that people can read.

They take a few passes over the values, need no compiling, and refuse no series.
"""

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import FeatureSet
from netf_cli.scaling import each_rescaled, rescaled

_MEANINGS = {
    "level": "mean value",
    "spread": "standard deviation",
    "trend": "steadiness of the rise over time",
    "bend": "height of both ends above the middle",
    "smoothness": "likeness of each value to the one before",
    "crossings": "share of steps that cross the mean",
    "skew": "reach of high values beyond that of low ones",
    "tails": "weight of outlying values",
    "peak_time": "lateness of the highest value",
    "trough_time": "lateness of the lowest value",
    "length": "number of points",
}
_DIGITS = 4


def _measure(series: Collection) -> Floats:
    starts, lengths = series.offsets[:-1], series.lengths

    def mean(values: Floats) -> Floats:
        return np.add.reduceat(values, starts) / lengths

    def each_point(values: Floats) -> Floats:
        return np.repeat(values, lengths)

    def standardised(values: Floats) -> tuple[Floats, Floats, Floats]:
        centre = mean(values)
        centred = values - each_point(centre)
        deviation = np.sqrt(mean(centred * centred))
        return centred / each_point(deviation), centre, deviation

    def time_of(extreme: np.ufunc) -> Floats:
        reached = z == each_point(extreme.reduceat(z, starts))
        return np.fmin.reduceat(np.where(reached, share, np.nan), starts)

    steps = series.steps() - each_point(series.steps()[starts])
    share = steps / each_point(steps[series.offsets[1:] - 1])
    (values,), (exponents,) = each_rescaled(series)
    with np.errstate(all="ignore"):
        first = values[starts]  # Without it, a constant would vary by the rounding of its mean.
        z, level, spread = standardised(values - each_point(first))
        level += first
        t = standardised(share)[0]
        squares, with_previous = z * z, z * np.roll(z, 1)
        with_previous[starts] = 0
        # Standardised series differ in level and spread by rounding alone, which is no trait.
        level[np.abs(level) < spread * 10.0**-_DIGITS] = 0
        fraction, exponent = np.frexp(spread)
        columns = {
            "level": rescaled(level, -exponents),
            "spread": rescaled(fraction.round(_DIGITS), exponent - exponents),
            "trend": mean(z * t),
            "bend": mean(z * t * t),
            "smoothness": mean(with_previous),
            "crossings": mean((with_previous < 0).astype(float)),
            "skew": mean(squares * z),
            "tails": mean(squares * squares),
            "peak_time": time_of(np.maximum),
            "trough_time": time_of(np.minimum),
            "length": lengths,
        }
    return np.column_stack([columns[name] for name in _MEANINGS])


PLAIN = FeatureSet(_MEANINGS, _measure, keeps_unit=True)

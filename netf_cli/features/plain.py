"""Features to describe groups by in a report, when the method used none that a person can read.

They take a few passes over the values, need no compiling, and refuse no series.
"""

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats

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
_POINTS_AT_ONCE = 1 << 16
_DIGITS = 4


def plain_features(collection: Collection) -> tuple[pd.DataFrame, dict[str, str]]:
    """(series, features), and what each column measures. NaN where a series is constant."""
    blocks = []
    meanings: dict[str, str] = {}
    for channel in collection.by_channel():
        blocks.append(np.concatenate([_measure(part) for part in channel.chunks(_POINTS_AT_ONCE)]))
        name = channel.channels[0]
        prefix, topic = (f"{name}_", f"{name}: ") if len(collection.channels) > 1 else ("", "")
        meanings |= {prefix + column: topic + words for column, words in _MEANINGS.items()}
    return pd.DataFrame(np.hstack(blocks), collection.ids, list(meanings)), meanings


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
    unit = np.maximum.reduceat(np.abs(series.values), starts)  # so that no square overflows
    unit[unit == 0] = 1
    with np.errstate(all="ignore"):
        z, level, spread = standardised(series.values / each_point(unit))
        t = standardised(share)[0]
        squares, with_previous = z * z, z * np.roll(z, 1)
        with_previous[starts] = 0
        # Standardised series differ in level and spread by rounding alone, which is no trait.
        level[np.abs(level) < spread * 10.0**-_DIGITS] = 0
        fraction, exponent = np.frexp(spread * unit)
        columns = {
            "level": level * unit,
            "spread": np.ldexp(fraction.round(_DIGITS), exponent),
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

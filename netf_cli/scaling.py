"""Series of any magnitude in a unit where sums and squares neither overflow nor vanish.

The unit is always a power of two. That rounds nothing, so it changes no result.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints

# Sums of squares stay finite, and differences 1e-290 times the largest value still count.
_ROOM_FOR_SQUARES = 470
_NARROW = 2.0**-32


def safe_exponent(*arrays: Floats, top: int = _ROOM_FOR_SQUARES) -> int:
    """The power of two that brings the largest of all the values to just under 2**top."""
    largest = max(max(array.max(initial=0.0), -array.min(initial=0.0)) for array in arrays)
    return top - int(np.frexp(largest)[1])


def rescaled(values: Any, exponent: int | Ints) -> Floats:
    """A new C-ordered array of `values` times 2**exponent; infinite where that is too large."""
    with np.errstate(over="ignore", under="ignore"):
        return np.ldexp(values, exponent, order="C")


def each_rescaled(series: Collection, top: int = 0) -> tuple[Floats, Ints]:
    """The data with each channel of each series just under 2**top; and the exponents used."""
    largest = np.maximum.reduceat(np.abs(series.data), series.offsets[:-1], axis=1)
    exponents = top - np.frexp(largest)[1]
    return rescaled(series.data, np.repeat(exponents, series.lengths, axis=1)), exponents


def near_zero(series: Collection) -> tuple[Floats, NDArray[np.bool_]]:
    """One channel's values, safe for a library to z-score; and which series vary.

    Ties stay ties: a series that is narrow beside its level loses its minimum, which is exact.
    """
    (values,), starts = each_rescaled(series)[0], series.offsets[:-1]
    low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
    if (narrow := high - low < _NARROW).any():
        values -= np.repeat(np.where(narrow, low, 0.0), series.lengths)
    return values, high > low


def standardised(series: Collection) -> Collection:
    """Each channel of each series with mean 0 and deviation 1; a constant one becomes zeros."""
    centred, spread, _ = _centred(series)
    centred /= np.repeat(np.where(spread > 0, spread, 1), series.lengths, axis=1)
    return replace(series, data=centred)


def deviations(series: Collection) -> Floats:
    """The standard deviations, (channels, series)."""
    _, spread, exponents = _centred(series)
    return rescaled(spread, -exponents)


def _centred(series: Collection) -> tuple[Floats, Floats, Ints]:
    starts, lengths = series.offsets[:-1], series.lengths
    data, exponents = each_rescaled(series)
    data -= np.repeat(data[:, starts], lengths, axis=1)  # so that a constant gives exact zeros
    data -= np.repeat(np.add.reduceat(data, starts, axis=1) / lengths, lengths, axis=1)
    return data, np.sqrt(np.add.reduceat(data * data, starts, axis=1) / lengths), exponents

"""An order that comes from the series' values, so that the order of the rows decides nothing."""

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.jit import kernel

_DECIMALS = 6  # Series of one shape tie, whatever rounding did to each.


def canonical_order(series: Collection, ties: NDArray[np.number] | None = None) -> Ints:
    """The rows, in an order that no shuffle and no change of a channel's unit or origin alters.

    Equal series go by `ties`.
    """
    channels = np.arange(len(series.channels))[:, None]
    patternless = np.sin(np.arange(1.0, series.lengths.max() + 1) ** 2 + channels**2)
    shapes, spreads = np.zeros(len(series)), np.zeros((len(channels), len(series)))
    data = np.require(series.data, requirements=["C", "W"])  # so the kernel has one signature
    _measure(data, series.offsets.copy(), patternless, shapes, spreads)
    levels = series.data[:, series.offsets[:-1]]
    keys = (shapes, *spreads, *levels, series.lengths, shapes.round(_DECIMALS))
    return np.lexsort(keys if ties is None else (ties, *keys))  # The last key decides first.


@kernel
def _measure(data: Floats, offsets: Ints, weights: Floats, shapes: Floats, spreads: Floats) -> None:
    """A weighted sum of each series' z-scores, and half of each channel's deviation."""
    for channel in range(len(data)):
        for row in range(len(shapes)):
            values, reach = data[channel, offsets[row] : offsets[row + 1]], 0.0
            first = values[0] / 2  # Differences of halves never overflow.
            for value in values:
                reach = max(reach, abs(value / 2 - first))
            if not reach:
                continue
            total = squares = weighted = weight = 0.0
            for point, value in enumerate(values):
                gap = (value / 2 - first) / reach
                total, squares = total + gap, squares + gap * gap
                weighted += gap * weights[channel, point]
                weight += weights[channel, point]
            mean = total / len(values)
            deviation = np.sqrt(squares / len(values) - mean * mean)
            shapes[row] += (weighted - mean * weight) / deviation
            spreads[channel, row] = deviation * reach

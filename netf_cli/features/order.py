"""An order that comes from the series' values, so that the order of the rows decides nothing."""

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.scaling import deviations, standardised

_CHUNK_POINTS = 1 << 20
_DECIMALS = 6  # Series of one shape tie, whatever rounding did to each.


def canonical_order(series: Collection, ties: NDArray[np.number] | None = None) -> Ints:
    """The rows, in an order that no shuffle and no change of a channel's unit or origin alters.

    Equal series go by `ties`.
    """
    keys = np.hstack([_keys(chunk) for chunk in series.chunks(_CHUNK_POINTS)])
    return np.lexsort(keys if ties is None else (ties, *keys))


def _keys(series: Collection) -> Floats:
    """(keys, series), the one that decides first coming last."""
    starts, channels = series.offsets[:-1], np.arange(len(series.channels))[:, None]
    patternless = np.sin(np.arange(1.0, series.lengths.max() + 1) ** 2 + channels**2)
    weighted = standardised(series).data * patternless[:, series.positions()]
    shapes = np.add.reduceat(weighted, starts, axis=1).sum(axis=0)
    levels = series.data[:, starts]
    return np.vstack([shapes, deviations(series), levels, series.lengths, shapes.round(_DECIMALS)])

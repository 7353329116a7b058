"""How large values may be where their squared differences are compared."""

import numpy as np

from netf_cli.collection import Collection

MAX_VALUE = 1e303
"""Distances between series of such values are still finite."""

_HUGE = 1e100
_MOST_RATIO = 1e140


def check_magnitudes(series: Collection, task: str, *, together: bool) -> None:
    """Refuse values past the limit, and huge ones beside which the squares of others vanish.

    `together` says that all series share one unit, as they do when they are compared.
    """
    if max(series.data.max(), -series.data.min()) <= _HUGE:
        return
    sizes, starts = np.abs(series.data), series.offsets[:-1]
    largest = np.maximum.reduceat(sizes.max(axis=0), starts)
    smallest = np.minimum.reduceat(np.where(sizes > 0, sizes, np.inf).min(axis=0), starts)
    if (worst := largest.max()) > MAX_VALUE:
        cause = f"it has a value of {worst:.3g}, and the limit for {task} is {MAX_VALUE:g}"
        raise series.error(f"{cause}; scale the values down", int(largest.argmax()))
    smallest = np.full(len(series), smallest.min()) if together else smallest
    for index in np.flatnonzero((largest > _HUGE) & (largest / _MOST_RATIO > smallest))[:1]:
        raise series.error(
            f"beside its value of {largest[index]:.3g}, {task} cannot tell apart values as small"
            f" as {smallest[index]:.3g}; if the large one stands for a missing value, blank it",
            int(index),
        )

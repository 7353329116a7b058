"""Power series in z, cut off after eight terms, one term in each lane.

The term in zᵏ counts the walks of k steps. A *high* series holds the terms in z¹ to z⁸, and any
constant is kept apart. A *low* series holds those in z⁰ to z⁷. All that is stored is high.
"""

from typing import Any

import numpy as np

from netf_cli.collection import Floats
from netf_cli.jit import inline
from netf_cli.lanes import WIDTH, convolved, lane, load, shifted, splat

Series = Any
LAST = WIDTH - 1
_POWERS = np.arange(1.0, WIDTH + 1)


@inline
def lowered(high: Series, constant: float) -> Series:
    return shifted(high, constant)


@inline
def times(low: Series, stored: Floats, index: int) -> Series:
    """The product, which is high, with the stored series of this index."""
    return convolved(low, load(stored, index * WIDTH))


@inline
def repeated(high: Series) -> Series:
    """h + h² + h³ + ..., which is 1 / (1 - h) without its constant."""
    summed = later = high
    for term in range(WIDTH - 1):
        later = shifted(later, 0.0)
        summed += later * splat(lane(summed, term))
    return summed


@inline
def square_root(high: Series) -> Series:
    """Of 1 + h, without its constant. Its term r[k] is the sum of (j / 2 - t) h[j] r[t] / k over
    j + t = k, so each term is passed on to the later ones as soon as it is known.
    """
    powers = load(_POWERS, 0)
    later, halves = high, splat(0.5) * powers * high
    root, inverse = splat(0.5) * high, splat(1.0) / powers
    for term in range(WIDTH - 1):
        later, halves = shifted(later, 0.0), shifted(halves, 0.0)
        root += (halves - splat(term + 1.0) * later) * inverse * splat(lane(root, term))
    return root

"""Power series in z, cut off after eight terms, one term in each lane.

The term in zᵏ counts the walks of k steps. A *high* series holds the terms in z¹ to z⁸, and any
constant is kept apart. A *low* series holds those in z⁰ to z⁷. All that is stored is high.
"""

from typing import Any

from netf_cli.collection import Floats
from netf_cli.jit import inline
from netf_cli.lanes import WIDTH, convolved, lane, load, shifted, splat

Series = Any
LAST = WIDTH - 1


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
    """Of 1 + h, without its constant. Each round of r = (h - r²) / 2 gets one more term right."""
    root = splat(0.5) * high
    for _ in range(WIDTH - 1):
        root = splat(0.5) * (high - convolved(lowered(root, 0.0), root))
    return root

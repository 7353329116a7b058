"""Power series in z, cut off after eight terms, one term in each lane.

The term in zᵏ counts the walks of k steps. A *high* series holds the terms in z¹ to z⁸, and any
constant is kept apart. A *low* series holds those in z⁰ to z⁷. All that is stored is high.
"""

from typing import Any

from netf_cli.collection import Floats
from netf_cli.jit import inline, unsigned
from netf_cli.lanes import WIDTH, lane, shifted, splat

Series = Any
LAST = WIDTH - 1


@inline
def lowered(high: Series, constant: float) -> Series:
    return shifted(high, constant)


@inline
def times(low: Series, stored: Floats, index: int) -> Series:
    """The product, which is high, with the stored series of this index."""
    at = unsigned(index * WIDTH)
    even, odd = low * splat(stored[at]), shifted(low, 0.0) * splat(stored[at + unsigned(1)])
    for term in range(2, WIDTH, 2):
        low = shifted(shifted(low, 0.0), 0.0)
        even += low * splat(stored[at + unsigned(term)])
        odd += shifted(low, 0.0) * splat(stored[at + unsigned(term + 1)])
    return even + odd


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
        square, later = splat(0.0), root
        for term in range(WIDTH - 1):
            later = shifted(later, 0.0)
            square += later * splat(lane(root, term))
        root = splat(0.5) * (high - square)
    return root

"""Squared distances from many points to eight others at once: the inner loop of this package.

A panel holds eight points, one in each lane, as (coordinates, 8). Differences are squared directly,
not expanded into dot products, so equal points are at distance 0 and offsets cost no digits.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats, Ints
from netf_cli.errors import InputError
from netf_cli.jit import inline, routine
from netf_cli.lanes import WIDTH, aligned_zeros, load, splat, store
from netf_cli.scaling import safe_exponent

AT_ONCE = 4
"""Points measured side by side, which hides the latency of their running sums."""
BATCH = 128
"""So many points' distances to a few panels stay in the fastest cache."""


def zeros(*shape: int) -> Floats:
    """Zeros that start on a cache line."""
    return aligned_zeros(math.prod(shape)).reshape(shape)


def padded_points(points: ArrayLike) -> tuple[Floats, int, int]:
    """Points divided by 2**exponent, so that no square overflows, in rows of whole lanes.

    Returns them with their true number of coordinates and the exponent.
    """
    given = np.asarray(points, dtype=np.float64)
    if given.ndim != 2 or not np.isfinite(given).all():
        raise InputError("the points to cluster must be a table of finite numbers")
    count, dimensions = given.shape
    padded = zeros(count, -(-dimensions // WIDTH) * WIDTH)
    exponent = -safe_exponent(given, top=0)
    np.ldexp(given, -exponent, out=padded[:, :dimensions])
    return padded, dimensions, exponent


@inline
def put_in_panel(panel: Floats, place: int, point: Floats) -> None:
    for axis in range(panel.shape[0]):
        panel[axis, place] = point[axis]


@routine
def measure(points: Floats, rows: Ints, panel: Floats, squares: Floats) -> None:
    """Write the squared distances from `points[rows[i]]` to the panel into `squares[i]`.

    `squares` needs room for the number of rows rounded up to a multiple of `AT_ONCE`.
    """
    last = len(rows) - 1
    for i in range(0, len(rows), AT_ONCE):
        a, b = points[rows[i]], points[rows[min(i + 1, last)]]
        c, d = points[rows[min(i + 2, last)]], points[rows[min(i + 3, last)]]
        to_a = to_b = to_c = to_d = splat(0.0)
        for axis in range(panel.shape[0]):
            others = load(panel, axis * WIDTH)
            from_a, from_b = others - splat(a[axis]), others - splat(b[axis])
            from_c, from_d = others - splat(c[axis]), others - splat(d[axis])
            to_a += from_a * from_a
            to_b += from_b * from_b
            to_c += from_c * from_c
            to_d += from_d * from_d
        store(squares, i * WIDTH, to_a)
        store(squares, (i + 1) * WIDTH, to_b)
        store(squares, (i + 2) * WIDTH, to_c)
        store(squares, (i + 3) * WIDTH, to_d)

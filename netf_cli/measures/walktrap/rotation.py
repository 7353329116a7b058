"""The two steps of dense linear algebra that `cells` needs, in lanes.

BLAS and LAPACK add in an order that depends on the processor, and ties would break differently.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDE, WIDTH, aligned, load, load_wide, splat, splat_wide, store

_ROUNDING = 1e-15  # What is left of a column of length 1 or less, once it lies in the span.
_SHORT = 1e-2  # Of the longest column's square.


class Matrix(NamedTuple):
    """Entry (row, column) is `entries[row * width + column]`."""

    entries: Floats
    height: int
    width: int


@inline
def padded(width: int) -> int:
    """Rounded up to a multiple of 32."""
    return -(-width // WIDE) * WIDE


@allocating
def new_matrix(height: int, width: int) -> Matrix:
    return Matrix(aligned(np.empty(height * width + WIDTH, np.float64)), height, width)


@allocating
def new_identity(size: int) -> Matrix:
    matrix = new_matrix(size, padded(size))
    clear(matrix)
    for row in range(size):
        matrix.entries[row * matrix.width + row] = 1.0
    return matrix


@routine
def clear(matrix: Matrix) -> None:
    for at in range(0, matrix.height * matrix.width, WIDTH):
        store(matrix.entries, at, splat(0.0))


@allocating
def span_first(columns: Matrix) -> tuple[Matrix, int]:
    """An orthogonal matrix whose first columns span the given ones, and how many those are.

    This is Householder's QR, the longest column first. It uses up the `padded` columns. They go in
    *panels* of 32. Reflections only shorten what is left of a column, so a panel of short ones can
    wait, and then takes many reflections while it is in the cache.
    """
    size, width = columns.height, columns.width
    rotation, mirrors = new_identity(size), np.zeros((size + 1, size), np.float64)
    squares = np.empty(max(width, rotation.width), np.float64)
    n_applied, rank = np.zeros(width // WIDE, np.int64), signed(0)
    for panel in range(width // WIDE):
        _reflect(columns, panel, mirrors[0], rank, rank, squares)  # Zeros yet: this only measures.
    while rank < size and width:
        longest = _greatest(squares[:width])
        if squares[longest] <= _ROUNDING * _ROUNDING:
            break
        if n_applied[longest // WIDE] == rank:
            _set_mirror(mirrors[rank], columns, longest, rank)
            rank += 1
        short = _SHORT * squares[longest]
        for panel in range(width // WIDE):
            own = squares[panel * WIDE : (panel + 1) * WIDE]
            if own[_greatest(own)] > short:
                for row in range(n_applied[panel], rank):
                    _reflect(columns, panel, mirrors[row], row, row + 1, squares)
                n_applied[panel] = rank
    for panel in range(rotation.width // WIDE):
        for row in range(rank - 1, -1, -1):
            _reflect(rotation, panel, mirrors[row], row, row, squares)
    return rotation, rank


@inline
def _greatest(values: Floats) -> int:
    at, greatest = 0, values[0]
    for index in range(len(values)):
        if values[index] > greatest:
            at, greatest = index, values[index]
    return at


@inline
def _set_mirror(mirror: Floats, columns: Matrix, column: int, first: int) -> None:
    """The normal, of length √2, of the mirror that clears a column below row `first`."""
    square = 0.0
    for row in range(first, len(mirror)):
        mirror[row] = columns.entries[row * columns.width + column]
        square += mirror[row] * mirror[row]
    length = math.copysign(math.sqrt(square), mirror[first])
    mirror[first] += length
    factor = 1.0 / math.sqrt(length * mirror[first])
    for row in range(first, len(mirror)):
        mirror[row] *= factor


@routine
def _reflect(
    matrix: Matrix, panel: int, mirror: Floats, first: int, kept: int, squares: Floats
) -> None:
    """Reflect a panel's rows from `first` on. Write those from `kept` on; sum their `squares`."""
    entries, height, width = matrix
    along = summed = splat_wide(0.0)
    for row in range(first, height):
        along += splat_wide(mirror[unsigned(row)]) * load_wide(entries, row * width + panel * WIDE)
    for row in range(kept, height):
        at = row * width + panel * WIDE
        reflected = load_wide(entries, at) - splat_wide(mirror[unsigned(row)]) * along
        store(entries, at, reflected)
        summed += reflected * reflected
    store(squares, panel * WIDE, summed)


@routine
def multiply(left: Matrix, right: Matrix, first: int, stop: int, product: Matrix) -> None:
    """Write `left` times the columns first..stop - 1 of `right`, a multiple of 8 of them."""
    last = left.height - 1
    for top in range(0, left.height, 4):  # Four rows share each load. The last may be repeated.
        rows = top, min(top + 1, last), min(top + 2, last), min(top + 3, last)
        for column in range(first, stop, WIDTH):
            one = two = three = four = splat(0.0)
            for inner in range(right.height):
                block = load(right.entries, inner * right.width + column)
                one += _everywhere(left, rows[0], inner) * block
                two += _everywhere(left, rows[1], inner) * block
                three += _everywhere(left, rows[2], inner) * block
                four += _everywhere(left, rows[3], inner) * block
            store(product.entries, rows[0] * product.width + column - first, one)
            store(product.entries, rows[1] * product.width + column - first, two)
            store(product.entries, rows[2] * product.width + column - first, three)
            store(product.entries, rows[3] * product.width + column - first, four)


@inline
def _everywhere(matrix: Matrix, row: int, column: int) -> Any:
    return splat(matrix.entries[unsigned(row * matrix.width + column)])

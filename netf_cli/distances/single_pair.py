"""DTW for one pair, in linear memory.

With no other pairs to fill the lanes, they take the cells of an anti-diagonal, which do not depend
on each other. The matrix is cut into strips of rows, so that three diagonals stay in the cache.
"""

import math

import numpy as np

from netf_cli.collection import Floats
from netf_cli.jit import kernel
from netf_cli.lanes import WIDTH, load, minimum, store
from netf_cli.scaling import rescaled, safe_exponent

_STRIP_ROWS = 512


def warp_pair(rows: Floats, columns: Floats, window: int) -> float:
    """The root of the summed squares along the best path."""
    excess = len(columns) - len(rows)
    lowest, highest = min(excess, 0) - window, max(excess, 0) + window
    # Both are padded, because the last eight cells of a diagonal may run over its end.
    padding = np.zeros(WIDTH)
    both = np.concatenate((rows, padding, columns[::-1], padding))
    exponent = safe_exponent(both)
    both = rescaled(both, exponent)
    padded, backwards = both[: len(rows) + WIDTH], both[len(rows) + WIDTH :]
    border = np.full(len(columns) + 1, np.inf)
    border[0] = 0.0
    for top in range(0, len(rows), _STRIP_ROWS):
        strip = padded[top : top + _STRIP_ROWS + WIDTH]
        _cross_strip(strip, backwards, lowest + top, highest + top, border)
        border[0] = np.inf
    return float(rescaled(math.sqrt(border[-1]), -exponent))


@kernel
def _cross_strip(
    strip: Floats, backwards: Floats, lowest: int, highest: int, border: Floats
) -> None:
    """Move `border` from the row above the strip to its last row, within the window.

    Place 0 of `border` is column -1, and place 0 of a diagonal is the row above the strip.
    """
    rows, columns = len(strip) - WIDTH, len(backwards) - WIDTH
    start, diagonals = max(lowest, 0), np.full((3, len(strip) + 1), np.inf)
    diagonals[(start + 1) % 3, 0] = border[start]
    for step in range(start, rows + min(rows - 1 + highest, columns - 1)):
        cells, previous = diagonals[step % 3], diagonals[(step + 2) % 3]
        corners = diagonals[(step + 1) % 3]
        previous[0] = border[step + 1] if step < columns else np.inf
        first = max(0, step - columns + 1, (step - highest + 1) // 2)
        stop = min(rows, step + 1, (step - lowest) // 2 + 1)
        for row in range(first, stop, WIDTH):
            gap = load(strip, row) - load(backwards, columns - 1 - step + row)
            sides = minimum(load(previous, row), load(previous, row + 1))
            store(cells, row + 1, gap * gap + minimum(load(corners, row), sides))
        cells[first] = cells[stop + 1] = np.inf
        if stop == rows:
            border[step - rows + 2] = cells[rows]

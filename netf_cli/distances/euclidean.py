"""Euclidean distance, from the differences themselves: a matrix product would blur near ties."""

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.distances.distance import Distance
from netf_cli.jit import kernel
from netf_cli.lanes import WIDTH, aligned_zeros, load, splat, total
from netf_cli.parallel import spread
from netf_cli.scaling import rescaled, safe_exponent

_ROWS_PER_TASK = 32
_ROWS_PER_PASS = 4


def as_points(collection: Collection) -> Floats:
    """Series of one length as (series, channels × length)."""
    by_channel = collection.data.reshape(len(collection.data), len(collection), -1)
    return by_channel.swapaxes(0, 1).reshape(len(collection), -1)


def euclidean_matrix(a: Collection, b: Collection, n_jobs: int = 1) -> Floats:
    """The distance of every series of `a` to every series of `b`, all of one length."""
    if len(set(a.lengths.tolist()) | set(b.lengths.tolist())) > 1:
        raise a.error("the Euclidean distance needs series of one length")
    exponent = safe_exponent(a.data, b.data)
    rows, columns = (_padded(rescaled(as_points(side), exponent)) for side in (a, b))

    def block(start: int) -> Floats:
        part = rows[start : start + _ROWS_PER_TASK]
        squares = np.empty((len(part), len(columns)))
        _summed_squares(part, columns, squares)
        return rescaled(np.sqrt(squares), -exponent)

    blocks = spread(block, range(0, len(rows), _ROWS_PER_TASK), n_jobs)
    return np.concatenate(list(blocks))[: len(a), : len(b)]


def _padded(points: Floats) -> Floats:
    count, size = points.shape
    shape = count + -count % _ROWS_PER_PASS, size + -size % WIDTH
    padded = aligned_zeros(shape[0] * shape[1]).reshape(shape)
    padded[:count, :size] = points
    return padded


@kernel
def _summed_squares(rows: Floats, columns: Floats, squares: Floats) -> None:
    size = rows.shape[1]
    for column in range(len(columns)):
        for row in range(0, len(rows), _ROWS_PER_PASS):
            sum0 = sum1 = sum2 = sum3 = splat(0.0)
            for place in range(0, size, WIDTH):
                other = load(columns, column * size + place)
                gap0 = load(rows, row * size + place) - other
                gap1 = load(rows, (row + 1) * size + place) - other
                gap2 = load(rows, (row + 2) * size + place) - other
                gap3 = load(rows, (row + 3) * size + place) - other
                sum0 += gap0 * gap0
                sum1 += gap1 * gap1
                sum2 += gap2 * gap2
                sum3 += gap3 * gap3
            squares[row, column], squares[row + 1, column] = total(sum0), total(sum1)
            squares[row + 2, column], squares[row + 3, column] = total(sum2), total(sum3)


ED = Distance(euclidean_matrix, points=as_points)

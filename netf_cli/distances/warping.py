"""Dynamic time warping: the square root of the summed squared differences along the best path."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Floats, Ints, checked_series
from netf_cli.distances.bundle import NO_WINDOW, Series
from netf_cli.distances.compression import kept_values
from netf_cli.distances.distance import Distance
from netf_cli.distances.pairs import Pairs, warp_pairs
from netf_cli.distances.single_pair import warp_pair
from netf_cli.errors import InputError
from netf_cli.lanes import WIDTH
from netf_cli.parallel import spread
from netf_cli.scaling import rescaled, safe_exponent

_CELLS_PER_TASK = 2**27
_PAIRS_PER_TASK = 2**16
_SKETCH_SHRINKS_BY = 8
_SKETCH_POINTS = 6, 48


def dtw(a: ArrayLike, b: ArrayLike, window: int | None = None) -> float:
    """The DTW distance between two series, of shapes (n,) and (m,), in linear memory.

    `window` is how many steps a point may be matched away from its own position: 0 gives the
    Euclidean distance. Unequal lengths widen it, on one side, by their difference.

    >>> dtw([0, 1, 2], [0, 0, 1, 1, 2])
    0.0
    >>> dtw([0, 3, 0, 0], [0, 0, 4, 0]), dtw([0, 3, 0, 0], [0, 0, 4, 0], window=0)
    (1.0, 5.0)
    """
    rows, columns = (checked_series(series, min_length=1)[0] for series in (a, b))
    return warp_pair(rows, columns, checked_window(window))


def checked_window(window: int | None) -> int:
    if window is None:
        return NO_WINDOW
    if not isinstance(window, Integral) or window < 0:
        raise InputError(f"the window must be a whole number of steps, 0 or more, not {window!r}")
    return min(int(window), NO_WINDOW)


def dtw_matrix(a: Collection, b: Collection, window: int | None = None, n_jobs: int = 1) -> Floats:
    """The DTW distance of every series of `a` to every series of `b`: (len(a), len(b)).

    Channels share one path. Passing one collection twice halves the work.

    >>> series = Collection.from_series([[0, 3, 0, 0], [0, 0, 4, 0, 0]])
    >>> dtw_matrix(series, series).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    if len(b) < min(len(a), WIDTH**2):  # Too few to fill the lanes well.
        return dtw_matrix(b, a, window, n_jobs).T.copy()
    by_length = np.argsort(b.lengths, kind="stable")  # A bundle takes as long as its longest lane.
    distances = _distances(a, b, np.broadcast_to(by_length, (len(a), len(b))), 0, window, n_jobs)
    return np.minimum(distances, distances.T) if a is b else distances


def dtw_search(
    a: Collection, b: Collection, keep: int, window: int | None = None, n_jobs: int = 1
) -> Floats:
    """As `dtw_matrix`, but what exceeds a row's `keep` lowest distances may be left infinite."""
    if len(b) <= max(keep, WIDTH):
        return dtw_matrix(a, b, window, n_jobs)
    # DTW on coarse sketches finds good neighbours early, and puts alike series in one bundle.
    length = b.lengths.mean()
    points = int(np.clip(length // _SKETCH_SHRINKS_BY, *_SKETCH_POINTS))
    coarse_window = math.ceil(checked_window(window) * points / length) if window else window
    guesses = dtw_matrix(_sketches(a, points), _sketches(b, points), coarse_window, n_jobs)
    return _distances(a, b, np.argsort(guesses), keep, window, n_jobs)


def _sketches(collection: Collection, points: int) -> Collection:
    """The means of `points` equal stretches of each series."""
    starts = collection.lengths[:, np.newaxis] * np.arange(points) // points
    starts = (starts + collection.offsets[:-1, np.newaxis]).ravel()
    sizes = np.maximum(np.diff(starts, append=collection.offsets[-1]), 1)
    means = np.add.reduceat(collection.data, starts, axis=1) / sizes
    return Collection(means, np.arange(len(collection) + 1) * points, collection.ids)


def _distances(
    a: Collection, b: Collection, order: Ints, keep: int, window: int | None, n_jobs: int
) -> Floats:
    """Warp each series of `a` against those of `b`, taken as its row of `order` says."""
    if len(a.data) != len(b.data):
        raise a.error(f"series of {len(a.data)} and {len(b.data)} channels cannot be compared")
    exponent, reach = safe_exponent(a.data, b.data), checked_window(window)
    queries, series = (Series(rescaled(side.data, exponent), side.offsets) for side in (a, b))
    distances = np.full((len(a), len(b)), np.inf)
    cells_per_row = int(a.lengths.mean() * b.offsets[-1])
    height = max(1, min(_CELLS_PER_TASK // cells_per_row, _PAIRS_PER_TASK // len(b)))

    def fill(top: int) -> None:
        columns = order[top : top + height].flatten()
        rows = top + np.arange(len(columns)) // len(b)
        if a is b and not keep:
            rows, columns = rows[rows <= columns], columns[rows <= columns]
        pairs = Pairs(rows, columns, np.full(len(rows), np.inf))
        costs = warp_pairs(queries, series, pairs, reach, keep)
        distances[rows, columns] = rescaled(np.sqrt(costs), -exponent)

    list(spread(fill, range(0, len(a), height), n_jobs))
    return distances


DTW = Distance(dtw_matrix, kept_values, dtw_search, takes_window=True)

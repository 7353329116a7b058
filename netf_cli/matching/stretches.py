"""The stretches within long series that are nearest to a query, exactly and in bounded memory."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances.sliding import sliding_bounds
from netf_cli.distances.warping import checked_window
from netf_cli.matching.candidates import Candidates
from netf_cli.parallel import spread
from netf_cli.scaling import standardised
from netf_cli.transform.spaces import Space

_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 10, 1 << 15
_CELLS_PER_BLOCK = 1 << 32  # about a second under DTW, so that Ctrl-C is heard
_POINTS_PER_BATCH = 1 << 15


def nearest_stretches(
    query: Collection, series: Collection, space: Space, top: int, barred: range = range(0)
) -> tuple[Ints, Floats]:
    """Where in `series.data` the best stretches start, and their distances to the one query.

    None holds a point of `barred`.
    """
    length, n_jobs = int(query.lengths[0]), space.n_jobs
    space, found = replace(space, n_jobs=1), Candidates(top, length)
    shape = standardised(replace(query, times=None, stamps=None))
    compressed, window = space.compress(shape), _bounded_window(space)

    def distances(starts: Ints) -> Floats:
        stretches = space.compress(standardised(cut(series, starts, length)))
        return space.matrix(compressed, stretches)[0]

    def search(block: range) -> None:
        data = series.data[:, block.start : block.stop + length - 1]
        if window is None:
            bounds, constant = np.zeros(len(block)), np.zeros(len(block), np.bool_)
        else:
            bounds, constant = sliding_bounds(shape.data, data, window, found.limit)
        rows = np.flatnonzero(bounds < found.limit)
        rows = rows[_allowed(block.start + rows, length, series.offsets, barred)]
        if len(flat := block.start + rows[constant[rows]]):
            found.add(flat, distances(flat[:1]).repeat(len(flat)))
        rows = rows[~constant[rows]]
        rows, size = rows[np.argsort(bounds[rows])], 1 + _POINTS_PER_BATCH // query.data.size
        while len(rows) and bounds[rows[0]] <= found.limit:
            starts, rows = block.start + rows[:size], rows[size:]
            found.add(starts, distances(starts))

    cells = query.data.size * (length if window is None else min(length, 2 * window + 1))
    blocks = list(_blocks(series.data.shape[1] - length + 1, cells))
    list(spread(search, blocks, n_jobs, stage="Searching"))
    return found.best()


def cut(series: Collection, starts: Ints, length: int) -> Collection:
    """The stretches that begin at these places in `series.data`, with their values only."""
    data = series.data.take((starts[:, np.newaxis] + np.arange(length)).ravel(), axis=1)
    offsets = np.arange(len(starts) + 1) * length
    return Collection(data, offsets, starts, channels=series.channels, source=series.source)


def _bounded_window(space: Space) -> int | None:
    """The window under which DTW is this distance; None if there is none."""
    if space.rho:
        return None
    if space.distance.takes_window:
        return checked_window(space.window)
    return 0 if space.distance.points else None


def _blocks(count: int, cells: int) -> Iterator[range]:
    """Small ones first: they are searched without a good limit."""
    first, largest = 0, min(_LARGEST_BLOCK, 1 + _CELLS_PER_BLOCK // cells)
    while first < count:
        stop = min(count, first + min(max(first, _FIRST_BLOCK), largest))
        yield range(first, stop)
        first = stop


def _allowed(starts: Ints, length: int, offsets: Ints, barred: range) -> np.ndarray:
    inside = starts + length <= offsets[np.searchsorted(offsets, starts, "right")]
    return inside & ((starts + length <= barred.start) | (starts >= barred.stop))

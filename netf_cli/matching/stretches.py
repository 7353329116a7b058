"""The stretches within long series that are nearest to a query, exactly and in bounded memory."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances.sliding import slack_of, sliding_bounds
from netf_cli.distances.warping import checked_window
from netf_cli.matching.candidates import Candidates
from netf_cli.parallel import spread
from netf_cli.scaling import standardised
from netf_cli.transform.spaces import Space

_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 10, 1 << 15
_CELLS_PER_BLOCK = 1 << 32  # about a second under DTW, so that Ctrl-C is heard
_BATCH_POINTS = 1 << 15


def nearest_stretches(
    query: Collection, series: Collection, space: Space, top: int, barred: range = range(0)
) -> tuple[Ints, Floats]:
    """Where in `series.data` the best stretches start, and their distances to the one query.

    None holds a point of `barred`.
    """
    length, alone = int(query.lengths[0]), replace(space, n_jobs=1)
    shape = standardised(replace(query, times=None, stamps=None))
    compressed, window = alone.compress(shape), _bounded_window(space)

    def measure(starts: Ints) -> Floats:
        batches = np.array_split(
            starts, min(len(starts), 1 + len(starts) * length // _BATCH_POINTS)
        )
        stretches = (standardised(_cut(series, batch, length)) for batch in batches)
        return np.concatenate(
            [alone.matrix(compressed, alone.compress(one))[0] for one in stretches]
        )

    found = Candidates(top, length, measure, slack_of(shape.data))

    def search(block: range) -> None:
        if window is None:
            starts = np.arange(block.start, block.stop)
            if len(starts := starts[_allowed(starts, length, series.offsets, barred)]):
                found.add(starts, measure(starts), exact=True)
            return
        data, limit = series.data[:, block.start : block.stop + length - 1], found.limit
        bounds, constant = sliding_bounds(shape.data, data, window, limit)
        rows = np.flatnonzero(bounds < limit)
        rows = rows[_allowed(block.start + rows, length, series.offsets, barred)]
        flat, varied = rows[constant[rows]], rows[~constant[rows]]
        if len(flat):  # They all tie, and may be millions.
            found.add(block.start + flat, measure(block.start + flat[:1]).repeat(len(flat)), True)
        found.add(block.start + varied, bounds[varied], exact=False)

    cells = query.data.size * (length if window is None else min(length, 2 * window + 1))
    blocks = list(_blocks(series.data.shape[1] - length + 1, cells))
    list(spread(search, blocks, space.n_jobs, stage="Searching"))
    return found.best()


def _cut(series: Collection, starts: Ints, length: int) -> Collection:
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


def _allowed(starts: Ints, length: int, offsets: Ints, barred: range) -> NDArray[np.bool_]:
    inside = starts + length <= offsets[np.searchsorted(offsets, starts, "right")]
    return inside & ((starts + length <= barred.start) | (starts >= barred.stop))

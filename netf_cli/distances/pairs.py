"""DTW for a list of pairs, eight at a time: what matrices, searches and k-means are made of."""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.distances.bundle import Bundle, Series, new_bundle, set_lanes, set_query
from netf_cli.distances.paths import Pulls, add_pulls
from netf_cli.distances.sweep import Moves, sweep
from netf_cli.jit import inline, kernel
from netf_cli.lanes import WIDTH

# Well under a second's work, so that Ctrl-C is heard.
_CELLS_PER_CALL = 2**32


class Pairs(NamedTuple):
    """Pairs of a query and a series. Those of one query stand together, to share a bundle."""

    queries: Ints
    series: Ints
    costs: Floats
    """Going in, the highest cost of interest. Coming out, the cost, or infinity for one higher."""


def warp_pairs(
    queries: Series,
    series: Series,
    pairs: Pairs,
    window: int,
    keep: int = 0,
    paths: tuple[Moves, Pulls] | tuple[None, None] = (None, None),
) -> Floats:
    """Fill and return `pairs.costs`, the summed squares along each pair's best path.

    With `keep`, only each query's `keep` lowest costs, and those equal to them, are of interest.
    With `paths`, the path of each pair that comes out finite is added to the pulls.
    """
    longest = int(max(np.diff(queries.offsets).max(), np.diff(series.offsets).max()))
    bundle = new_bundle(len(series.data), longest, window)
    size = WIDTH * (_CELLS_PER_CALL // (bundle.values.size * longest) + 1)
    for start in range(0, len(pairs.costs), size):
        part = Pairs._make(array[start : start + size] for array in pairs)
        _warp_pairs(bundle, queries, series, part, np.empty(keep), *paths)
    return pairs.costs


@kernel
def _warp_pairs(
    bundle: Bundle,
    queries: Series,
    series: Series,
    pairs: Pairs,
    lowest: Floats,
    moves: Moves | None,
    pulls: Pulls,
) -> None:
    stop = 0
    while stop < len(pairs.costs):
        start, query = stop, pairs.queries[stop]
        while stop < len(pairs.costs) and pairs.queries[stop] == query:
            stop += 1
        columns = set_query(bundle, queries, query, series, pairs.series[start:stop])
        for rank in range(len(lowest)):
            lowest[rank] = np.inf
        for first in range(start, stop, WIDTH):
            chosen = pairs.series[first : min(first + WIDTH, stop)]
            to_beat = lowest[-1] if len(lowest) else np.inf
            for lane in range(len(chosen)):
                bundle.limits[lane] = min(pairs.costs[first + lane], to_beat)
            shortest, longest = set_lanes(bundle, columns, series, chosen)
            sweep(bundle, shortest, longest, columns, moves)
            if moves is not None:
                add_pulls(bundle, shortest, longest, columns, moves, pulls, queries.offsets[query])
            for lane in range(len(chosen)):
                pairs.costs[first + lane] = bundle.costs[lane]
                _insert_among(lowest, bundle.costs[lane])


@inline
def _insert_among(lowest: Floats, cost: float) -> None:
    """Put `cost` among the sorted `lowest`, dropping the highest."""
    rank = len(lowest)
    while rank > 0 and cost < lowest[rank - 1]:
        if rank < len(lowest):
            lowest[rank] = lowest[rank - 1]
        rank -= 1
        lowest[rank] = cost

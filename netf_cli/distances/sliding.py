"""A query against every z-scored stretch of a series, by DTW or the Euclidean distance.

Lanes take stretches that start at adjacent points. Most end at Keogh's bound after a few points, as
in Rakthanmanon et al. (2012). The results are lower bounds, a little under the true distances.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.distances.bundle import Bundle, Series, new_bundle, set_bounds, set_query
from netf_cli.distances.sweep import sweep
from netf_cli.jit import inline, kernel, routine
from netf_cli.lanes import WIDTH, below, load, maximum, splat, store
from netf_cli.scaling import rescaled, safe_exponent

_SLACK = 1e-6  # per point: far above the rounding of a z-score
_TRACE = 1e-300  # what any difference adds to a sum of squares, so that only constants have none
_TOO_FINE = 1e-280
_POINTS_PER_CHECK = 8


class _Scoring(NamedTuple):
    """A stretch's z-scores are `(values - pivot - mean) * factor`. All are (channels, points)."""

    values: Floats
    pivots: Floats
    means: Floats
    factors: Floats


def slack_of(query: Floats) -> float:
    """How far the bounds are kept under the distances."""
    return float(_SLACK * np.sqrt(query.size))


def sliding_bounds(
    query: Floats, data: Floats, window: int, limit: float
) -> tuple[Floats, NDArray[np.bool_]]:
    """For each start in `data`, at most its distance to `query`; and whether it is constant.

    Both are (channels, points), and `query` is z-scored. A window of 0 is the Euclidean distance.
    For a stretch that is farther than `limit`, the bound may be anything from `limit` up.
    """
    length, count = query.shape[1], data.shape[1] - query.shape[1] + 1
    room = np.zeros((4, len(data), data.shape[1] + length + WIDTH))
    scoring, slack = _Scoring(*room), slack_of(query)
    for values, channel in zip(scoring.values, data, strict=True):
        values[: len(channel)] = rescaled(channel, safe_exponent(channel))
    costs = np.full(count + -count % WIDTH, (limit + 2 * slack) ** 2)
    queries = Series(query.copy(), np.array([0, length]))
    bundle = new_bundle(len(data), length, window)
    unwalled = bundle._replace(walls=bundle.walls[:0])
    _slide(bundle, unwalled, queries, np.zeros(1, np.int64), scoring, costs)
    factors = scoring.factors[:, :count]
    bounds = np.sqrt(costs[:count]) - slack
    bounds[np.isnan(factors).any(axis=0)] = 0
    return bounds, (factors == 0).all(axis=0)


@kernel
def _slide(
    bundle: Bundle, unwalled: Bundle, queries: Series, only: Ints, scoring: _Scoring, costs: Floats
) -> None:
    """Going in, `costs` are the highest of interest.

    Without its walls the window is up to three points wider, and quicker to sweep. That is a second
    bound, for the series on which Keogh's says little.
    """
    length = set_query(bundle, queries, only[0], queries, only)
    store(bundle.lengths, 0, splat(float(length)))
    for channel in range(len(scoring.values)):
        for first in range(0, len(costs), length):
            _score_run(scoring, channel, first, length)
    for first in range(0, len(costs), WIDTH):
        limits = load(costs, first)
        store(costs, first, _envelope_costs(bundle, scoring, first, length, limits))
        if not bundle.window or not below(load(costs, first), limits):
            continue
        for row in range(1, length):
            paid = load(bundle.remaining, row * WIDTH)
            store(bundle.remaining, row * WIDTH, load(costs, first) - paid)
        store(bundle.limits, 0, limits)
        sweep(unwalled, length, length, length, None)
        if len(bundle.walls) and below(load(bundle.costs, 0), limits):
            store(bundle.limits, 0, limits)
            set_bounds(bundle, length, length, length)
            sweep(bundle, length, length, length, None)
        store(costs, first, load(bundle.costs, 0))


@routine
def _score_run(scoring: _Scoring, channel: int, first: int, length: int) -> None:
    """Means and factors of the `length` stretches that hold the last point of the one at `first`.

    Sums run outward from that point and are measured from it. So nothing outside a stretch enters
    its sums, and neither an offset nor a spike nearby costs any digits.
    """
    values = scoring.values[channel, first:]
    means, factors = scoring.means[channel, first:], scoring.factors[channel, first:]
    pivot = values[length - 1]
    total = squares = 0.0
    for start in range(length - 1, -1, -1):
        gap = values[start] - pivot
        total, squares = total + gap, squares + (gap * gap + _TRACE * (gap != 0))
        means[start], factors[start] = total, squares
    total = squares = 0.0
    for start in range(length):
        gap = values[length - 1 + start] - pivot
        total, squares = total + gap, squares + (gap * gap + _TRACE * (gap != 0))
        means[start] += total
        factors[start] += squares
    pivots = scoring.pivots[channel, first:]
    for start in range(length):
        mean, squares = means[start] / length, factors[start]
        factor = 1 / np.sqrt(squares / length - mean * mean) if squares > _TOO_FINE else np.nan
        pivots[start], means[start], factors[start] = pivot, mean, factor if squares else 0.0


@inline
def _envelope_costs(bundle: Bundle, scoring: _Scoring, first: int, length: int, limits: Any) -> Any:
    """Keogh's bound for eight stretches, given up once all are past their limits.

    If it is not given up, their z-scores are left in the bundle, and `remaining` has what was paid
    before each row of the last channel.
    """
    costs = zero = splat(0.0)
    for channel in range(len(scoring.values)):
        at = channel * scoring.values.shape[1] + first
        pivots, means = load(scoring.pivots, at), load(scoring.means, at)
        factors, lanes = load(scoring.factors, at), bundle.values[channel]
        highest, lowest = bundle.envelope[0, channel], bundle.envelope[1, channel]
        for row in range(length):
            z = (load(scoring.values, at + row) - pivots - means) * factors
            store(lanes, row * WIDTH, z)
            gap = maximum(maximum(z - splat(highest[row]), splat(-lowest[row]) - z), zero)
            store(bundle.remaining, row * WIDTH, costs)
            costs += gap * gap
            if row % _POINTS_PER_CHECK == _POINTS_PER_CHECK - 1 and not below(costs, limits):
                return costs
    return costs

"""Lloyd's k-means on series under any distance, which a `Geometry` supplies with its centres.

A cost is a squared distance. Every series knows its cost to its own centre, and that is the limit
past which its cost to another is of no interest. Pairs in which neither centre moved are skipped.
"""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from netf_cli.cluster.result import Partition, largest_first
from netf_cli.collection import Floats, Ints
from netf_cli.distances.bundle import Series
from netf_cli.distances.pairs import Pairs
from netf_cli.parallel import spread
from netf_cli.scaling import rescaled


class State(NamedTuple):
    """One run, changed in place."""

    centres: list[Floats]
    """Each (channels, points)."""
    labels: Ints
    costs: Floats
    """(series,), to their own centres."""
    unsettled: NDArray[np.bool_]
    """(k,): whether the centre may yet get better."""


class Geometry(Protocol):
    series: Series
    exponent: int
    """`series`, centres and distances are the true ones times 2**exponent."""

    def costs(self, centres: list[Floats], pairs: Pairs) -> Floats:
        """The cost of each pair of centre and series; it may be infinite if above its limit."""

    def improve(self, state: State, random: np.random.Generator) -> None:
        """Move the unsettled centres, update their members' costs, and mark those now settled."""


def series_kmeans(
    geometry: Geometry, k: int, starts: int, seed: int, max_iter: int, n_jobs: int
) -> Partition:
    """The best of `starts` runs, its clusters numbered by `largest_first`."""
    generators = np.random.default_rng(seed).spawn(starts)
    runs = spread(
        lambda random: _run(geometry, k, max_iter, random), generators, n_jobs, stage="k-means"
    )
    best = min(runs, key=lambda run: run.inertia)
    labels = largest_first(best.labels)
    old_numbers = best.labels[np.unique(labels, return_index=True)[1]]
    centres = [rescaled(best.centres[old], -geometry.exponent) for old in old_numbers]
    inertia = float(rescaled(np.array(best.inertia), -2 * geometry.exponent))
    return Partition(labels, centres, inertia, best.iterations)


def _run(geometry: Geometry, k: int, max_iter: int, random: np.random.Generator) -> Partition:
    centres, labels, costs, unsettled = state = _seed(geometry, k, random)
    iterations = 0
    while unsettled.any() and iterations < max_iter:
        moved, before = unsettled.copy(), labels.copy()
        geometry.improve(state, random)
        while moved.any():
            _reassign(geometry, state, moved)
            moved = _refill(geometry, state)
        changed = labels != before
        unsettled[labels[changed]] = unsettled[before[changed]] = True
        iterations += 1
    return Partition(labels, centres, costs.sum(), iterations)


def _seed(geometry: Geometry, k: int, random: np.random.Generator) -> State:
    """Greedy k-means++: each seed is the best of a few series, drawn by their costs."""
    count = len(geometry.series.offsets) - 1
    labels, costs = np.zeros(count, dtype=np.int64), np.full(count, np.inf)
    seeds: list[int] = []
    weights: Floats = np.ones(count)
    tries = 4 + int(math.log(k))
    for index in range(k):
        drawn = random.choice(count, tries, p=weights / weights.sum())
        trials = _costs_where(
            geometry, [*map(geometry.series.one, drawn)], np.ones((tries, count), np.bool_), costs
        )
        best = np.minimum(trials, costs).sum(axis=1).argmin()
        seeds.append(drawn[best])
        labels[trials[best] < costs] = labels[drawn[best]] = index
        costs = np.minimum(trials[best], costs)
        costs[seeds] = 0.0
        weights = costs if costs.any() else np.where(np.bincount(seeds, minlength=count), 0.0, 1.0)
    return State([*map(geometry.series.one, seeds)], labels, costs, np.ones(k, dtype=np.bool_))


def _costs_where(
    geometry: Geometry, centres: list[Floats], wanted: NDArray[np.bool_], limits: Floats
) -> Floats:
    """Costs (centres, series); infinite where not wanted, and perhaps where over the limit."""
    # Series in order of length and limit: the lanes of a bundle then last about equally long.
    order = np.lexsort((limits, np.diff(geometry.series.offsets)))
    rows, places = np.divmod(np.flatnonzero(wanted[:, order]), len(order))
    columns = order[places]
    costs = np.full(wanted.shape, np.inf)
    costs[rows, columns] = geometry.costs(centres, Pairs(rows, columns, limits[columns]))
    return costs


def _reassign(geometry: Geometry, state: State, moved: NDArray[np.bool_]) -> None:
    centres, labels, costs, _ = state
    wanted = (moved[:, np.newaxis] | moved[labels]) & (costs > 0)
    wanted[labels, np.arange(len(labels))] = False
    others = _costs_where(geometry, centres, wanted, costs)
    better = others.min(axis=0) < costs
    labels[better], costs[better] = others[:, better].argmin(axis=0), others[:, better].min(axis=0)


def _refill(geometry: Geometry, state: State) -> NDArray[np.bool_]:
    """Restart each empty cluster from the costliest series that can be spared; say which."""
    centres, labels, costs, _ = state
    empty = np.bincount(labels, minlength=len(centres)) == 0
    for index in np.flatnonzero(empty):
        spare = int(np.where(np.bincount(labels)[labels] > 1, costs, -1).argmax())
        centres[index], labels[spare], costs[spare] = geometry.series.one(spare), index, 0.0
    return empty

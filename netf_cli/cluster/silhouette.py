"""The average silhouette in linear memory, for several partitions in one pass over the distances.

Points are sorted so that those which all partitions keep together form a run. The distances from
32 points to a run are summed once, and that sum goes to one cluster of each partition.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.cluster.euclidean.panels import padded_points, put_in_panel, zeros
from netf_cli.cluster.result import largest_first
from netf_cli.collection import Floats, Ints, offsets_of
from netf_cli.jit import inline, kernel, routine
from netf_cli.lanes import WIDE, load_wide, splat_wide, store, times_plus
from netf_cli.parallel import spread

EXACT_UP_TO = 20_000
SAMPLE_SIZE = 5_000
"""Past `EXACT_UP_TO`, the average is over so many points, each still measured against all."""

_WORK_PER_CALL = 500_000_000  # pairs × coordinates: some hundredths of a second
_BATCH = 30  # points whose distances to the panel stay in the fastest cache; a multiple of 3


class _Runs(NamedTuple):
    """The clusters of all partitions are numbered in one sequence."""

    order: Ints
    """(points,), run after run."""
    offsets: Ints
    run_of: Ints
    """(points,)."""
    clusters: Ints
    """(runs, partitions)."""
    first_cluster: Ints
    """(partitions + 1,)."""
    sizes: Ints


def silhouettes(
    points: ArrayLike, partitions: Sequence[ArrayLike], n_jobs: int | None = 1
) -> Floats:
    """Each partition's average silhouette. A point alone counts 0; a single cluster gives NaN.

    >>> silhouettes([[0], [0], [4], [4]], [[0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 0]]).tolist()
    [1.0, -0.5, nan]
    """
    padded, dimensions, _ = padded_points(points)
    numbered = [largest_first(partition) for partition in partitions]
    distinct = {partition.tobytes(): partition for partition in numbered}
    runs = _runs_of(np.array(list(distinct.values())))
    scored = np.arange(len(padded))
    if len(scored) > EXACT_UP_TO:
        scored = np.random.default_rng(0).choice(scored, SAMPLE_SIZE, replace=False)

    def summed(rows: Ints) -> Floats:
        panel, sums = zeros(dimensions, WIDE), zeros(len(runs.sizes), WIDE)
        totals = np.zeros(len(distinct))
        _add_silhouettes(padded, rows, runs, panel, zeros(_BATCH * WIDE), sums, totals)
        return totals

    per_call = WIDE * (1 + _WORK_PER_CALL // (1 + WIDE * padded.size))
    calls = [scored[first : first + per_call] for first in range(0, len(scored), per_call)]
    means = np.sum(list(spread(summed, calls, n_jobs)), axis=0) / len(scored)
    means[np.diff(runs.first_cluster) == 1] = np.nan
    mean_of = dict(zip(distinct, means, strict=True))
    return np.array([mean_of[partition.tobytes()] for partition in numbered])


def _runs_of(partitions: Ints) -> _Runs:
    run_of = np.zeros(partitions.shape[1], dtype=np.int64)
    for partition in partitions:
        _, run_of = np.unique(run_of * len(run_of) + partition, return_inverse=True)
    order, offsets = np.argsort(run_of, kind="stable"), offsets_of(np.bincount(run_of))
    first_cluster = offsets_of(partitions.max(axis=1) + 1)
    clusters = np.ascontiguousarray(partitions[:, order[offsets[:-1]]].T + first_cluster[:-1])
    sizes = np.concatenate([np.bincount(partition) for partition in partitions])
    return _Runs(order, offsets, run_of, clusters, first_cluster, sizes)


@kernel
def _add_silhouettes(
    points: Floats,
    rows: Ints,
    runs: _Runs,
    panel: Floats,
    distances: Floats,
    sums: Floats,
    totals: Floats,
) -> None:
    for first in range(0, len(rows), WIDE):
        some = rows[first : first + WIDE]
        for place in range(len(some)):
            put_in_panel(panel, place, points[some[place]])
        _sum_distances(points, runs, panel, distances, sums)
        for place in range(len(some)):
            for partition in range(len(totals)):
                totals[partition] += _width(runs, partition, some[place], sums[:, place])


@routine
def _sum_distances(
    points: Floats, runs: _Runs, panel: Floats, distances: Floats, sums: Floats
) -> None:
    """Sum the distances from each point of the panel to the members of each cluster."""
    for cluster in range(len(sums)):
        store(sums, cluster * WIDE, splat_wide(0.0))
    run, to_run = 0, splat_wide(0.0)
    for first in range(0, len(points), _BATCH):
        rows = runs.order[first : first + _BATCH]
        _measure(points, rows, panel, distances)
        for index in range(len(rows) * WIDE):
            distances[index] = math.sqrt(distances[index])
        for slot in range(len(rows)):
            to_run += load_wide(distances, slot * WIDE)
            if first + slot + 1 == runs.offsets[run + 1]:
                for cluster in runs.clusters[run]:
                    store(sums, cluster * WIDE, load_wide(sums, cluster * WIDE) + to_run)
                run, to_run = run + 1, splat_wide(0.0)


@inline
def _measure(points: Floats, rows: Ints, panel: Floats, squares: Floats) -> None:
    """Write each row's squared distances to the panel. Three rows share each load of it."""
    last = len(rows) - 1
    for slot in range(0, len(rows), 3):
        a, b = points[rows[slot]], points[rows[min(slot + 1, last)]]
        c = points[rows[min(slot + 2, last)]]
        to_a = to_b = to_c = splat_wide(0.0)
        for axis in range(len(panel)):
            others = load_wide(panel, axis * WIDE)
            to_a = _with_square(to_a, others, a[axis])
            to_b = _with_square(to_b, others, b[axis])
            to_c = _with_square(to_c, others, c[axis])
        store(squares, slot * WIDE, to_a)
        store(squares, (slot + 1) * WIDE, to_b)
        store(squares, (slot + 2) * WIDE, to_c)


@inline
def _with_square(summed: Any, others: Any, value: float) -> Any:
    gaps = others - splat_wide(value)
    return times_plus(gaps, gaps, summed)


@routine
def _width(runs: _Runs, partition: int, point: int, sums: Floats) -> float:
    """One point's silhouette, from its summed distances to each cluster."""
    own = runs.clusters[runs.run_of[point], partition]
    if runs.sizes[own] == 1:
        return 0.0
    within, between = sums[own] / (runs.sizes[own] - 1), math.inf
    for cluster in range(runs.first_cluster[partition], runs.first_cluster[partition + 1]):
        if cluster != own:
            between = min(between, sums[cluster] / runs.sizes[cluster])
    return 0.0 if between == within else (between - within) / max(between, within)

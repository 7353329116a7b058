"""k-means from many starts: greedy k-means++ seeds, then Lloyd's iterations until no point moves.

Most points are not measured again (after Hamerly 2010). A point's margin is how much farther its
second nearest centre is than its own. An iteration shrinks that by at most the shift of its own
centre plus the largest shift of another, and `drift` adds these up for each cluster. The invariant:
while `drift[label] <= safe_until[point]`, no other centre is nearer to the point than its own.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.cluster.euclidean.panels import BATCH, measure, padded_points, zeros
from netf_cli.cluster.euclidean.seeding import Seeding, new_seeding, random_draws, sow
from netf_cli.cluster.result import Partition, check_k, largest_first
from netf_cli.collection import Floats, Ints
from netf_cli.jit import inline, kernel, routine
from netf_cli.lanes import WIDTH, least, load, minimum, splat, store, total
from netf_cli.parallel import spread

MAX_ITERATIONS = 300
_WORK_PER_CALL = 20_000_000  # points × coordinates × centres: some hundredths of a second


class _Clusters(NamedTuple):
    labels: Ints
    safe_until: Floats
    centres: Floats
    sums: Floats
    sizes: Ints
    drift: Floats
    shifts: Floats
    panels: Floats
    """(ceil(k / 8), coordinates, 8): the centres again. Spare lanes are infinitely far away."""


class _Scratch(NamedTuple):
    seeding: Seeding
    doubtful: Ints
    to_centres: Floats
    hide: Floats
    """Zeros around one infinity; loaded at the right offset, it hides one centre from a minimum."""


def kmeans(
    points: ArrayLike,
    k: int,
    starts: int,
    seed: int,
    n_jobs: int | None = 1,
    max_iter: int = MAX_ITERATIONS,
) -> Partition:
    """The best of `starts` runs of k-means on (points, coordinates). No cluster is empty.

    >>> found = kmeans([[0.0], [10.0], [11.0], [12.0]], k=2, starts=5, seed=0)
    >>> found.labels.tolist(), found.centres.tolist(), found.inertia
    ([1, 0, 0, 0], [[11.0], [0.0]], 2.0)
    """
    padded, dimensions, exponent = padded_points(points)
    check_k(k, len(padded))
    draws = random_draws(starts, k, seed)

    def best_of(some_draws: Floats) -> Partition:
        clusters, scratch = _workspace(padded, dimensions, k)
        labels, centres = np.empty_like(clusters.labels), np.empty_like(clusters.centres)
        found = _run_starts(padded, some_draws, int(max_iter), clusters, scratch, labels, centres)
        return Partition(labels, centres, *found)

    per_call = 1 + _WORK_PER_CALL // (1 + padded.size * max(k, WIDTH))
    calls = [draws[first : first + per_call] for first in range(0, starts, per_call)]
    best = min(spread(best_of, calls, n_jobs), key=lambda run: run.inertia)
    labels = largest_first(best.labels)
    centres = np.empty((k, dimensions))
    centres[labels[np.unique(best.labels, return_index=True)[1]]] = best.centres[:, :dimensions]
    with np.errstate(over="ignore"):
        inertia = float(np.ldexp(best.inertia, 2 * exponent))
    return Partition(labels, np.ldexp(centres, exponent), inertia, best.iterations)


def _workspace(points: Floats, dimensions: int, k: int) -> tuple[_Clusters, _Scratch]:
    count, width = points.shape
    n_panels = -(-k // WIDTH)
    clusters = _Clusters(
        labels=np.zeros(count, dtype=np.int64),
        safe_until=zeros(count),
        centres=zeros(k, width),
        sums=zeros(k, width),
        sizes=np.zeros(k, dtype=np.int64),
        drift=zeros(k),
        shifts=zeros(k),
        panels=zeros(n_panels, dimensions, WIDTH),
    )
    scratch = _Scratch(
        seeding=new_seeding(count, dimensions),
        doubtful=np.zeros(count, dtype=np.int64),
        to_centres=zeros(n_panels, BATCH, WIDTH),
        hide=zeros(k + n_panels * WIDTH),
    )
    clusters.panels[:] = scratch.hide[k] = np.inf
    return clusters, scratch


@kernel
def _run_starts(
    points: Floats,
    draws: Floats,
    max_iter: int,
    clusters: _Clusters,
    scratch: _Scratch,
    best_labels: Ints,
    best_centres: Floats,
) -> tuple[float, int]:
    best = (math.inf, 0)
    for start in range(len(draws)):
        _start(points, draws[start], clusters, scratch.seeding)
        iterations, moved = 0, True
        while moved and iterations < max_iter:
            _move_centres(clusters)
            moved = _reassign(points, clusters, scratch)
            iterations += 1
        if not moved:
            # Fresh sums carry no rounding from the way here: one partition has one inertia.
            _add_up(points, clusters)
            _move_centres(clusters)
        inertia = _inertia(points, clusters)
        if inertia < best[0]:
            best = (inertia, iterations)
            for point in range(len(points)):
                best_labels[point] = clusters.labels[point]
            for centre in range(len(best_centres)):
                for axis in range(points.shape[1]):
                    best_centres[centre, axis] = clusters.centres[centre, axis]
    return best


@routine
def _start(points: Floats, draws: Floats, clusters: _Clusters, seeding: Seeding) -> None:
    sow(points, draws, seeding, clusters.panels, clusters.labels)
    for centre in range(len(clusters.drift)):
        clusters.drift[centre] = 0.0
    for point in range(len(points)):
        margin = math.sqrt(seeding.second[point]) - math.sqrt(seeding.nearest[point])
        clusters.safe_until[point] = margin
    _add_up(points, clusters)


@routine
def _add_up(points: Floats, clusters: _Clusters) -> None:
    """Sum each cluster afresh. An empty one, whose seed repeats another, takes a spare point."""
    for centre in range(len(clusters.sizes)):
        clusters.sizes[centre] = 0
        for axis in range(points.shape[1]):
            clusters.sums[centre, axis] = 0.0
    for point in range(len(points)):
        _count_in(points[point], clusters, clusters.labels[point], 1)
    spare = len(points) - 1
    for centre in range(len(clusters.sizes)):
        if clusters.sizes[centre] == 0:
            while clusters.sizes[clusters.labels[spare]] == 1:
                spare -= 1
            _transfer(points, spare, clusters, centre)


@inline
def _count_in(point: Floats, clusters: _Clusters, centre: int, sign: int) -> None:
    clusters.sizes[centre] += sign
    sums = clusters.sums[centre]
    for axis in range(0, len(point), WIDTH):
        store(sums, axis, load(sums, axis) + splat(sign) * load(point, axis))


@routine
def _transfer(points: Floats, point: int, clusters: _Clusters, centre: int) -> None:
    _count_in(points[point], clusters, clusters.labels[point], -1)
    _count_in(points[point], clusters, centre, 1)
    clusters.labels[point] = centre
    clusters.safe_until[point] = -math.inf


@routine
def _move_centres(clusters: _Clusters) -> None:
    largest = runner_up = 0.0
    for centre in range(len(clusters.sizes)):
        panel, place = clusters.panels[centre // WIDTH], centre % WIDTH
        square = 0.0
        for axis in range(len(panel)):
            mean = clusters.sums[centre, axis] / clusters.sizes[centre]
            step = mean - panel[axis, place]
            square += step * step
            panel[axis, place] = clusters.centres[centre, axis] = mean
        shift = clusters.shifts[centre] = math.sqrt(square)
        largest, runner_up = max(largest, shift), max(runner_up, min(largest, shift))
    for centre in range(len(clusters.sizes)):
        shift = clusters.shifts[centre]
        clusters.drift[centre] += shift + (runner_up if shift == largest else largest)


@routine
def _reassign(points: Floats, clusters: _Clusters, scratch: _Scratch) -> bool:
    """Measure the points whose margins are used up; say whether any of them changed cluster."""
    count = 0
    for point in range(len(points)):
        # Unsigned indices spare the test for negative ones.
        scratch.doubtful[np.uintp(count)] = point
        count += clusters.drift[np.uintp(clusters.labels[point])] > clusters.safe_until[point]
    moved = False
    for first in range(0, count, BATCH):
        rows = scratch.doubtful[first : min(first + BATCH, count)]
        for panel in range(len(clusters.panels)):
            measure(points, rows, clusters.panels[panel], scratch.to_centres[panel])
        for slot in range(len(rows)):
            point = rows[slot]
            label = clusters.labels[point]
            own = scratch.to_centres[label // WIDTH, slot, label % WIDTH]
            other = _least_but(label, slot, len(clusters.sizes), scratch)
            if own <= other:
                margin = math.sqrt(other) - math.sqrt(own)
                clusters.safe_until[point] = clusters.drift[label] + margin
            elif clusters.sizes[label] > 1:
                _transfer(points, point, clusters, _centre_at(other, slot, scratch))
                moved = True
    return moved


@inline
def _least_but(hidden: int, slot: int, k: int, scratch: _Scratch) -> float:
    lowest = splat(math.inf)
    for panel in range(len(scratch.to_centres)):
        squares = load(scratch.to_centres, (panel * BATCH + slot) * WIDTH)
        lowest = minimum(lowest, squares + load(scratch.hide, k - hidden + panel * WIDTH))
    return least(lowest)


@inline
def _centre_at(square: float, slot: int, scratch: _Scratch) -> int:
    centre = 0
    while scratch.to_centres[centre // WIDTH, slot, centre % WIDTH] != square:
        centre += 1
    return centre


@routine
def _inertia(points: Floats, clusters: _Clusters) -> float:
    squares = splat(0.0)
    for point in range(len(points)):
        for axis in range(0, points.shape[1], WIDTH):
            step = load(points[point], axis) - load(clusters.centres[clusters.labels[point]], axis)
            squares += step * step
    return total(squares)

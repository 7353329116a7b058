"""Greedy k-means++ (Arthur and Vassilvitskii 2007), with the candidates for a seed in one panel.

Each seed is the best of a few points drawn in proportion to their squared distance from the seeds
so far. Weighing them measures every point, so the first assignment of k-means comes for free.
"""

import math
from typing import NamedTuple

import numpy as np

from netf_cli.cluster.euclidean.panels import AT_ONCE, measure, put_in_panel, zeros
from netf_cli.collection import Floats, Ints
from netf_cli.jit import inline, routine
from netf_cli.lanes import WIDTH, lane, load, minimum, splat


class Seeding(NamedTuple):
    """The room that `sow` works in."""

    every_row: Ints
    nearest: Floats
    """(points,), the squared distance to the nearest seed."""
    second: Floats
    cumulative: Floats
    """(points,), the running sum of `nearest`."""
    candidates: Ints
    panel: Floats
    to_candidates: Floats


def new_seeding(count: int, dimensions: int) -> Seeding:
    return Seeding(
        every_row=np.arange(count, dtype=np.int64),
        nearest=zeros(count),
        second=zeros(count),
        cumulative=zeros(count),
        candidates=np.zeros(WIDTH, dtype=np.int64),
        panel=zeros(dimensions, WIDTH),
        to_candidates=zeros(count + AT_ONCE, WIDTH),
    )


def random_draws(starts: int, k: int, seed: int) -> Floats:
    """(starts, k, candidates): all the chance in k-means, so that threads cannot change it."""
    # More candidates than this would make the starts too much alike.
    candidates = min(WIDTH, 2 + int(math.log(k)))
    return np.random.default_rng(seed).random((starts, k, candidates))


@routine
def sow(points: Floats, draws: Floats, seeding: Seeding, panels: Floats, labels: Ints) -> None:
    """Put one start's seeds in `panels`, and label each point with its nearest."""
    nearest, second = seeding.nearest, seeding.second
    for point in range(len(points)):
        labels[point] = 0
        seeding.cumulative[point] = point + 1
        nearest[point] = second[point] = math.inf
    for centre in range(len(draws)):
        best = _best_candidate(points, draws[centre, : draws.shape[1] if centre else 1], seeding)
        put_in_panel(panels[centre // WIDTH], centre % WIDTH, points[seeding.candidates[best]])
        running = 0.0
        for point in range(len(points)):
            square, before = seeding.to_candidates[point, best], nearest[point]
            labels[point] = max(labels[point], centre * (square < before))  # without a branch
            second[point] = min(second[point], max(square, before))
            nearest[point] = min(square, before)
            running += min(square, before)
            seeding.cumulative[point] = running


@routine
def _best_candidate(points: Floats, draws: Floats, seeding: Seeding) -> int:
    """Draw the candidates, and return the lane of the one that would lower the inertia most."""
    for place in range(len(draws)):
        drawn = _first_above(seeding.cumulative, draws[place] * seeding.cumulative[-1])
        seeding.candidates[place] = drawn
        put_in_panel(seeding.panel, place, points[drawn])
    measure(points, seeding.every_row, seeding.panel, seeding.to_candidates)
    inertias = splat(0.0)
    for point in range(len(points)):
        squares = load(seeding.to_candidates, point * WIDTH)
        inertias += minimum(squares, splat(seeding.nearest[point]))
    best = 0
    for place in range(1, len(draws)):
        if lane(inertias, place) < lane(inertias, best):
            best = place
    return best


@inline
def _first_above(rising: Floats, value: float) -> int:
    low, high = 0, len(rising) - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (low, middle) if rising[middle] > value else (middle + 1, high)
    return low

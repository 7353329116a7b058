"""From distinct series to their map: landmarks, islands, the mainland's clusters, and places."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from netf_cli import progress
from netf_cli.cluster.landmarks import (
    QUICK_VIEWS,
    VIEWS,
    Projection,
    Seen,
    coordinates_of,
    shape_distances,
    sketches_of,
)
from netf_cli.cluster.views.copies import Landmarks, draw_landmarks, without_near_copies
from netf_cli.cluster.views.fusion import neighbour_graph
from netf_cli.cluster.views.islands import VALUES, find_islands, island_of
from netf_cli.cluster.views.mainland import LARGEST_K, Mainland, Outcome, Sight
from netf_cli.cluster.views.placing import Atlas, Regression
from netf_cli.cluster.views.separation import WEAK
from netf_cli.cluster.views.sketch import ValueSketch
from netf_cli.collection import Collection, Floats, Ints, Mask


class Found(NamedTuple):
    """Its arrays, but for the centres, have a row for each series."""

    atlas: Atlas
    points: Floats
    centres: Floats
    strays: Mask
    """On an island for which no cluster was left."""
    weights: dict[str, float]
    separation: float
    k_scores: dict[int, float]
    runners_up: list[Ints]


class Survey:
    """All the series in the quick views, and which of them are landmarks or on islands."""

    def __init__(
        self, series: Collection, counts: Ints, k: int | None, seed: int, n_jobs: int | None
    ) -> None:
        self._series, self._seed, self._n_jobs = series, seed, n_jobs
        drawn = draw_landmarks(counts, seed)
        self.values = ValueSketch(series.take(drawn.rows))
        self._value_sketches = self.values.of_series(series)
        merged = without_near_copies(drawn, self._value_sketches[drawn.rows])
        self.landmarks = merged if len(merged.rows) >= (k or 1) else drawn
        self.projections = {name: Projection(name, seed) for name in QUICK_VIEWS}
        self.seen = {name: self._seen(name) for name in QUICK_VIEWS}
        sketches = sketches_of(self.seen) | {VALUES: self._value_sketches}
        roomy = len(self.landmarks.rows) >= 2 * (k or 1)
        self.islands = find_islands(sketches, self.landmarks) if roomy else []
        self.island_numbers = island_of(self.islands, sketches)
        ashore = self.island_numbers[self.landmarks.rows] < 0
        self.landmarks = Landmarks(self.landmarks.rows[ashore], self.landmarks.counts[ashore])
        self._netf = Projection("netf", seed)

    def sight(self) -> Sight:
        """The landmarks in all five views."""
        rows = self.landmarks.rows
        chosen = self._series.take(rows)
        quick = {name: seen.take(rows) for name, seen in self.seen.items()}
        seen = quick | {"netf": self._netf.fit_transform(chosen, self._n_jobs)}
        graphs = {name: neighbour_graph(one.distances()) for name, one in seen.items()}
        progress.report("Views", len(graphs), len(VIEWS))
        graphs["dtw"] = neighbour_graph(shape_distances("dtw", chosen, self._n_jobs))
        progress.report("Views", len(graphs), len(VIEWS))
        sketches = sketches_of(seen) | {VALUES: self._value_sketches[rows]}
        return Sight(graphs, coordinates_of(quick), sketches, self.landmarks.counts)

    def add_netf(self) -> None:
        """Apply that slow view to all the series too."""
        self.projections["netf"] = self._netf
        self.seen["netf"] = self._netf.transform(self._series, self._n_jobs)

    def _seen(self, name: str) -> Seen:
        projection, rows = self.projections[name], self.landmarks.rows
        seen = projection.fit_transform(self._series.take(rows), self._n_jobs)
        if len(others := np.setdiff1d(np.arange(len(self._series)), rows)):
            rest = projection.transform(self._series.take(others), self._n_jobs)
            both = Seen(*(np.concatenate(parts) for parts in zip(seen, rest, strict=True)))
            seen = both.take(np.argsort(np.concatenate([rows, others])))
        progress.report("Views", VIEWS.index(name) + 1, len(VIEWS))
        return seen


def fit_map(
    series: Collection, counts: Ints, k: int | None, seed: int, n_jobs: int | None
) -> Found:
    """Cluster distinct series that occur `counts` times each."""
    survey = Survey(series, counts, k, seed, n_jobs)
    rows, numbers = survey.landmarks.rows, survey.island_numbers
    sizes = np.bincount(numbers + 1, counts, len(survey.islands) + 1)[1:].astype(np.int64)
    # An island of half an average cluster's size is no outlier, and always gets a cluster.
    large = int(np.sum(sizes >= counts.sum() / (2 * k))) if k else 0
    inhabited = int(np.sum(sizes > 0))
    most = min(len(rows), max(1, k - large) if k else LARGEST_K)
    mainland = Mainland(survey.sight(), most, seed, n_jobs)
    outcome = _leaving_room(mainland, most, k - inhabited) if k else mainland.best_clusters()
    if outcome.lone_view == "netf":
        survey.add_netf()

    spare = min(inhabited, (k or LARGEST_K) - outcome.k)
    coordinates = coordinates_of(survey.seen)
    regression = Regression.fitted(coordinates[rows], outcome.split.points)
    shared_out = _shared_out(sizes, spare, large)
    atlas = Atlas(survey.projections, regression, survey.islands, shared_out, survey.values)
    offshore = atlas.clusters_of(numbers)
    points, strays = atlas.points(coordinates, numbers, n_jobs)
    centres = [points[rows[outcome.split.clusters == one]].mean(axis=0) for one in range(outcome.k)]
    centres += [points[np.argmax(offshore == one)] for one in range(spare)]
    return Found(
        atlas,
        points,
        np.array(centres),
        strays,
        weights=outcome.weights,
        separation=np.nan if spare and outcome.k == 1 else outcome.separation,
        k_scores={one + spare: score for one, score in outcome.k_scores.items()},
        runners_up=_of_all_series(outcome.runners_up, coordinates, rows, offshore),
    )


def _leaving_room(mainland: Mainland, most: int, fewest: int) -> Outcome:
    """As few clusters as the islands would like, but all that the mainland's clear groups need."""
    if fewest >= most:
        return mainland.clusters(most)
    best = mainland.best_clusters()
    return mainland.clusters(max(fewest, 1 if best.separation < WEAK else best.k))


def _shared_out(sizes: Ints, spare: int, large: int) -> list[int]:
    """A spare cluster for each of the largest islands. The rest share the last, if it is small."""
    clusters = np.full(len(sizes), spare - 1 if spare > large else -1)
    clusters[np.argsort(-sizes, kind="stable")[:spare]] = range(spare)
    return [int(cluster) for cluster in clusters]


def _of_all_series(
    partitions: list[Ints], coordinates: Floats, landmark_rows: Ints, offshore: Ints
) -> list[Ints]:
    """The landmarks' clusters passed on to the series nearest to them; islands stay apart."""
    if not partitions:
        return []
    nearest = pairwise_distances_argmin(coordinates, coordinates[landmark_rows])
    return [np.where(offshore < 0, clusters[nearest], -1 - offshore) for clusters in partitions]

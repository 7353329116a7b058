"""The five views in which the default clusterer compares its landmarks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from netf_cli.cluster.views.sketch import WIDTH, sketch_of_table
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances import DISTANCES
from netf_cli.distances.resampling import resampled
from netf_cli.scaling import standardised
from netf_cli.transform.views import View

QUICK_VIEWS = ("kernels", "shape-kernels", "intervals")
"""Quick enough to apply to every series."""
VIEWS = (*QUICK_VIEWS, "netf", "dtw")

_COMPONENTS = 32
_FLAT = 1e-6  # a component this weak beside the first is rounding noise
_NETF_POINTS = 512
_NETF_DECIMALS = 9
_SHAPE_POINTS = 128
_WINDOW = 0.1


class Seen(NamedTuple):
    """Series as one feature set sees them, a row for each."""

    coordinates: Floats
    """For finding neighbours."""
    sketches: Floats
    """For telling how far apart series really are."""

    def take(self, rows: Ints) -> "Seen":
        return Seen(self.coordinates[rows], self.sketches[rows])

    def distances(self) -> Floats:
        return euclidean_distances(self.coordinates)


class Projection:
    """A feature set's columns reduced to the few numbers in which series are compared."""

    def __init__(self, name: str, seed: int) -> None:
        # Smoothing would hide the fine detail that parts some groups, and no label brings it back.
        self._view, self._seed = View(name, seed, smooth=False), seed

    def fit_transform(self, landmarks: Collection, n_jobs: int | None) -> Seen:
        table = self._view.fit_transform(self._prepared(landmarks), n_jobs)
        _, strengths, axes = randomized_svd(table, _COMPONENTS, n_iter=3, random_state=self._seed)
        strengths[strengths <= _FLAT * strengths[0]] = np.inf
        # Half whitened: the weaker components get a say, but not that of the strong ones.
        self._axes = axes.T / np.sqrt(strengths)
        return _seen(self._of_table(table))

    def transform(self, series: Collection, n_jobs: int | None) -> Seen:
        return _seen(self._view.map(self._of_table, self._prepared(series), n_jobs))

    def _prepared(self, series: Collection) -> Collection:
        if self._view.name != "netf":
            return series
        middles = standardised(_middles(series))
        # Whether three points in a line see each other must not depend on the unit's rounding.
        return replace(middles, data=middles.data.round(_NETF_DECIMALS))

    def _of_table(self, table: Floats) -> Floats:
        # On the unit sphere no series is near to all the others just by being average.
        return np.hstack([normalize(table @ self._axes), sketch_of_table(table)])


def coordinates_of(seen: Mapping[str, Seen]) -> Floats:
    """Those of several views, side by side."""
    return np.hstack([one.coordinates for one in seen.values()])


def sketches_of(seen: Mapping[str, Seen]) -> dict[str, Floats]:
    return {name: one.sketches for name, one in seen.items()}


def shape_distances(name: str, series: Collection, n_jobs: int | None) -> Floats:
    """The distance that is named between all pairs of series, z-scored and shortened."""
    distance, length = DISTANCES[name], int(min(np.median(series.lengths), _SHAPE_POINTS))
    short = standardised(resampled(standardised(series), length))
    window = {"window": max(1, int(length * _WINDOW))} if distance.takes_window else {}
    return distance.matrix(short, short, n_jobs=n_jobs, **window)


def _seen(columns: Floats) -> Seen:
    return Seen(columns[:, :-WIDTH], columns[:, -WIDTH:])


def _middles(series: Collection) -> Collection:
    """The middle of each series: the graphs of a long smooth one have too many edges."""
    spare = np.maximum(series.lengths - _NETF_POINTS, 0)
    starts, ends = series.offsets[:-1] + spare // 2, series.offsets[1:] - (spare + 1) // 2
    middles = [series.data[:, start:end] for start, end in zip(starts, ends, strict=True)]
    return Collection.from_series(middles, channels=series.channels)

"""The series that are compared with each other, and the five views that compare them."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from netf_cli.collection import Collection, Floats
from netf_cli.distances import DISTANCES
from netf_cli.distances.distance import Distance
from netf_cli.distances.resampling import resampled
from netf_cli.scaling import standardised
from netf_cli.transform.views import View

LANDMARKS = 2_000
VIEWS = ("kernels", "shape-kernels", "intervals", "netf", "dtw")

_COMPONENTS = 32
_FLAT = 1e-6  # a component this weak beside the first is rounding noise
_NETF_POINTS = 512
_SHAPE_POINTS = 128
_WINDOW = 0.1


class Projection:
    """A feature set's columns reduced to the few coordinates in which series are compared."""

    def __init__(self, name: str, landmarks: Collection, seed: int, n_jobs: int | None) -> None:
        self._view = View(name, seed)
        table = self._view.fit_transform(landmarks, n_jobs)
        _, strengths, axes = randomized_svd(table, _COMPONENTS, n_iter=3, random_state=seed)
        strengths[strengths <= _FLAT * strengths[0]] = np.inf
        # Half whitened: the weaker components get a say, but not that of the strong ones.
        self._axes = axes.T / np.sqrt(strengths)
        self.of_landmarks = self._of_table(table)

    def of_series(self, series: Collection, n_jobs: int | None) -> Floats:
        return self._view.map(self._of_table, series, n_jobs)

    def _of_table(self, table: Floats) -> Floats:
        # On the unit sphere no series is near to all the others just by being average.
        return normalize(table @ self._axes)


class Comparison(NamedTuple):
    """The landmarks as one view sees them."""

    distances: Floats
    projection: Projection | None = None
    """None for the views that are too slow to apply to every series."""


def landmark_rows(series: Collection, seed: int) -> list[int]:
    """Up to `LANDMARKS` random series, no two equal: copies would be each other's neighbours."""
    rows: dict[bytes, int] = {}
    for row in np.random.default_rng(seed).permutation(len(series)).tolist():
        values = series.data[:, series.offsets[row] : series.offsets[row + 1]]
        rows.setdefault(blake2b(values.tobytes()).digest(), row)
        if len(rows) == LANDMARKS:
            break
    return sorted(rows.values())


def compare(name: str, landmarks: Collection, seed: int, n_jobs: int | None) -> Comparison:
    """The view that is named, which can be any feature set or distance."""
    if name in DISTANCES:
        return Comparison(_shape_distances(DISTANCES[name], landmarks, n_jobs))
    if name == "netf":
        middles = Projection(name, standardised(_middles(landmarks)), seed, n_jobs)
        return Comparison(euclidean_distances(middles.of_landmarks))
    projection = Projection(name, landmarks, seed, n_jobs)
    return Comparison(euclidean_distances(projection.of_landmarks), projection)


def _shape_distances(distance: Distance, series: Collection, n_jobs: int | None) -> Floats:
    length = int(min(np.median(series.lengths), _SHAPE_POINTS))
    short = standardised(resampled(standardised(series), length))
    window = {"window": max(1, int(length * _WINDOW))} if distance.takes_window else {}
    return distance.matrix(short, short, n_jobs=n_jobs, **window)


def _middles(series: Collection) -> Collection:
    """The middle of each series: the graphs of a long smooth one have too many edges."""
    spare = np.maximum(series.lengths - _NETF_POINTS, 0)
    starts, ends = series.offsets[:-1] + spare // 2, series.offsets[1:] - (spare + 1) // 2
    middles = [series.data[:, start:end] for start, end in zip(starts, ends, strict=True)]
    return Collection.from_series(middles, channels=series.channels)

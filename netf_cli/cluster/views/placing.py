"""Any series' place on the landmarks' map, and the cluster that lies there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances, rbf_kernel
from sklearn.preprocessing import normalize

from netf_cli.cluster.landmarks import Projection, coordinates_of, sketches_of
from netf_cli.cluster.views.islands import VALUES, Island, island_of
from netf_cli.cluster.views.sketch import ValueSketch
from netf_cli.collection import Collection, Floats, Ints, Mask
from netf_cli.parallel import spread

_SMOOTHING = 0.03
_SHARPNESS = 0.5
_ROWS_AT_ONCE = 1_024


@dataclass(frozen=True, eq=False)
class Regression:
    """Kernel ridge regression from the views' coordinates to the map."""

    landmarks: Floats
    weights: Floats

    @classmethod
    def fitted(cls, landmarks: Floats, points: Floats) -> Self:
        ridge = KernelRidge(alpha=_SMOOTHING, kernel="rbf", gamma=_SHARPNESS)
        return cls(landmarks, ridge.fit(landmarks, points).dual_coef_)

    def predict(self, coordinates: Floats, n_jobs: int | None) -> Floats:
        def places(part: Floats) -> Floats:
            return normalize(rbf_kernel(part, self.landmarks, _SHARPNESS) @ self.weights)

        return np.concatenate(list(spread(places, _in_parts(coordinates), n_jobs)))


@dataclass(frozen=True, eq=False)
class Atlas:
    """The map: the regression's coordinates, then one more for each cluster of islands."""

    projections: dict[str, Projection]
    regression: Regression
    islands: Sequence[Island] = ()
    island_clusters: Sequence[int] = ()
    """For each island, which of those clusters it is in, or -1."""
    values: ValueSketch | None = None

    def place(self, series: Collection, n_jobs: int | None) -> tuple[Floats, Mask]:
        """The series' points, and which of them are on an island that has no cluster."""
        seen = {name: one.transform(series, n_jobs) for name, one in self.projections.items()}
        islands = np.full(len(series), -1)
        if self.islands and self.values:
            sketches = sketches_of(seen) | {VALUES: self.values.of_series(series)}
            islands = island_of(self.islands, sketches)
        return self.points(coordinates_of(seen), islands, n_jobs)

    def clusters_of(self, islands: Ints) -> Ints:
        """The cluster of islands that goes with each island's number; -1 stays -1."""
        return np.array([*self.island_clusters, -1])[islands]

    def points(self, coordinates: Floats, islands: Ints, n_jobs: int | None) -> tuple[Floats, Mask]:
        """As `place`, for series whose coordinates and islands are known."""
        points, clusters = self.regression.predict(coordinates, n_jobs), self.clusters_of(islands)
        points[clusters >= 0] = 0
        corners = clusters[:, None] == np.arange(max(self.island_clusters, default=-1) + 1)
        return np.hstack([points, corners]), (islands >= 0) & (clusters < 0)


def nearest_centres(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """The nearest centre, and one minus its squared distance over that of the second nearest."""
    labels, confidence = [], []
    for part in _in_parts(points):
        squares = euclidean_distances(part, centres, squared=True)
        labels.append(squares.argmin(axis=1))
        first, second = np.sort(np.column_stack([squares, np.full(len(part), np.inf)]))[:, :2].T
        confidence.append(1 - np.divide(first, second, out=np.ones(len(part)), where=second > 0))
    return np.concatenate(labels), np.concatenate(confidence)


def _in_parts(rows: Floats) -> list[Floats]:
    return np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))

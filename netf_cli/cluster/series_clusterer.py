"""The default clusterer: five views of the landmarks fused into a map, and all series placed on it.

Only the landmarks are compared pair by pair. A regression from the quick views to the map places
every series, old or new, so time and memory grow linearly past their number.
"""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.preprocessing import normalize

from netf_cli import progress
from netf_cli.cluster.fusion import fuse, fuse_choosing_k, neighbour_graph
from netf_cli.cluster.landmarks import LANDMARKS, VIEWS, compare, landmark_rows
from netf_cli.cluster.result import K_RANGE, Clustering, check_k, k_candidates, largest_first
from netf_cli.cluster.scores import agreement, silhouette
from netf_cli.cluster.silhouette import EXACT_UP_TO, SAMPLE_SIZE
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError
from netf_cli.parallel import spread
from netf_cli.transform.validation import SeriesEstimator, seed_of, validated_series
from netf_cli.transform.views import repeatable_algebra

_SMOOTHING = 0.03
_SHARPNESS = 0.5
_ROWS_AT_ONCE = 1_024


class SeriesClusterer(ClusterMixin, SeriesEstimator):
    """Cluster series of any lengths and channels, with nothing to tune.

    Parameters
    ----------
    n_clusters : int or None
        None chooses from 2 to 20.
    random_state : int, RandomState or None
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Attributes
    ----------
    labels_ : array of shape (series,)
        The clusters, numbered from the largest.
    n_clusters_ : int
        Below `n_clusters` only when the views tell fewer kinds of series apart.
    confidence_ : array of shape (series,)
        From 0 on the border between two clusters to 1 at the centre of one.
    embedding_ : array of shape (series, coordinates)
        The map on which the series were clustered.
    cluster_centers_ : array of shape (n_clusters_, coordinates)
    view_weights_ : dict
        Each view's share of the weight, by name.
    k_scores_ : dict
        The separation at each number of clusters that was tried; empty if `n_clusters` was given.

    Examples
    --------
    >>> ramps = [[0, 1, 2, 3, 4], [1, 2, 3, 5, 6, 7], [0, 2, 3, 4, 6]]
    >>> zigzags = [[4, 0, 4, 0, 4], [5, 1, 4, 1, 5, 0]]
    >>> model = SeriesClusterer(n_clusters=2).fit(ramps + zigzags)
    >>> model.labels_.tolist(), model.predict([[6, 0, 5, 1, 6]]).tolist()
    ([0, 0, 0, 1, 1], [1])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        missing: str | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the series. `y` is ignored."""
        series = validated_series(self, X, reset=True)
        self._check_k(series)
        seed = seed_of(self.random_state)
        rows = landmark_rows(series, seed)
        others, ks = np.setdiff1d(np.arange(len(series)), rows), self._ks(len(rows), len(series))
        with repeatable_algebra():
            points, clusters = self._fit_map(series.take(rows), ks, seed)
            self.embedding_ = np.empty((len(series), points.shape[1]))
            self.embedding_[rows] = points
            if len(others):
                self.embedding_[others] = self._place(series.take(others))
        centres = np.array([points[clusters == one].mean(axis=0) for one in np.unique(clusters)])
        nearest, self.confidence_ = _nearest(self.embedding_, centres)
        self.labels_ = largest_first(nearest)
        self.cluster_centers_ = centres[nearest[np.unique(self.labels_, return_index=True)[1]]]
        self.n_clusters_ = len(self.cluster_centers_)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each series. Those that were fitted get their `labels_` again."""
        series = validated_series(self, X, reset=False)
        with repeatable_algebra():
            return _nearest(self._place(series), self.cluster_centers_)[0]

    def _check_k(self, series: Collection) -> None:
        k = self.n_clusters
        if k is None:
            return
        if not isinstance(k, Integral) or k > LANDMARKS:
            raise InputError(f"k must be a whole number of at most {LANDMARKS:,}, not {k!r}")
        check_k(k, len(series), series.source)

    def _ks(self, n_landmarks: int, n_series: int) -> Sequence[int]:
        """The numbers of clusters to choose from."""
        if self.n_clusters is not None:
            return [min(int(self.n_clusters), n_landmarks)]
        if n_landmarks in K_RANGE and n_series >= 2 * n_landmarks:
            return [n_landmarks]  # The series are copies of these few.
        return k_candidates(n_landmarks)

    def _fit_map(self, landmarks: Collection, ks: Sequence[int], seed: int) -> tuple[Floats, Ints]:
        """Learn to place series. Returns the landmarks' places and clusters."""
        graphs, self._projections = {}, {}
        for done, name in enumerate(VIEWS, 1):
            distances, projection = compare(name, landmarks, seed, self.n_jobs)
            graphs[name] = neighbour_graph(distances)
            if projection:
                self._projections[name] = projection
            progress.report("Views", done, len(VIEWS))
        if len(ks) == 1:
            fusion = fuse(graphs, ks[0], seed, self.n_jobs)
        else:
            in_kernels = self._projections["kernels"].of_landmarks
            fusion = fuse_choosing_k(graphs, ks, in_kernels, seed, self.n_jobs)
        self.view_weights_, self.k_scores_ = fusion.weights, fusion.k_scores
        coordinates = np.hstack([one.of_landmarks for one in self._projections.values()])
        self._regression = KernelRidge(alpha=_SMOOTHING, kernel="rbf", gamma=_SHARPNESS)
        self._regression.fit(coordinates, fusion.points)
        return self._regressed(coordinates), fusion.clusters

    def _place(self, series: Collection) -> Floats:
        coordinates = [one.of_series(series, self.n_jobs) for one in self._projections.values()]
        return self._regressed(np.hstack(coordinates))

    def _regressed(self, coordinates: Floats) -> Floats:
        places = spread(self._regression.predict, _in_parts(coordinates), self.n_jobs)
        return normalize(np.concatenate(list(places)))


def cluster_series(collection: Collection, k: int | None, seed: int, n_jobs: int) -> Clustering:
    """`SeriesClusterer`'s clusters, scored against the collection's labels if it has any."""
    model = SeriesClusterer(k, seed, n_jobs).fit(collection)
    clusters, points, found = model.labels_, model.embedding_, model.n_clusters_
    scores = agreement(collection.labels, clusters)
    scores["silhouette"] = silhouette(points, clusters, n_jobs)
    notes = []
    if len(collection) > LANDMARKS:
        notes.append(f"The clusters were found on a sample of up to {LANDMARKS:,} series.")
    if len(collection) > EXACT_UP_TO:
        notes.append(f"The silhouette is the average over a sample of {SAMPLE_SIZE:,} series.")
    if k and found < k:
        notes.append(
            f"The views tell only {found} kind(s) of series apart, so k is {found}, not {k}."
        )
    return Clustering(
        clusters,
        found,
        scores,
        points,
        model.k_scores_,
        notes,
        model.confidence_,
        model.view_weights_,
        k_criterion="separation",
    )


def _in_parts(rows: Floats) -> list[Floats]:
    return np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))


def _nearest(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """The nearest centre, and one minus its squared distance over that of the second nearest."""
    labels, confidence = [], []
    for part in _in_parts(points):
        squares = euclidean_distances(part, centres, squared=True)
        labels.append(squares.argmin(axis=1))
        first, second = np.sort(np.column_stack([squares, np.full(len(part), np.inf)]))[:, :2].T
        confidence.append(1 - np.divide(first, second, out=np.ones(len(part)), where=second > 0))
    return np.concatenate(labels), np.concatenate(confidence)

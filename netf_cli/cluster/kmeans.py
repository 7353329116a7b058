"""k-means on the series themselves, under each distance: the estimator, and the command's job."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.metrics import silhouette_score

from netf_cli.cluster.elastic.barycentres import Barycentres
from netf_cli.cluster.elastic.lloyd import series_kmeans
from netf_cli.cluster.elastic.medoids import Medoids
from netf_cli.cluster.euclidean import lloyd
from netf_cli.cluster.result import Clustering, Partition, check_k, k_candidates
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.silhouette import silhouettes
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError
from netf_cli.magnitudes import check_magnitudes
from netf_cli.scaling import rescaled, safe_exponent, standardised
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.intake import validated_series
from netf_cli.transform.predictor import Predictor
from netf_cli.transform.spaces import Space
from netf_cli.transform.validation import SeriesEstimator, seed_of

STARTS = 10
MAX_ITER = 100

_STARTS_TO_CHOOSE_K = 2
_SERIES_FOR_SILHOUETTE = 1000
_LANDMARKS = 32


class DistanceKMeans(ClusterMixin, Predictor, SeriesEstimator):
    """k-means whose centres are DBA averages under DTW, means under the Euclidean and Fourier
    distances, and medoids under any other. No cluster is empty, and the largest is number 0.

    Parameters
    ----------
    n_clusters : int
    dist, rho, window, band, n_jobs, missing
        As for `NearestNeighborClassifier`.
    n_init : int
        Seeded starts, of which the one with the least inertia is kept.
    max_iter : int
        The most rounds of moving centres and assigning series in one start.
    random_state : int, RandomState or None
    zscore : bool
        Give each series mean 0 and variance 1 first, so that only shapes count.

    Attributes
    ----------
    labels_ : (series,)
    inertia_ : float
        The summed squared distances of the compressed series to their centres.
    n_iter_ : int
    cluster_centers_ : (n_clusters, points) or (n_clusters, channels, points)
        Compressed like the series. A list of arrays when their lengths differ.

    Examples
    --------
    >>> peaks_and_dip = [[0, 2, 0, 0], [0, 0, 4, 0], [0, -3, 0, 0]]
    >>> model = DistanceKMeans(n_clusters=2).fit(peaks_and_dip)
    >>> model.labels_.tolist(), model.inertia_, float(model.cluster_centers_[0].max())
    ([0, 0, 1], 2.0, 3.0)
    """

    zscore = False  # for pickles that lack it

    def __init__(
        self,
        n_clusters: int = 8,
        dist: str = "dtw",
        rho: float = 0.0,
        window: int | None = None,
        band: bool = False,
        n_init: int = STARTS,
        max_iter: int = MAX_ITER,
        random_state: Any = 0,
        n_jobs: int = 1,
        missing: str | None = None,
        zscore: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.dist = dist
        self.rho = rho
        self.window = window
        self.band = band
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing
        self.zscore = zscore

    def fit(self, X: Any, y: Any = None) -> Self:
        space = Space(self.dist, self.rho, self.window, self.band, self.n_jobs)
        series = self._prepared(validated_series(self, X, reset=True))
        _check_settings(series, self.n_clusters, self.n_init, self.max_iter)
        seed = seed_of(self.random_state)
        run = _best_run(
            space.compress(series), space, self.n_clusters, self.n_init, self.max_iter, seed
        )
        self.labels_, self.inertia_, self.n_iter_ = run.labels, run.inertia, run.iterations
        self._space, self._length = space, int(series.lengths[0])
        centres = [centre[0] if len(centre) == 1 else centre for centre in run.centres]
        one_length = len({centre.shape for centre in centres}) == 1
        self.cluster_centers_ = np.array(centres) if one_length else centres
        self._familiarity = Familiarity(seed).fit(series, self.n_jobs)
        return self

    def predict(self, X: Any) -> Ints:
        """The nearest centre of each series."""
        return self._nearest(X)[1][:, 0]

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the inertia of these series, so that higher is better."""
        distances, _ = self._nearest(X)
        with np.errstate(over="ignore"):
            return -float(np.square(distances).sum())

    def _strangeness(self, series: Collection) -> Floats:
        return super()._strangeness(self._prepared(series))

    def _prepared(self, series: Collection) -> Collection:
        return standardised(series) if self.zscore else series

    def _nearest(self, X: Any) -> tuple[Floats, Ints]:
        series = self._prepared(validated_series(self, X, reset=False))
        check_magnitudes(series, "k-means", together=True)
        centres = Collection.from_series(list(self.cluster_centers_), channels=series.channels)
        space = replace(self._space, n_jobs=self.n_jobs)
        return space.nearest(space.compress(series, self._length), centres, 1)


def cluster_by_distance(
    collection: Collection,
    k: int | None,
    dist: str = "dtw",
    rho: float = 0.0,
    window: int | None = None,
    band: bool = False,
    n_init: int = STARTS,
    max_iter: int = MAX_ITER,
    random_state: int = 0,
    n_jobs: int = 1,
    zscore: bool = False,
) -> Clustering:
    """Cluster as `DistanceKMeans` does, with scores and a map. Without `k`, silhouettes choose."""
    space = Space(dist, rho, window, band, n_jobs)
    model = DistanceKMeans(1, dist, rho, window, band, n_init, max_iter, random_state, n_jobs)
    series = model.set_params(zscore=zscore)._prepared(collection)
    _check_settings(series, 1 if k is None else k, n_init, max_iter)
    series, seed = space.compress(series), seed_of(random_state)
    k_scores = {}
    if k is None:
        ks, starts = k_candidates(len(series)), min(n_init, _STARTS_TO_CHOOSE_K)
        trials = [_best_run(series, space, one, starts, max_iter, seed).labels for one in ks]
        widths = _silhouettes(series, space, trials, seed)
        k, k_scores = ks[np.nan_to_num(widths, nan=-1).argmax()], dict(zip(ks, widths, strict=True))
    clusters = model.set_params(n_clusters=k).fit(collection).labels_
    scores = agreement(collection.labels, clusters)
    scores["silhouette"] = _silhouettes(series, space, [clusters], seed)[0]
    if as_points := space.distance.points:
        return Clustering(clusters, k, scores, as_points(series), k_scores, model=model)
    notes = []
    if len(series) > _SERIES_FOR_SILHOUETTE:
        notes.append(f"Silhouettes are those of {_SERIES_FOR_SILHOUETTE:,} series drawn at random.")
    points = _coordinates(series, space, seed)
    return Clustering(clusters, k, scores, points, k_scores, notes, model=model)


def _check_settings(series: Collection, k: int, n_init: int, max_iter: int) -> None:
    for name, value in {"k": k, "n_init": n_init, "max_iter": max_iter}.items():
        if not (isinstance(value, Integral) and value >= 1):
            raise InputError(f"{name} must be a whole number, 1 or more, not {value!r}")
    check_k(k, len(series), series.source)
    check_magnitudes(series, "k-means", together=True)


def _best_run(
    series: Collection, space: Space, k: int, starts: int, max_iter: int, seed: int
) -> Partition:
    if as_points := space.distance.points:
        found = lloyd.kmeans(as_points(series), k, starts, seed, space.n_jobs, max_iter=max_iter)
        return found._replace(centres=found.centres.reshape(k, len(series.data), -1))
    warping = space.distance.takes_window
    geometry = Barycentres(series, space.window) if warping else Medoids(series, space)
    return series_kmeans(geometry, k, starts, seed, max_iter, space.n_jobs)


def _drawn(series: Collection, count: int, seed: int) -> Ints:
    return np.sort(np.random.default_rng(seed).permutation(len(series))[:count])


def _silhouettes(
    series: Collection, space: Space, partitions: list[Ints], seed: int
) -> list[float]:
    """Each partition's average silhouette under the space's own distance."""
    if as_points := space.distance.points:
        return silhouettes(as_points(series), partitions, space.n_jobs).tolist()
    drawn = _drawn(series, _SERIES_FOR_SILHOUETTE, seed)
    some = series.take(drawn)
    distances = space.matrix(some, some)
    distances = rescaled(distances, safe_exponent(distances))
    np.fill_diagonal(distances, 0)
    return [_silhouette_from(distances, clusters[drawn]) for clusters in partitions]


def _silhouette_from(distances: Floats, clusters: Ints) -> float:
    k = len(np.unique(clusters))
    if k == 1:
        return np.nan
    if k == len(clusters):
        return 0.0  # A series alone in its cluster counts 0; scikit-learn refuses when all are.
    return float(silhouette_score(distances, clusters, metric="precomputed"))


def _coordinates(series: Collection, space: Space, seed: int) -> Floats:
    """Points whose Euclidean distances follow the space's, up to scale: landmark MDS."""
    landmarks = _drawn(series, _LANDMARKS, seed)
    distances = space.matrix(series, series.take(landmarks))
    squares = np.square(distances / (distances.max() or 1))
    products = (squares[landmarks].mean(axis=0) - squares) / 2
    products -= products.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(products[landmarks])
    # Axes weaker than the distances' departure from Euclidean would only magnify it.
    sound = variances > max(-variances[0], 1e-9)
    sound[-1] = True
    return (products @ axes[:, sound] / np.sqrt(np.maximum(variances[sound], 1e-9)))[:, ::-1]

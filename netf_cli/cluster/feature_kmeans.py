"""The paper's protocol as a model, which puts new series into the clusters that it found."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin, clone
from sklearn.metrics import pairwise_distances_argmin

from netf_cli.cluster.paper import cluster_features
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.matrix import protocol_points
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.intake import validated_series
from netf_cli.transform.netf import NetF
from netf_cli.transform.predictor import Predictor
from netf_cli.transform.validation import SeriesEstimator

_FARTHEST = 1e6  # ranges of a feature: past this, rounding would choose the centre


class FeatureKMeans(ClusterMixin, Predictor, SeriesEstimator):
    """k-means on min-max scaled features: what `netf cluster --method paper --save` keeps.

    Parameters
    ----------
    n_clusters : int or None
        None chooses from 2 to 20 by the silhouette.
    features : NetF or None
        The transformer that gives the features; None is `NetF()`.
    starts, repetitions : int
        Starts of each k-means run, and runs of which the best is kept.
    random_state : int
    n_jobs : int

    Examples
    --------
    >>> model = FeatureKMeans(2).fit([[0, 1, 2, 3, 4], [1, 2, 3, 4, 5], [4, 0, 4, 0, 4]])
    >>> model.labels_.tolist(), model.predict([[5, 1, 5, 1, 5]]).tolist()
    ([0, 0, 1], [1])
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        features: NetF | None = None,
        starts: int = 50,
        repetitions: int = 10,
        random_state: int = 0,
        n_jobs: int | None = 1,
    ) -> None:
        self.n_clusters = n_clusters
        self.features = features
        self.starts = starts
        self.repetitions = repetitions
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the series. `y` is ignored."""
        series = validated_series(self, X, reset=True)
        self._features = clone(self.features or NetF()).fit(series)
        table = pd.DataFrame(self._table_of(series))
        search = self.starts, self.repetitions, self.random_state, self.n_jobs
        self.labels_ = cluster_features(table, self.n_clusters, None, *search).clusters
        points = protocol_points(table)[0]
        self._columns, self._medians = points.columns.to_numpy(), points.median().to_numpy()
        halves = table[self._columns].to_numpy() / 2  # so that no range overflows
        self._low, self._high = np.nanmin(halves, axis=0), np.nanmax(halves, axis=0)
        self.cluster_centers_ = points.groupby(self.labels_).mean().to_numpy()
        self._familiarity = Familiarity(self.random_state).fit(series, self.n_jobs)
        return self

    def predict(self, X: Any) -> Ints:
        """The nearest centre of each series, its features being scaled as the fitted ones were."""
        series = validated_series(self, X, reset=False)
        if len(self.cluster_centers_) == 1:
            return np.zeros(len(series), np.int64)
        halves = self._table_of(series)[:, self._columns] / 2
        points = ((halves - self._low) / (self._high - self._low)).clip(-_FARTHEST, _FARTHEST)
        points = np.where(np.isnan(points), self._medians, points)
        return pairwise_distances_argmin(points, self.cluster_centers_)

    def _table_of(self, series: Collection) -> Floats:
        table = np.array(self._features.set_params(n_jobs=self.n_jobs).transform(series))
        return np.where(np.isinf(table), np.nan, table)

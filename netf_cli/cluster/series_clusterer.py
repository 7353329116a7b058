"""The default clusterer: five views of the landmarks fused into a map, and all series placed on it.

Only the landmarks are compared pair by pair. A regression from the quick views to the map places
every series, old or new, so time and memory grow linearly past their number.
"""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin

from netf_cli.cluster.result import Clustering, check_k, largest_first
from netf_cli.cluster.scores import agreement, silhouette
from netf_cli.cluster.silhouette import EXACT_UP_TO, SAMPLE_SIZE
from netf_cli.cluster.views.copies import LANDMARKS, distinct_series
from netf_cli.cluster.views.fitting import fit_map
from netf_cli.cluster.views.latecomers import StandIns, stand_ins_of
from netf_cli.cluster.views.placing import Atlas, Regression, nearest_centres
from netf_cli.cluster.views.separation import WEAK
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError, option
from netf_cli.parallel import repeatable_algebra
from netf_cli.scaling import standardised
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.intake import validated_series
from netf_cli.transform.predictor import Predictor
from netf_cli.transform.validation import SeriesEstimator, seed_of

_IDS_SHOWN = 5
_ENOUGH_TO_JUDGE = 30  # series, as each has so many neighbours


class SeriesClusterer(ClusterMixin, Predictor, SeriesEstimator):
    """Cluster series of any lengths and channels, with nothing to tune.

    Parameters
    ----------
    n_clusters : int or None
        None chooses from 1 to 50.
    random_state : int, RandomState or None
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.
    zscore : bool
        Give each series mean 0 and variance 1 first, so that only shapes count.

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
    separation_ : float
        How well the clusters stand apart: 0 is no better than one cluster, and under 0.3 is weak.
        NaN where it does not apply, as when one view alone decided.
    runners_up_ : dict
        Each series' cluster at the next best numbers of clusters, by that number.
    strays_ : array of shape (series,)
        True where a series lies far from all others, but no cluster was left for it.

    Examples
    --------
    >>> ramps = [[0, 1, 2, 3, 4], [1, 2, 3, 5, 6, 7], [0, 2, 3, 4, 6]]
    >>> zigzags = [[4, 0, 4, 0, 4], [5, 1, 4, 1, 5, 0]]
    >>> model = SeriesClusterer(n_clusters=2).fit(ramps + zigzags)
    >>> model.labels_.tolist(), model.predict([[6, 0, 5, 1, 6]]).tolist()
    ([0, 0, 0, 1, 1], [1])
    """

    # For pickles that lack them.
    zscore = False
    _stand_ins: StandIns | None = None

    def __init__(
        self,
        n_clusters: int | None = None,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        missing: str | None = None,
        zscore: bool = False,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing
        self.zscore = zscore

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the series. `y` is ignored."""
        series = self._prepared(validated_series(self, X, reset=True))
        self._check_k(series)
        self._stand_ins = stand_ins_of(series)
        if ((chosen := self._stand_in_rows(series)) >= 0).any():
            series = series.take(np.where(chosen >= 0, chosen, np.arange(len(series))))
        rows, places = distinct_series(series)
        k = None if self.n_clusters is None else int(self.n_clusters)
        counts, seed = np.bincount(places), seed_of(self.random_state)
        with repeatable_algebra():
            found = fit_map(series.take(rows), counts, k, seed, self.n_jobs)
            nearest, confidence = nearest_centres(found.points, found.centres)
        confidence[found.strays] = 0
        self._atlas, self.labels_ = found.atlas, largest_first(nearest[places])
        self.embedding_, self.confidence_ = found.points[places], confidence[places]
        firsts = places[np.unique(self.labels_, return_index=True)[1]]
        self.cluster_centers_, self.n_clusters_ = found.centres[nearest[firsts]], len(firsts)
        self.view_weights_, self.separation_ = found.weights, found.separation
        self.k_scores_, self.strays_ = found.k_scores, found.strays[places]
        others = [largest_first(clusters[places]) for clusters in found.runners_up]
        self.runners_up_ = {int(clusters.max()) + 1: clusters for clusters in others}
        self.runners_up_.pop(self.n_clusters_, None)
        self._familiarity = Familiarity(seed).fit(series, self.n_jobs)
        return self

    def predict(self, X: Any) -> Ints:
        """The cluster of each series. Those that were fitted get their `labels_` again."""
        clusters: Ints = self._answers(validated_series(self, X, reset=False))["predicted"]
        return clusters

    def _answers(self, series: Collection) -> dict[str, Any]:
        series = self._prepared(series)
        with repeatable_algebra():
            points, strays = self._atlas.place(series, self.n_jobs)
            clusters, confidence = nearest_centres(points, self.cluster_centers_)
        confidence[strays] = 0
        chosen = self._stand_in_rows(series)
        if (late := chosen >= 0).any():
            clusters[late] = self.labels_[chosen[late]]
            confidence[late] = self.confidence_[chosen[late]]
        return {"predicted": clusters, "confidence": confidence}

    def _strangeness(self, series: Collection) -> Floats:
        series = self._prepared(series)
        return np.where(self._stand_in_rows(series) >= 0, 0, super()._strangeness(series))

    def _prepared(self, series: Collection) -> Collection:
        return standardised(series) if self.zscore else series

    def _stand_in_rows(self, series: Collection) -> Ints:
        return self._stand_ins.rows_for(series) if self._stand_ins else np.full(len(series), -1)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_regression" in state:  # Older pickles hold scikit-learn's KernelRidge, and no atlas.
            ridge = state.pop("_regression")
            regression = Regression(ridge.X_fit_, ridge.dual_coef_)
            state["_atlas"] = Atlas(state.pop("_projections"), regression)
        super().__setstate__(state)

    def _check_k(self, series: Collection) -> None:
        k = self.n_clusters
        if k is None:
            return
        if not isinstance(k, Integral) or k > LANDMARKS:
            raise InputError(f"k must be a whole number of at most {LANDMARKS:,}, not {k!r}")
        check_k(k, len(series), series.source)


def cluster_series(
    collection: Collection, k: int | None, seed: int, n_jobs: int, zscore: bool = False
) -> Clustering:
    """`SeriesClusterer`'s clusters, scored against the collection's labels if it has any."""
    model = SeriesClusterer(k, seed, n_jobs, zscore=zscore).fit(collection)
    scores = agreement(collection.labels, model.labels_)
    scores["silhouette"] = silhouette(model.embedding_, model.labels_, n_jobs)
    return Clustering(
        model.labels_,
        model.n_clusters_,
        scores,
        model.embedding_,
        model.k_scores_,
        list(_notes(model, collection)),
        model.confidence_,
        model.view_weights_,
        k_criterion="separation",
        k_reason="" if k or model.k_scores_ else _k_reason(model),
        runners_up=model.runners_up_,
        model=model,
    )


def _k_reason(model: SeriesClusterer) -> str:
    alone = 1 in model.view_weights_.values()
    kind = "copies of, or follow," if model._stand_ins else "copies of"
    return "as one view shows" if alone else f"as the series are {kind} that many"


def _notes(model: SeriesClusterer, collection: Collection) -> Iterator[str]:
    asked, found = model.n_clusters, model.n_clusters_
    following = int(np.sum(model._stand_in_rows(model._prepared(collection)) >= 0))
    if (compared := len(collection) - following) < min(following, _ENOUGH_TO_JUDGE):
        advice = "" if asked else f" Give {option('k')} if you know it."
        yield (
            f"{following:,} series start late or end early, and follow a complete one. That leaves"
            f" {compared} to compare: too few to choose k or to judge the fit.{advice}"
        )
    elif asked is None and found == 1:
        yield "No groups were found: the series form one cluster."
    elif found > 1 and model.separation_ < WEAK:
        doubt = "may be slices of one range" if model.separation_ > 0 else "fit no better than one"
        yield (
            f"The structure is weak: these clusters {doubt}."
            f" Their separation is {model.separation_:.2f}, and clear groups have {WEAK} or more."
        )
    for view, weight in model.view_weights_.items():
        if weight == 1:
            yield f"The view {view} shows clear groups that the others mix up, so it decided alone."
    if len(strays := collection.ids[model.strays_]):
        named = ", ".join(map(str, strays[:_IDS_SHOWN])) + ", ..." * (len(strays) > _IDS_SHOWN)
        yield (
            f"{len(strays):,} series far from all others joined the nearest cluster ({named});"
            " a larger k would set them apart."
        )
    if len(collection) > LANDMARKS:
        yield (
            f"The clusters were found on a sample of up to {LANDMARKS:,} series;"
            " all were checked for outliers and rare groups."
        )
    if len(collection) > EXACT_UP_TO:
        yield f"The silhouette is the average over a sample of {SAMPLE_SIZE:,} series."
    if asked and found < asked:
        yield f"The views tell only {found} kind(s) of series apart, so k is {found}, not {asked}."

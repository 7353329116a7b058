import pickle

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_score
from sklearn.utils.estimator_checks import check_estimator

from netf_cli import InputError
from netf_cli.cluster.kmeans import DistanceKMeans, cluster_by_distance
from netf_cli.collection import Collection
from netf_cli.distances import DISTANCES
from netf_cli.transform.validation import INAPPLICABLE_CHECKS
from tests.distances import naive

CLASSES = [0] * 8 + [1] * 7 + [2] * 6


def waves(lengths=(30, 31)):
    random = np.random.default_rng(0)
    return [
        np.sin(np.linspace(0, 6 + 9 * label, length)) + random.normal(0, 0.1, length)
        for label, length in zip(CLASSES, random.integers(*lengths, len(CLASSES)), strict=True)
    ]


@pytest.mark.parametrize("dist", ["dtw", "ed"])
def test_estimator_contract(dist):
    model = DistanceKMeans(2, dist, n_init=2)
    check_estimator(model, expected_failed_checks=INAPPLICABLE_CHECKS, on_skip=None)


@pytest.mark.parametrize("dist", DISTANCES)
def test_every_distance_finds_the_classes_whatever_the_threads(dist):
    X = waves()
    one, two = (DistanceKMeans(3, dist, 0.25, n_init=4, n_jobs=jobs).fit(X) for jobs in (1, 2))
    assert one.labels_.tolist() == pickle.loads(pickle.dumps(one)).predict(X).tolist() == CLASSES
    assert one.inertia_ == two.inertia_ == pytest.approx(-one.score(X))
    np.testing.assert_array_equal(one.cluster_centers_, two.cluster_centers_)


@pytest.mark.parametrize(("window", "channels", "max_iter"), [(None, 1, 50), (2, 2, 50), (0, 1, 1)])
def test_labels_and_inertia_are_those_of_the_centres(window, channels, max_iter):
    random = np.random.default_rng(1)
    X = [random.normal(size=(channels, length)) for length in random.integers(8, 16, 60)]
    model = DistanceKMeans(5, window=window, n_init=1, max_iter=max_iter)
    model.fit(Collection.from_series(X, channels=tuple("xy"[:channels])))
    distances = naive.dtw_matrix(X, model.cluster_centers_, window)
    assert model.labels_.tolist() == distances.argmin(axis=1).tolist()
    assert model.inertia_ == pytest.approx((distances.min(axis=1) ** 2).sum())
    assert 1 <= model.n_iter_ <= max_iter


def test_a_centre_without_warping_is_the_mean():
    X = np.random.default_rng(2).normal(size=(30, 12))
    centre = DistanceKMeans(1, window=0, n_init=1).fit(X).cluster_centers_[0]
    np.testing.assert_allclose(centre, X.mean(axis=0))


@pytest.mark.parametrize("dist", DISTANCES)
def test_no_cluster_is_empty_among_duplicates(dist):
    model = DistanceKMeans(5, dist, n_init=2).fit([[1, 1, 1]] * 4 + [[0, 2, 1]] * 2)
    assert set(model.labels_) == set(range(5))
    assert model.inertia_ == pytest.approx(0)


@pytest.mark.parametrize(("unit", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e9)])
def test_unit_and_offset(unit, offset):
    series = Collection.from_series([y * unit + offset for y in waves((25, 35))])
    clustering = cluster_by_distance(series, 3, n_init=2)
    assert clustering.clusters.tolist() == CLASSES
    assert clustering.scores["silhouette"] > 0.5


@pytest.mark.parametrize("dist", ["dtw", "ed"])
def test_silhouettes_choose_k_and_the_map_follows_the_distance(dist):
    X = waves()[4:18]
    series = Collection.from_series(X, labels=np.array(CLASSES[4:18]))
    clustering = cluster_by_distance(series, None, dist, n_init=1)
    distances = naive.dtw_matrix(X, X, None if dist == "dtw" else 0)
    silhouette = silhouette_score(distances, clustering.clusters, metric="precomputed")
    assert clustering.k == max(clustering.k_scores, key=clustering.k_scores.get) == 3
    assert clustering.scores == pytest.approx({"ari": 1, "nmi": 1, "silhouette": silhouette})
    assert np.corrcoef(pdist(clustering.points), distances[np.triu_indices(14, 1)])[0, 1] > 0.95


def test_long_series_are_refused_unless_a_window_bounds_their_paths():
    X = np.random.default_rng(3).normal(size=(2, 17_000))
    with pytest.raises(InputError, match="17,000 points are too many"):
        DistanceKMeans(1).fit(X)
    assert DistanceKMeans(1, window=2, n_init=1, max_iter=1).fit(X).inertia_ < X.size


@pytest.mark.parametrize("settings", [{"n_clusters": 22}, {"n_init": 0}, {"max_iter": 1.5}])
def test_bad_settings(settings):
    with pytest.raises(InputError):
        DistanceKMeans(**settings).fit(waves())


@pytest.mark.parametrize("dist", DISTANCES)
def test_silhouettes_of_one_cluster_and_of_lone_series(dist):
    series = Collection.from_series([[0, 1, 0], [3, 0, 1], [1, 2, 7]])
    assert np.isnan(cluster_by_distance(series, 1, dist).scores["silhouette"])
    assert cluster_by_distance(series, 3, dist).scores["silhouette"] == 0


def test_predicting_takes_the_threads_that_are_set_after_fitting():
    model = DistanceKMeans(2, n_init=1).fit(waves())
    with pytest.raises(InputError, match="jobs"):
        model.set_params(n_jobs=0).predict(waves())

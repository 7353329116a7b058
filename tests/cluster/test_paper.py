import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.preprocessing import minmax_scale

from netf_cli.cluster import paper
from netf_cli.cluster.paper import cluster_features
from netf_cli.datasets import load
from netf_cli.errors import InputError
from netf_cli.features.extract import feature_table
from netf_cli.features.matrix import min_max, principal_components

pytestmark = pytest.mark.filterwarnings("error")

QUICK = {"starts": 5, "repetitions": 2}


@pytest.fixture
def blobs():
    points, labels = make_blobs(120, 4, centers=3, random_state=1)
    return pd.DataFrame(points * [1, 1e-9, 1e6, 1], columns=list("abcd")), labels


def test_protocol_equals_scaling_pca_and_k_means_in_scikit_learn(blobs):
    features, labels = blobs
    points = PCA().fit_transform(minmax_scale(features))
    expected = KMeans(2, n_init=50, random_state=0).fit_predict(points)
    found = cluster_features(features, 2, labels)
    assert metrics.adjusted_rand_score(expected, found.clusters) == 1
    assert found.scores["ari"] == pytest.approx(metrics.adjusted_rand_score(labels, expected))
    assert found.scores["silhouette"] == pytest.approx(metrics.silhouette_score(points, expected))
    assert not found.k_scores
    assert not found.notes


def test_min_max_drops_only_what_rounding_could_explain():
    features = pd.DataFrame(
        {
            "rounded": [2.0, np.nextafter(2, 3), np.nextafter(2, 1)],
            "zero": 0.0,
            "undefined": np.nan,
            "tiny": [1e-300, 2e-300, 3e-300],
            "huge": [-1.5e308, 0, 1.5e308],
            "offset": [1e9, 1e9 + 1, 1e9 + 2],
            "gappy": [0, np.inf, 1],
        }
    )
    scaled = min_max(features)
    assert list(scaled) == ["tiny", "huge", "offset", "gappy"]
    np.testing.assert_allclose(scaled.T, [[0, 0.5, 1]] * 3 + [[0, np.nan, 1]])


@pytest.mark.parametrize("shape", [(40, 6), (6, 40)])
def test_principal_components_equal_scikit_learns(shape):
    points = np.random.default_rng(0).normal(size=shape)
    ours, peer = principal_components(points), PCA(5).fit(points)
    np.testing.assert_allclose(ours.scores[:, :5], peer.transform(points), atol=1e-10)
    np.testing.assert_allclose(ours.loadings[:, :5], peer.components_.T, atol=1e-10)
    np.testing.assert_allclose(ours.shares[:5], peer.explained_variance_ratio_)


@pytest.mark.parametrize("full_search_up_to", [1000, 100])
def test_auto_takes_the_best_silhouette(blobs, monkeypatch, full_search_up_to):
    monkeypatch.setattr(paper, "FULL_SEARCH_UP_TO", full_search_up_to)
    features, labels = blobs
    found = cluster_features(features, None, labels, **QUICK)
    assert list(found.k_scores) == list(range(2, 21))
    assert found.k == max(found.k_scores, key=found.k_scores.get) == 3
    assert found.scores == pytest.approx(cluster_features(features, 3, labels, **QUICK).scores)
    assert bool(found.notes) == (full_search_up_to < len(features))


def test_threads_change_nothing(blobs):
    one, three = (cluster_features(blobs[0], None, blobs[1], n_jobs=n, **QUICK) for n in (1, 3))
    assert (one.scores, one.k_scores) == (three.scores, three.k_scores)
    np.testing.assert_array_equal(one.clusters, three.clusters)


def test_series_with_missing_values_get_a_cluster_and_a_note(blobs):
    features, labels = blobs
    features.loc[:2, "d"] = features["e"] = np.nan
    before = features.copy()
    found = cluster_features(features, 3, labels, **QUICK)
    assert found.scores["ari"] == 1
    assert found.notes[0].endswith("for all series: e.")
    assert found.notes[1].startswith("3 of 120 series have missing values (d)")
    pd.testing.assert_frame_equal(features, before)


@pytest.mark.parametrize(
    ("values", "k", "clusters"),
    [
        ([5], None, [0]),
        ([5, 6], None, [0, 0]),
        ([5, 5, 5, 5], None, [0, 0, 0, 0]),
        ([5, 5, 5, 5], 3, [0, 0, 0, 0]),
        ([1, 5, 5, 1, 5], 4, [1, 0, 0, 1, 0]),
        ([1, 5, 5, 1, 5], None, [1, 0, 0, 1, 0]),
        ([1, 2, 3], 3, [0, 1, 2]),
        ([1, 2, 3], 1, [0, 0, 0]),
    ],
)
def test_few_or_equal_series(values, k, clusters):
    found = cluster_features(pd.DataFrame({"a": values}), k, **QUICK)
    assert found.clusters.tolist() == clusters
    assert found.k == len(set(clusters))
    if k and found.k < k:
        assert f"not {k}" in found.notes[-1]


def test_k_above_the_number_of_series_is_refused(blobs):
    with pytest.raises(InputError, match=r"k is 121.* 120 series"):
        cluster_features(blobs[0], 121)


@pytest.mark.parametrize(("name", "published"), [("GunPoint", 0.19), ("TwoLeadECG", 0.71)])
def test_netf_reaches_the_papers_ari(real_data, name, published):
    series = load(name)
    found = cluster_features(feature_table(series, "netf"), 2, series.labels)
    assert found.scores["ari"] == pytest.approx(published, abs=0.05)


def test_brazil_has_the_papers_four_clusters(real_data):
    series = load("Brazil")
    found = cluster_features(feature_table(series, "netf"), None, series.labels)
    assert found.k == 4
    assert found.scores == pytest.approx({"ari": 0.30, "nmi": 0.70, "silhouette": 0.61}, abs=0.02)

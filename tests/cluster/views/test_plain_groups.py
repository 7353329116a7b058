"""Groups that anyone can see: copies, outliers, rare groups, and those of one view alone."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from netf_cli import Collection, SeriesClusterer
from netf_cli.cluster.series_clusterer import cluster_series
from netf_cli.cluster.views import copies

TIMES = np.arange(100)
SINE, RAMP, STEPS = np.sin(TIMES / 3), TIMES / 50, TIMES // 25 % 2
ODD_ONES = {
    "walk": 1e3 * np.random.default_rng(1).normal(size=100).cumsum(),
    "level": SINE + 100,
    "spike": SINE + 1e3 * (TIMES == 40),
    "flat": 0 * SINE,
    "huge": 1e200 * RAMP,
}


@pytest.fixture
def around():
    random = np.random.default_rng(0)
    return lambda shape, count, noise=0.1: shape + random.normal(0, noise, (count, len(TIMES)))


def assert_found(*groups, ks=None):
    """The groups are the clusters, with k given and without, and `predict` agrees."""
    series = np.vstack(groups)
    labels = np.repeat(range(len(groups)), [len(np.atleast_2d(group)) for group in groups])
    for k in ks or (len(groups), None):
        model = SeriesClusterer(k).fit(series)
        assert adjusted_rand_score(labels, model.labels_) == 1, np.bincount(model.labels_)
    np.testing.assert_array_equal(model.predict(series), model.labels_)
    return model


def test_identical_series_are_a_group(around):
    busy = np.random.default_rng(0).poisson(20, (60, 100))
    assert_found(np.zeros((60, 100)), busy)
    assert_found(np.zeros((60, 100)), np.full((40, 100), 20), busy)
    assert_found(around(SINE, 60, 1e-6), around(0, 60, 1))


def test_copies_count_by_their_number(around):
    series = np.vstack([around(SINE, 50, 0), around(RAMP, 50, 0), around(0, 3, 1)])
    assert adjusted_rand_score(TIMES // 50, SeriesClusterer(2).fit_predict(series)[:100]) == 1


def test_copies_of_one_member_do_not_leave_its_group(around):
    assert_found(around(SINE, 15)[[*range(15)] + [0] * 50], around(RAMP, 15), around(STEPS, 15))


@pytest.mark.parametrize("noise", [0, 1e-6, 1e-3])
def test_copies_do_not_raise_k(around, noise):
    groups = [
        around(around(shape, 8).repeat(5, axis=0), 40, noise) for shape in (SINE, RAMP, STEPS)
    ]
    assert_found(*groups, ks=[None])
    assert_found(around(around(0, 30, 1).repeat(3, axis=0), 90, noise), ks=[None])


def test_near_copies_part_when_k_asks_for_it(around):
    series = np.vstack([around(shape, 10, 1e-4) for shape in (SINE, RAMP)])
    assert SeriesClusterer(3).fit(series).n_clusters_ == 3


@pytest.mark.parametrize("name", ODD_ONES)
def test_an_outlier_gets_a_spare_cluster_but_merges_no_groups(around, name):
    groups, odd = [around(SINE, 30), around(STEPS, 30)], ODD_ONES[name]
    assert_found(groups[0], odd)
    assert_found(*groups, odd)
    found = cluster_series(Collection.from_series(np.vstack([*groups, odd])), 2, 0, 1)
    assert adjusted_rand_score(np.arange(60) // 30, found.clusters[:60]) == 1
    assert found.confidence[60] == 0 and "joined the nearest cluster (60)" in found.notes[0]


def test_outliers_share_the_last_spare_cluster(around):
    assert_found(around(SINE, 60), around(0, 4, 1e3), ks=[2])


def test_a_rare_group_without_a_landmark_is_found_and_takes_new_members(around, monkeypatch):
    monkeypatch.setattr(copies, "LANDMARKS", 40)
    model = assert_found(around(SINE, 400), around(STEPS, 300), around(RAMP, 3))
    assert model.predict([around(shape, 1)[0] for shape in (RAMP, SINE)]).tolist() == [2, 0]


def test_one_view_is_not_outvoted(monkeypatch):
    monkeypatch.setattr(copies, "LANDMARKS", 120)
    first, second = np.random.default_rng(0).normal(size=(2, 80, 100)).cumsum(axis=2)
    assert assert_found(first, second.round()).view_weights_["netf"] == 1
    assert 1 in assert_found(first, second + 100).view_weights_.values()

import pickle

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from netf_cli import Collection, InputError, SeriesClusterer
from netf_cli.cluster.series_clusterer import cluster_series
from netf_cli.cluster.views import copies
from netf_cli.simulate import simulate
from netf_cli.transform.validation import INAPPLICABLE_CHECKS
from tests.waves import ODD_COLLECTIONS, beside_noise, waves


def test_finds_the_kinds_and_their_number():
    series, labels = waves(120, kinds=4)
    found = cluster_series(Collection.from_series(series, labels=labels), None, 0, 1)
    assert (found.k, found.scores["ari"]) == (4, 1)
    assert max(found.k_scores, key=found.k_scores.get) == 4
    assert sum(found.view_weights.values()) == pytest.approx(1)
    assert 0.5 < found.confidence.min() <= found.confidence.max() <= 1


@pytest.mark.parametrize(("count", "kinds"), [(10, 3), (12, 4), (18, 6), (40, 5), (300, 6)])
def test_chooses_the_number_of_plain_kinds_however_few_the_series(count, kinds):
    times = np.linspace(0, 3, 100)
    shapes = np.array([np.sin(8 * times), times, np.sin(30 * times), -times, np.sin(16 * times)])
    labels = np.arange(count) % kinds
    noise = np.random.default_rng(0).normal(size=(count, len(times)))
    series = np.where(labels[:, None] == 0, noise, shapes[labels - 1] + 0.2 * noise)
    assert adjusted_rand_score(labels, SeriesClusterer().fit_predict(series)) == 1


@pytest.mark.parametrize("kinds", [2, 3, 6])
def test_copies_of_a_few_series_are_that_many_clusters(kinds):
    clusters = SeriesClusterer().fit_predict(waves(kinds, kinds)[0] * 5)
    assert clusters.tolist() == [*range(kinds)] * 5


def test_tells_the_eleven_processes_apart():
    series = simulate("all", 12, 10_000, seed=0)
    assert cluster_series(series, 11, 0, 1).scores["ari"] >= 0.9


def test_series_beyond_the_landmarks_and_new_ones_are_placed(monkeypatch):
    monkeypatch.setattr(copies, "LANDMARKS", 60)
    (series, labels), (new, new_labels) = waves(200), waves(30, seed=1)
    model = pickle.loads(pickle.dumps(SeriesClusterer(3).fit(series)))
    np.testing.assert_array_equal(model.predict(series), model.labels_)
    clusters = [*model.labels_, *model.predict(new)]
    assert adjusted_rand_score([*labels, *new_labels], clusters) == 1


def test_a_seed_repeats_exactly_on_any_threads():
    series, _ = waves(150, noise=2)
    with threadpool_limits(1):
        one = SeriesClusterer(5, random_state=7).fit(series)
    with threadpool_limits(2):
        many = SeriesClusterer(5, random_state=7, n_jobs=3).fit(series)
    np.testing.assert_array_equal(one.embedding_, many.embedding_)
    np.testing.assert_array_equal(one.labels_, many.labels_)


def test_finds_a_group_smaller_than_a_neighbourhood():
    series = [*waves(200, kinds=1)[0], *np.random.default_rng(0).normal(size=(8, 60))]
    np.testing.assert_array_equal(SeriesClusterer(2).fit_predict(series), np.arange(208) >= 200)


def test_uses_every_channel():
    series, labels = waves(60)
    assert adjusted_rand_score(labels, SeriesClusterer(3).fit_predict(beside_noise(series))) == 1


def test_level_alone_can_make_the_clusters():
    labels = np.arange(60) % 2
    series = np.random.default_rng(0).normal(size=(60, 50)) + 10 * labels[:, None]
    assert adjusted_rand_score(labels, SeriesClusterer(2).fit_predict(series)) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD_COLLECTIONS)
def test_odd_series_are_good_input(name):
    series = ODD_COLLECTIONS[name]
    clusters = SeriesClusterer(2).fit_predict(series)
    np.testing.assert_array_equal(clusters, np.repeat([0, 1], len(series) // 2))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("k", [None, 3])
def test_equal_series_are_never_parted(k):
    found = cluster_series(Collection.from_series([[1, 2, 3]] * 5), k, 0, 1)
    assert found.k == 1 and not found.clusters.any()
    assert ("tell only 1 kind" if k else "No groups") in found.notes[0]


@pytest.mark.parametrize("k", [0, 4, 2.5, "auto"])
def test_refuses_an_impossible_k(k):
    with pytest.raises(InputError, match=r"^k "):
        SeriesClusterer(k).fit(waves(3)[0])


@pytest.mark.parametrize("k", [4, None])
def test_order_and_unit_decide_nothing(k):
    random = np.random.default_rng(0)
    series = random.normal(size=(80, 60)).cumsum(axis=1).round(1)  # no groups, and many ties
    order, found = random.permutation(len(series)), SeriesClusterer(k).fit(series)
    shuffled = SeriesClusterer(k).fit(series[order])
    np.testing.assert_array_equal(shuffled.embedding_, found.embedding_[order])
    assert adjusted_rand_score(found.labels_, SeriesClusterer(k).fit_predict(series * 1e3)) == 1


@pytest.mark.parametrize("shape", [(20, 50), (100, 100), (300, 24)])
def test_noise_is_one_cluster(shape):
    noise = Collection.from_series(np.random.default_rng(0).normal(size=shape))
    found = cluster_series(noise, None, 0, 1)
    assert found.k == 1 and "No groups" in found.notes[0]
    assert "fit no better than one" in cluster_series(noise, 3, 0, 1).notes[0]


def test_a_continuous_range_is_called_weak_and_plain_groups_are_not():
    walks = np.random.default_rng(0).normal(size=(150, 80)).cumsum(axis=1)
    assert "weak" in cluster_series(Collection.from_series(walks), None, 0, 1).notes[0]
    assert not cluster_series(Collection.from_series(waves(90)[0]), None, 0, 1).notes


def test_chooses_up_to_fifty_and_keeps_the_runners_up():
    random, labels = np.random.default_rng(0), np.arange(400) % 50
    series = random.normal(size=(50, 10)).repeat(4, axis=1)[labels] + random.normal(
        0, 0.1, (400, 40)
    )
    model = SeriesClusterer().fit(series)
    assert adjusted_rand_score(labels, model.labels_) == 1
    assert list(model.k_scores_) == [*range(1, 51)]
    assert {k: len(set(clusters)) for k, clusters in model.runners_up_.items()} == {
        k: k for k in (47, 48, 49)
    }


def test_keeps_the_estimator_contract():
    check_estimator(SeriesClusterer(), expected_failed_checks=INAPPLICABLE_CHECKS)

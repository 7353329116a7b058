import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_limits

from netf_cli import FeatureClassifier
from netf_cli.classify.stacking import fit_weights
from netf_cli.datasets import load
from netf_cli.learning import lesson
from netf_cli.transform.validation import INAPPLICABLE_CHECKS
from tests.learning.recordings import windows_of_recordings
from tests.waves import ODD_COLLECTIONS, beside_noise, waves


@pytest.mark.parametrize("names", [["a", "007", "São"], [10, -3, 4]])
def test_labels_come_back_as_given(names):
    (series, labels), (new, new_labels), names = waves(30), waves(30, seed=1), np.array(names)
    model = FeatureClassifier().fit(series, names[labels])
    assert model.predict(new).tolist() == names[new_labels].tolist()
    assert model.leave_one_out().tolist() == names[labels].tolist()


def test_probabilities_match_how_often_they_are_right():
    (series, labels), (new, new_labels) = waves(200, noise=2), waves(600, seed=1, noise=2)
    chances = FeatureClassifier().fit(series, labels).predict_proba(new)
    accuracy = np.mean(chances.argmax(axis=1) == new_labels)
    assert 0.6 < accuracy < 0.95
    assert chances.max(axis=1).mean() == pytest.approx(accuracy, abs=0.06)


def test_meaningless_labels_give_no_confidence():
    series, labels = waves(120, kinds=1)[0], np.arange(120) % 2
    model = FeatureClassifier().fit(series, labels)
    assert np.mean(model.leave_one_out() == labels) < 0.65
    assert model.predict_proba(waves(50, kinds=1, seed=1)[0]).max(axis=1).mean() < 0.65


def test_leaving_out_is_no_worse_than_chance_on_few_series():
    random, labels = np.random.default_rng(0), np.arange(20) % 2
    models = [FeatureClassifier().fit(random.normal(size=(20, 30)), labels) for _ in range(30)]
    errors = [np.mean(model.leave_one_out() != labels) for model in models]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.08)


@pytest.mark.parametrize("sets", [None, "catch22"])
def test_windows_do_not_vouch_for_each_other(sets):
    windows, recordings = windows_of_recordings(30)
    labels = recordings % 2
    model = FeatureClassifier(sets=sets).fit(windows, labels)
    assert np.mean(model.leave_one_out() == labels) < 0.7
    assert model.predict_proba(windows_of_recordings(30, seed=1)[0]).max(axis=1).mean() < 0.75


def test_leaving_out_large_groups_is_no_better_than_chance():
    errors = []
    for seed in range(12):
        windows, recordings = windows_of_recordings(6, 20, seed)
        kept = (recordings < 2) | (np.arange(120) % 20 < 2)
        labels = recordings[kept] % 2
        errors.append(
            np.mean(FeatureClassifier().fit(windows.take(kept), labels).leave_one_out() != labels)
        )
    assert np.mean(errors) > 0.45


def test_the_view_that_predicts_gets_the_weight():
    classes = np.arange(300) % 3
    scores = np.random.default_rng(0).normal(0, 0.3, (300, 3, 2))
    scores[np.arange(300), classes, 1] += 0.6
    useless, useful = fit_weights(scores, np.eye(3)[classes])
    assert useful > 5 * useless


def test_rare_classes_survive_among_many_series(monkeypatch):
    monkeypatch.setattr(lesson, "ALL_IN_BASIS", 100)
    monkeypatch.setattr(lesson, "BASIS", 40)
    random, times = np.random.default_rng(0), np.arange(60)
    shapes = np.array([np.sin(times / 3), times / 30, times // 15 % 2, -times / 30])
    labels, new = np.repeat(range(4), [1200, 1, 2, 3]), np.repeat(range(4), 20)
    model = FeatureClassifier().fit(random.normal(shapes[labels], 0.1), labels)
    assert model.score(random.normal(shapes[new], 0.1), new) == 1
    assert np.flatnonzero(model.leave_one_out() != labels).tolist() == [1200]


@pytest.mark.filterwarnings("error")
def test_learns_from_readable_sets_with_their_settings():
    (series, labels), (new, new_labels) = waves(45), waves(30, seed=1)
    series[0] = np.zeros(60)  # Most of its features are undefined.
    model = FeatureClassifier(sets="qg,catch22", settings={"quantiles": 5}).fit(series, labels)
    assert list(model.view_weights_) == ["qg", "catch22"]
    assert model.score(new, new_labels) == 1
    other = FeatureClassifier(sets="qg,catch22").fit(series, labels)
    assert other.view_weights_ != model.view_weights_


def test_order_unit_and_company_decide_nothing():
    series, labels = waves(60, noise=2)
    model = FeatureClassifier().fit(series, labels)
    chances = model.predict_proba(series)
    turned = FeatureClassifier().fit(series[::-1], labels[::-1])
    np.testing.assert_array_equal(turned.predict_proba(series), chances)
    np.testing.assert_array_equal(turned.leave_one_out_proba()[::-1], model.leave_one_out_proba())
    np.testing.assert_array_equal([model.predict_proba([one])[0] for one in series], chances)
    scaled = [1e3 * values for values in series]
    np.testing.assert_allclose(
        FeatureClassifier().fit(scaled, labels).predict_proba(scaled), chances, atol=1e-4
    )


def test_a_class_of_one_is_learned():
    series, labels = waves(21, kinds=2)
    series[-1], labels[-1] = np.linspace(-1, 1, 60), 2
    assert FeatureClassifier().fit(series, labels).predict([np.linspace(-1, 1, 62)]) == [2]


def test_shape_decides_where_level_and_scale_are_random():
    random = np.random.default_rng(0)
    series, labels = waves(130, noise=0.8)
    moved = [(values + random.normal(0, 3)) * 10 ** random.uniform(0, 3) for values in series]
    model = FeatureClassifier().fit(moved[:30], labels[:30])
    assert max(model.view_weights_, key=model.view_weights_.get) == "shape-kernels"
    assert model.score(moved[30:], labels[30:]) > 0.95


def test_uses_every_channel():
    (series, labels), (new, new_labels) = waves(30), waves(30, seed=1)
    model = FeatureClassifier().fit(beside_noise(series), labels)
    assert model.score(beside_noise(new[::-1]), new_labels[::-1]) == 1


def test_a_seed_repeats_exactly_on_any_threads():
    series, labels = waves(150, noise=2)
    with threadpool_limits(1):
        one = FeatureClassifier(7).fit(series, labels).predict_proba(series)
    with threadpool_limits(2):
        many = FeatureClassifier(7, n_jobs=3).fit(series, labels).predict_proba(series)
    np.testing.assert_array_equal(one, many)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD_COLLECTIONS)
def test_odd_series_are_good_input(name):
    series = ODD_COLLECTIONS[name]
    labels = np.repeat([0, 1], len(series) // 2)
    assert FeatureClassifier().fit(series, labels).score(series, labels) == 1


def test_is_accurate_on_real_data(real_data):
    series = load("GunPoint")
    train, test = series.take(~series.is_test), series.take(series.is_test)
    assert FeatureClassifier().fit(train, train.labels).score(test, test.labels) >= 0.98


def test_keeps_the_estimator_contract():
    check_estimator(FeatureClassifier(), expected_failed_checks=INAPPLICABLE_CHECKS)

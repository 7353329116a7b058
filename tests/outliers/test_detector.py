import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import lfilter
from sklearn.utils.estimator_checks import parametrize_with_checks

import netf_cli as netf
from netf_cli.outliers import detector
from netf_cli.outliers.ranking import ranked
from netf_cli.outliers.reasons import explained
from netf_cli.transform.validation import INAPPLICABLE_CHECKS

T = np.arange(100)
ODDITIES = {
    "flat": (lambda x: 0 * x, "is flat throughout"),
    "spiky": (lambda x: x + 6 * (T == 40), "has a (sudden jump|peak)"),
    "larger": (lambda x: 3 * x, "varies more"),
    "smaller": (lambda x: x / 3, "varies less"),
    "shifted": (lambda x: x + 2, "lies higher"),
    "stuck": (lambda x: np.where(T > 60, x[60], x), "stays at one value"),
    "noisy": (lambda x: x + 0.5 * np.sin(T**2), "is noisier"),
}


def waves(count, seed=0):
    random = np.random.default_rng(seed)
    return np.sin(T / 5 + random.uniform(0, 7, (count, 1))) + random.normal(0, 0.1, (count, 100))


@parametrize_with_checks(
    [netf.OutlierDetector()], expected_failed_checks=lambda _: INAPPLICABLE_CHECKS
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("kind", ODDITIES)
def test_an_oddity_is_first_and_is_put_in_words(kind):
    X, (change, words) = waves(80), ODDITIES[kind]
    X[5] = change(X[5])
    model = netf.OutlierDetector()
    assert model.fit_predict(X)[5] == -1 and model.outlier_scores_.argmax() == 5
    series = netf.read(X)
    (explanation,) = explained(series.take([5]), series, np.arange(6, 80))
    assert re.search(words, " ".join(explanation.reasons))
    assert ("It is noisier" in explanation.reasons) == (kind == "noisy")


@pytest.mark.parametrize("count, alike", [(30, 4), (200, 10)])
def test_alike_oddities_do_not_hide_each_other(count, alike):
    X = waves(count)
    X[:alike] = np.sin(T / 3.5) + np.random.default_rng(1).normal(0, 0.1, 100)
    scores = netf.OutlierDetector().fit(X).outlier_scores_
    assert scores[:alike].min() > scores[alike:].max()


def test_a_gross_oddity_does_not_hide_a_slight_one():
    X = waves(60)
    X[0], X[1] = X[0] * 1e300, X[1] * 2
    assert netf.OutlierDetector().fit(X).outlier_scores_.argsort()[-2:].tolist() == [1, 0]


@pytest.mark.parametrize("all_normal", [False, True])
def test_a_common_kind_that_varies_more_is_not_odd(all_normal):
    X = np.sin(T / 5) + np.random.default_rng(0).normal(0, 0.05, (400, 100))
    quiet = np.arange(400) % 7 == 0
    X[quiet] -= 0.8 * np.sin(T / 5)
    model = netf.OutlierDetector(all_normal).fit(X[:200])
    assert (model.predict(X[200:][quiet[200:]]) == -1).mean() < 0.15


def test_a_noisy_series_is_set_beside_its_like_and_not_beside_faint_ones():
    random, bump = np.random.default_rng(0), np.exp(-(((T - 50) / 15) ** 2))
    X = np.repeat([3, 1], 40)[:, None] * bump + random.normal(0, 0.1, (80, 100))
    X[0] += random.normal(0, 0.4, 100)
    series = netf.read(X)
    (explanation,) = explained(series.take([0]), series, np.arange(1, 80))
    assert explanation.typical.max() < 40 and explanation.reasons[0] == "It is noisier"


@pytest.mark.parametrize("seed", range(4))
def test_slight_noise_is_found_beneath_quick_harmonics(seed):
    random = np.random.default_rng(seed)
    angles = np.outer(np.arange(6000) / 5.3, range(1, 5)) + random.uniform(0, 7, 4)
    values = np.sin(angles) @ [1, 0.7, 0.5, 0.4] + random.normal(0, 0.02, 6000)
    values[3030:3080] += random.normal(0, 0.1, 50)
    windows = netf.read(values, window=100)
    assert netf.OutlierDetector().fit(windows).outlier_scores_.argmax() == 30


def test_few_ordinary_series_are_odd():
    X = lfilter([1], [1, -0.7], np.random.default_rng(0).normal(size=(600, 80)))
    model = netf.OutlierDetector().fit(X[:300])
    assert (model.predict(X[300:]) == -1).mean() < 0.02
    assert np.median(model.outlier_scores_) == pytest.approx(1, abs=0.05)


def test_a_rare_kind_is_normal_only_among_normal_examples():
    X, new = waves(200), 3 * waves(1, seed=5)
    X[0] = new[0] + np.random.default_rng(0).normal(0, 0.01, 100)
    assert netf.OutlierDetector().fit(X).predict(new) == [-1]
    assert netf.OutlierDetector(all_normal=True).fit(X).predict(new) == [1]


def test_copies_are_not_odd_and_the_one_other_is():
    X = np.tile(np.sin(T / 5), (30, 1))
    assert (netf.OutlierDetector().fit_predict(X) == 1).all()
    X[3] = np.sin(T / 4)
    assert np.flatnonzero(netf.OutlierDetector().fit_predict(X) == -1).tolist() == [3]


def test_more_series_than_references_in_any_order_unit_and_threads(monkeypatch):
    monkeypatch.setattr(detector, "REFERENCES", 100)
    X = waves(400)
    X[::100] *= 3
    model = netf.OutlierDetector().fit(X)
    scores = model.outlier_scores_
    assert set(scores.argsort()[-4:]) == {0, 100, 200, 300}
    assert (model.score_samples(X) == -scores).all()
    other = netf.OutlierDetector(n_jobs=2).fit(1024 * X[::-1])
    np.testing.assert_allclose(other.outlier_scores_[::-1], scores, rtol=1e-6)


def test_any_lengths_and_channels_with_gaps():
    X = [pair[:, : 80 + i % 20] for i, pair in enumerate(waves(80).reshape(40, 2, 100))]
    X[3][0, 5], X[7][1] = np.nan, 0
    assert netf.OutlierDetector(missing="interpolate").fit(X).outlier_scores_.argmax() == 7


def test_overlapping_windows_do_not_vouch_for_each_other():
    series = np.sin(np.arange(700) / 5) + np.random.default_rng(0).normal(0, 0.1, 700)
    series[300:360] = np.sin(np.arange(300, 360) / 2.5)
    windows = netf.read(series, window=50, step=1)
    model = netf.OutlierDetector().fit(windows)
    top = ranked(windows, model.outlier_scores_, -model.offset_).table().iloc[0]
    assert top.odd and 250 <= top.start <= 310 and 350 <= top.end <= 410


def test_odd_windows_join_within_a_recording_and_the_rest_keep_apart():
    windows = netf.read(np.zeros((2, 30)), window=10, step=5)
    scores = np.array([1, 0.9, 1.1, 3, 2, 2.5, 1, 1, 1.2, 4])
    table = ranked(windows, scores, 1.5).table()
    assert table[["series", "start", "end", "odd"]].to_numpy().tolist() == [
        [1, 20, 29, True],
        [0, 15, 29, True],
        [1, 0, 9, True],
        [0, 0, 9, False],
        [1, 10, 19, False],
    ]


def test_one_series_is_refused():
    with pytest.raises(netf.InputError, match="too little"):
        netf.OutlierDetector().fit(waves(1))


def test_windows_that_all_overlap_are_refused_and_the_advice_works():
    values = np.random.default_rng(0).normal(size=60)
    with pytest.raises(netf.InputError, match="overlaps all the others"):
        netf.OutlierDetector().fit(netf.read(values, window=40, step=1))
    assert len(netf.OutlierDetector().fit_predict(netf.read(values, window=20, step=1))) == 41


def test_the_examples_of_the_manual():
    page = Path(__file__).parents[2] / "docs" / "outliers.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried and not failed

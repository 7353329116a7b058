import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from netf_cli import FeatureRegressor, InputError
from netf_cli.datasets import load
from netf_cli.transform.validation import INAPPLICABLE_CHECKS
from tests.learning.recordings import windows_of_recordings
from tests.waves import ODD_COLLECTIONS


def pitched(count, seed=0):
    """Noisy sines of any phase, and their pitches."""
    random = np.random.default_rng(seed)
    pitches, phases = random.uniform(0.2, 1, count), random.uniform(0, 7, (count, 1))
    return random.normal(np.sin(np.outer(pitches, range(40)) + phases), 0.3), pitches


def covered(model, X, y, coverage=0.9):
    lower, upper = model.predict_interval(X, coverage).T
    return np.mean((lower <= y) & (y <= upper))


@pytest.mark.parametrize("sets", [None, "catch22"])
def test_predicts_well_and_knows_how_well(sets):
    (X, y), (new, truth) = pitched(200), pitched(500, seed=1)
    model = FeatureRegressor(sets=sets).fit(X, y)
    assert model.score(new, truth) > 0.9
    assert np.std(model.leave_one_out() - y) == pytest.approx(
        np.std(model.predict(new) - truth), rel=0.3
    )
    for coverage in (0.5, 0.9):
        assert covered(model, new, truth, coverage) == pytest.approx(coverage, abs=0.08)


def test_finds_the_one_channel_that_matters():
    random = np.random.default_rng(0)
    X = (
        random.normal(random.normal(size=(300, 6, 1)), 1, (300, 6, 16))
        * np.logspace(-6, 9, 6)[:, None]
    )
    y = X[:, 2].mean(axis=1)
    assert FeatureRegressor().fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.99


def test_windows_do_not_narrow_the_intervals():
    (windows, recordings), (new, others) = (windows_of_recordings(40, seed=seed) for seed in (0, 1))
    y, truth = np.random.default_rng(2).normal(size=(2, 40))
    assert covered(FeatureRegressor().fit(windows, y[recordings]), new, truth[others]) > 0.75


def test_order_company_threads_and_units_decide_nothing():
    X, y = pitched(40)
    predicted = (model := FeatureRegressor().fit(X, y)).predict(X)
    assert_array_equal([model.predict(one[None])[0] for one in X], predicted)
    assert_array_equal(FeatureRegressor(n_jobs=2).fit(X[::-1], y[::-1]).predict(X), predicted)
    assert_allclose(
        FeatureRegressor().fit(7 * X, 1e300 * y).predict(7 * X) / 1e300, predicted, atol=0.01
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD_COLLECTIONS)
def test_odd_series_are_good_input(name):
    series = ODD_COLLECTIONS[name]
    y = np.repeat([0, 1], len(series) // 2)
    model = FeatureRegressor().fit(series, y)
    assert_array_equal(model.predict(series) > 0.5, y)
    assert np.isfinite(model.predict_interval(series)).all()


@pytest.mark.filterwarnings("error")
def test_a_constant_is_predicted_exactly():
    X, _ = pitched(5)
    assert_array_equal(FeatureRegressor().fit(X, [3] * 5).predict_interval(X), 3)


def test_bad_targets_and_coverages_are_refused():
    X, y = pitched(3)
    for bad, cause in [(["a", "b", "c"], "Classifier"), ([1, None, 2], "position 1"), (y[:2], "3")]:
        with pytest.raises(InputError, match=cause):
            FeatureRegressor().fit(X, bad)
    with pytest.raises(InputError, match="between 0 and 1"):
        FeatureRegressor().fit(X, y).predict_interval(X, 90)


def test_is_accurate_on_real_data(real_data):
    series = load("FloodModeling1")
    train, test = series.take(~series.is_test), series.take(series.is_test)
    assert FeatureRegressor().fit(train, train.labels).score(test, test.labels.astype(float)) > 0.9


def test_keeps_the_estimator_contract():
    check_estimator(FeatureRegressor(), expected_failed_checks=INAPPLICABLE_CHECKS)


@pytest.mark.parametrize("kind", ["M8[D]", "m8[s]"])
def test_dates_and_durations_are_no_numbers(kind):
    with pytest.raises(InputError, match="dates or durations"):
        FeatureRegressor().fit(pitched(6)[0], np.arange(6).astype(kind))

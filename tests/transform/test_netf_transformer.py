import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from netf_cli import InputError, NetF, extract_features
from netf_cli.collection import Collection
from netf_cli.transform.validation import INAPPLICABLE_CHECKS, validated_labels


@pytest.fixture
def X():
    return np.random.default_rng(0).normal(size=(6, 40))


def long_table(**channels):
    series, points = next(iter(channels.values())).shape
    ids = np.repeat([f"s{i}" for i in range(series)], points)
    values = {name: array.ravel() for name, array in channels.items()}
    return pd.DataFrame({"id": ids, "t": np.tile(range(points), series), **values})


def test_fails_only_the_checks_that_cannot_apply():
    results = check_estimator(NetF(), on_fail=None, on_skip=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert failed.keys() == INAPPLICABLE_CHECKS.keys(), failed


def test_takes_any_random_state(X):
    expected = extract_features(X, np.array(["kernels"]), seed=3)
    np.testing.assert_array_equal(NetF("kernels", random_state=3).fit_transform(X), expected)
    for state in (None, np.random.RandomState(0)):
        model = NetF("kernels", random_state=state)
        np.testing.assert_array_equal(model.fit_transform(X), model.transform(X))


def test_gives_what_extract_features_gives(X):
    settings = {"quantiles": 7, "zscore": True, "frequency": 4, "seasonal_window": 13}
    expected = extract_features(X, "netf,tsfeatures", **settings)
    transformer = NetF("netf,tsfeatures", n_jobs=2, **settings)
    np.testing.assert_array_equal(transformer.fit_transform(X), expected)
    assert list(transformer.get_feature_names_out()) == list(expected.columns)


def test_takes_any_form_and_length_after_fitting(X):
    fitted = NetF().fit(X[:, :25])
    assert fitted.n_features_in_ == 25
    ragged = [X[0], X[1, :9]]
    padded = np.where(np.arange(40) < [[40], [9]], X[:2], np.nan)
    as_objects = np.array(ragged, dtype=object)
    for form in (ragged, padded, padded[:, np.newaxis], as_objects, pd.Series(ragged)):
        np.testing.assert_array_equal(fitted.transform(form), extract_features(ragged))
    assert not hasattr(fitted.fit(ragged), "n_features_in_")


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
@pytest.mark.parametrize("shape", [(3, 80), (80, 3)])
def test_the_rows_of_a_frame_of_numbers_are_the_samples(X, frame, shape):
    X = X.reshape(shape)
    wide = frame({f"v{i}": column for i, column in enumerate(X.T)})
    np.testing.assert_array_equal(NetF().fit_transform(wide), extract_features(X))


def test_refuses_the_training_array_transposed(X):
    with pytest.raises(InputError, match="looks transposed"):
        NetF().fit(X).transform(X.T)
    assert len(NetF().fit(X).transform(list(X.T))) == 40


def test_channels_are_matched_by_name(X):
    fitted = NetF("qg").fit(long_table(a=X, b=X**2))
    expected = fitted.transform(np.stack([X, X**2], axis=1))
    np.testing.assert_array_equal(fitted.transform(long_table(b=X**2, a=X)), expected)
    assert fitted.get_feature_names_out()[5] == "b_qg_degree"
    for other in (X, long_table(a=X, c=X)):
        with pytest.raises(InputError, match="channels"):
            fitted.transform(other)


def test_a_fitted_set_keeps_what_it_learned(X):
    with pytest.raises(NotFittedError):
        NetF("kernels").transform(X)
    transformer = NetF("kernels")
    expected = transformer.fit_transform(X)
    restored = pickle.loads(pickle.dumps(transformer))
    np.testing.assert_array_equal(restored.transform(X[4:]), expected[4:])
    assert (NetF("kernels", random_state=1).fit_transform(X) != expected).any()


def test_set_output(X):
    transformer = NetF().set_output(transform="pandas")
    long = long_table(value=X)
    pd.testing.assert_frame_equal(transformer.fit_transform(long), extract_features(long))
    wide = pd.DataFrame(X, index=range(10, 16))
    assert transformer.fit(wide).transform(wide).index.tolist() == list(range(10, 16))
    polars = NetF().set_output(transform="polars").fit_transform(long)
    assert polars.columns == list(transformer.get_feature_names_out())


def test_grid_search_over_sets_on_ragged_series():
    random = np.random.default_rng(0)
    noise = [random.normal(size=length) for length in random.integers(80, 120, 24)]
    series, y = noise[:12] + [one.cumsum() for one in noise[12:]], ["noise"] * 12 + ["walk"] * 12
    pipeline = make_pipeline(NetF(), StandardScaler(), RidgeClassifier())
    grid = {"netf__sets": ["netf", "tsfeatures,catch22-2021"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(series, y)
    assert search.cv_results_["mean_test_score"].min() > 0.9


def test_labels_stay_as_given():
    two, three = (Collection.from_series([[0, 1]] * count) for count in (2, 3))
    assert validated_labels(["007", "7"], two).tolist() == ["007", "7"]
    assert validated_labels(pd.Series([3, -1]), two).tolist() == [3, -1]
    with pytest.raises(InputError, match="3 series, but 2 labels"):
        validated_labels([1, 2], three)
    for bad in ([0.5, 1.7], [1, np.nan], ["a", None], None):
        with pytest.raises(ValueError, match=r"continuous|NaN|1d array|label"):
            validated_labels(bad, two)

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from netf_cli import AdaptiveSampler, InputError, NearestNeighborClassifier, adaptive_sample
from netf_cli.transform.validation import INAPPLICABLE_CHECKS


@pytest.mark.parametrize("settings", [{}, {"error": 0.1, "output": "curves"}])
def test_estimator_contract(settings):
    sampler = AdaptiveSampler(**settings)
    check_estimator(sampler, expected_failed_checks=INAPPLICABLE_CHECKS, on_skip=None)


def test_rows_are_the_kept_values_padded_with_nan():
    series = [np.sin(np.arange(20)), np.cos(np.arange(12))]
    table = AdaptiveSampler(rho=0.5).fit_transform(series)
    assert table[0].tolist() == adaptive_sample(series[0], rho=0.5).values.tolist()
    assert table[1, :6].tolist() == adaptive_sample(series[1], rho=0.5).values.tolist()
    assert np.isnan(table[1, 6:]).all()


def test_curves_follow_uneven_times_and_keep_ids():
    long = pd.DataFrame({"id": "a", "t": [0, 1, 2, 8], "value": [0.0, 5, 5, 8]})
    sampler = AdaptiveSampler(points=2, output="curves").set_output(transform="pandas")
    assert sampler.fit_transform(long).loc["a"].to_dict() == {
        "point_0": 0,
        "point_1": 1,
        "point_2": 2,
        "point_3": 8,
    }


def test_grid_search_over_a_pipeline_of_unequal_lengths():
    signs = [1, -1] * 6
    X = [sign * np.sin(np.linspace(0, 3, 20 + index)) for index, sign in enumerate(signs)]
    pipeline = make_pipeline(AdaptiveSampler(), NearestNeighborClassifier())
    search = GridSearchCV(pipeline, {"adaptivesampler__rho": [0.25, 0.75]}, cv=3).fit(X, signs)
    assert search.cv_results_["mean_test_score"].tolist() == [1, 1]
    assert pickle.loads(pickle.dumps(search)).predict(X).tolist() == signs


def test_a_frame_says_why_it_cannot_take_a_longer_series():
    X = np.random.default_rng(0).normal(size=(2, 40))
    sampler = AdaptiveSampler(0.5).set_output(transform="pandas").fit(X[:, :20])
    with pytest.raises(InputError, match="needs 20 columns, but a frame has the 10 named in fit"):
        sampler.transform(X)
    assert sampler.set_params(rho=None, points=5).fit(X[:, :20]).transform(X).shape == (2, 5)

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.holdout.folds import assign_folds, teachers, units_of
from netf_cli.holdout.labels import are_measurements
from netf_cli.holdout.scores import class_scores, regression_scores, roc
from netf_cli.holdout.validation import Untestable, cross_validate
from tests.recordings import recordings


def splits(series, count=5, seed=0):
    classes = pd.factorize(series.labels, sort=True)[0]
    units = units_of(series, classes)
    folds = assign_folds(units, classes, True, count, seed)
    return [
        (taught, folds == fold)
        for fold, taught in enumerate(teachers(series, units, folds, classes))
    ]


def nearest(known):
    return netf.NearestNeighborClassifier("ed", n_neighbors=3).fit(known, known.labels)


@pytest.mark.parametrize("group_column", [None, "person"])
def test_what_belongs_together_is_held_out_together(group_column):
    table = recordings(np.arange(24) % 3, 64).assign(person=lambda rows: rows.id // 2)
    series = netf.read(table, window=16, step=4, value_columns="value", group_column=group_column)
    owners = series.windows.series // (2 if group_column else 1)
    found = splits(series)
    assert (sum(held for _, held in found) == 1).all()
    for taught, held in found:
        assert not {*owners[taught]} & {*owners[held]}
        assert len({*series.labels[taught]}) == 3


@pytest.mark.parametrize("stretches", [2, 4, 30])
def test_a_lone_recording_is_cut_in_time_without_overlap(stretches):
    table = recordings([0], 1200).assign(label=np.arange(1200) * stretches // 1200 % 2)
    series = netf.read(table, window=10, step=2, window_label="commonest")
    first, stop = series.windows.first, series.windows.stop
    for taught, held in splits(series):
        assert not ((first[taught, None] < stop[held]) & (first[held] < stop[taught, None])).any()
        assert taught.sum() > 0.4 * len(series)
        assert len({*series.labels[taught]}) == 2


@pytest.mark.parametrize("count", [5, 23])
def test_every_fold_learns_from_as_many_of_each_class(count):
    series = netf.read(recordings(np.repeat([0, 1, 2], [12, 10, 1]), 5))
    counts = {tuple(np.bincount(series.labels[taught])[:2]) for taught, _ in splits(series, count)}
    assert counts == {(9, 8) if count == 5 else (11, 9)}


def test_every_fold_of_a_lone_recording_learns_from_as_many_of_each_class():
    labels = np.repeat(np.arange(10) % 2, [100, 60, 200, 100, 60, 200, 100, 100, 140, 140])
    series = netf.read(recordings([0], 1200).assign(label=labels), window=10, step=5)
    counts = {tuple(np.bincount(series.labels[taught])) for taught, _ in splits(series)}
    assert len(counts) == 1 and sum(*counts) > len(series) / 2


@pytest.mark.parametrize("count", [5, None])
def test_random_labels_score_as_chance(count):
    errors = []
    for seed in range(50):
        labels = np.random.default_rng(seed).permutation(12) % 2
        series = netf.read(recordings(labels, 48, seed), window=16, step=2)
        found = cross_validate(nearest, series, True, count, seed)
        errors.append((found.answers.predicted != series.labels).mean())
    assert np.mean(errors) == pytest.approx(0.5, abs=0.04)


def test_one_recording_of_each_class_cannot_be_tested():
    with pytest.raises(Untestable, match="each class has only one recording"):
        cross_validate(nearest, netf.read(recordings([0, 1], 64), window=8), True, 5, 0)


def test_the_interval_is_clopper_and_pearson_s_and_widens_for_groups():
    from scipy.stats import binomtest

    pairs = pd.DataFrame({"label": ["a"] * 150 + ["b"] * 50, "predicted": ["a"] * 200})
    alone, grouped = (class_scores(pairs, np.arange(200) // size) for size in (1, 50))
    for scores, test in ((alone, binomtest(50, 200)), (grouped, binomtest(1, 4))):
        ends = scores["error_low"], scores["error_high"]
        assert ends == pytest.approx(tuple(test.proportion_ci()), abs=1e-3)
    assert (alone["error"], alone["guess_error"], alone["balanced_accuracy"]) == (0.25, 0.25, 0.5)


def test_no_mistake_is_not_judged_far_worse_than_two():
    def upper(mistakes):
        predicted = np.where(np.isin(np.arange(144), mistakes), "b", "a")
        return class_scores(
            pd.DataFrame({"label": "a", "predicted": predicted}), np.arange(144) // 24
        )["error_high"]

    assert upper([]) < 2.5 * upper([0, 100])


def test_the_roc_curve_equals_scikit_learn_s():
    from sklearn.metrics import roc_auc_score, roc_curve

    random = np.random.default_rng(0)
    for levels in range(1, 40):
        is_positive, chances = np.arange(30) % 3 == 0, random.integers(levels, size=30) / levels
        curve, area = roc(is_positive, chances)
        false, true, thresholds = roc_curve(is_positive, chances)
        np.testing.assert_allclose(curve.T, [thresholds, false, true])
        assert area == pytest.approx(roc_auc_score(is_positive, chances))


@pytest.mark.parametrize("unit", [1, 1e200])
def test_regression_scores_equal_scikit_learn_s(unit):
    from sklearn import metrics

    true, noise = np.random.default_rng(0).normal(size=(2, 100))
    guess = true + noise / 2
    columns = {"label": true, "predicted": guess, "lower": guess - 0.5, "upper": guess + 0.5}
    scores = regression_scores(pd.DataFrame(columns) * unit, np.arange(100))
    assert scores["rmse"] / unit == pytest.approx(metrics.root_mean_squared_error(true, guess))
    assert scores["mae"] / unit == pytest.approx(metrics.mean_absolute_error(true, guess))
    assert scores["r2"] == pytest.approx(metrics.r2_score(true, guess))
    assert scores["coverage"] == (np.abs(noise) < 1).mean()
    assert scores["rmse_low"] < 0.5 * unit < scores["rmse_high"]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (np.linspace(0, 1, 40), True),
        (np.arange(40) * 7 % 90 + 18, True),
        (np.arange(200) % 40 / 8, True),
        ([0.1, 0.7, 2.5, 3.3], True),
        (np.arange(60), True),
        (np.arange(18) + 1, False),
        (np.arange(40) % 4 / 2, False),
        (np.arange(200) % 20 * 10, False),
        ([f"s{number}" for number in range(40)], False),
    ],
)
def test_measurements_are_told_from_classes(labels, expected):
    for window in (None, 2):
        assert are_measurements(netf.read(recordings(labels, 20), window=window)) == expected

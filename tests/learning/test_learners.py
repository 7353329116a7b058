from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.tree import ExtraTreeRegressor

from netf_cli.learning import lesson as lessons
from netf_cli.learning import ridge, trees
from netf_cli.learning.holding import folds_of
from netf_cli.learning.lesson import Lesson
from tests.learning.recordings import windows_of_recordings

ARRANGEMENTS = {
    "alone": replace(windows_of_recordings(6, 10)[0], windows=None),
    "recordings": windows_of_recordings(12, 5)[0],
    "unequal groups": replace(windows_of_recordings(12, 5)[0], group=np.arange(60) ** 2 // 900),
    "one recording": windows_of_recordings(1, 60)[0],
}


def table_of(n_columns):
    return np.random.default_rng(1).normal(0, n_columns**-0.5, (60, n_columns)).astype(np.float32)


@pytest.mark.parametrize(("n_columns", "basis"), [(90, 60), (5, 60), (5, 12)])
@pytest.mark.parametrize("name", ARRANGEMENTS)
def test_held_out_predictions_equal_refitting(name, n_columns, basis, monkeypatch):
    monkeypatch.setattr(ridge, "_PENALTIES", np.array([0.5]))
    monkeypatch.setattr(lessons, "ALL_IN_BASIS", basis)
    monkeypatch.setattr(lessons, "BASIS", basis)
    lesson, table = Lesson(ARRANGEMENTS[name], np.arange(60) % 3, 0), table_of(n_columns)
    learner, oracle = ridge.Ridge(table[lesson.basis]), linear_model.Ridge(0.5)
    held_out = learner.fit(learner.describe(table), lesson)
    assert_allclose(
        learner.predict(table), oracle.fit(table, lesson.targets).predict(table), atol=1e-3
    )
    numbers, rows, judged = lesson.folds
    for number in set(numbers):
        seen, asked = (
            np.delete(range(60), rows[numbers == number]),
            rows[(numbers == number) & judged],
        )
        expected = oracle.fit(table[seen], lesson.targets[seen]).predict(table[asked])
        assert_allclose(held_out[asked], expected, atol=1e-3)


def test_no_window_of_a_lone_recording_is_judged_by_one_that_overlaps_it():
    series = ARRANGEMENTS["one recording"]
    (numbers, rows, judged), first = folds_of(series), series.windows.first
    assert sorted(rows[judged]) == list(range(60))
    for number, row in zip(numbers[judged], rows[judged], strict=True):
        assert np.abs(np.delete(first, rows[numbers == number]) - first[row]).min() >= 64


def test_curved_similarities_are_gaussian_and_exactly_the_same_in_any_company():
    table = table_of(3_000)
    learner = ridge.CurvedRidge(table)
    found = learner.describe(table)
    assert_allclose(found, np.exp(-np.square(table[:, None] - table).sum(axis=2) / 2), atol=1e-3)
    assert_array_equal(np.vstack([learner.describe(row[None]) for row in table]), found)


def test_exported_trees_predict_as_they_did_when_grown(monkeypatch):
    grown = []

    def watched(**settings):
        grown.append(ExtraTreeRegressor(**settings))
        return grown[-1]

    monkeypatch.setattr(trees, "ExtraTreeRegressor", watched)
    table, learner = table_of(7), trees.Trees(table_of(7))
    learner.fit(table, Lesson(ARRANGEMENTS["recordings"], np.arange(60) % 3, 0))
    expected = np.mean([tree.predict(-table) for tree in grown], axis=0)
    assert_allclose(learner.predict(-table), expected, atol=1e-6)

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from netf_cli.compare.differences import differences
from netf_cli.holdout.folds import RECORDINGS, SERIES, STRETCHES, Units

ALONE = Units(np.arange(60), SERIES)


@pytest.fixture
def features():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 4)), columns=[*"abcd"])
    table["a"] += np.arange(60) % 3
    table["b"] = table.b.round()
    table.loc[::7, "c"] = np.nan
    return table.assign(twin=-np.exp(table.a), flat=1 + 1e-15 * table.d, none=np.nan)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_classes_get_scipy_s_tests_and_cliff_s_delta(features, n_classes):
    target, names = np.minimum(np.arange(60) % 3, n_classes - 1), [*"xyz"[:n_classes]]
    table = differences(features, target, ALONE, names).table
    assert {*table.feature} == {*"abcd", "twin"}
    assert table.same_as.dropna().tolist() == [table.feature[0]]
    np.testing.assert_allclose(table.q, stats.false_discovery_control(table.p))
    for row in table.itertuples():
        samples = [features[row.feature][target == one].dropna() for one in range(n_classes)]
        test = stats.mannwhitneyu if n_classes == 2 else stats.kruskal
        assert row.p == pytest.approx(test(*samples).pvalue)
        own = samples.pop(names.index(row.label)).to_numpy()
        assert row.effect == pytest.approx(np.sign(own[:, None] - np.hstack(samples)).mean())


def test_a_number_gets_spearman_s(features):
    target = np.arange(60) % 3 + np.arange(60) / 100
    for row in differences(features, target, ALONE, None).table.itertuples():
        expected = stats.spearmanr(features[row.feature], target, nan_policy="omit")
        assert (row.effect, row.p) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("classes", [None, ["x", "y"], ["x", "y", "z"]])
@pytest.mark.parametrize("within", [False, True])
def test_each_group_counts_once(classes, within):
    units, alarms = Units(np.arange(360) // 20, "groups"), 0
    for seed in range(40):
        random = np.random.default_rng(seed)
        cells = np.arange(360) // (5 if within else 20)
        target = random.permutation(cells[-1] + 1)[cells] % (len(classes) if classes else 99)
        values = random.normal(size=(72, 12))[cells] + 3 * random.normal(size=(18, 12))[units.codes]
        found = differences(pd.DataFrame(values).add_prefix("f"), target, units, classes)
        alarms += (found.table.q < 0.05).any()
    assert alarms <= 4
    values[:, 5] += (4 if within else 40) * target
    best = differences(pd.DataFrame(values).add_prefix("f"), target, units, classes).table.iloc[0]
    assert (best.feature, best.q < 0.05) == ("f5", True)


def test_a_small_class_gets_the_exact_test(features):
    target = (np.arange(60) < 5).astype(int)
    p = differences(features, target, ALONE, ["x", "y"]).table.set_index("feature").p
    assert p.d == pytest.approx(
        stats.mannwhitneyu(features.d[:5], features.d[5:], method="exact").pvalue
    )


@pytest.mark.parametrize("classes", [None, ["x", "y"]])
@pytest.mark.parametrize("size", [1, 6])
def test_nothing_to_test_gives_an_empty_table(features, classes, size):
    units = Units(np.arange(60) // size, SERIES)
    assert differences(features[["flat", "none"]], np.arange(60) % 2, units, classes).table.empty


def test_drift_within_one_recording_is_no_finding():
    units, alarms = Units(np.arange(400) // 20, STRETCHES), 0
    for seed in range(50):
        *values, target = np.random.default_rng(seed).normal(size=(11, 400)).cumsum(axis=1)
        table = pd.DataFrame(np.transpose(values)).add_prefix("f")
        alarms += (differences(table, target, units, None).table.q < 0.05).any()
    assert alarms <= 5
    best = differences(table.assign(f3=target + table.f3 / 9), target, units, None).table.iloc[0]
    assert (best.feature, best.q < 0.05) == ("f3", True)


@pytest.mark.parametrize(("noun", "can_tell"), [(RECORDINGS, True), ("groups", False)])
def test_few_recordings_count_by_their_stretches_but_few_people_do_not(features, noun, can_tell):
    target = np.arange(60) // 3 % 2
    found = differences(
        features.assign(d=features.d + 5 * target),
        target,
        Units(np.arange(60) // 20, noun),
        ["x", "y"],
    )
    assert (found.can_tell, found.table.q[0] < 0.05) == (can_tell, can_tell)

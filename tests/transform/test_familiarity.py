from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from netf_cli import read
from netf_cli.collection import Collection
from netf_cli.transform.familiarity import Familiarity

joined = Collection.from_series


def two_kinds(random, count):
    return np.array(
        [lfilter([1], [1, -0.9 * (i % 2)], random.normal(size=200)) for i in range(count)]
    )


def marked(known, new):
    known = known if isinstance(known, Collection) else joined(known)
    return Familiarity(0).fit(known, 1).strangeness(joined(new), 1) > 1


@pytest.mark.parametrize("count", [10, 60, 1500])
def test_few_ordinary_series_are_marked(count):
    random = np.random.default_rng(0)
    shares = [marked(two_kinds(random, count), two_kinds(random, 200)).mean() for _ in range(8)]
    assert np.mean(shares) < 0.025


@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_wild_series_are_marked(unit):
    random = np.random.default_rng(0)
    plain = random.normal(size=200)
    spiky = plain + 30 * (np.arange(200) == 77)
    wild = [0 * plain, 20 * plain, plain / 10, plain + 50, spiky, np.sin(np.arange(200) / 5)]
    assert marked(two_kinds(random, 60) * unit, np.array(wild) * unit).all()


def test_one_wild_fitted_series_does_not_excuse_others():
    random = np.random.default_rng(0)
    known = two_kinds(random, 60)
    known[0] = 0
    assert marked(known, [known[0], 20 * known[2]]).tolist() == [False, True]


def test_a_rare_class_is_familiar_beside_a_crowd():
    random, t = np.random.default_rng(0), np.arange(60)
    shapes = np.array([np.sin(t / 3), t / 30, t // 15 % 2, -t / 30])
    known, new = (
        shapes[classes] + 0.1 * random.normal(size=(len(classes), 60))
        for classes in (np.repeat(range(4), [8100, 1, 2, 3]), np.repeat(range(4), 50))
    )
    assert marked(known, new).sum() <= 2


@pytest.mark.parametrize("count", [1, 2, 3, 200])
def test_a_copy_is_familiar_at_any_length(count):
    random = np.random.default_rng(count)
    known = [random.standard_cauchy((2, random.integers(2, 50))) for _ in range(count)]
    known = joined(known, channels=("x", "y"))
    assert (Familiarity(0).fit(known, 1).strangeness(known, 1) <= 1).all()


def test_repeated_series_do_not_narrow_the_limit():
    random = np.random.default_rng(0)
    assert marked(np.repeat(two_kinds(random, 60), 3, axis=0), two_kinds(random, 200)).mean() < 0.04


def test_series_of_one_group_do_not_vouch_for_each_other():
    random = np.random.default_rng(0)
    people = np.repeat(range(12), 100)
    known = two_kinds(random, 12)[people] + 0.01 * random.normal(size=(1200, 200))
    new = two_kinds(random, 200)
    assert marked(known, new).mean() > 0.5
    assert marked(replace(joined(known), group=people), new).mean() < 0.05


def test_overlapping_windows_of_one_recording_do_not_either():
    random = np.random.default_rng(0)
    windows = read(random.normal(size=(1, 3000)), window=100, step=1)
    assert marked(windows, random.normal(size=(300, 100))).mean() < 0.03


def test_a_result_depends_neither_on_other_series_nor_on_threads():
    random = np.random.default_rng(0)
    model, new = Familiarity(0).fit(joined(two_kinds(random, 300)), 2), two_kinds(random, 40) * 2
    alone = [model.strangeness(joined([one]), 1)[0] for one in new]
    assert model.strangeness(joined(new), 2).tolist() == alone

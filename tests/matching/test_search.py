import doctest
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.collection import Collection
from netf_cli.distances import DISTANCES
from netf_cli.matching import stretches
from netf_cli.transform.spaces import Space
from tests.matching import naive

SHAPES = {
    "walk": lambda random, n: random.normal(size=n).cumsum(),
    "few values": lambda random, n: random.integers(2, size=n).astype(float),
    "repeats": lambda random, n: np.resize(random.normal(size=13), n),
    "flats": lambda random, n: np.repeat(random.normal(size=n), random.choice([1, 1, 25], n))[:n],
    "offset": lambda random, n: 1e12 + random.integers(50, size=n) / 64,
    "steps": lambda random, n: 1e9 * (np.arange(n) // 70) + random.normal(size=n),
    "sentinels": lambda random, n: np.where(
        random.random(n) < 0.02, 1e308, random.random(n) * 1e-9
    ),
    "tiny": lambda random, n: 1e-300 * random.normal(size=n),
}


def assert_as_naive(found, expected):
    assert list(zip(found.id, found.start, strict=True)) == [one[:2] for one in expected]
    np.testing.assert_allclose(found.distance, [one[2] for one in expected], atol=1e-8)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("dist, window", [("ed", None), ("dtw", 2), ("dtw", None)])
def test_stretches_are_those_of_brute_force(shape, dist, window, monkeypatch):
    monkeypatch.setattr(stretches, "_FIRST_BLOCK", 16)
    monkeypatch.setattr(stretches, "_BATCH_POINTS", 40)
    distance = naive.euclidean if dist == "ed" else naive.warped(window)
    for seed, (length, top) in enumerate([(2, 3), (7, 1), (11, 4), (16, 100)]):
        random = np.random.default_rng(seed)
        series = [SHAPES[shape](random, n) for n in (230, 5, length, 90)]
        query = series[3][20 : 20 + length] if seed % 2 else SHAPES[shape](random, length)
        found = netf.search(query, series, top, dist, window, inside=True, n_jobs=1 + seed % 2)
        assert_as_naive(found, naive.best_stretches(query, series, top, distance))


def test_a_long_series_on_several_threads():
    random = np.random.default_rng(0)
    series, query = random.normal(size=20_000).cumsum(), random.normal(size=50).cumsum()
    found = netf.search(query, series, 20, "ed", inside=True, n_jobs=4)
    assert_as_naive(found, naive.best_stretches(query, [series], 20, naive.euclidean))


def test_a_constant_query_finds_constant_stretches_and_then_the_earliest():
    series = np.random.default_rng(0).normal(size=300)
    series[100:125] = 0.1
    found = netf.search([7] * 10, series, 4, "ed", inside=True)
    assert found.start.tolist() == [100, 110, 0, 10]
    np.testing.assert_allclose(found.distance, [0, 0, 10**0.5, 10**0.5])


@pytest.mark.parametrize("window", [0, 3])
def test_channels_share_a_stretch(window):
    random = np.random.default_rng(0)
    series, query = random.normal(size=(2, 3, 150)), random.normal(size=(3, 12))
    series[0, 1, 40:90] = 5
    found = netf.search(query, series, 3, window=window, inside=True)
    assert_as_naive(found, naive.best_stretches(query, series, 3, naive.warped(window)))


@pytest.mark.parametrize("dist", DISTANCES)
@pytest.mark.parametrize("rho", [0, 0.5])
def test_any_distance_and_compression(dist, rho):
    random, space = np.random.default_rng(0), Space(dist, rho, None, False, 1)
    X, query = random.normal(size=(30, 16)).cumsum(axis=1), random.normal(size=16).cumsum()

    def distance(a, b):
        return space.matrix(*(space.compress(Collection.from_series([one])) for one in (a, b)))[
            0, 0
        ]

    distances = np.array([distance(query, one) for one in X])
    whole = netf.search(query, X, dist=dist, rho=rho)
    assert whole.id.tolist() == distances.argsort()[:5].tolist()
    np.testing.assert_allclose(whole.distance, np.sort(distances)[:5])
    inside = netf.search(query, X.ravel()[:200], 3, dist, inside=True, rho=rho)
    assert_as_naive(inside, naive.best_stretches(query, [X.ravel()[:200]], 3, distance))


def test_equally_near_series_keep_their_order_and_top_may_exceed_them():
    found = netf.search([0, 1], {"c": [0, 2], "b": [0, 0], "a": [0, 1]}, top=9)
    assert found.id.tolist() == ["a", "c", "b"]


def test_several_queries_and_dated_series():
    series = pd.Series([0, 1, 2, 1, 0, 0.0], pd.date_range("2024-01-01", periods=6), name="meter")
    found = netf.search({"up": [1, 2, 3], "down": [3, 2, 1]}, series, top=1, inside=True)
    assert found["query"].tolist() == ["up", "down"]
    assert found.start.tolist() == [series.index[0], series.index[2]]


def test_windows_that_overlap_are_one_match():
    series = np.sin(np.arange(400) / 8) * np.linspace(1, 2, 400)
    found = netf.search(series[200:230], netf.read(series, window=30, step=1), 4, "ed")
    assert found.start[0] == 200 and np.diff(np.sort(found.start)).min() >= 30


def test_a_long_series_is_neither_copied_nor_changed():
    series = np.random.default_rng(0).normal(size=4_000_000).cumsum()
    series.flags.writeable = False
    netf.search(series[:64], series[:500], dist="ed", inside=True)
    tracemalloc.start()
    found = netf.search(series[3_000_000:3_000_064], series, dist="ed", inside=True, n_jobs=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.start[0] == 3_000_000 and peak < series.nbytes / 4


@pytest.mark.parametrize(
    "query, X, options, message",
    [
        ([1, 2], [[1, 2]], {"top": 0}, "top must be"),
        ([1, 2, 3], [[1, 2]], {"inside": True}, "longest series"),
        ([1, 2, 3], [[1, 2]], {"dist": "ed"}, "one length"),
        ([1, 2], np.array([1, np.nan, 2]), {}, "missing="),
        ([1, 2], np.ones((1, 2, 5)), {}, "channels"),
        ([1, 2], np.zeros(3_000_000), {}, "inside=True"),
    ],
)
def test_bad_input_is_named(query, X, options, message):
    with pytest.raises(netf.InputError, match=message):
        netf.search(query, X, **options)


def test_the_examples_of_the_manual():
    page = Path(__file__).parents[2] / "docs" / "search.md"
    failed, tried = doctest.testfile(str(page), module_relative=False)
    assert tried and not failed

import numpy as np
import pytest

from netf_cli import Collection, NearestNeighborClassifier
from netf_cli.distances import shape
from netf_cli.distances.resampling import resampled
from netf_cli.distances.shape import sbd_matrix
from netf_cli.scaling import deviations, standardised


def naive_sbd(a, b):
    a, b = ((x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True) for x in (a, b))
    correlations = sum(np.correlate(x, y, "full") for x, y in zip(a, b, strict=True))
    return 1 - correlations.max() / np.linalg.norm(a) / np.linalg.norm(b)


@pytest.mark.parametrize("channels", [("x",), ("x", "y")])
def test_equals_the_best_of_all_shifts(channels, monkeypatch):
    monkeypatch.setattr(shape, "_BLOCK_POINTS", 200)
    random = np.random.default_rng(0)
    a, b = (
        [random.normal(size=(len(channels), length)) for length in lengths]
        for lengths in ([2, 9, 30, 30, 17], [41, 5, 30])
    )
    sides = [Collection.from_series(side, channels=channels) for side in (a, b)]
    found = sbd_matrix(*sides)
    np.testing.assert_allclose(found, [[naive_sbd(x, y) for y in b] for x in a], atol=1e-12)
    np.testing.assert_array_equal(sbd_matrix(*sides, n_jobs=3), found)


@pytest.mark.filterwarnings("error")
def test_sees_only_shape():
    pulse = np.array([0, 0, 1, -1, 0, 0, 0])
    alike = [pulse * 1e-300, pulse * 1e300, pulse + 1e9, np.roll(pulse, 2)]
    series = Collection.from_series([*alike, [0.1] * 3, [7] * 5])
    kinds = np.array([0, 0, 0, 0, 1, 1])
    np.testing.assert_allclose(sbd_matrix(series, series), kinds != kinds[:, None], atol=1e-12)


def test_serves_the_nearest_neighbour_classifier():
    model = NearestNeighborClassifier("sbd").fit(
        [[0, 5, 0, 0, 0], [0, 0, 0, -5, 0]], ["up", "down"]
    )
    assert model.predict([[9, 9, 9, 10, 9]]).tolist() == ["up"]


def test_standardised_series_and_their_deviations():
    series = Collection.from_series([[1e300, 3e300], [0.1, 0.1, 0.1]])
    np.testing.assert_allclose(standardised(series).values, [-1, 1, 0, 0, 0])
    np.testing.assert_allclose(deviations(series), [[1e300, 0]])


def test_resampling_averages_equal_spans():
    series = Collection.from_series([[1, 3, 5, 7, 0, 2], [0, 6], [4, 1, 7]])
    np.testing.assert_allclose(list(resampled(series, 3)), [[2, 6, 1], [0, 3, 6], [4, 1, 7]])

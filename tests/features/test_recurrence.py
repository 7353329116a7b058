import numpy as np
import pytest
from numpy.testing import assert_allclose

from netf_cli import InputError, extract_features, recurrence_graph
from tests.features import naive_graph_sets as naive
from tests.graphs.naive import SHAPES


@pytest.mark.parametrize(("dimension", "delay", "radius"), [(1, 1, 0.3), (3, 1, 0.8), (2, 4, 2.5)])
@pytest.mark.parametrize("shape", ["noise", "smooth", "periodic", "counts", "plateaus"])
def test_it_equals_the_definitions(shape, dimension, delay, radius):
    random, reach = np.random.default_rng(0), (dimension - 1) * delay
    series = [SHAPES[shape](random, reach + n) for n in (2, 3, 8, 9, 63, 64, 65, 66, 128, 200)]
    found = extract_features(series, "recurrence", dimension=dimension, delay=delay, radius=radius)
    expected = [naive.recurrence(y, dimension, delay, radius) for y in series]
    assert_allclose(found, expected, atol=1e-12)


@pytest.mark.parametrize("shape", ["walk", "counts"])
def test_a_rate_chooses_the_radius_of_the_graph(shape):
    y = SHAPES[shape](np.random.default_rng(1), 300)
    radius = recurrence_graph(y, rate=0.1).details["radius"]
    found = extract_features([y, y * 2.0**900, y * 2.0**-900], "recurrence", rate=0.1)
    assert_allclose(found, [naive.recurrence(y, 3, 1, radius)] * 3)


def test_uniform_noise_has_its_known_determinism():
    y = np.random.default_rng(2).random(4000)
    row = extract_features([y], "recurrence", dimension=1).iloc[0]
    assert row.recurrence_rate == pytest.approx(0.05, abs=3e-4)
    assert row.recurrence_determinism == pytest.approx(1 - 0.95**2, abs=0.004)
    assert row.recurrence_mean_diagonal == pytest.approx(1 + 1 / 0.95, abs=0.01)


def test_short_series_have_no_values_and_a_constant_always_recurs():
    found = extract_features([[1, 2], [1, 2, 3], np.full(70, 0.1)], "recurrence")
    assert found[:2].isna().all(axis=None)
    assert_allclose(found.iloc[2], naive.recurrence(np.zeros(70), 3, 1, 1e-9))


@pytest.mark.parametrize(("dimension", "most"), [(3, 250_000), (12, 125_000)])
def test_a_long_series_is_refused(dimension, most):
    with pytest.raises(InputError, match=f"more than {most:,} points, the limit of recurrence"):
        extract_features([np.zeros(most + 1)], "recurrence", dimension=dimension)

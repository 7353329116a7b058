import numpy as np
import pytest
from numpy.testing import assert_allclose

from netf_cli import InputError, extract_features
from netf_cli.collection import Collection
from netf_cli.features import visibility
from tests.features import naive_graph_sets as naive
from tests.graphs.naive import SHAPES


@pytest.mark.parametrize("shape", SHAPES)
def test_it_equals_the_definitions(shape):
    random = np.random.default_rng(0)
    series = [SHAPES[shape](random, n) for n in (2, 3, 4, 5, 9, 30, 70)]
    expected = [naive.visibility(y) for y in series]
    assert_allclose(extract_features(series, "visibility"), expected, atol=1e-12)


def test_the_natural_graph_uses_uneven_times():
    random = np.random.default_rng(1)
    y, t = random.poisson(3, 60), random.integers(1, 5, 60).cumsum().astype(float)
    found = extract_features(Collection.from_series([y], times=t), "visibility")
    assert_allclose(found, [naive.visibility(y, t)], atol=1e-12)


def test_noise_has_its_known_values():
    row = extract_features([np.random.default_rng(2).random(200_000)], "visibility").iloc[0]
    assert row.hvg_degree_mean == pytest.approx(4, abs=1e-3)
    assert row.hvg_degree_spread == pytest.approx(np.sqrt(6), abs=0.02)
    assert row.hvg_degree_tail == pytest.approx(np.log(1.5), abs=0.005)
    assert_allclose(row.filter(like="hvg_motif"), np.array([8, 6, 6, 0, 2, 2]) / 24, atol=0.003)
    assert row.hvg_irreversibility < 1e-3


def test_a_sawtooth_is_irreversible_and_a_mirrored_series_is_not():
    half = np.random.default_rng(3).normal(size=200)
    found = extract_features([np.arange(400) % 8, np.r_[half, half[::-1]]], "visibility")
    assert found.hvg_irreversibility[0] > 0.5
    assert found.hvg_irreversibility[1] == 0


def test_the_unit_does_not_matter_and_a_constant_is_a_chain():
    y = np.random.default_rng(4).normal(size=100)
    found = extract_features([y, y * 1e300, y * 1e-300, np.full(100, 0.1)], "visibility")
    assert_allclose(found[1:3], found.iloc[[0, 0]])
    assert_allclose(found.iloc[3], naive.visibility(np.zeros(100)))


def test_a_dense_graph_is_refused_by_name():
    with pytest.raises(InputError, match="series '1': its natural visibility graph has more"):
        visibility.VISIBILITY.compute(Collection.from_series([[1, 2], np.arange(9100) ** 2]))

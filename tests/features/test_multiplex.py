import numpy as np
import pytest
from numpy.testing import assert_allclose

from netf_cli import InputError, extract_features
from netf_cli.collection import Collection
from tests.features import naive_graph_sets as naive
from tests.graphs.naive import SHAPES


@pytest.mark.parametrize("n_channels", [2, 4])
@pytest.mark.parametrize("shape", ["noise", "smooth", "counts", "plateaus"])
def test_it_equals_the_definitions(shape, n_channels):
    random = np.random.default_rng(0)
    series = [[SHAPES[shape](random, n) for _ in range(n_channels)] for n in (50, 2, 3, 12)]
    found = extract_features(list(map(np.array, series)), "multiplex")
    assert_allclose(found, list(map(naive.multiplex, series)), atol=1e-12)


def test_the_natural_graphs_use_uneven_times():
    random = np.random.default_rng(1)
    Y, t = random.poisson(3, (2, 50)), random.integers(1, 5, 50).cumsum().astype(float)
    series = Collection.from_series([Y], times=t, channels=("x", "y"))
    assert_allclose(extract_features(series, "multiplex"), [naive.multiplex(Y, t)])


def test_copies_share_everything_and_independent_noise_no_information():
    x, y = np.random.default_rng(2).normal(size=(2, 50_000))
    same, apart = extract_features(np.array([[x, 3 * x], [x, y]]), "multiplex").itertuples()
    assert same.nvg_edge_overlap == same.hvg_edge_overlap == 1
    # The entropy of P(k) = (1/3)(2/3)^(k − 2).
    assert same.hvg_mutual_information == pytest.approx(3 * np.log2(3) - 2, abs=0.01)
    assert apart.hvg_mutual_information < 0.01


@pytest.mark.parametrize("name", ["multiplex", "mnetf"])
def test_one_channel_is_refused(name):
    with pytest.raises(InputError, match=f"{name} compares channels, but .* one; .*layout"):
        extract_features([[1, 2, 3]], name)


def test_too_much_is_refused_by_name():
    with pytest.raises(InputError, match="2,002 points, the limit of multiplex for 1,000 channels"):
        extract_features(np.zeros((1, 1000, 2003)), "multiplex")
    with pytest.raises(InputError, match="its multiplex graph has more than"):
        extract_features(np.array([[np.arange(6400) ** 2] * 2]), "multiplex")

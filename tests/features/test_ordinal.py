import numpy as np
import pytest
from numpy.testing import assert_allclose

from netf_cli import InputError, extract_features
from tests.features import naive_graph_sets as naive
from tests.graphs.naive import SHAPES


@pytest.mark.parametrize(("dimension", "delay"), [(2, 1), (3, 1), (4, 3), (6, 1), (7, 2)])
@pytest.mark.parametrize("shape", ["noise", "smooth", "counts", "plateaus"])
def test_it_equals_the_definitions(shape, dimension, delay):
    random = np.random.default_rng(0)
    series = [SHAPES[shape](random, n) for n in (2, 300, 3, 4, 10, 13, 14, 50, 2)]
    found = extract_features(series, "ordinal", dimension=dimension, delay=delay)
    assert_allclose(found, [naive.ordinal(y, dimension, delay) for y in series], atol=1e-12)


def test_noise_has_every_pattern_and_the_logistic_map_never_falls_twice():
    chaos = [0.3]
    for _ in range(5000):
        chaos.append(4 * chaos[-1] * (1 - chaos[-1]))
    found = extract_features([np.random.default_rng(1).random(100_000), chaos], "ordinal")
    # The next of three points falls in one of three gaps, one of which is twice as likely.
    assert_allclose(found.iloc[0], [1, 0, 1.5 * np.log(2), 0, 0], atol=0.003)
    assert found.ordinal_missing_patterns[1] == pytest.approx(1 / 6)


def test_extreme_settings_give_values_or_missing_ones():
    X = [np.random.default_rng(2).random(100), np.zeros(30)]
    found = extract_features(X, "ordinal", dimension=20)
    assert found.ordinal_entropy.tolist() == pytest.approx([np.log(81) / 42.335616, 0])
    assert extract_features(X, "ordinal", dimension=1).isna().all(axis=None)
    assert extract_features(X, "ordinal", delay=10**9).isna().all(axis=None)
    with pytest.raises(InputError, match="at most 20 points"):
        extract_features(X, "ordinal", dimension=21)

"""Penetrable, directed and otherwise weighted visibility graphs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netf_cli as netf
from tests.graphs import naive
from tests.graphs.naive import edge_set

natural, horizontal = netf.natural_visibility_graph, netf.horizontal_visibility_graph


@pytest.mark.parametrize("shape", naive.SHAPES)
@pytest.mark.parametrize("limit", [1, 3])
def test_penetrable_edges_equal_the_definitions(shape, limit):
    rng = np.random.default_rng(limit)
    y, t = naive.SHAPES[shape](rng, 45), rng.integers(1, 4, size=45).cumsum()
    assert edge_set(natural(y, t, penetrable=limit)) == naive.penetrable_natural_edges(y, t, limit)
    assert edge_set(horizontal(y, penetrable=limit)) == naive.penetrable_horizontal_edges(y, limit)


@given(st.lists(st.integers(-3, 3), min_size=2, max_size=30), st.integers(1, 5))
def test_penetrable_edges_of_tied_series(y, limit):
    expected = naive.penetrable_natural_edges(y, range(len(y)), limit)
    assert edge_set(natural(y, penetrable=limit)) == expected
    assert edge_set(natural(np.multiply(y, 0.1) + 7, penetrable=limit)) == expected
    assert edge_set(horizontal(y, penetrable=limit)) == naive.penetrable_horizontal_edges(y, limit)


@pytest.mark.parametrize("limit", [0, 1, 4])
def test_noise_has_the_known_mean_degree(limit):
    graph = horizontal(np.random.default_rng(0).normal(size=50_000), penetrable=limit, weight=None)
    assert graph.measures("degree")["degree"] == pytest.approx(4 * (limit + 1), rel=0.002)


@pytest.mark.parametrize("build", [natural, horizontal])
def test_directions_and_weights(build):
    y, t = np.array([3, 1, 1, 4.5, 2, 6]), np.array([0, 1, 2, 5, 6, 7])
    directed = build(y, t, directed=True)
    assert directed.directed and np.array_equal(directed.edges, build(y, t).edges)
    assert not np.tril(directed.to_scipy().toarray()).any()
    i, j = directed.edges.T
    run, rise = t[j] - t[i], y[j] - y[i]
    signed = {"difference": rise, "slope": rise / run, "angle": np.arctan(rise / run)}
    expected = {None: 1, "none": 1, "time": run, "distance": np.hypot(run, rise)} | signed
    expected |= {f"abs_{name}": abs(weights) for name, weights in signed.items()}
    for name, weights in expected.items():
        assert build(y, t, weight=name).weights == pytest.approx(weights)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"penetrable": -1}, "penetrable: .*at least 0"),
        ({"penetrable": 1.5}, "penetrable: .*integer"),
        ({"weight": "slant"}, "weight: .*'slope'"),
        ({"directed": "up"}, "directed: "),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(netf.InputError, match=cause):
        natural([1, 2, 3], **settings)


def test_too_dense_a_graph_is_refused_by_name():
    with pytest.raises(netf.InputError, match=r"horizontal visibility .* lower penetrable"):
        horizontal(np.zeros(420_000), penetrable=100)

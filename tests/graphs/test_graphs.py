import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netf_cli as netf
from tests.graphs import naive
from tests.graphs.naive import edge_set

VISIBILITY = [netf.natural_visibility_graph, netf.horizontal_visibility_graph]


@pytest.mark.parametrize("shape", naive.SHAPES)
@pytest.mark.parametrize("length", [2, 3, 17, 90])
def test_edges_equal_the_definitions(shape, length):
    rng = np.random.default_rng(length)
    y, t = naive.SHAPES[shape](rng, length), rng.integers(1, 6, size=length).cumsum()
    assert edge_set(netf.natural_visibility_graph(y)) == naive.natural_edges(y)
    assert edge_set(netf.natural_visibility_graph(y, t)) == naive.natural_edges(y, t)
    assert edge_set(netf.horizontal_visibility_graph(y)) == naive.horizontal_edges(y)


@given(st.lists(st.integers(-4, 4), min_size=2, max_size=40), st.integers(1, 60))
def test_tied_series_equal_the_definitions(y, quantiles):
    assert edge_set(netf.natural_visibility_graph(y)) == naive.natural_edges(y)
    assert edge_set(netf.horizontal_visibility_graph(y)) == naive.horizontal_edges(y)
    graph = netf.quantile_graph(y, quantiles)
    arcs = dict(zip(map(tuple, graph.edges.tolist()), graph.weights, strict=True))
    assert graph.n_nodes == quantiles
    assert arcs == pytest.approx(naive.quantile_arcs(y, quantiles))


@pytest.mark.parametrize("build", VISIBILITY)
@pytest.mark.parametrize("shape", ["noise", "steps", "counts", "valley"])
def test_edges_do_not_depend_on_units_or_origin(build, shape):
    rng = np.random.default_rng(1)
    y = naive.SHAPES[shape](rng, 400)
    for t in (np.arange(400), rng.integers(1, 7, size=400).cumsum()):
        plain = build(y, t)
        for unit in (1e-300, 1e-15, 0.1, 1e15, 1e300):
            assert edge_set(build(y * unit, t)) == edge_set(plain)
        dates = pd.Timestamp("2020-01-01", tz="UTC") + pd.to_timedelta(t, "s")
        for clock in (t * 1e-9, t * 0.1 + 1.7e9, t + 1_700_000_000_000_000_000, dates):
            assert edge_set(build(y, clock)) == edge_set(plain)
            assert build(y, clock).weights == pytest.approx(plain.weights)


def test_points_collinear_up_to_rounding_block_sight():
    assert len(netf.natural_visibility_graph(np.arange(50) * 0.1).edges) == 49
    t = np.random.default_rng(0).uniform(0.5, 2, size=300).cumsum()
    assert len(netf.natural_visibility_graph(0.7 * (t - t[150]), t).edges) == 299


@pytest.mark.parametrize("build", VISIBILITY)
def test_weights_and_exports(build):
    y = np.random.default_rng(2).normal(size=30)
    graph = build(y)
    i, j = graph.edges.T
    assert graph.weights == pytest.approx(1 / np.hypot(j - i, y[j] - y[i]))
    adjacency = graph.to_igraph().get_adjacency_sparse(attribute="weight").toarray()
    assert np.array_equal(graph.to_scipy().toarray(), adjacency)


@pytest.mark.parametrize(
    ("y", "t", "cause"),
    [
        ([1], None, "2 or more values"),
        ([1, np.inf], None, "finite"),
        (["a", "b"], None, "numbers"),
        ([1, 2, 3], [1, 1, 2], "rise"),
        ([1, 2, 3], [1, 2], "3 values"),
        (np.arange(30_000.0) ** 2, None, "edges"),
    ],
)
def test_bad_series_are_refused(y, t, cause):
    with pytest.raises(netf.InputError, match=cause):
        netf.natural_visibility_graph(y, t)


def test_a_dated_series_brings_its_dates():
    dated = pd.Series([1.0, 3, 4], pd.to_datetime(["2024-01-01", "2024-01-10", "2024-01-11"]))
    for same in (dated, dated[::-1], dated.tz_localize("Asia/Tokyo"), dated.to_period("D")):
        graph = netf.natural_visibility_graph(same)
        assert len(graph.edges) == 3
        assert graph.node_measures("degree")["t"].tolist() == sorted(same.index)
    assert (
        len(netf.natural_visibility_graph(dated.set_axis(dated.index - dated.index[0])).edges) == 3
    )
    assert len(netf.natural_visibility_graph(dated.set_axis(dated.index.date)).edges) == 3
    assert len(netf.natural_visibility_graph(dated, [0, 1, 2]).edges) == 2
    with pytest.raises(netf.InputError, match="repeated time"):
        netf.natural_visibility_graph(dated.iloc[[0, 1, 1]])


@pytest.mark.parametrize("step", ["MS", "B", "h"])
def test_the_steps_of_a_calendar_are_even(step):
    ramp = pd.Series(np.arange(40), pd.date_range("2020-01-01", periods=40, freq=step), name="id")
    assert len(netf.natural_visibility_graph(ramp).edges) == 39


@pytest.mark.parametrize("unit", [0.1, -0.37, 1e-20])
def test_float32_values_get_their_own_allowance(unit):
    ramp = (np.arange(300) * unit).astype(np.float32)
    assert len(netf.natural_visibility_graph(ramp).edges) == 299
    assert netf.extract_features([ramp], "wnvg")["wnvg_clustering"].item() == 0


@pytest.mark.parametrize("y", [[2**24 - 1, 2**24 - 2, 2**24 - 2], [1 + 1e-9, 1, 1]])
def test_counts_and_doubles_get_no_allowance_of_float32(y):
    assert len(netf.natural_visibility_graph(y).edges) == 3

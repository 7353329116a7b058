import numpy as np
import pytest

import netf_cli as netf
from netf_cli.graphs import recurrence
from tests.graphs import naive
from tests.graphs.naive import edge_set


def pairs(graph, chosen):
    return set(map(tuple, np.transpose(np.triu_indices(graph.n_nodes, 1))[chosen].tolist()))


@pytest.mark.parametrize("shape", ["noise", "walk", "counts", "plateaus"])
@pytest.mark.parametrize(("dimension", "delay"), [(1, 1), (3, 1), (4, 5)])
def test_edges_equal_the_definition(shape, dimension, delay):
    y = naive.SHAPES[shape](np.random.default_rng(0), 150)
    graph = netf.recurrence_graph(y, dimension, delay, radius=0.8)
    assert graph.n_nodes == 150 - (dimension - 1) * delay
    assert edge_set(graph) == pairs(graph, naive.state_distances(y, dimension, delay) < 0.8)


@pytest.mark.parametrize("shape", ["noise", "heavy", "counts", "plateaus", "steps"])
@pytest.mark.parametrize("rate", [0.001, 0.05, 0.9])
@pytest.mark.parametrize(("length", "room"), [(30, 1 << 22), (300, 1 << 22), (300, 64)])
def test_the_rate_chooses_the_radius(shape, rate, length, room, monkeypatch):
    monkeypatch.setattr(recurrence, "_MOST_KEPT", room)
    y = naive.SHAPES[shape](np.random.default_rng(1), length)
    graph, distances = netf.recurrence_graph(y, rate=rate), naive.state_distances(y, 3, 1)
    radius = max(np.sort(distances)[round(rate * len(distances))], 1e-9)
    assert graph.details["radius"] == pytest.approx(radius, rel=1e-12)
    assert edge_set(graph) == pairs(graph, distances < radius)


@pytest.mark.parametrize("misleading", [0.0, 1e3])
def test_a_misleading_sample_does_not_change_the_radius(misleading, monkeypatch):
    y = np.random.default_rng(2).normal(size=300)
    expected = netf.recurrence_graph(y).details
    monkeypatch.setattr(recurrence, "_sampled", lambda _, size: np.full(size, misleading))
    assert netf.recurrence_graph(y).details == expected


def test_edges_do_not_depend_on_units_or_origin():
    y = naive.SHAPES["steps"](np.random.default_rng(3), 200)
    for moved in (y * 0.1 + 5, y * 1e300, y * -1e-300, y + 1e12):
        assert edge_set(netf.recurrence_graph(moved)) == edge_set(netf.recurrence_graph(y))


def test_equal_states_always_recur():
    assert len(netf.recurrence_graph(np.full(12, 0.1)).edges) == 45
    cycle = netf.recurrence_graph(np.sin(np.arange(102) * np.pi / 5))
    assert edge_set(cycle) == {(i, j) for i in range(100) for j in range(i + 10, 100, 10)}


@pytest.mark.parametrize(
    ("length", "settings", "cause"),
    [
        (2, {}, "need 3 points"),
        (9, {"radius": 0}, "more than 0"),
        (9, {"rate": 1}, "less than 1"),
        (100_000, {}, "recurrence graph has more than .* edges; lower rate"),
        (100_000, {"radius": 9}, "recurrence graph has more than .* edges; lower radius"),
        (600_000, {"radius": 0.01}, "500,000 nodes"),
    ],
)
def test_refusals(length, settings, cause):
    with pytest.raises(netf.InputError, match=cause):
        netf.recurrence_graph(np.random.default_rng(0).normal(size=length), **settings)

import numpy as np
import pytest

import netf_cli as netf
from tests.graphs import naive


@pytest.mark.parametrize("shape", ["noise", "counts", "plateaus", "smooth"])
@pytest.mark.parametrize(("dimension", "delay"), [(1, 1), (2, 1), (3, 1), (4, 3), (20, 2)])
def test_arcs_equal_the_definition(shape, dimension, delay):
    y = naive.SHAPES[shape](np.random.default_rng(0), 300)
    graph = netf.ordinal_graph(y, dimension, delay)
    arcs = map(tuple, graph.nodes["pattern"][graph.edges].tolist())
    expected = naive.ordinal_arcs(y, dimension, delay)
    assert dict(zip(arcs, graph.weights, strict=True)) == pytest.approx(expected)
    assert graph.n_nodes == len({pattern for arc in expected for pattern in arc})


def test_noise_has_every_pattern_equally_often():
    graph = netf.ordinal_graph(np.random.default_rng(1).normal(size=100_000), 4)
    assert (graph.n_nodes, len(graph.edges)) == (24, 24 * 4)
    assert graph.nodes["share"] == pytest.approx(1 / 24, rel=0.06)


def test_short_series_and_long_patterns():
    single = netf.ordinal_graph([2, 2, 2])
    assert (single.nodes["pattern"].tolist(), len(single.edges)) == (["0|1|2"], 0)
    with pytest.raises(netf.InputError, match="dimension=3 and delay=2 need 5 points"):
        netf.ordinal_graph([1, 2, 3, 4], delay=2)
    with pytest.raises(netf.InputError, match="at most 20"):
        netf.ordinal_graph(np.arange(50), 21)

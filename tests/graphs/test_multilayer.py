import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import netf_cli as netf
from tests.graphs import naive
from tests.graphs.naive import edge_set


@pytest.mark.parametrize("shape", naive.SHAPES)
def test_edges_equal_the_definition(shape):
    rng = np.random.default_rng(0)
    Y = [naive.SHAPES[one](rng, 40) for one in (shape, shape, "noise")]
    assert edge_set(netf.multilayer_graph(Y)) == naive.multilayer_edges(Y)


@given(arrays(int, st.tuples(st.integers(2, 3), st.integers(2, 15)), elements=st.integers(0, 4)))
def test_tied_channels_equal_the_definition_in_any_unit(Y):
    expected = naive.multilayer_edges(Y)
    for unit in (1, 0.1, 1e-300, 4e307):
        assert edge_set(netf.multilayer_graph([(Y[0] - 2) * unit, *Y[1:]])) == expected


def test_a_table_has_a_channel_in_each_column():
    Y, days = np.random.default_rng(1).normal(size=(2, 9)), pd.date_range("2024-01-01", periods=9)
    graph = netf.multilayer_graph(pd.DataFrame(Y.T, days, ["wind", "rain"]))
    assert edge_set(graph) == edge_set(netf.multilayer_graph(Y))
    node = graph.node_measures("degree").loc[11]
    assert (node["channel"], node["t"], node["value"]) == ("rain", days[2], Y[1, 2])


@pytest.mark.parametrize(
    ("Y", "cause"),
    [
        ([1, 2, 3], "two channels"),
        ([[1, 2, 3]], "two channels"),
        (5, "two channels"),
        ([[1, 2, 3], [1, 2]], "same number"),
        ([[1, 2], [1, np.nan]], "finite"),
        (np.zeros((500, 3)), "axes"),
        (np.zeros((200, 2000)), "multilayer graph has more than"),
    ],
)
def test_refusals(Y, cause):
    with pytest.raises(netf.InputError, match=cause):
        netf.multilayer_graph(Y)

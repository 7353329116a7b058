from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import pytest

import netf_cli
from netf_cli.measures import nodes

WIND, RAIN = np.random.default_rng(0).normal(size=(2, 30)).round(3)
DAYS = pd.date_range("2024-01-01", periods=31).delete(4)


@pytest.fixture
def graph(netf):
    pd.DataFrame({"date": DAYS, "value": WIND}).to_csv("wind.csv", index=False)
    both = pd.DataFrame({"id": "a", "date": DAYS, "wind": WIND, "rain": RAIN})
    both.to_csv("both.csv", index=False)
    return netf


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            "wind.csv --directed --penetrable 1 --weight slope",
            lambda: netf_cli.natural_visibility_graph(WIND, DAYS, True, 1, "slope"),
        ),
        ("wind.csv --kind qg --quantiles 4", lambda: netf_cli.quantile_graph(WIND, 4)),
        ("wind.csv --kind ordinal --delay 2", lambda: netf_cli.ordinal_graph(WIND, delay=2)),
        (
            "wind.csv --kind recurrence --radius 1",
            lambda: netf_cli.recurrence_graph(WIND, radius=1),
        ),
        ("both.csv --kind multilayer", lambda: netf_cli.multilayer_graph([WIND, RAIN])),
    ],
)
def test_each_kind_gives_pythons_graph_and_measures(graph, options, expected):
    expected = expected()
    graph(f"graph {options} --out graph.graphml --nodes nodes.csv")
    written = igraph.read("graph.graphml")
    assert written.is_directed() == expected.directed
    assert np.array_equal(written.get_edgelist(), expected.edges)
    assert written.es["weight"] == pytest.approx(expected.weights)
    table, measures = pd.read_csv("nodes.csv", index_col="node"), list(nodes.NODE_MEASURES)
    assert np.allclose(table[measures], expected.node_measures()[measures], equal_nan=True)
    for colour in ("closeness", "community"):
        graph(f"graph {options} --colour {colour} --out graph.svg")
        assert f"coloured by {colour}" in Path("graph.svg").read_text()


def test_nodes_have_the_inputs_own_times_and_channels(graph):
    graph("graph both.csv --kind multilayer --nodes nodes.csv")
    table = pd.read_csv("nodes.csv", parse_dates=["t"])
    assert list(table)[:4] == ["node", "channel", "t", "value"]
    assert table.iloc[35, :4].tolist() == [35, "rain", DAYS[5], RAIN[5]]


def test_too_costly_a_column_is_left_out_and_named(graph, monkeypatch):
    monkeypatch.setitem(nodes.LIMITS, "betweenness", 10)
    assert "without betweenness" in graph("graph wind.csv --nodes nodes.csv")
    assert "betweenness" not in pd.read_csv("nodes.csv")
    assert "too large for betweenness" in graph.refusal("graph wind.csv --colour betweenness")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("wind.csv --nodes wind.csv", "is an input"),
        ("wind.csv --nodes a.csv --out ./a.csv", "both --out and --nodes"),
        ("wind.csv --nodes a.png", ".parquet"),
        ("wind.csv --colour degree --out a.csv", "needs a picture"),
        ("wind.csv --kind multilayer --nodes a.csv", "two channels"),
        ("wind.csv --kind ordinal --delay 20", "--dimension 3 and --delay 20 need 41 points"),
        ("both.csv --kind recurrence", "--value-column"),
    ],
)
def test_refusals_write_nothing(graph, options, cause):
    assert cause in graph.refusal(f"graph {options}")
    assert sorted(path.name for path in Path().iterdir()) == ["both.csv", "wind.csv"]

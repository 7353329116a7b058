"""A kind of graph is one file, as the first half of this one, and one line in the table."""

from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import pytest

from netf_cli.cli.main import run
from netf_cli.collection import Collection
from netf_cli.graphs import KINDS
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.measures.network import NETF_NAMES, measure_series
from netf_cli.settings import Setting
from tests.measures.naive import igraph_measures

LAG = Setting("lag", int, 1, "Steps back to the linked point.", least=1)


def lag_graph(y, lag=LAG.default):
    y, lag = np.asarray(y, float), LAG.checked(lag)
    start = np.maximum(np.arange(len(y) + 1) - lag, 0).astype(np.uint32)
    target = np.arange(start[-1], dtype=np.uint32)
    return Graph(start, target, lambda: abs(y[lag:] - y[:-lag]), {"value": y}, directed=False)


LAGGED = Kind("lag graph", lag_graph, (LAG,))

Y = np.random.default_rng(0).normal(size=40)


@pytest.fixture(autouse=True)
def in_the_table(monkeypatch, tmp_path):
    monkeypatch.setitem(KINDS.homes, "lagged", f"{__name__}:LAGGED")
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"value": Y}).to_csv("y.csv", index=False)


def test_from_the_command(capsys):
    for out in ("lag.csv", "lag.png"):
        assert not run(["graph", "y.csv", "--kind", "lagged", "--lag", "3", "--out", out])
        assert "lag graph, 40 nodes, 37 edges" in capsys.readouterr().out
    assert pd.read_csv("lag.csv").eval("target - source").eq(3).all()
    assert run(["graph", "y.csv", "--kind", "lagged", "--lag", "0"]) == 2
    assert "--lag: input should be at least 1" in capsys.readouterr().err


def test_from_a_config():
    Path("lag.yaml").write_text("input: y.csv\nkind: lagged\nlag: 5\nout: lag.graphml\n")
    assert not run(["graph", "lag.yaml"])
    written = igraph.read("lag.graphml")
    assert (written.ecount(), written.vs["value"]) == (35, pytest.approx(Y))


def test_from_python_with_every_measure():
    rows = measure_series(KINDS["lagged"], Collection.from_series([Y, Y[9:]]), NETF_NAMES, lag=2)
    for row, y in zip(rows, (Y, Y[9:]), strict=True):
        assert row == pytest.approx(igraph_measures(lag_graph(y, lag=2).to_igraph()))

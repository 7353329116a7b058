import warnings
from xml.etree import ElementTree

import igraph
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection

from netf_cli import horizontal_visibility_graph, natural_visibility_graph, quantile_graph
from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.graphs import KINDS
from netf_cli.report import graph as writing
from netf_cli.report.graph_parts import MAX_LINES, Scene
from netf_cli.report.graph_pictures import bands_picture, sight_picture

Y = np.array([3.0, 1, 2, 5, 4, 4.5, 0, 6])
T = np.array([0.0, 1, 2, 5, 6, 7, 9, 10])
GRAPHS = {
    "wnvg": lambda: natural_visibility_graph(Y, T),
    "whvg": lambda: horizontal_visibility_graph(Y, T),
    "qg": lambda: quantile_graph(Y, 4),
}


def write_graph(y, t, kind, path, quantiles=50, name="a"):
    series = Collection.from_series([y], times=t, ids=np.array([name]))
    writing.check_graph_output(path)
    graph = KINDS[kind].graph_of(series, **({"quantiles": quantiles} if kind == "qg" else {}))
    writing.write_graph(graph, KINDS[kind], series, path)


@pytest.mark.parametrize("kind", GRAPHS)
def test_graphml_reads_back_as_the_same_graph(tmp_path, kind):
    path = tmp_path / "graph.GraphML"
    write_graph(Y, T, kind, path, 4, "São <b>&\x01</b>")
    ElementTree.parse(path)
    read, expected = igraph.Graph.Read_GraphML(str(path)), GRAPHS[kind]()
    assert read["name"] == "São <b>& </b>"
    assert read.is_directed() == (kind == "qg")
    assert np.array_equal(read.get_edgelist(), expected.edges)
    assert read.es["weight"] == pytest.approx(expected.weights, rel=1e-14)
    if kind == "qg":
        assert read.vs["upper_bound"] == [1, 3, 4.5, 6]
    else:
        assert (read.vs["t"], read.vs["value"]) == (T.tolist(), Y.tolist())


@pytest.mark.parametrize("kind", GRAPHS)
def test_edge_list(tmp_path, kind):
    write_graph(Y, T, kind, tmp_path / "edges.csv", 4)
    table, expected = pd.read_csv(tmp_path / "edges.csv"), GRAPHS[kind]()
    assert np.array_equal(table[["source", "target"]], expected.edges)
    assert table["weight"].to_numpy() == pytest.approx(expected.weights)


def scene(y, t=None):
    return Scene.of(Collection.from_series([y], times=t))


def sight_lines(axes):
    first = next(item for item in axes.collections if isinstance(item, LineCollection))
    return np.array(first.get_segments())


def test_a_short_series_shows_every_line_of_sight():
    natural, horizontal = GRAPHS["wnvg"](), GRAPHS["whvg"]()
    lines = sight_lines(sight_picture(natural, scene(Y, T), horizontal=False).axes[0])
    assert np.array_equal(lines, np.stack((T[natural.edges], Y[natural.edges]), axis=-1))
    lines = sight_lines(sight_picture(horizontal, scene(Y, T), horizontal=True).axes[0])
    assert (Y[horizontal.edges].min(axis=1) == lines[:, :, 1].T).all()


def test_a_long_series_shows_a_bounded_sample_and_says_so():
    y = np.random.default_rng(0).normal(size=50_000).cumsum()
    whole, close_up = sight_picture(natural_visibility_graph(y), scene(y), False).axes
    assert MAX_LINES / 2 < len(sight_lines(whole)) <= MAX_LINES
    assert f"a sample of {len(sight_lines(whole)):,}" in whole.get_title("left")
    curve = whole.lines[0].get_ydata()
    assert len(curve) <= 6000 and (curve.min(), curve.max()) == (y.min(), y.max())
    assert len(sight_lines(close_up)) == len(natural_visibility_graph(y[:80]).edges)


def test_many_quantiles_are_shown_as_the_transition_matrix():
    y = np.random.default_rng(0).normal(size=500)
    graph = quantile_graph(y, 20)
    steps = bands_picture(graph, scene(y)).axes[1]
    assert np.array_equal(steps.images[0].get_array().filled(0), graph.to_scipy().toarray())


@pytest.mark.parametrize(
    ("y", "kind", "quantiles", "file"),
    [
        ([1, 1], "wnvg", 50, "two.png"),
        (np.zeros(200), "whvg", 50, "zero.svg"),
        (Y * 1e-310, "wnvg", 50, "tiny.png"),
        ((Y - 3) * 5e307, "whvg", 50, "huge.pdf"),
        (Y + 1e9, "qg", 3, "offset.png"),
        ([2, 2, 2], "qg", 1, "one.png"),
        (Y, "qg", 10_000, "many.png"),
    ],
)
def test_odd_series_and_names_draw_without_a_warning(tmp_path, y, kind, quantiles, file):
    with warnings.catch_warnings(action="error"):
        write_graph(y, None, kind, tmp_path / file, quantiles, "$\\frac{$ 東京\n" + "x" * 500)
    assert (tmp_path / file).stat().st_size > 2000


@pytest.mark.parametrize(
    ("y", "kind", "file", "message"),
    [
        (Y, "wnvg", "graph.docx", r"\.csv.*\.graphml.*\.png"),
        (Y, "wnvgg", "graph.csv", "did you mean 'wnvg'"),
        ([1, np.nan], "qg", "graph.png", "finite"),
        (Y, "wnvg", "graph.graphml", "write an edge list"),
    ],
)
def test_refusals_write_nothing(tmp_path, monkeypatch, y, kind, file, message):
    monkeypatch.setattr("netf_cli.report.graph.MAX_GRAPHML_EDGES", 5)
    with pytest.raises(InputError, match=message):
        write_graph(y, None, kind, tmp_path / file)
    assert list(tmp_path.iterdir()) == []

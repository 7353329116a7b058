from functools import partial

import numpy as np
import pytest
from scipy.stats import entropy

import netf_cli as netf
from netf_cli.measures import network, nodes
from tests.graphs.naive import SHAPES
from tests.measures.naive import igraph_measures

natural, horizontal = netf.natural_visibility_graph, netf.horizontal_visibility_graph
BUILDERS = {
    "natural": natural,
    "horizontal": horizontal,
    "directed": partial(natural, directed=True),
    "penetrable": partial(horizontal, penetrable=2, weight="distance"),
    "signed": partial(natural, weight="slope"),
    "quantile": partial(netf.quantile_graph, quantiles=20),
    "ordinal": partial(netf.ordinal_graph, dimension=4),
    "recurrence": partial(netf.recurrence_graph, rate=0.02),
    "multilayer": lambda y: netf.multilayer_graph([y, y[::-1]]),
}


@pytest.mark.parametrize("kind", BUILDERS)
@pytest.mark.parametrize(("shape", "length"), [("noise", 600), ("walk", 70), ("counts", 200)])
def test_measures_equal_igraphs(kind, shape, length):
    graph = BUILDERS[kind](SHAPES[shape](np.random.default_rng(0), length))
    linked, ours = graph.to_igraph(), graph.measures()
    distances = np.array(linked.distances())[~np.eye(graph.n_nodes, dtype=bool)]
    expected = {
        "degree": np.mean(linked.strength(weights="weight")),
        "path_length": linked.average_path_length(),
        "clustering": linked.transitivity_undirected(),
        "assortativity": linked.assortativity_degree(),
        "efficiency": np.mean(1 / distances),
        "diameter": linked.diameter(),
        "degree_entropy": entropy(np.bincount(linked.degree())),
    }
    assert {name: ours[name] for name in expected} == pytest.approx(expected, nan_ok=True)
    assert graph.measures("path_length") == pytest.approx({"path_length": ours["path_length"]})

    table = graph.node_measures()
    assert table["degree"].tolist() == linked.degree()
    assert table["strength"].tolist() == pytest.approx(linked.strength(weights="weight"))
    assert table["closeness"].tolist() == pytest.approx(linked.closeness(), nan_ok=True)
    assert table["betweenness"].tolist() == pytest.approx(linked.betweenness())
    simple = linked.as_undirected().simplify()
    assert table["clustering"].tolist() == simple.transitivity_local_undirected(mode="zero")
    if graph.directed:
        assert table["in_degree"].tolist() == linked.indegree()
    assert table["community"].unique().tolist() == list(range(ours["communities"]))
    if kind not in ("quantile", "ordinal"):  # NetF's modularity leaves their loops out.
        divided = linked.modularity(table["community"], abs(graph.weights), directed=False)
        assert ours["modularity"] == pytest.approx(divided)


@pytest.mark.parametrize("kind", ["natural", "directed", "penetrable", "quantile"])
def test_communities_equal_igraphs(kind):
    graph = BUILDERS[kind](np.random.default_rng(1).normal(size=900))
    ours = graph.measures(*network.NETF_NAMES)
    assert list(ours.values()) == pytest.approx(igraph_measures(graph.to_igraph()))


@pytest.mark.parametrize("kind", BUILDERS)
@pytest.mark.parametrize("y", [[1, 3, 2, 5], [7] * 30, [0, 1] * 9, [1e308, -1e308, 0] * 4])
def test_short_constant_and_tied_series(kind, y):
    graph = BUILDERS[kind](np.array(y, float))
    found = graph.measures()
    assert all(np.isfinite(found[name]) for name in found.keys() - {"assortativity", "degree"})
    assert graph.node_measures()["community"].nunique() == found["communities"]


def test_a_graph_without_edges():
    graph = netf.recurrence_graph(np.arange(12), radius=0.01)
    expected = dict.fromkeys(network.NAMES, 0) | {"communities": 10, "assortativity": np.nan}
    assert graph.measures() == pytest.approx(expected, nan_ok=True)
    assert graph.node_measures()["closeness"].isna().all()


def test_unknown_and_too_costly_measures_are_refused(monkeypatch):
    graph = natural(np.random.default_rng(0).normal(size=50))
    with pytest.raises(netf.InputError, match="did you mean 'diameter'"):
        graph.measures("diametre")
    with pytest.raises(netf.InputError, match="did you mean 'closeness'"):
        graph.node_measures("close")
    monkeypatch.setattr(network, "MAX_SEARCH", 100)
    monkeypatch.setitem(nodes.LIMITS, "betweenness", 100)
    with pytest.raises(netf.InputError, match=r"too large for .*efficiency, diameter"):
        graph.measures()
    with pytest.raises(netf.InputError, match="too large for betweenness"):
        graph.node_measures()
    assert len(graph.measures(*network.NETF_NAMES)) == 5

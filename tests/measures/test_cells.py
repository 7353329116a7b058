import numpy as np
import pytest

import netf_cli as netf
from netf_cli.collection import Collection, in_median_steps
from netf_cli.graphs.links import Links, both_ways
from netf_cli.graphs.visibility import distance_weights, natural_links
from netf_cli.jit import kernel
from netf_cli.measures.walktrap import pages
from netf_cli.measures.walktrap.cells import gather_by_cells
from netf_cli.measures.walktrap.costs import gather_by_nodes, new_costs, products_to_costs
from netf_cli.measures.walktrap.forecast import forecast
from netf_cli.measures.walktrap.walk import new_walk
from tests.graphs.naive import SHAPES
from tests.measures.naive import igraph_measures

FAR_REACHING = {
    "spike": lambda rng, n: np.where(np.arange(n) == n // 3, 50.0, 0.0),
    "rain": lambda rng, n: rng.exponential(10, size=n) * (rng.random(n) < 0.01),
    "heavy": SHAPES["heavy"],
    "decay": lambda rng, n: np.exp(-3 * np.arange(n) / n),
    "wide range": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-40, 40, size=n),
}


@kernel
def first_costs(edges, loop, strength, pool, budget):
    """The edges' costs, whether cells gave them, and the pages held. 0 takes the usual budget."""
    costs = new_costs(new_walk(both_ways(edges), loop, strength), pool)
    cost, plan = np.zeros(len(edges.target)), forecast(costs)
    by_cells = gather_by_cells(costs, edges, cost, budget or plan.to_beat)
    if not by_cells:
        gather_by_nodes(costs, edges, cost, plan.fits)
    products_to_costs(costs, edges, cost)
    return cost, by_cells, costs.vectors.pages.n_pages


def natural_edges(y):
    times = np.arange(len(y), dtype=float)
    start, target = natural_links(y, times)
    return Links(start, target, distance_weights(start, target, y, times, 1.0))


def ends(edges):
    return np.repeat(np.arange(len(edges.start) - 1), np.diff(edges.start)), edges.target


def strengths(edges):
    return 1.0 * np.bincount(np.r_[ends(edges)], np.tile(edges.weight, 2), len(edges.start) - 1)


def gathered(edges, budget=0.0):
    """Each node gets a loop of its own strength, or of 1 if it has no edges."""
    strength = strengths(edges)
    with pages.pool_for(len(strength) + 1000) as pool:
        pool.entries[-100_000:] = np.nan
        return first_costs(edges, strength + (strength == 0), strength, pool, budget)


def naive_costs(edges):
    (later, earlier), strength = ends(edges), strengths(edges)
    weights = np.diag(strength + (strength == 0))
    weights[later, earlier] = weights[earlier, later] = edges.weight
    total = weights.sum(axis=1)
    vectors = np.linalg.matrix_power(weights / total[:, None], 4) * np.sqrt(total.max() / total)
    return 0.5 * np.square(vectors[later] - vectors[earlier]).sum(axis=1)


@pytest.mark.parametrize("shape", SHAPES | FAR_REACHING)
@pytest.mark.parametrize("length", [33, 64, 130, 227])
def test_cells_give_the_costs_of_the_definition(shape, length):
    edges = natural_edges((SHAPES | FAR_REACHING)[shape](np.random.default_rng(length), length))
    cost, by_cells, _ = gathered(edges, np.inf)
    assert by_cells
    assert cost == pytest.approx(naive_costs(edges), rel=1e-8, abs=1e-25)


@pytest.mark.parametrize("share", [0.0, 0.0001, 0.002, 0.02, 0.5])
def test_cells_take_graphs_in_any_order_and_in_pieces(share):
    rng = np.random.default_rng(0)
    linked = np.tril(rng.random((200, 200)) < share, -1)
    start, target = np.r_[0, linked.sum(axis=1).cumsum()], np.nonzero(linked)[1]
    edges = Links(start.astype(np.uint32), target.astype(np.uint32), rng.random(len(target)))
    cost, by_cells, _ = gathered(edges, np.inf)
    assert by_cells
    assert cost == pytest.approx(naive_costs(edges), rel=1e-8, abs=1e-25)


@pytest.mark.parametrize("budget", [1.0, 1e6, 1e7])
def test_giving_up_leaves_no_trace(budget):
    edges = natural_edges(SHAPES["walk"](np.random.default_rng(0), 600))
    cost, by_cells, _ = gathered(edges, budget)
    assert not by_cells
    assert cost == pytest.approx(naive_costs(edges), rel=1e-9)


@pytest.mark.parametrize(
    ("shape", "length"), [("spike", 20_000), ("rain", 10_000), ("heavy", 10_000), ("decay", 1500)]
)
def test_vectors_stay_short_however_far_walks_reach(shape, length):
    _, by_cells, n_pages = gathered(
        natural_edges(FAR_REACHING[shape](np.random.default_rng(0), length))
    )
    assert by_cells
    assert n_pages.mean() * pages.PAGE * 8 < 600


@pytest.mark.parametrize("shape", ["spike", "rain", "heavy"])
@pytest.mark.parametrize("pool_bytes", [4_000_000, 7_000_000, 1 << 30])
def test_far_reaching_series_have_igraphs_communities(shape, pool_bytes, monkeypatch):
    """Uneven times leave no ties. The smaller pools make the cells give up on the way."""
    rng = np.random.default_rng(1)
    y, t = FAR_REACHING[shape](rng, 1800), rng.uniform(0.5, 1.5, size=1800).cumsum()
    graph = netf.natural_visibility_graph(y, t).to_igraph()
    monkeypatch.setattr(pages, "_POOL_BYTES", pool_bytes)
    series = Collection.from_series([y], times=in_median_steps(t))
    ours = netf.extract_features(series, "wnvg").to_numpy()[0]
    assert ours == pytest.approx(igraph_measures(graph), rel=1e-10)

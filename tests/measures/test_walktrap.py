from itertools import count

import igraph
import numpy as np
import pytest

import netf_cli as netf
from netf_cli import lanes
from netf_cli.graphs import limits
from netf_cli.graphs.batch import as_batch
from netf_cli.graphs.links import Links
from netf_cli.jit import graph_kernel, kernel, signed
from netf_cli.measures.walktrap import communities, ways
from netf_cli.measures.walktrap.dense import dense_size
from netf_cli.measures.walktrap.factors import series
from netf_cli.measures.walktrap.factors.crown import new_crown
from netf_cli.measures.walktrap.factors.elimination import eliminate, factors_size
from netf_cli.measures.walktrap.factors.laying import trails_size
from netf_cli.measures.walktrap.factors.sweep import new_sweep, sweep_size, with_crown
from netf_cli.measures.walktrap.merge import best_cut
from netf_cli.measures.walktrap.table import table_size
from netf_cli.parallel import scratch
from tests.graphs.naive import SHAPES
from tests.measures.naive import igraph_measures

LARGEST = np.finfo(float).max
WAYS = [
    "table",
    "products",
    "walks",
    "sweeps",
    "trails",
    "sweeps, then trails",
    "crown",
    "crown by degree",
    "sweeps by degree",
    "trails by degree",
]
ALL_SHAPES = SHAPES | {
    "spike": lambda rng, n: np.where(np.arange(n) == n // 3, 50.0, 0.0),
    "rain": lambda rng, n: rng.exponential(10, size=n) * (rng.random(n) < 0.01),
    "counter": lambda rng, n: rng.poisson(3, size=n).cumsum().astype(float),
    "decay": lambda rng, n: np.exp(-3 * np.arange(n) / n),
    "valley": lambda rng, n: np.abs(np.arange(n) - n / 2.1),
}


def plan(batch, in_time=True):
    return (ways.plan_by_cuts if in_time else ways.plan_by_least_degree)(batch, 0, 1 << 40)


@graph_kernel
def _crowned(batch, tree, fronts, factors, rest, spare):
    chain, weights, squares = ways._start(batch, signed(0))
    eliminate(chain, tree, fronts, factors, rest)
    sweep = new_sweep(chain, tree, fronts, factors, rest, squares)
    crown = new_crown(tree, fronts, factors, sweep.inverse, spare)
    return best_cut(weights, squares, with_crown(sweep, crown))


def cut(batch, way):
    """The count, the modularity and the merges. The memory comes full of NaN."""
    if way == "walks":
        return ways.by_walks(batch, 0)
    if way == "products":
        return ways.by_products(batch, 0, np.full(dense_size(len(batch.links.start) - 1), np.nan))
    if way == "table":
        rows, memory = np.zeros((1, 2)), np.full(table_size(len(batch.links.start) - 1), np.nan)
        return ways.by_table(batch, np.array([0]), rows, memory)
    tree, fronts = plan(batch, "degree" not in way)
    if "crown" in way:
        sizes = factors_size(fronts), sweep_size(fronts), 8 * (tree.n_marks // 3)
        return _crowned(batch, tree, fronts, *(np.full(size, np.nan) for size in sizes))
    size = sweep_size(fronts) + (way != "sweeps") * trails_size(fronts.n_desks, tree.n_marks)
    memory = np.full(factors_size(fronts) + size, np.nan)
    return ways.by_factors(batch, 0, tree, fronts, "sweeps" in way, memory)


def assert_all_ways_give_igraphs(batch, linked):
    _, _, count, _, modularity = igraph_measures(linked)
    expected = linked.community_walktrap("weight").as_clustering(int(count)).membership
    for way in WAYS:
        *found, merges = cut(batch, way)
        assert found == pytest.approx([count, modularity], rel=1e-10), way
        first_node = np.arange(linked.vcount())
        for kept, gone in merges:
            first_node[first_node == gone] = kept
        assert np.unique(first_node, return_inverse=True)[1].tolist() == expected, way


@pytest.mark.parametrize("shape", ALL_SHAPES)
@pytest.mark.parametrize("length", [9, 33, 230])
@pytest.mark.parametrize("build", [netf.natural_visibility_graph, netf.horizontal_visibility_graph])
def test_each_way_gives_igraphs_communities(shape, length, build):
    """Uneven times leave no ties."""
    rng = np.random.default_rng(length)
    graph = build(ALL_SHAPES[shape](rng, length), rng.uniform(0.5, 1.5, size=length).cumsum())
    assert_all_ways_give_igraphs(graph.as_batch(), graph.to_igraph())


@pytest.mark.parametrize("shape", ["spike", "rain", "heavy"])
def test_hubs_whose_lists_are_ranked(shape):
    rng = np.random.default_rng(1)
    y, t = ALL_SHAPES[shape](rng, 1200), rng.uniform(0.5, 1.5, size=1200).cumsum()
    graph = netf.natural_visibility_graph(y, t)
    assert_all_ways_give_igraphs(graph.as_batch(), graph.to_igraph())


@pytest.mark.parametrize("shape", ["walk", "counter"])
def test_trails_take_over_from_sweeps_that_have_become_dear(shape):
    rng = np.random.default_rng(1)
    y, t = ALL_SHAPES[shape](rng, 2500), rng.uniform(0.5, 1.5, size=2500).cumsum()
    graph = netf.natural_visibility_graph(y, t)
    tree, fronts = plan(graph.as_batch())
    for_sweeps = factors_size(fronts) + sweep_size(fronts)
    expected = np.take(igraph_measures(graph.to_igraph()), [2, 4])
    for share in (0.02, 0.2, 1):  # With the least, a crown comes between.
        memory = np.full(
            for_sweeps + int(share * trails_size(fronts.n_desks, tree.n_marks)), np.inf
        )
        found = ways.by_factors(graph.as_batch(), 0, tree, fronts, True, memory)
        assert found[:2] == pytest.approx(expected, rel=1e-10)
        assert np.isfinite(memory[for_sweeps:]).any()


@pytest.mark.parametrize("share", [0.005, 0.02, 0.5])
def test_graphs_in_any_order_and_in_pieces(share):
    rng = np.random.default_rng(0)
    linked = np.tril(rng.random((150, 150)) < share, -1)
    start, weight = np.r_[0, linked.sum(axis=1).cumsum()], rng.random(linked.sum())
    edges = Links(start.astype(np.uint32), np.nonzero(linked)[1].astype(np.uint32), weight)
    same = igraph.Graph(150, np.argwhere(linked).tolist(), edge_attrs={"weight": weight.tolist()})
    assert_all_ways_give_igraphs(as_batch(edges), same)


@pytest.mark.parametrize("way", WAYS)
def test_arcs_and_loops(way):
    graph = netf.quantile_graph(SHAPES["walk"](np.random.default_rng(2), 20_000), 120)
    expected = np.take(igraph_measures(graph.to_igraph()), [2, 4])
    assert cut(graph.as_batch(), way)[:2] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("shape", ["counts", "plateaus", "steps", "spike", "counter"])
def test_the_ways_break_ties_alike(shape):
    batch = netf.natural_visibility_graph(
        ALL_SHAPES[shape](np.random.default_rng(3), 400)
    ).as_batch()
    for way in WAYS[1:]:
        assert cut(batch, way)[:2] == pytest.approx(cut(batch, "table")[:2], rel=1e-10)


@pytest.mark.parametrize("way", WAYS)
def test_a_graph_without_edges_has_a_community_for_each_node(way):
    edges = Links(np.zeros(6, np.uint32), np.zeros(0, np.uint32), np.zeros(0))
    assert cut(as_batch(edges), way)[:2] == (5, 0.0)


def of_series(y, way):
    return cut(netf.natural_visibility_graph(y).as_batch(), way)[:2]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("seed", range(3))
def test_values_near_the_largest_have_the_communities_of_large_ones(seed, way):
    y = np.random.default_rng(seed).uniform(0.5, 1, size=600) * np.resize([1, -1], 600)
    assert of_series(y * LARGEST, way) == pytest.approx(of_series(y * 1e100, "table"))


@pytest.mark.parametrize("way", WAYS)
def test_huge_values_among_ordinary_ones_act_as_large_ones(way):
    y, at = SHAPES["noise"](np.random.default_rng(0), 1000), np.r_[100:140, 700]
    large, huge = y.copy(), y.copy()
    large[at], huge[at] = y[at] * 1e40, y[at] * (LARGEST / 8)
    assert of_series(huge, way) == pytest.approx(of_series(large, "table"))


@pytest.mark.parametrize("way", WAYS)
def test_values_of_all_magnitudes(way):
    rng = np.random.default_rng(0)
    y = rng.normal(size=300) * 10.0 ** rng.integers(-40, 40, size=300)
    assert of_series(y, way) == pytest.approx(of_series(y, "walks"))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("unit", [2.0**-1025, 2.0**-1060, 2.0**1015])
def test_only_the_ratios_of_the_weights_matter(unit, way):
    edges = (
        netf.natural_visibility_graph(np.random.default_rng(0).normal(size=500)).as_batch().links
    )
    weight = np.ceil(edges.weight * 64) / 64  # Few bits, so that each unit scales them exactly.
    expected = cut(as_batch(edges._replace(weight=weight)), way)[:2]
    assert cut(as_batch(edges._replace(weight=weight * unit)), way)[:2] == expected


@pytest.mark.parametrize("shape", ["noise", "walk", "spike", "rain", "heavy", "counter"])
@pytest.mark.parametrize("build", [netf.natural_visibility_graph, netf.horizontal_visibility_graph])
def test_factors_stay_as_sparse_as_a_visibility_graph(shape, build):
    graph = build(ALL_SHAPES[shape](np.random.default_rng(0), 30_000))
    fronts = plan(graph.as_batch())[1]
    assert len(fronts.node) < 2 * (graph.n_nodes + len(graph.edges))


def test_other_graphs_that_follow_time_keep_sparse_factors_too():
    noise = np.random.default_rng(0).normal(size=(3, 4000))
    for graph in (
        netf.natural_visibility_graph(noise.ravel(), penetrable=2),
        netf.multilayer_graph(noise),
    ):
        fronts = plan(graph.as_batch(), in_time=False)[1]
        assert len(fronts.node) < 3 * (graph.n_nodes + len(graph.edges))


def test_a_long_penetrable_graph_gets_the_same_communities_by_the_way_chosen():
    graph = netf.natural_visibility_graph(np.random.default_rng(0).normal(size=6000), penetrable=1)
    found = graph.measures("communities", "modularity")
    assert tuple(found.values()) == pytest.approx(cut(graph.as_batch(), "table")[:2], rel=1e-10)


def test_a_long_valley_needs_few_desks():
    graph = netf.horizontal_visibility_graph(ALL_SHAPES["valley"](None, 100_000))
    assert plan(graph.as_batch())[1].n_desks < 30


@pytest.mark.parametrize("shape", ["noise", "walk"])
@pytest.mark.parametrize("free_bytes", [10_000, 3_000_000])
def test_little_memory_changes_no_result(shape, free_bytes, monkeypatch):
    graph = netf.natural_visibility_graph(SHAPES[shape](np.random.default_rng(4), 1500))
    with_room = graph.measures("communities", "modularity")
    monkeypatch.setattr(communities, "_ALWAYS_AT_HAND", 0)
    monkeypatch.setattr(communities, "scratch_budget", lambda: free_bytes)
    assert graph.measures("communities", "modularity") == pytest.approx(with_room, rel=1e-12)


def test_trails_get_the_memory_that_is_free_even_as_it_falls(monkeypatch):
    graph = netf.natural_visibility_graph(SHAPES["walk"](np.random.default_rng(4), 20_000))
    tree, fronts = plan(graph.as_batch())
    free = 8 * (factors_size(fronts) + trails_size(fronts.n_desks, tree.n_marks) // 2)
    with_room, readings, asked = graph.measures("modularity"), count(free, -4096), []
    monkeypatch.setattr(communities, "_ALWAYS_AT_HAND", 0)
    monkeypatch.setattr(communities, "_MOST_FOR_ALL_TRAILS", 0)
    monkeypatch.setattr(communities, "scratch_budget", lambda: next(readings))
    monkeypatch.setattr(communities, "scratch", lambda size: asked.append(size) or scratch(size))
    assert graph.measures("modularity") == pytest.approx(with_room, rel=1e-12)
    assert asked == [free]


def test_a_series_past_the_limit_of_steps_is_named(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WALK_STEPS", 10**8)
    rng = np.random.default_rng(0)
    with pytest.raises(netf.InputError, match=r"series '1'.* steps"):
        netf.extract_features([rng.normal(size=50), rng.normal(size=5000).cumsum()])


@kernel
def _of_series(high, low, results):
    lanes.store(results, 0, series.times(lanes.load(low, 0), high, 0))
    lanes.store(results, 8, series.repeated(lanes.load(high, 0)))
    lanes.store(results, 16, series.square_root(lanes.load(high, 0)))


def test_power_series_multiply_as_polynomials():
    (high, low), results = np.random.default_rng(0).random((2, 8)), np.empty(24)
    _of_series(high, low, results)
    product, repeated, root = results.reshape(3, 8)
    assert product == pytest.approx(np.convolve(low, high)[:8])
    assert np.convolve(np.r_[1, repeated], np.r_[1, -high])[1:9] == pytest.approx(0, abs=1e-13)
    assert np.convolve(np.r_[1, root], np.r_[1, root])[1:9] == pytest.approx(high)

import numpy as np
import pytest

import netf_cli as netf
from netf_cli.graphs.links import Links, both_ways
from netf_cli.graphs.visibility import distance_weights, natural_links
from netf_cli.jit import kernel
from netf_cli.measures.walktrap import pages
from netf_cli.measures.walktrap.communities import walktrap
from tests.graphs.naive import SHAPES

LARGEST = np.finfo(float).max


@kernel
def walktrap_of(edges, pool):
    return walktrap(edges, edges, both_ways(edges), pool)


def natural_edges(y):
    times = np.arange(len(y), dtype=float)
    start, target = natural_links(y, times)
    return Links(start, target, distance_weights(start, target, y, times, 1.0))


def communities(y):
    features = netf.extract_features([y]).filter(regex="vg_(communities|modularity)")
    return features.to_numpy().ravel()


@pytest.mark.parametrize("pool_bytes", [60_000, 1 << 30])
@pytest.mark.parametrize("seed", range(3))
def test_values_near_the_largest_have_the_communities_of_large_ones(seed, pool_bytes, monkeypatch):
    y = np.random.default_rng(seed).uniform(0.5, 1, size=1000) * np.resize([1, -1], 1000)
    expected = communities(y * 1e100)
    monkeypatch.setattr(pages, "_POOL_BYTES", pool_bytes)
    assert communities(y * LARGEST) == pytest.approx(expected)


@pytest.mark.parametrize("pool_bytes", [60_000, 1 << 30])
def test_huge_values_among_ordinary_ones_act_as_large_ones(pool_bytes, monkeypatch):
    rng = np.random.default_rng(0)
    y, at = SHAPES["noise"](rng, 1000), np.r_[100:140, 700]
    large, huge = y.copy(), y.copy()
    large[at], huge[at] = y[at] * 1e40, y[at] * (LARGEST / 8)
    expected = communities(large)
    monkeypatch.setattr(pages, "_POOL_BYTES", pool_bytes)
    assert communities(huge) == pytest.approx(expected)


@pytest.mark.parametrize("pool_bytes", [60_000, 1 << 30])
@pytest.mark.parametrize("unit", [2.0**-1025, 2.0**-1060, 2.0**1015])
def test_only_the_ratios_of_the_weights_matter(unit, pool_bytes, monkeypatch):
    edges = natural_edges(SHAPES["noise"](np.random.default_rng(0), 1000))
    weight = np.ceil(edges.weight * 64) / 64  # Few bits, so that each unit scales them exactly.
    monkeypatch.setattr(pages, "_POOL_BYTES", pool_bytes)
    with pages.pool_for(1000) as pool:
        expected = walktrap_of(edges._replace(weight=weight), pool)[:2]
        assert walktrap_of(edges._replace(weight=weight * unit), pool)[:2] == expected


def test_the_merges_lead_to_igraphs_communities():
    y = SHAPES["noise"](np.random.default_rng(1), 300)
    with pages.pool_for(len(y)) as pool:
        count, _, merges = walktrap_of(natural_edges(y), pool)
    first_node = np.arange(len(y))
    for kept, gone in merges[: len(y) - count]:
        first_node[first_node == gone] = kept
    graph = netf.natural_visibility_graph(y).to_igraph()
    expected = graph.community_walktrap("weight").as_clustering(count).membership
    assert np.unique(first_node, return_inverse=True)[1].tolist() == expected


def test_a_graph_without_edges_has_a_community_for_each_node():
    edges = Links(np.zeros(6, np.uint32), np.zeros(0, np.uint32), np.zeros(0))
    with pages.pool_for(5) as pool:
        assert walktrap_of(edges, pool)[:2] == (5, 0.0)

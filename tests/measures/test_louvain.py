import random
from itertools import combinations

import igraph
import numpy as np
import pytest

from netf_cli import horizontal_visibility_graph
from netf_cli.graphs.batch import summed_arcs
from netf_cli.measures.louvain import louvain
from tests.graphs.naive import SHAPES


def communities(edges, n_nodes):
    earlier, later = np.sort(edges, axis=1).T.astype(np.uint32, order="C")
    return louvain(summed_arcs(later, earlier, np.ones(len(edges)), n_nodes))


def test_it_finds_the_cliques_of_a_ring_and_leaves_an_unlinked_node_alone():
    edges = [pair for first in range(0, 30, 5) for pair in combinations(range(first, first + 5), 2)]
    edges += [(first, (first + 6) % 30) for first in range(0, 30, 5)]
    assert communities(edges, 31) == (7, pytest.approx(10 / 11 - 1 / 6))


@pytest.mark.parametrize("shape", ["noise", "walk", "counts"])
def test_it_does_as_well_as_igraph(shape):
    graph = horizontal_visibility_graph(SHAPES[shape](np.random.default_rng(0), 2000))
    random.seed(0)
    theirs = igraph.Graph(graph.edges.tolist()).community_multilevel()
    count, modularity = communities(graph.edges, 2000)
    assert count == pytest.approx(len(theirs), abs=5)
    assert modularity == pytest.approx(theirs.modularity, abs=0.003)

import numpy as np
from scipy.spatial.distance import cdist

from netf_cli.cluster.views.fusion import Walk, neighbour_graph, view_weights


def test_a_view_that_the_clusters_do_not_cut_outweighs_noise():
    random = np.random.default_rng(0)
    groups = random.normal(size=(200, 5)) + 20 * (np.arange(200)[:, None] % 2)
    noise = random.random((200, 200))
    distances = {"groups": cdist(groups, groups), "noise": noise + noise.T}
    graphs = {name: neighbour_graph(matrix) for name, matrix in distances.items()}
    weights = view_weights(graphs, 2, 0, 1)
    assert weights["groups"] > 0.8
    clusters = Walk(graphs, weights, np.ones(200, int), 2).split(2, 0, 1).clusters
    np.testing.assert_array_equal(clusters, np.arange(200) % 2)


def test_tied_neighbours_are_linked_alike():
    graph = neighbour_graph(np.zeros((50, 50))).toarray()
    np.testing.assert_allclose(graph, (1 - np.eye(50)) / 49)


def test_modularity_agrees_with_its_definition():
    points = np.random.default_rng(0).normal(size=(40, 2))
    graph, clusters = neighbour_graph(cdist(points, points)), np.arange(40) % 3
    shares = graph.toarray() / graph.sum()
    surplus = shares - 0.4 * np.outer(shares.sum(axis=1), shares.sum(axis=1))
    walk = Walk({"only": graph}, {"only": 1.0}, np.ones(40, int), 3)
    expected = surplus[clusters[:, None] == clusters].sum()
    np.testing.assert_allclose(walk.modularity(clusters, 0.4), expected)

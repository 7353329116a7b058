"""Measures that need the number of links on the shortest path between every two nodes."""

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats, Ints
from netf_cli.graphs.batch import Batch, arcs_of, edges_of
from netf_cli.graphs.links import Links, both_ways
from netf_cli.jit import allocating, graph_kernel, signed
from netf_cli.lanes import BITS, WIDTH
from netf_cli.measures.paths.search import new_search, next_level, start_search


@graph_kernel
def path_measures(batch: Batch, rows: Floats) -> None:
    """Path length, efficiency and diameter, along the arcs. Each is 0 if no pair is connected."""
    for index in range(len(rows)):
        arcs = arcs_of(batch, index)
        graph = arcs if batch.directed else both_ways(arcs)
        n_pairs = _search(graph, batch.directed, np.zeros((0, 2), np.int64))
        summed = connected = 0
        for distance in range(1, len(n_pairs)):
            if n_pairs[distance]:
                summed += distance * n_pairs[distance]
                connected += n_pairs[distance]
                rows[index, 1] += n_pairs[distance] / distance
                rows[index, 2] = distance
        if connected:
            rows[index, 0] = summed / connected
            rows[index, 1] /= len(n_pairs) * (len(n_pairs) - 1)


@graph_kernel
def reached(batch: Batch) -> Ints:
    """(nodes, 2) of one graph without directions: the nodes in reach, and their summed distance."""
    graph = both_ways(edges_of(batch, signed(0)))
    of_node = np.zeros((len(graph.start) - 1, 2), np.int64)
    _search(graph, False, of_node)
    return of_node


@allocating
def _search(graph: Links, directed: bool, of_node: Ints) -> Ints:
    """The ordered pairs at each distance. It also fills `of_node`, unless that is empty."""
    n_nodes, zero = len(graph.start) - 1, signed(0)
    search, n_pairs = new_search(n_nodes), np.zeros(n_nodes, np.int64)
    for first in range(0, n_nodes, BITS):
        n_active = n_sources = start_search(search, zero, n_nodes, first)
        distance = 0
        while n_active and distance < n_nodes - 1:
            distance += 1
            n_active, n_found = next_level(
                search, graph, directed, n_active, n_sources, zero, n_nodes
            )
            n_pairs[distance] += n_found
            for node in search.frontier[: n_active if len(of_node) else 0]:
                n_new = lanes.count_bits(lanes.load(search.fresh, node * WIDTH))
                of_node[node, 0] += n_new
                of_node[node, 1] += distance * n_new
    return n_pairs

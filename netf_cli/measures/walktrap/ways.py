"""A kernel for each way to the distances, so that only the ways in use are ever compiled."""

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.batch import Batch, arcs_of, edges_of
from netf_cli.graphs.links import Nodes, both_ways
from netf_cli.jit import graph_kernel
from netf_cli.measures.walktrap.chain import Chain, Weights, apart, new_chain
from netf_cli.measures.walktrap.dense import dense_table
from netf_cli.measures.walktrap.factors.fronts import Fronts, new_fronts
from netf_cli.measures.walktrap.factors.order import Tree, by_cuts, by_least_degree, new_tree
from netf_cli.measures.walktrap.factors.sweep import new_sweep
from netf_cli.measures.walktrap.factors.trails import new_trails
from netf_cli.measures.walktrap.merge import Cut, best_cut
from netf_cli.measures.walktrap.table import Table, new_table
from netf_cli.measures.walktrap.walk import fill_squares, links_per_walk, new_walk


@graph_kernel
def by_table(batch: Batch, indices: Ints, memory: Floats, rows: Floats) -> Nodes:
    """Fill these graphs' rows with the count and the modularity. Returns the last one's merges."""
    merges = np.empty((0, 2), np.uint32)
    for index in indices:
        chain, weights, squares = _start(batch, index)
        cut = best_cut(weights, squares, new_table(chain, memory, squares))
        rows[index, 0], rows[index, 1], merges = cut
    return merges


def by_products(batch: Batch, index: int, memory: Floats) -> Cut:
    chain, weights, squares = _start(batch, index)
    return _from_products(weights, squares, *dense_table(chain, memory))


@graph_kernel
def _from_products(weights: Weights, squares: Floats, table: Table, products: Floats) -> Cut:
    edges = weights.edges
    for node in range(len(products)):
        for edge in range(edges.start[node], edges.start[node + 1]):
            other = edges.target[edge]
            both = products[node, node] + products[other, other]
            squares[edge] = apart(both, products[node, other])
    return best_cut(weights, squares, table)


def plan_by_least_degree(batch: Batch, index: int, most_entries: int) -> tuple[Tree, Fronts]:
    order = by_least_degree(_start(batch, index)[0].edges)
    return _plan(batch, index, order, most_entries)


@graph_kernel
def _plan(batch: Batch, index: int, order: Nodes, most_entries: int) -> tuple[Tree, Fronts]:
    edges = edges_of(batch, index)
    tree = new_tree(both_ways(edges), order)
    return tree, new_fronts(edges, tree, most_entries)


@graph_kernel
def plan_by_cuts(batch: Batch, index: int, most_entries: int) -> tuple[Tree, Fronts]:
    edges = edges_of(batch, index)
    graph = both_ways(edges)
    tree = new_tree(graph, by_cuts(graph))
    return tree, new_fronts(edges, tree, most_entries)


@graph_kernel
def by_sweeps(batch: Batch, index: int, tree: Tree, fronts: Fronts, memory: Floats) -> Cut:
    chain, weights, squares = _start(batch, index)
    return best_cut(weights, squares, new_sweep(chain, tree, fronts, memory, squares))


@graph_kernel
def by_trails(batch: Batch, index: int, tree: Tree, fronts: Fronts, memory: Floats) -> Cut:
    chain, weights, squares = _start(batch, index)
    return best_cut(weights, squares, new_trails(chain, tree, fronts, memory, squares))


@graph_kernel
def sample_walks(batch: Batch, index: int) -> float:
    """How many links one of `by_walks` follows."""
    chain = _start(batch, index)[0]
    return links_per_walk(new_walk(chain), chain.edges)


@graph_kernel
def by_walks(batch: Batch, index: int) -> Cut:
    chain, weights, squares = _start(batch, index)
    walk = new_walk(chain)
    fill_squares(walk, chain.edges, squares)
    return best_cut(weights, squares, walk)


@graph_kernel
def _start(batch: Batch, index: int) -> tuple[Chain, Weights, Floats]:
    chain, weights = new_chain(arcs_of(batch, index), edges_of(batch, index))
    return chain, weights, np.zeros(len(chain.edges.target), np.float64)

"""A kernel for each way to the distances, so that only the ways in use are ever compiled."""

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.batch import Batch, arcs_of, edges_of
from netf_cli.graphs.links import Links, Nodes, both_ways
from netf_cli.jit import graph_kernel, inline, signed
from netf_cli.measures.walktrap.chain import Chain, Weights, apart, new_chain
from netf_cli.measures.walktrap.dense import dense_table
from netf_cli.measures.walktrap.factors.crown import new_crown
from netf_cli.measures.walktrap.factors.elimination import eliminate, factors_size
from netf_cli.measures.walktrap.factors.fronts import Fronts, new_fronts
from netf_cli.measures.walktrap.factors.laying import (
    new_trails,
    products_to_lay,
    trails_of_nodes,
    trails_size,
)
from netf_cli.measures.walktrap.factors.order import Tree, by_cuts, by_least_degree, new_tree
from netf_cli.measures.walktrap.factors.runs import new_runs
from netf_cli.measures.walktrap.factors.sweep import members, new_sweep, with_crown
from netf_cli.measures.walktrap.merge import Cut, best_cut, best_so_far, merge_until, new_merging
from netf_cli.measures.walktrap.table import Table, new_table
from netf_cli.measures.walktrap.walk import fill_squares, links_per_walk, new_walk


@graph_kernel
def by_table(batch: Batch, indices: Ints, rows: Floats, memory: Floats) -> Cut:
    """Fill these graphs' rows with the count and the modularity. Returns the last one's cut."""
    for index in indices:
        chain, weights, squares = _start(batch, index)
        cut = best_cut(weights, squares, new_table(chain, memory, squares))
        rows[index, 0], rows[index, 1] = cut.n_communities, cut.modularity
    return cut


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


def plan_by_cuts(batch: Batch, index: int, most_entries: int) -> tuple[Tree, Fronts]:
    return _plan(batch, index, np.empty(0, np.uint32), most_entries)


def plan_by_least_degree(batch: Batch, index: int, most_entries: int) -> tuple[Tree, Fronts]:
    return _plan(batch, index, by_least_degree(_edges(batch, index)), most_entries)


@graph_kernel
def _edges(batch: Batch, index: int) -> Links:
    return edges_of(batch, index)


@graph_kernel
def _plan(batch: Batch, index: int, order: Nodes, most_entries: int) -> tuple[Tree, Fronts]:
    """An empty order stands for that of cuts in time."""
    edges = edges_of(batch, index)
    graph = both_ways(edges)
    tree = new_tree(graph, order if len(order) else by_cuts(graph))
    return tree, new_fronts(edges, tree, most_entries)


@graph_kernel
def by_factors(
    batch: Batch, index: int, tree: Tree, fronts: Fronts, sweep_first: bool, memory: Floats
) -> Cut:
    """By trails; or by sweeps, until trails are cheaper and fit in what is left of `memory`.

    If they are long in fitting, a crown has that memory meanwhile.
    """
    chain, weights, squares = _start(batch, index)
    factors, rest = memory[: factors_size(fronts)], memory[factors_size(fronts) :]
    eliminate(chain, tree, fronts, factors, rest)
    if not sweep_first:
        trails = trails_of_nodes(chain, tree, fronts, factors, rest, squares)
        return best_cut(weights, squares, trails)
    sweep = new_sweep(chain, tree, fronts, factors, rest, squares)
    merging, n_left = new_merging(weights, squares), len(tree.node)
    while merge_until(merging, sweep, n_left - _stage(n_left)):
        per_merge, n_left = sweep.n_products[0] / _stage(n_left), n_left - _stage(n_left)
        sweep.n_products[0] = 0
        to_lay = products_to_lay(tree, fronts, n_left)
        if per_merge * n_left < to_lay:
            continue
        runs = new_runs(tree, *members(sweep))
        share_that_fits = len(rest) / trails_size(fronts.n_desks, runs.n_marks)
        if share_that_fits >= 1:
            trails = new_trails(tree, fronts, factors, runs, rest, squares[:0])
            merge_until(merging, trails, signed(1))
            break
        if per_merge * n_left * (1 - share_that_fits) > to_lay and not len(sweep.crown.anchor):
            spare = rest[len(sweep.inverse) :]
            sweep = with_crown(sweep, new_crown(tree, fronts, factors, sweep.inverse, spare))
    return best_so_far(merging)


@inline
def _stage(n_communities: int) -> int:
    """The merges between two looks at the sweeps' work, which rises steeply once it rises."""
    return n_communities // 50 + 16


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

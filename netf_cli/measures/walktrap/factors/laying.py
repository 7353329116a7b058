"""The `trails` of all communities, from the factors.

A node's trail is its own mark, plus its factors times the trails of its front. So they are made
from the root down, and a node's waits at its desk for its descendants. There it lies in blocks: a
row for each term of a low series, and a lane for each of eight depths.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH, blocks, load, splat, store
from netf_cli.lanes.blocks import convolved_plus, load_block, store_block
from netf_cli.measures.walktrap.chain import Chain, apart
from netf_cli.measures.walktrap.factors.fronts import Fronts
from netf_cli.measures.walktrap.factors.order import Tree
from netf_cli.measures.walktrap.factors.runs import Runs, new_runs
from netf_cli.measures.walktrap.factors.series import LAST, square_root
from netf_cli.measures.walktrap.factors.trails import MARK, Trails, dot

_AT_ONCE = 80  # Depths. So much of a front's trails stays in the cache from one node to the next.
_AHEAD = 64  # Entries.
_AREA = WIDTH * WIDTH
_ONE_LANE = np.eye(WIDTH + 1, WIDTH).ravel()
_PRODUCTS_PER_MARK = 15  # Mostly for getting its memory.
_PRODUCTS_PER_ENTRY = 0.25  # At each depth.


class _Desks(NamedTuple):
    trail: Floats
    """For each eight of the depths at hand, a block for each desk."""
    product: Floats
    """With the trail of the node at hand, as the sum of lanes."""
    chosen: Nodes
    """The entries of that node's front whose trails reach the depths at hand."""
    marks: Floats
    """That node's series at those depths."""
    path: Nodes
    """Its ancestors there."""


@register_jitable
def trails_size(n_desks: int, n_marks: int) -> int:
    """The numbers that `new_trails` needs room for."""
    return (n_desks + 1) * (_AT_ONCE + 1) * WIDTH + (n_marks + 1) * (WIDTH + 1)


@register_jitable
def products_to_lay(tree: Tree, fronts: Fronts, n_communities: int) -> float:
    """What `new_trails` takes, in products of two series."""
    depth = tree.n_marks / len(tree.node)
    return depth * (_PRODUCTS_PER_ENTRY * len(fronts.desk) + _PRODUCTS_PER_MARK * n_communities)


@allocating
def trails_of_nodes(
    chain: Chain, tree: Tree, fronts: Fronts, factors: Floats, memory: Floats, squares: Floats
) -> Trails:
    """Before any merge. `squares` comes as zeros, and gets each edge's squared distance."""
    edges, scale = chain.edges, np.empty(len(tree.node), np.float64)
    for place, node in enumerate(tree.node):
        scale[place] = chain.scale[node]
    trails = new_trails(tree, fronts, factors, new_runs(tree, tree.node, scale), memory, squares)
    for node in range(len(scale)):
        for edge in range(edges.start[node], edges.start[node + 1]):
            both = trails.square[node] + trails.square[edges.target[edge]]
            squares[edge] = apart(both, squares[edge])
    return trails


@allocating
def new_trails(
    tree: Tree, fronts: Fronts, factors: Floats, runs: Runs, memory: Floats, products: Floats
) -> Trails:
    """The factors are used up. Zeros in `products`, if any, get the dot product for each edge."""
    n_nodes, n_marks, n_desks = len(tree.node), runs.n_marks + 1, fronts.n_desks
    marks = memory[len(memory) - n_marks :].view(MARK)
    trails = Trails(memory, marks, np.zeros(n_nodes, np.uint32), np.zeros(n_nodes, np.float64))
    rest = memory[n_marks * WIDTH :]
    desks = _Desks(
        marks=rest,
        product=rest[_AT_ONCE * WIDTH :],
        trail=rest[(_AT_ONCE + n_desks) * WIDTH :],
        chosen=np.empty(n_desks, np.uint32),
        path=np.empty(_AT_ONCE, np.uint32),
    )
    deepest = 0
    for place in range(n_nodes):
        own, deepest = fronts.start[place] * WIDTH, max(deepest, tree.depth[place])
        store(factors, own, square_root(load(factors, own)))
    for top in range(0, deepest + 1, _AT_ONCE):
        _lay(trails, tree, fronts, factors, runs, desks, top, products)
    _link(trails, tree, runs)
    return trails


@routine
def _lay(
    trails: Trails,
    tree: Tree,
    fronts: Fronts,
    factors: Floats,
    runs: Runs,
    desks: _Desks,
    top: int,
    products: Floats,
) -> None:
    """The marks at some depths from `top` on, and their part of the dot products."""
    rising = fronts.rising
    for place in range(len(tree.node) - 1, -1, -1):
        if tree.depth[place] < top or not runs.scale[place]:
            continue
        stop = min(top + _AT_ONCE, signed(tree.depth[place]) + 1)
        _of_node(tree, fronts, factors, desks, place, top, stop, len(products) > 0)
        _add_marks(trails, tree, runs, desks, place, top, stop)
        if len(products):
            for edge in rising.edge[rising.start[place] : rising.start[place + 1]]:
                far = rising.ancestor[edge]
                product = load(desks.product, fronts.desk[fronts.start[far]] * WIDTH)
                products[edge] += lanes.total(product) * runs.scale[place] * runs.scale[far]


@inline
def _of_node(
    tree: Tree,
    fronts: Fronts,
    factors: Floats,
    desks: _Desks,
    place: int,
    top: int,
    stop: int,
    with_products: bool,
) -> None:
    """Fill in a node's trail at its desk, its marks, and its products with its front."""
    own, chosen, n_chosen = fronts.start[place], desks.chosen, 0
    for entry in range(np.uint32(own + 1), fronts.start[place + 1]):
        store(desks.product, fronts.desk[entry] * WIDTH, splat(0.0))
        lanes.prefetch(factors, (entry - _AHEAD) * WIDTH)
        chosen[unsigned(n_chosen)] = entry
        n_chosen += tree.depth[fronts.node[entry]] >= top
    for depth in range(top, stop, WIDTH):
        at = (depth - top) * WIDTH
        trails = desks.trail[at * len(chosen) :]
        constant = load(_ONE_LANE, min(signed(tree.depth[place]) - depth, WIDTH) * WIDTH)
        zeros = blocks.zeros()
        high = convolved_plus((constant, *zeros[1:]), load(factors, own * WIDTH), zeros)
        for entry in chosen[:n_chosen]:
            low = load_block(trails, fronts.desk[entry] * _AREA, WIDTH)
            high = convolved_plus(low, load(factors, entry * WIDTH), high)
        store_block(trails, fronts.desk[own] * _AREA, WIDTH, (constant, *high[:-1]))
        store_block(desks.marks, at, WIDTH, blocks.transposed(high))
        n_before, n_chosen = n_chosen, 0
        for entry in chosen[:n_before]:
            if with_products:
                desk = fronts.desk[entry]
                product = load(desks.product, desk * WIDTH)
                product = blocks.crossed_plus(
                    high, load_block(trails, desk * _AREA, WIDTH), product
                )
                store(desks.product, desk * WIDTH, product)
            chosen[unsigned(n_chosen)] = entry
            n_chosen += tree.depth[fronts.node[entry]] >= depth + WIDTH


@inline
def _add_marks(
    trails: Trails, tree: Tree, runs: Runs, desks: _Desks, place: int, top: int, stop: int
) -> None:
    """Start the marks of a node's own run, and add to those of the runs above it."""
    scale, holder = splat(runs.scale[place]), unsigned(place)
    if stop > tree.depth[place]:
        desks.path[unsigned(stop - 1 - top)] = place
    for depth in range(max(top, signed(runs.top[place])), stop):
        number = unsigned(runs.origin[place] + depth)
        store(trails.high, number * WIDTH, scale * load(desks.marks, (depth - top) * WIDTH))
        mark = trails.marks[number]
        mark.place, mark.next = desks.path[unsigned(depth - top)], number + 1
    while runs.top[holder] > top:
        stop, holder = min(stop, signed(runs.top[holder])), unsigned(runs.above[holder])
        for depth in range(max(top, signed(runs.top[holder])), stop):
            at, own = (runs.origin[holder] + depth) * WIDTH, (depth - top) * WIDTH
            store(trails.high, at, load(trails.high, at) + scale * load(desks.marks, own))


@routine
def _link(trails: Trails, tree: Tree, runs: Runs) -> None:
    """Chain each community's runs, give its members their constants, and measure it."""
    for place in range(len(tree.node)):
        if runs.scale[place]:
            community = runs.community[place]
            own, constant = runs.origin[place] + tree.depth[place], runs.scale[place]
            trails.square[community] += 2.0 * constant * trails.high[unsigned(own * WIDTH + LAST)]
            trails.high[unsigned(own * WIDTH + LAST)] = -constant
            trails.marks[unsigned(own)].next = trails.head[community]
            trails.head[community] = runs.origin[place] + runs.top[place]
            if runs.top[place] == 0:
                trails.square[community] += dot(trails, community, community)

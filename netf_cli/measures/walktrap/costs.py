"""Exact merge costs: for all edges at the start, and later for one pair at a time.

Merging A and B costs |A||B| / (|A| + |B|) times the squared distance between their mean vectors.
A community is known by its first node.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes, identity
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDE, WIDTH
from netf_cli.measures.walktrap.order import entry_order
from netf_cli.measures.walktrap.pages import PAGE, Pages, Pool, add_page, after_filling, n_free
from netf_cli.measures.walktrap.vectors import (
    Vectors,
    add,
    drop,
    is_held,
    make_room,
    new_vectors,
    put,
    squared_distance,
)
from netf_cli.measures.walktrap.walk import Walk, walk_from_all, walk_from_each

_CANCELLATION = 1e-4  # A distance this small beside the norms is not left to dot products.
_ROWS_AHEAD = 8


class Costs(NamedTuple):
    walk: Walk
    vectors: Vectors
    order: Nodes
    """The nodes in the order of the vectors' entries; `position` inverts it."""
    position: Nodes
    size: Floats
    """Per community, its number of members."""
    next_member: Nodes
    """Each community's members form a ring."""
    scratch: Nodes


@allocating
def new_costs(walk: Walk, pool: Pool) -> Costs:
    n_nodes, order = len(walk.loop), entry_order(walk.graph)
    position, scratch = np.empty(n_nodes, np.uint32), np.empty(n_nodes, np.uint32)
    for index in range(n_nodes):
        position[order[index]] = index
    vectors, size = new_vectors(pool, n_nodes), np.ones(n_nodes, np.float64)
    return Costs(walk, vectors, order, position, size, identity(n_nodes), scratch)


@routine
def gather_by_nodes(costs: Costs, edges: Links, product: Floats, hold: bool) -> None:
    """Add up each edge's dot product, and if `hold`, hold the vectors, with an entry per node."""
    walk, vectors, n_nodes = costs.walk, costs.vectors, len(costs.order)
    for first in range(0, n_nodes, WIDE):
        last_row = walk_from_each(walk, costs.order[first : first + WIDE])
        add_products(walk, last_row, edges, product, vectors.norm)
        if hold and n_free(vectors.pages) < last_row:
            hold = False
            for node in range(n_nodes):
                drop(vectors, node)
        if hold:
            hold_rows(walk, last_row, vectors.pages, first // WIDTH)


@routine
def products_to_costs(costs: Costs, edges: Links, cost: Floats) -> None:
    """Two nodes cost |u - v|² / 2 = (|u|² + |v|²) / 2 - u·v, and `cost` comes with the u·v."""
    vectors = costs.vectors
    for node in range(len(costs.order)):
        for edge in range(edges.start[node], edges.start[node + 1]):
            other = signed(edges.target[edge])
            half_norms = 0.5 * (vectors.norm[node] + vectors.norm[other])
            cost[edge] = half_norms - cost[edge]
            if cost[edge] < _CANCELLATION * half_norms:
                cost[edge] = exact_cost(costs, node, other)


@routine
def add_products(walk: Walk, last_row: int, edges: Links, product: Floats, norm: Floats) -> None:
    """Add the entries just walked to each node's squared norm and each edge's dot product."""
    for row in range(1, last_row + 1):
        node = walk.reached[row]
        entries = lanes.load_wide(walk.rows, row * WIDE)
        norm[node] += lanes.total(entries * entries)
        for edge in range(edges.start[node], edges.start[node + 1]):
            other = signed(walk.row_of[edges.target[edge]])
            product[edge] += lanes.total(entries * lanes.load_wide(walk.rows, other * WIDE))


@routine
def hold_rows(walk: Walk, last_row: int, pages: Pages, first_block: int) -> None:
    """Append the entries just walked to each node's vector, but for blocks that are all zero."""
    entries = pages.pool.entries
    for row in range(1, last_row + 1):
        node = signed(walk.reached[row])
        ahead = pages.vacant[walk.reached[min(row + _ROWS_AHEAD, last_row)]]
        lanes.prefetch(pages.pool.block_at, ahead)
        for part in range(WIDE // WIDTH):
            lanes.prefetch(entries, (ahead + part) * WIDTH)
        slot = signed(pages.vacant[node]) or add_page(pages, node, signed(0))
        for part in range(WIDE // WIDTH):
            block = lanes.load(walk.rows, row * WIDE + part * WIDTH)
            lanes.store(entries, slot * WIDTH, block)
            pages.pool.block_at[unsigned(slot)] = first_block + part
            slot = after_filling(pages, node, slot, lanes.any_bit(block))
        pages.vacant[node] = slot


@inline
def exact_cost(costs: Costs, one: int, other: int) -> float:
    """What merging two communities costs, from their vectors."""
    _fetch(costs, one, other)
    _fetch(costs, other, one)
    size, other_size = costs.size[one], costs.size[other]
    distance = squared_distance(costs.vectors, one, size, other, other_size)
    return distance * size * other_size / (size + other_size)


@inline
def join(costs: Costs, kept: int, gone: int) -> None:
    """Give `kept` the members and the vector of `gone` as well."""
    vectors, ring = costs.vectors, costs.next_member
    larger, smaller = (kept, gone) if costs.size[kept] >= costs.size[gone] else (gone, kept)
    if is_held(vectors, larger):
        _fetch(costs, smaller, larger)
        add(vectors, kept, gone)
    else:
        drop(vectors, smaller)  # One walk for the whole, when it is needed, costs less.
    ring[kept], ring[gone] = ring[gone], ring[kept]
    costs.size[kept] += costs.size[gone]


@inline
def _fetch(costs: Costs, community: int, spared: int) -> None:
    """See that a community's vector is held, without dropping that of `spared`."""
    if not is_held(costs.vectors, community):
        _walk_again(costs, community, spared)


@routine
def _walk_again(costs: Costs, community: int, spared: int) -> None:
    walk, scratch = costs.walk, costs.scratch
    n_members = signed(costs.size[community])
    scratch[0] = community
    for index in range(1, n_members):
        scratch[index] = costs.next_member[scratch[index - 1]]
    n_rows = walk_from_all(walk, scratch[:n_members])
    for row in range(n_rows):
        scratch[row] = costs.position[walk.reached[row + 1]]
    make_room(costs.vectors, min(n_rows, len(scratch) // WIDTH + 1) // PAGE + 1, community, spared)
    put(costs.vectors, community, scratch[:n_rows], walk.rows[1 : n_rows + 1])

"""Short vectors, for graphs in which a walk reaches far, but by few ways.

Costs are distances, so any perpendicular axes do as well as one axis for each node. A *cell* is a
stretch of nodes, and its *gates* are the outside nodes that link into it. Walks from outside enter
through the gates, so inside the cell their vectors lie along a few axes, the *open* ones. On the
other axes, the *closed* ones, only the cell's own nodes have entries.

Cells join two by two. Each join rotates the open axes of both so that many more close, and stores
the entries on those. A vector then has a few dozen entries for each cell that holds its node.
"""

import math
from typing import NamedTuple

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Links
from netf_cli.jit import allocating, inline, routine, signed
from netf_cli.lanes import WIDE, WIDTH
from netf_cli.measures.walktrap.costs import Costs, add_products, hold_rows
from netf_cli.measures.walktrap.pages import PAGE, Pages, n_free
from netf_cli.measures.walktrap.rotation import (
    Matrix,
    clear,
    multiply,
    new_identity,
    new_matrix,
    padded,
    span_first,
)
from netf_cli.measures.walktrap.tiles import TILE, spread_tile
from netf_cli.measures.walktrap.vectors import drop
from netf_cli.measures.walktrap.walk import STEPS, Walk, clear_rows, enclose

_PRODUCTS_PER_STEP = 4  # Work is counted in the steps of the `forecast`.
_ENTRY_PRODUCTS = 100  # What an entry costs later, in the merges.
_TRIAL_SHARE, _LONGEST_TRIAL = 1 / 128, 5e9  # The first work is too little to judge by.
# With this many open axes, the joins above grow ever dearer; one may take this share of its budget.
_MANY_AXES, _JOIN_SHARE = 208, 1 / 8


class _Cell(NamedTuple):
    low: int
    high: int
    axes: Matrix
    """(nodes, a multiple of 8): the open axes, and some closed ones to fill the last block."""


class _Join(NamedTuple):
    low: int
    high: int
    n_axes: int
    """The open axes of both halves."""
    n_gates: int


@allocating
def gather_by_cells(costs: Costs, edges: Links, product: Floats, budget: float) -> bool:
    """Hold each node's vector, and add up each edge's dot product. Returns whether that worked.

    It gives up, and undoes all, once it is on course to pass the `budget` of work, or the pool.
    """
    n_nodes, pages = len(costs.size), costs.vectors.pages
    n_blocks, spent = signed(0), 0.0
    waiting = [_leaf(signed(0), n_nodes)]
    for low in range(WIDE, n_nodes, WIDE):
        right = _leaf(low, n_nodes)
        while waiting and (right.high == n_nodes or waiting[-1].axes.height == right.axes.height):
            left = waiting.pop()
            n_gates = enclose(costs.walk, left.low, right.high) - (right.high - left.low)
            join = _Join(left.low, right.high, left.axes.width + right.axes.width, n_gates)
            work = _work(costs.walk, join)
            spent += work
            if not (_has_room(pages, join) and _is_on_course(pages, join, work, spent, budget)):
                _undo(costs, product)
                return False
            right = _joined(costs, edges, product, left, right, join, n_blocks)
            n_blocks += (join.n_axes - right.axes.width) // WIDTH
        waiting.append(right)
    return True


@allocating
def _leaf(low: int, n_nodes: int) -> _Cell:
    """Up to 32 nodes, each with an open axis of its own."""
    high = min(low + WIDE, n_nodes)
    return _Cell(low, high, new_identity(high - low))


@allocating
def _joined(
    costs: Costs, edges: Links, product: Floats, left: _Cell, right: _Cell, join: _Join, block: int
) -> _Cell:
    """Join two cells that `enclose` has given rows. The closed axes are stored from `block` on."""
    walk, n_nodes, n_axes, n_gates = costs.walk, join.high - join.low, join.n_axes, join.n_gates
    # Both lie at the far end of the pool, which is unused yet, and cheaper than fresh memory.
    pool, n_leaks = costs.vectors.pages.pool, padded(STEPS * n_gates)
    at = len(pool.block_at) * WIDTH - n_nodes * padded(n_axes)
    ends = Matrix(pool.entries[at:], n_nodes, padded(n_axes))
    leaks = Matrix(pool.entries[at - n_axes * n_leaks :], n_axes, n_leaks)
    clear(leaks)
    for first in range(0, n_axes, WIDE):
        clear_rows(walk.rows, signed(0), n_nodes)
        _start_along(walk, left, first)
        _start_along(walk, right, first - left.axes.width)
        _walk_inside(walk, join, first, leaks, ends)

    rotation, rank = span_first(leaks)  # An axis is closed if nothing of its walk leaks.
    n_open = -(-rank // WIDTH) * WIDTH
    rows = Matrix(walk.rows[WIDE:], n_nodes, signed(WIDE))
    for first in range(n_open, n_axes, WIDE):
        clear_rows(walk.rows, signed(0), n_nodes + n_gates)
        multiply(ends, rotation, first, min(first + WIDE, n_axes), rows)
        add_products(walk, n_nodes, edges, product, costs.vectors.norm)
        hold_rows(walk, n_nodes, costs.vectors.pages, block + (first - n_open) // WIDTH)

    axes, n_left = new_matrix(n_nodes, n_open), left.axes.width
    multiply(left.axes, _rows(rotation, signed(0), n_left), signed(0), n_open, axes)
    right_half = _rows(axes, left.axes.height, n_nodes)
    multiply(right.axes, _rows(rotation, n_left, n_axes), signed(0), n_open, right_half)
    return _Cell(join.low, join.high, axes)


@allocating
def _rows(matrix: Matrix, first: int, stop: int) -> Matrix:
    return Matrix(matrix.entries[first * matrix.width :], stop - first, matrix.width)


@routine
def _start_along(walk: Walk, cell: _Cell, first: int) -> None:
    """Start lane i with the cell's axis `first` + i, if it has one."""
    for node in range(cell.low, cell.high):
        weight = lanes.splat(1.0 / walk.scale[node])
        for axis in range(max(first, 0), min(first + WIDE, cell.axes.width), WIDTH):
            block = lanes.load(cell.axes.entries, (node - cell.low) * cell.axes.width + axis)
            lanes.store(walk.rows, walk.row_of[node] * WIDE + axis - first, weight * block)


@routine
def _walk_inside(walk: Walk, join: _Join, first: int, leaks: Matrix, ends: Matrix) -> None:
    """Walk from 32 axes, from `first` on. What reaches a gate goes no further.

    `leaks` (axes, steps · gates) gets that, and `ends` (nodes, axes) what is inside at the end.
    """
    before, after = walk.rows, walk.spare_rows
    n_nodes, leak = join.high - join.low, first * leaks.width
    last = n_nodes + join.n_gates
    for _ in range(STEPS):
        clear_rows(after, signed(0), last)
        for tile in range(join.low // TILE, -(-join.high // TILE)):
            spread_tile(walk.tiles, tile, walk.row_of, before, after)
        for row in range(n_nodes + 1, last + 1):
            scale = walk.scale[walk.reached[row]]
            for lane in range(min(WIDE, leaks.height - first)):
                leaks.entries[leak + lane * leaks.width] = scale * after[row * WIDE + lane]
            leak += 1
        before, after = after, before
    for node in range(n_nodes):
        square = lanes.splat_wide(walk.scale[join.low + node] ** 2)
        held = lanes.load_wide(before, (node + 1) * WIDE)
        lanes.store(ends.entries, node * ends.width + first, square * held)


@inline
def _work(walk: Walk, join: _Join) -> float:
    tile_start = walk.tiles.start
    n_slots = signed(tile_start[-(-join.high // TILE)]) - tile_start[join.low // TILE]
    n_rows = join.high - join.low + STEPS * join.n_gates
    per_axis = n_rows * (join.n_axes + _ENTRY_PRODUCTS) + STEPS * TILE * n_slots
    return join.n_axes * per_axis / _PRODUCTS_PER_STEP


@inline
def _has_room(pages: Pages, join: _Join) -> bool:
    """For a join's entries and its two matrices, and for adding one vector to another later.

    No vector may be dropped for room, since a walk cannot give it back on these axes.
    """
    n_nodes = join.high - join.low
    n_entries = (2 * n_nodes + padded(STEPS * join.n_gates)) * padded(join.n_axes)
    return (n_entries + len(pages.vacant)) // (PAGE * WIDTH) + n_nodes + 3 <= n_free(pages)


@inline
def _is_on_course(pages: Pages, join: _Join, work: float, spent: float, budget: float) -> bool:
    """Judge by a join's `work`, and by the work and the pages that are `spent` up to its end."""
    if spent < min(_TRIAL_SHARE * budget, _LONGEST_TRIAL):
        return True
    n_nodes, all_pages = len(pages.vacant), len(pages.following)
    own_budget = budget * max((join.high - join.low) / n_nodes, _TRIAL_SHARE)
    done = join.high / n_nodes
    to_whole = math.log2(n_nodes / WIDE) / math.log2(join.high / WIDE) / done
    return (
        (join.n_axes < _MANY_AXES or work < _JOIN_SHARE * own_budget)
        and spent * to_whole < budget * (0.75 + done)  # The later, the less it pays to start again.
        and (all_pages - n_free(pages)) * to_whole < all_pages
    )


@routine
def _undo(costs: Costs, product: Floats) -> None:
    for node in range(len(costs.size)):
        drop(costs.vectors, node)
        costs.vectors.norm[node] = 0.0
    for edge in range(len(product)):
        product[edge] = 0.0

"""Distances from a table of all vectors, for graphs that are small or dense.

A community's row holds the *sum* of its members' vectors. A community is known by its first node.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes, both_ways
from netf_cli.jit import allocating, inline, routine, unsigned
from netf_cli.lanes import WIDE, WIDTH, load_wide, splat_wide, store, times_plus
from netf_cli.lanes.blocks import load_block, store_block, transposed
from netf_cli.measures.walktrap.chain import STEPS, Chain
from netf_cli.measures.walktrap.neighbors import fill_squares
from netf_cli.measures.walktrap.tiles import TILE, Tiles, Walks, first_step, new_tiles, step


class Table(NamedTuple):
    entries: Floats
    width: int
    spacing: int
    """Of the rows. An odd number of blocks keeps them from competing for the same cache lines."""


@register_jitable
def width_of(n_nodes: int) -> int:
    return -(-n_nodes // WIDE) * WIDE


def table_size(n_nodes: int) -> int:
    """The numbers that `new_table` needs room for."""
    return width_of(n_nodes) * (width_of(n_nodes) + WIDTH + 2 * WIDE)


@allocating
def new_table(chain: Chain, memory: Floats, squares: Floats) -> Table:
    """`squares` comes as zeros, and gets each edge's squared distance."""
    width, tiles = width_of(len(chain.stay)), new_tiles(both_ways(chain.edges), chain.stay)
    table = Table(memory, width, width + WIDTH)
    rest, n_tiles = memory[width * table.spacing :], len(tiles.start) - 1
    before = Walks(rest[: width * WIDE], np.empty(n_tiles, np.uint32))
    after = Walks(rest[width * WIDE : 2 * width * WIDE], np.empty(n_tiles, np.uint32))
    for first in range(0, width, WIDE):
        _fill_columns(table, chain.scale, tiles, first, before, after)
    fill_squares(table.entries, width, table.spacing, chain.edges, tiles, rest, squares)
    return table


@routine
def _fill_columns(
    table: Table, scale: Floats, tiles: Tiles, first: int, before: Walks, after: Walks
) -> None:
    """Walk from 32 nodes, one in each lane, to the nodes from `first` on.

    S⁴ is symmetric, so that gives their columns from the diagonal down, and the rest of their rows.
    """
    entries, width, spacing = table
    first_step(tiles, first, before)
    for n_left in range(STEPS - 2, -1, -1):
        step(tiles, before, after, n_left, first // TILE)
        before, after = after, before
    held, n_nodes = before.held, len(scale)
    for node in range(first, width):
        walked = load_wide(held, node * WIDE) if node < n_nodes else splat_wide(0.0)
        own_scale = scale[unsigned(min(node, n_nodes - 1))]
        store(entries, node * spacing + first, splat_wide(own_scale) * walked)
        if node >= first + WIDE:
            store(held, node * WIDE, load_wide(scale, first) * walked)
    for lane in range(0, WIDE, WIDTH):
        for node in range(first + WIDE, width, WIDTH):
            block = transposed(load_block(held, node * WIDE + lane, WIDE))
            store_block(entries, (first + lane) * spacing + node, spacing, block)


@inline
def separation(
    table: Table, one: np.uint32, size: float, other: np.uint32, other_size: float
) -> float:
    entries, width, spacing = table
    apart = splat_wide(0.0)
    for column in range(0, width, WIDE):
        own = splat_wide(other_size) * load_wide(entries, one * spacing + column)
        difference = own - splat_wide(size) * load_wide(entries, other * spacing + column)
        apart = times_plus(difference, difference, apart)
    return lanes.total(apart)


@inline
def join(table: Table, kept: np.uint32, gone: np.uint32) -> None:
    entries, width, spacing = table
    for column in range(0, width, WIDE):
        at = kept * spacing + column
        store(entries, at, load_wide(entries, at) + load_wide(entries, gone * spacing + column))


@inline
def prefetch_coming(table: Table, coming: Nodes) -> None:
    """The processor sees for itself what comes next in a row."""

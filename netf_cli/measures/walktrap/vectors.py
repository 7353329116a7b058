"""The communities' vectors, and the two things done with them: compare and add.

A community's vector is the *sum* of its members', so a merge adds the smaller into the larger in
place. Of two vectors, the smaller is *read* straight through, and its blocks are looked up in the
larger, which is *indexed*. The pages are only a cache: a vector that found no room is walked again.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDTH
from netf_cli.measures.walktrap.index import (
    Index,
    Lookup,
    enter,
    forget,
    is_indexed,
    look_into,
    new_index,
    slot_of,
    swap_names,
)
from netf_cli.measures.walktrap.pages import (
    Pages,
    Pool,
    add_page,
    after_filling,
    first_run,
    n_free,
    new_pages,
    next_run,
    next_to_drop,
    prefetch_numbers,
    release,
)

_ROUNDING = 1e-14  # Less than this share of a norm is noise, and equal vectors must tie at 0.


class Vectors(NamedTuple):
    pages: Pages
    block_index: Index
    norm: Floats
    """Squared."""
    read_slot: Nodes
    indexed_slot: Nodes
    """Scratch: for each block of the vector that is read, its slot in either vector."""


@allocating
def new_vectors(pool: Pool, n_nodes: int) -> Vectors:
    n_blocks = (n_nodes + lanes.WIDE) // WIDTH
    return Vectors(
        new_pages(pool, n_nodes),
        new_index(n_blocks),
        np.zeros(n_nodes, np.float64),
        np.empty(n_blocks, np.uint32),
        np.empty(n_blocks, np.uint32),
    )


@inline
def is_held(vectors: Vectors, community: int) -> bool:
    return vectors.pages.vacant[community] != 0


@inline
def drop(vectors: Vectors, community: int) -> None:
    release(vectors.pages, community)
    forget(vectors.block_index, community)


@inline
def make_room(vectors: Vectors, n_pages: int, spared: int, also_spared: int) -> None:
    while n_free(vectors.pages) < n_pages:
        community = next_to_drop(vectors.pages)
        if community != spared and community != also_spared:
            drop(vectors, community)


@routine
def put(vectors: Vectors, community: int, positions: Nodes, values: Floats) -> None:
    """Hold a vector that was not held, from its entries in any order."""
    pages, pool = vectors.pages, vectors.pages.pool
    lookup = look_into(vectors.block_index, pages, community)
    vacant = add_page(pages, community, signed(0))
    norm = 0.0
    for entry in range(len(values)):
        block = positions[entry] // WIDTH
        if slot_of(lookup, block) == 0:
            lanes.store(pool.entries, vacant * WIDTH, lanes.splat(0.0))
            pool.block_at[vacant] = block
            enter(lookup, block, vacant)
            vacant = after_filling(pages, community, vacant, True)
        pool.entries[slot_of(lookup, block) * WIDTH + positions[entry] % WIDTH] = values[entry]
        norm += values[entry] * values[entry]
    pages.vacant[community], vectors.norm[community] = vacant, norm


@inline
def squared_distance(
    vectors: Vectors, one: int, size: float, other: int, other_size: float
) -> float:
    """Between the means of two communities of these sizes."""
    entries, n_pages = vectors.pages.pool.entries, vectors.pages.n_pages
    if n_pages[other] > n_pages[one] and not is_indexed(vectors.block_index, one):
        one, size, other, other_size = other, other_size, one, size
    # Only `other` is read. What its blocks do not cover of `one` comes from the norm.
    _, n_blocks = _pair_blocks(vectors, one, other)
    ratio = lanes.splat(size / other_size)
    apart = covered = lanes.splat(0.0)
    for pair in range(n_blocks):
        own = lanes.load(entries, vectors.indexed_slot[pair] * WIDTH)
        difference = own - ratio * lanes.load(entries, vectors.read_slot[pair] * WIDTH)
        apart += difference * difference
        covered += own * own
    norm = vectors.norm[one]
    uncovered = norm - lanes.total(covered)
    distance = lanes.total(apart) + (uncovered if uncovered > _ROUNDING * norm else 0.0)
    return distance / (size * size) if distance > _ROUNDING * _ROUNDING * norm else 0.0


@inline
def add(vectors: Vectors, kept: int, gone: int) -> None:
    """Make `kept`'s vector the sum of both, and drop the other."""
    pages, pool = vectors.pages, vectors.pages.pool
    if pages.n_pages[gone] > pages.n_pages[kept]:
        _swap(vectors, kept, gone)
    make_room(vectors, signed(pages.n_pages[gone]), kept, gone)
    lookup, n_blocks = _pair_blocks(vectors, kept, gone)
    vacant, growth = signed(pages.vacant[kept]), lanes.splat(0.0)
    for pair in range(n_blocks):
        source, slot = vectors.read_slot[pair], signed(vectors.indexed_slot[pair])
        old = lanes.load(pool.entries, slot * WIDTH)
        added = lanes.load(pool.entries, source * WIDTH)
        is_new, block = slot == 0, pool.block_at[source]
        slot = max(slot, vacant * is_new)  # The vacant slot for a new block, without a branch.
        lanes.store(pool.entries, slot * WIDTH, old + added)
        pool.block_at[unsigned(slot)] = block
        enter(lookup, block, slot)
        vacant = after_filling(pages, kept, vacant, is_new)
        growth += added * (old + old + added)
    pages.vacant[kept] = vacant
    vectors.norm[kept] += lanes.total(growth)
    drop(vectors, gone)


@inline
def _pair_blocks(vectors: Vectors, indexed: int, read: int) -> tuple[Lookup, int]:
    """Fill the two lists of slots, and start fetching them. Returns the lookup and their length."""
    pages, pool = vectors.pages, vectors.pages.pool
    prefetch_numbers(pages, read)
    lookup = look_into(vectors.block_index, pages, indexed)
    n_blocks = unsigned(0)
    first, stop = first_run(pages, read)
    while first:
        for slot in range(first, stop):
            found = slot_of(lookup, pool.block_at[unsigned(slot)])
            lanes.prefetch(pool.entries, slot * WIDTH)
            lanes.prefetch(pool.entries, found * WIDTH)
            vectors.read_slot[n_blocks], vectors.indexed_slot[n_blocks] = slot, found
            n_blocks += unsigned(1)
        first, stop = next_run(pages, first)
    return lookup, signed(n_blocks)


@inline
def _swap(vectors: Vectors, one: int, other: int) -> None:
    vacant, n_pages, norm = vectors.pages.vacant, vectors.pages.n_pages, vectors.norm
    vacant[one], vacant[other] = vacant[other], vacant[one]
    n_pages[one], n_pages[other] = n_pages[other], n_pages[one]
    norm[one], norm[other] = norm[other], norm[one]
    swap_names(vectors.block_index, one, other)

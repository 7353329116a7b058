"""Storage for sparse vectors: blocks of 8 entries, on linked pages of 16 blocks.

Slot s is block s % 16 of page s // 16. A vector's pages are full but for its newest, which always
has a vacant slot. Page 0 belongs to no vector: it ends every list, and its first block is zero.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline, signed, unsigned
from netf_cli.lanes import WIDTH
from netf_cli.parallel import scratch, scratch_budget

PAGE = 16
_POOL_BYTES = 4 << 30
FULL_POOL_ENTRIES = _POOL_BYTES // 8
_SLOT_BYTES = 8 * WIDTH + 4  # The entries, and the block's number.
_SUPPLY = np.dtype(
    [
        ("released", "i8"),  # The first of the pages that were used before, or 0.
        ("unused", "i8"),  # The first page that never was.
        ("n_free", "i8"),  # Of both kinds.
        ("next_to_drop", "i8"),
    ],
    align=True,
)


class Pool(NamedTuple):
    """The memory, which one series after another uses."""

    entries: Floats
    block_at: Nodes
    """Per slot, which block of its vector it holds."""


class Pages(NamedTuple):
    pool: Pool
    following: Nodes
    """Links a vector's pages from the newest; and the released pages."""
    vacant: Nodes
    """Per vector, its next slot; 0 if it is not held."""
    n_pages: Nodes
    """Per vector, its pages."""
    supply: NDArray[Any]
    """One record, of where the next pages come from."""


@contextmanager
def pool_for(most_nodes: int) -> Iterator[Pool]:
    """Room for all vectors of such a graph, or 4 GiB, or what the machine can spare.

    Only the part used takes up memory. A merge needs room for a few vectors, whatever the machine.
    """
    one_vector = (most_nodes // (WIDTH * PAGE) + 2) * PAGE
    affordable = min(_POOL_BYTES // (8 * WIDTH), scratch_budget() // _SLOT_BYTES)
    n_slots = min((most_nodes + 3) * one_vector, max(affordable, 4 * one_vector))
    with scratch(n_slots * _SLOT_BYTES) as memory:
        entries, numbers = memory[: n_slots * 8 * WIDTH], memory[n_slots * 8 * WIDTH :]
        yield Pool(entries.view(np.float64), numbers.view(np.uint32))


@allocating
def new_pages(pool: Pool, n_vectors: int) -> Pages:
    n_pages = len(pool.block_at) // PAGE
    pages = Pages(
        pool,
        np.empty(n_pages, np.uint32),
        np.zeros(n_vectors, np.uint32),
        np.zeros(n_vectors, np.uint32),
        np.empty(1, _SUPPLY),
    )
    lanes.store(pool.entries, 0, lanes.splat(0.0))
    supply = pages.supply[0]
    supply.released, supply.unused, supply.n_free, supply.next_to_drop = 0, 1, n_pages - 1, 0
    return pages


@inline
def n_free(pages: Pages) -> int:
    return pages.supply[0].n_free


@inline
def next_to_drop(pages: Pages) -> int:
    """The vectors take turns in giving up their pages."""
    vector = pages.supply[0].next_to_drop
    pages.supply[0].next_to_drop = (vector + 1) % len(pages.vacant)
    return vector


@inline
def add_page(pages: Pages, vector: int, full_page: int) -> int:
    """Put a new page before a vector's full one, or before page 0. Returns its first slot."""
    supply = pages.supply[0]
    page = supply.released
    if page:
        supply.released = pages.following[page]
    else:
        page = supply.unused
        supply.unused += 1
    supply.n_free -= 1
    pages.following[page] = full_page
    pages.n_pages[vector] += 1
    return page * PAGE


@inline
def after_filling(pages: Pages, vector: int, slot: int, filled: bool) -> int:
    """The vacant slot, after `slot` was filled or not."""
    if (slot % PAGE == PAGE - 1) & filled:
        return add_page(pages, vector, slot // PAGE)
    return slot + filled


@inline
def first_run(pages: Pages, vector: int) -> tuple[int, int]:
    """The slots in use on the newest page. `next_run` gives the others, until the first is 0."""
    stop = signed(pages.vacant[vector])
    return stop // PAGE * PAGE, stop


@inline
def next_run(pages: Pages, first: int) -> tuple[int, int]:
    first = signed(pages.following[unsigned(first // PAGE)]) * PAGE
    return first, first + PAGE


@inline
def prefetch_numbers(pages: Pages, vector: int) -> None:
    """Start fetching a vector's block numbers, so that the waits for its pages overlap."""
    page = pages.vacant[vector] // PAGE
    while page:
        lanes.prefetch(pages.pool.block_at, page * PAGE)
        page = signed(pages.following[unsigned(page)])


@inline
def release(pages: Pages, vector: int) -> None:
    """Free a vector's pages, if it has any."""
    supply = pages.supply[0]
    page = signed(pages.vacant[vector] // PAGE)
    while page:
        following = signed(pages.following[page])
        pages.following[page], supply.released = supply.released, page
        page = following
    supply.n_free += pages.n_pages[vector]
    pages.vacant[vector] = pages.n_pages[vector] = 0

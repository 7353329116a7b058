"""Find the blocks of one vector by their numbers, which its pages hold in no order.

The index serves one vector at a time. It is never cleared: each vector writes its slots above a
new `base`, higher than all that is there, so what earlier vectors left counts as absent.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Ints
from netf_cli.jit import allocating, inline, unsigned
from netf_cli.measures.walktrap.pages import Pages, first_run, next_run, prefetch_numbers

_CURRENT = np.dtype([("vector", "i8"), ("base", "i8")], align=True)
_NONE = -1


class Index(NamedTuple):
    marks: Ints
    """Per block number, its slot plus the base."""
    current: NDArray[Any]
    """One record: the vector that is indexed, and its base."""


class Lookup(NamedTuple):
    """The index as one vector sees it, until another is indexed."""

    marks: Ints
    base: int


@allocating
def new_index(n_blocks: int) -> Index:
    current = np.empty(1, _CURRENT)
    current[0].vector, current[0].base = _NONE, 0
    return Index(np.zeros(n_blocks, np.int64), current)


@inline
def is_indexed(index: Index, vector: int) -> bool:
    return index.current[0].vector == vector


@inline
def forget(index: Index, vector: int) -> None:
    if is_indexed(index, vector):
        index.current[0].vector = _NONE


@inline
def swap_names(index: Index, one: int, other: int) -> None:
    """Follow two vectors that have traded places."""
    if is_indexed(index, one) | is_indexed(index, other):
        index.current[0].vector = one + other - index.current[0].vector


@inline
def look_into(index: Index, pages: Pages, vector: int) -> Lookup:
    """Make this the indexed vector, unless it is already."""
    current, block_at = index.current[0], pages.pool.block_at
    if is_indexed(index, vector):
        return Lookup(index.marks, current.base)
    prefetch_numbers(pages, vector)
    current.vector, current.base = vector, current.base + len(block_at)
    lookup = Lookup(index.marks, current.base)
    first, stop = first_run(pages, vector)
    while first:
        for slot in range(first, stop):
            enter(lookup, block_at[unsigned(slot)], slot)
        first, stop = next_run(pages, first)
    return lookup


@inline
def slot_of(lookup: Lookup, block: int) -> int:
    """Where the vector holds this block; if nowhere, slot 0, whose entries are zero."""
    return max(lookup.marks[block] - lookup.base, 0)


@inline
def enter(lookup: Lookup, block: int, slot: int) -> None:
    lookup.marks[block] = lookup.base + slot

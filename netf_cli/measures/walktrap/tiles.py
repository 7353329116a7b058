"""A step of 32 walks at once, with the chain's matrix listed four rows at a time.

Neighbours in time see nearly the same points. With their links listed together, what the walks
hold at a linked node is read and written once for all four, and that is what a step waits for.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, unsigned
from netf_cli.lanes import WIDE, load_wide, splat_wide, store, total

TILE = 4


class Tiles(NamedTuple):
    """One of the nodes 4i to 4i + 3 links to each of `target[start[i]:start[i + 1]]`."""

    start: Nodes
    target: Nodes
    entry: Floats
    """(targets, 4): the matrix's entry from each of the four."""


@allocating
def new_tiles(graph: Links, stay: Floats) -> Tiles:
    n_nodes, most = len(stay), len(graph.target) + len(stay)
    tiles = Tiles(
        np.zeros((n_nodes - 1) // TILE + 2, np.uint32),
        np.empty(most, np.uint32),
        np.empty((most + 1, TILE)),
    )
    slot_after = np.zeros(n_nodes, np.uint32)
    n_slots = 0
    for node in range(n_nodes):
        n_slots = _enter(tiles, slot_after, n_slots, node, np.uint32(node), stay[node])
        for link in range(graph.start[node], graph.start[node + 1]):
            other, entry = graph.target[link], graph.weight[link]
            n_slots = _enter(tiles, slot_after, n_slots, node, other, entry)
        tiles.start[node // TILE + 1] = n_slots
    return tiles


@inline
def _enter(
    tiles: Tiles, slot_after: Nodes, n_slots: int, node: int, other: np.uint32, entry: float
) -> int:
    """Enter the step from `node` to `other`, in a new slot if its tile has none for `other` yet.

    `slot_after` is each target's latest slot plus 1. Returns the new number of slots.
    """
    for member in range(TILE):
        tiles.entry[unsigned(n_slots), member] = 0.0
    is_new = slot_after[other] <= tiles.start[node // TILE]
    n_slots += is_new
    slot_after[other] = max(slot_after[other], n_slots * is_new)
    slot = np.uint32(slot_after[other] - 1)
    tiles.target[slot], tiles.entry[slot, node % TILE] = other, entry
    return n_slots


@routine
def step(tiles: Tiles, before: Floats, after: Floats) -> None:
    """Multiply the matrix with `before`, which has 32 lanes for each node."""
    for at in range(0, len(after), WIDE):
        store(after, at, splat_wide(0.0))
    for tile in range(len(tiles.start) - 1):
        first = load_wide(before, TILE * tile * WIDE)
        second = load_wide(before, (TILE * tile + 1) * WIDE)
        third = load_wide(before, (TILE * tile + 2) * WIDE)
        fourth = load_wide(before, (TILE * tile + 3) * WIDE)
        if total((first + second) + (third + fourth)) == 0.0:  # No walk has come here yet.
            continue
        for slot in range(tiles.start[tile], tiles.start[tile + 1]):
            entry, at = tiles.entry[slot], tiles.target[slot] * WIDE
            sent = splat_wide(entry[0]) * first + splat_wide(entry[1]) * second
            sent += splat_wide(entry[2]) * third + splat_wide(entry[3]) * fourth
            store(after, at, load_wide(after, at) + sent)

"""A step of 32 walks at once, with the chain's matrix listed four rows at a time.

Neighbours in time see nearly the same points. With their links listed together, what the walks
hold at a linked node is read once for all four, and that is what a step waits for.
"""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, unsigned
from netf_cli.lanes import WIDE, load_wide, splat_wide, store, times_plus

TILE = 4


class Tiles(NamedTuple):
    """One of the nodes 4i to 4i + 3 links to each of `target[start[i]:start[i + 1]]`."""

    start: Nodes
    target: Nodes
    entry: Floats
    """(targets, 4): the matrix's entry from each of the four."""
    chosen: Nodes
    """Scratch: a tile's slots whose target the walks have reached."""


@allocating
def new_tiles(graph: Links, stay: Floats) -> Tiles:
    n_nodes, most = len(stay), len(graph.target) + len(stay)
    tiles = Tiles(
        np.zeros((n_nodes - 1) // TILE + 2, np.uint32),
        np.empty(most, np.uint32),
        np.empty((most + 1, TILE)),
        np.empty(n_nodes + 1, np.uint32),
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


class Walks(NamedTuple):
    held: Floats
    """32 lanes for each node."""
    is_reached: Nodes
    """Per tile."""


@routine
def first_step(tiles: Tiles, first: int, after: Walks) -> None:
    """Start a walk from each of the 32 nodes from `first` on."""
    for at in range(0, len(after.held), WIDE):
        store(after.held, at, splat_wide(0.0))
    for tile in range(len(after.is_reached)):
        after.is_reached[tile] = 0
    for tile in range(first // TILE, min((first + WIDE) // TILE, len(after.is_reached))):
        for slot in range(tiles.start[tile], tiles.start[tile + 1]):
            at = tiles.target[slot] * WIDE + TILE * tile - first
            after.is_reached[tiles.target[slot] // TILE] = 1
            for member in range(TILE):
                after.held[unsigned(at + member)] = tiles.entry[slot, member]


@routine
def step(tiles: Tiles, before: Walks, after: Walks) -> None:
    for tile in range(len(after.is_reached)):
        n_slots = 0
        for slot in range(tiles.start[tile], tiles.start[tile + 1]):
            tiles.chosen[unsigned(n_slots)] = slot
            n_slots += before.is_reached[unsigned(tiles.target[slot] // TILE)]
        first = second = third = fourth = splat_wide(0.0)
        for slot in tiles.chosen[:n_slots]:
            held = load_wide(before.held, tiles.target[slot] * WIDE)
            first = times_plus(splat_wide(tiles.entry[slot, 0]), held, first)
            second = times_plus(splat_wide(tiles.entry[slot, 1]), held, second)
            third = times_plus(splat_wide(tiles.entry[slot, 2]), held, third)
            fourth = times_plus(splat_wide(tiles.entry[slot, 3]), held, fourth)
        after.is_reached[tile] = n_slots > 0
        store(after.held, TILE * tile * WIDE, first)
        store(after.held, (TILE * tile + 1) * WIDE, second)
        store(after.held, (TILE * tile + 2) * WIDE, third)
        store(after.held, (TILE * tile + 3) * WIDE, fourth)

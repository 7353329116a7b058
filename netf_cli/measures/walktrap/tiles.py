"""The transition matrix, four rows at a time.

Neighbours in time see nearly the same points. With their links listed together, what the walk
holds at a linked node is read once for all four, and reading is what a step waits for.
"""

from typing import NamedTuple

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, unsigned
from netf_cli.lanes import WIDE, load_wide, splat_wide

TILE = 4


class Tiles(NamedTuple):
    """One of the nodes 4i to 4i + 3 links to each of `target[start[i]:start[i + 1]]`."""

    start: Nodes
    target: Nodes
    chance: Floats
    """(targets, 4): the probability of a step there from each of the four."""


@allocating
def new_tiles(graph: Links, loop: Floats, inverse_strength: Floats) -> Tiles:
    n_nodes, most = len(loop), len(graph.target) + len(loop)
    tiles = Tiles(
        np.zeros((n_nodes - 1) // TILE + 2, np.uint32),
        np.empty(most, np.uint32),
        np.empty((most + 1, TILE)),
    )
    slot_after = np.zeros(n_nodes, np.uint32)
    n_slots = 0
    for node in range(n_nodes):
        share = inverse_strength[node]
        n_slots = _enter(tiles, slot_after, n_slots, node, np.uint32(node), share * loop[node])
        for link in range(graph.start[node], graph.start[node + 1]):
            chance = share * graph.weight[link]
            n_slots = _enter(tiles, slot_after, n_slots, node, graph.target[link], chance)
        tiles.start[node // TILE + 1] = n_slots
    return tiles


@inline
def _enter(
    tiles: Tiles, slot_after: Nodes, n_slots: int, node: int, other: np.uint32, chance: float
) -> int:
    """Enter the step from `node` to `other`, in a new slot if its tile has none for `other` yet.

    `slot_after` is each target's latest slot plus 1. Returns the new number of slots.
    """
    for member in range(TILE):
        tiles.chance[unsigned(n_slots), member] = 0.0
    is_new = slot_after[other] <= tiles.start[node // TILE]
    n_slots += is_new
    slot_after[other] = max(slot_after[other], n_slots * is_new)
    slot = np.uint32(slot_after[other] - 1)
    tiles.target[slot], tiles.chance[slot, node % TILE] = other, chance
    return n_slots


@inline
def step_tile(tiles: Tiles, tile: int, row_of: Nodes, before: Floats, after: Floats) -> None:
    """Multiply the tile's rows of the matrix with `before`. Nodes without a row write to row 0."""
    first = second = third = fourth = splat_wide(0.0)
    for slot in range(tiles.start[tile], tiles.start[tile + 1]):
        held = load_wide(before, row_of[tiles.target[slot]] * WIDE)
        first += splat_wide(tiles.chance[slot, 0]) * held
        second += splat_wide(tiles.chance[slot, 1]) * held
        third += splat_wide(tiles.chance[slot, 2]) * held
        fourth += splat_wide(tiles.chance[slot, 3]) * held
    lanes.store(after, row_of[TILE * tile] * WIDE, first)
    lanes.store(after, row_of[TILE * tile + 1] * WIDE, second)
    lanes.store(after, row_of[TILE * tile + 2] * WIDE, third)
    lanes.store(after, row_of[TILE * tile + 3] * WIDE, fourth)


@inline
def spread_tile(tiles: Tiles, tile: int, row_of: Nodes, before: Floats, after: Floats) -> None:
    """The transpose of `step_tile`: add what the tile's nodes hold to the rows of their targets."""
    first = load_wide(before, row_of[TILE * tile] * WIDE)
    second = load_wide(before, row_of[TILE * tile + 1] * WIDE)
    third = load_wide(before, row_of[TILE * tile + 2] * WIDE)
    fourth = load_wide(before, row_of[TILE * tile + 3] * WIDE)
    for slot in range(tiles.start[tile], tiles.start[tile + 1]):
        at = row_of[tiles.target[slot]] * WIDE
        sent = (
            splat_wide(tiles.chance[slot, 0]) * first + splat_wide(tiles.chance[slot, 1]) * second
        )
        sent += splat_wide(tiles.chance[slot, 2]) * third
        sent += splat_wide(tiles.chance[slot, 3]) * fourth
        lanes.store(after, at, load_wide(after, at) + sent)

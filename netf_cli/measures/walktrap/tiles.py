"""A step of 32 walks at once, with the chain's matrix listed four rows at a time.

Neighbours in time see nearly the same points. With their links listed together, what the walks
hold at a linked node is read once for all four, and that is what a step waits for.
"""

from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import allocating, inline, routine, signed, unsigned
from netf_cli.lanes import WIDE, lane, load, load_wide, splat, splat_wide, store, times_plus
from netf_cli.measures.walktrap.chain import STEPS

TILE = 4


class Tiles(NamedTuple):
    """One of the nodes 4i to 4i + 3 links to each of `target[start[i]:start[i + 1]]`."""

    start: Nodes
    target: Nodes
    entry: Floats
    """Per target, the matrix's entry from each of the four."""
    latest: Nodes
    """(steps, tiles): the last tile that a tile leads to in no step, in one, and so on."""
    earlier: Nodes
    """Scratch: some targets of one tile. `place_of` inverts it."""
    place_of: Nodes


@allocating
def new_tiles(graph: Links, stay: Floats) -> Tiles:
    n_nodes, most = len(stay), len(graph.target) + len(stay)
    n_tiles = (n_nodes - 1) // TILE + 1
    slot_after = np.zeros(n_nodes, np.uint32)
    tiles = Tiles(
        np.zeros(n_tiles + 1, np.uint32),
        np.empty(most, np.uint32),
        np.empty((most + 2) * TILE),
        np.empty((STEPS - 1, n_tiles), np.uint32),
        np.empty(n_nodes + TILE, np.uint32),
        slot_after,
    )
    n_slots = 0
    for node in range(n_nodes):
        n_slots = _enter(tiles, slot_after, n_slots, node, np.uint32(node), stay[node])
        for link in range(graph.start[node], graph.start[node + 1]):
            other, entry = graph.target[link], graph.weight[link]
            n_slots = _enter(tiles, slot_after, n_slots, node, other, entry)
        tiles.start[node // TILE + 1] = n_slots
    _find_latest(tiles)
    return tiles


@routine
def _find_latest(tiles: Tiles) -> None:
    for tile in range(len(tiles.start) - 1):
        tiles.latest[0, tile] = tile
    for n_steps in range(1, STEPS - 1):
        for tile in range(len(tiles.start) - 1):
            latest = np.uint32(0)
            for target in tiles.target[tiles.start[tile] : tiles.start[tile + 1]]:
                latest = max(latest, tiles.latest[n_steps - 1, unsigned(target // TILE)])
            tiles.latest[n_steps, tile] = latest


@inline
def _enter(
    tiles: Tiles, slot_after: Nodes, n_slots: int, node: int, other: np.uint32, entry: float
) -> int:
    """Enter the step from `node` to `other`, in a new slot if its tile has none for `other` yet.

    `slot_after` is each target's latest slot plus 1. Returns the new number of slots.
    """
    store(tiles.entry, n_slots * TILE, splat(0.0))
    is_new = slot_after[other] <= tiles.start[node // TILE]
    n_slots += is_new
    slot_after[other] = max(slot_after[other], n_slots * is_new)
    slot = np.uint32(slot_after[other] - 1)
    tiles.target[slot], tiles.entry[unsigned(TILE * slot + node % TILE)] = other, entry
    return n_slots


class Walks(NamedTuple):
    held: Floats
    """32 lanes for each node. Before the last step, only those of reached tiles are set."""
    is_reached: Nodes
    """Per tile."""


@routine
def first_step(tiles: Tiles, first: int, after: Walks) -> None:
    """Start a walk from each of the 32 nodes from `first` on."""
    for tile in range(len(after.is_reached)):
        after.is_reached[tile] = 0
    for tile in range(first // TILE, min((first + WIDE) // TILE, len(after.is_reached))):
        for slot in range(tiles.start[tile], tiles.start[tile + 1]):
            at = tiles.target[slot] * WIDE + TILE * tile - first
            far = unsigned(tiles.target[slot] // TILE)
            if not after.is_reached[far]:
                after.is_reached[far], nothing = 1, splat_wide(0.0)
                _store_tile(after.held, signed(far), nothing, nothing, nothing, nothing)
            for member in range(TILE):
                after.held[unsigned(at + member)] = tiles.entry[unsigned(TILE * slot + member)]


@routine
def step(tiles: Tiles, before: Walks, after: Walks, n_left: int, least: int) -> None:
    """Only for the tiles that lead to `least` or a later one in the steps left after this."""
    for tile in range(len(after.is_reached)):
        if tiles.latest[unsigned(n_left), tile] < least:
            continue
        first = second = third = fourth = splat_wide(0.0)
        after.is_reached[tile] = 0
        for slot in range(tiles.start[tile], tiles.start[tile + 1]):
            if not before.is_reached[unsigned(tiles.target[slot] // TILE)]:
                continue
            after.is_reached[tile] = 1
            held = load_wide(before.held, tiles.target[slot] * WIDE)
            entry = load(tiles.entry, slot * TILE)
            first = times_plus(splat_wide(lane(entry, 0)), held, first)
            second = times_plus(splat_wide(lane(entry, 1)), held, second)
            third = times_plus(splat_wide(lane(entry, 2)), held, third)
            fourth = times_plus(splat_wide(lane(entry, 3)), held, fourth)
        if after.is_reached[tile] or not n_left:
            _store_tile(after.held, tile, first, second, third, fourth)


@inline
def _store_tile(held: Floats, tile: int, first: Any, second: Any, third: Any, fourth: Any) -> None:
    store(held, TILE * tile * WIDE, first)
    store(held, (TILE * tile + 1) * WIDE, second)
    store(held, (TILE * tile + 2) * WIDE, third)
    store(held, (TILE * tile + 3) * WIDE, fourth)

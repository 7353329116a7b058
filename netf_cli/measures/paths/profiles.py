"""Sum the distances between two sets of nodes, when every path between them passes a gate.

A node's *profile* is its distance to each gate, less its *offset*: that to the first gate. Nodes
with one profile are alike but for their offsets, and a few profiles stand for thousands of nodes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Ints
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, inline

FAR = 1 << 30
TOO_MANY = -1.0
_MAX_PROFILES = 2048

Distances = NDArray[np.int32]


class _Profiles(NamedTuple):
    distances: Distances
    """(gates, profiles)."""
    members: Ints
    """Per profile, how many nodes have it."""
    summed_offset: int


@allocating
def sum_across(distance: Distances, gates: Ints, low: int, cut: int, high: int) -> float:
    """From each of low..cut - 1 to each of cut + 1..high - 1, or TOO_MANY for the profiles.

    `distance[gate, node]` is known for each of the `gates`.
    """
    left = _profiles(distance, gates, low, cut)
    right = _profiles(distance, gates, cut + 1, high)
    if len(left.members) == 0 or len(right.members) == 0:
        return TOO_MANY
    summed = float(left.summed_offset) * (high - cut - 1) + float(right.summed_offset) * (cut - low)
    shortest = np.empty(len(right.members), np.int32)
    for one in range(len(left.members)):
        shortest[:] = FAR
        for gate in range(len(gates)):
            to_gate, from_gate = left.distances[gate, one], right.distances[gate]
            for other in range(len(shortest)):
                shortest[other] = min(shortest[other], np.int32(to_gate + from_gate[other]))
        total = 0
        for other in range(len(shortest)):
            total += shortest[other] * right.members[other]
        summed += float(total) * left.members[one]
    return summed


@allocating
def _profiles(distance: Distances, gates: Ints, low: int, high: int) -> _Profiles:
    """Those of the nodes low..high - 1; none if there are too many."""
    room = min(high - low, _MAX_PROFILES)
    known, members = np.empty((len(gates), room), np.int32), np.zeros(room, np.int64)
    table, profile = np.zeros(2 * room + 1, np.uint32), np.empty(len(gates), np.int32)
    n_known = summed_offset = 0
    for node in range(low, high):
        offset = distance[gates[0], node]
        for gate in range(len(gates)):
            profile[gate] = distance[gates[gate], node] - offset
        slot = _find(table, known, profile)
        if table[slot] == 0:
            if n_known == room:
                return _Profiles(known, members[:0], summed_offset)
            for gate in range(len(gates)):
                known[gate, n_known] = profile[gate]
            n_known += 1
            table[slot] = n_known
        members[table[slot] - 1] += 1
        summed_offset += offset
    return _Profiles(known, members[:n_known], summed_offset)


@inline
def _find(table: Nodes, known: Distances, profile: Distances) -> int:
    """A profile's slot in a hash table, which holds its column of `known` plus 1, or else 0."""
    slot = _hash(profile) * len(table) >> 32
    while table[slot] and _differs(profile, known, table[slot] - 1):
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@inline
def _hash(profile: Distances) -> int:
    code = 0
    for distance in profile:
        code = (code + distance) * 0x2545F491 & 0xFFFFFFFF
    return code


@inline
def _differs(profile: Distances, known: Distances, column: int) -> bool:
    differences = 0
    for gate in range(len(profile)):
        differences |= profile[gate] ^ known[gate, column]
    return differences != 0

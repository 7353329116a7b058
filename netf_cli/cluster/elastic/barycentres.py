"""Centres under DTW, by DBA: each point of a centre moves to the mean of those matched to it.

DBA alone stops at the first alignment that suits its centre. So the centres are first shaken by
long steps towards a few members at a time, which costs little and ends in lower inertia.
"""

import math
from collections.abc import Iterator

import numpy as np

from netf_cli.cluster.elastic.lloyd import State
from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.distances.bundle import Series
from netf_cli.distances.pairs import Pairs, warp_pairs
from netf_cli.distances.paths import Pulls, moves_shape
from netf_cli.distances.sweep import Moves
from netf_cli.distances.warping import checked_window
from netf_cli.errors import option
from netf_cli.lanes import WIDTH
from netf_cli.scaling import rescaled, safe_exponent

MAX_PATH_BYTES = 2**29
_STEPS_PER_ITERATION = 6
_TOLERANCE = 1e-3
_SHAKE_STRIDES = np.linspace(2.0, 0.3, 40)
# One step seldom raises a member's cost by more. The few that it does are warped again.
_LIKELY_RISE = 1.5


class Barycentres:
    """The `Geometry` of DTW."""

    def __init__(self, collection: Collection, window: int | None) -> None:
        self.exponent = safe_exponent(collection.data)
        self.series = Series(rescaled(collection.data, self.exponent), collection.offsets)
        self._window, self._lengths = checked_window(window), collection.lengths
        shortest, longest = int(self._lengths.min()), int(self._lengths.max())
        self._moves_shape = moves_shape(shortest, longest, self._window)
        if math.prod(self._moves_shape) > MAX_PATH_BYTES:
            raise collection.error(
                f"its {longest:,} points are too many for k-means with DTW, whose paths would take"
                f" over {MAX_PATH_BYTES >> 20} MiB; raise {option('rho')} or narrow DTW's window",
                int(self._lengths.argmax()),
            )

    def costs(self, centres: list[Floats], pairs: Pairs) -> Floats:
        return warp_pairs(Series.of(centres), self.series, pairs, self._window)

    def improve(self, state: State, random: np.random.Generator) -> None:
        moves = np.empty(self._moves_shape, dtype=np.uint8)
        self._shake(state, random, moves)
        _, labels, costs, unsettled = state
        centres = Series.of(state.centres)
        before = np.full(len(unsettled), np.inf)
        for steps_left in range(_STEPS_PER_ITERATION, -1, -1):
            pulls = self._pulls(centres, labels, costs, np.flatnonzero(unsettled[labels]), moves)
            after = np.bincount(labels, costs)
            unsettled &= after < before * (1 - _TOLERANCE)
            if not (steps_left and unsettled.any()):
                break
            _step(centres, pulls, np.repeat(unsettled, np.diff(centres.offsets)))
            before = after
        state.centres[:] = map(centres.one, range(len(unsettled)))

    def _shake(self, state: State, random: np.random.Generator, moves: Moves) -> None:
        """Step towards a few members at a time; keep the centres that this made better."""
        _, labels, costs, unsettled = state
        centres, shaken = Series.of(state.centres), costs.copy()
        for stride, batch in zip(_SHAKE_STRIDES, _batches(state, random), strict=False):
            shaken[batch] = np.inf  # Long strides leave no likely cost to prune by.
            _step(centres, self._pulls(centres, labels, shaken, batch, moves), stride)
        self._pulls(centres, labels, shaken, np.flatnonzero(unsettled[labels]), moves)
        better = np.bincount(labels, shaken) < np.bincount(labels, costs)
        np.copyto(costs, shaken, where=better[labels])
        for index in np.flatnonzero(better).tolist():
            state.centres[index] = centres.one(index)

    def _pulls(
        self, centres: Series, labels: Ints, costs: Floats, members: Ints, moves: Moves
    ) -> Pulls:
        """Warp the members against their centres, and bring their `costs` up to date."""
        pulls = Pulls(np.zeros_like(centres.data), np.zeros(centres.offsets[-1], dtype=np.int64))
        # Alike lengths and costs share a bundle, so that its lanes are alive in the same cells.
        members = members[np.lexsort((costs[members], self._lengths[members], labels[members]))]
        while len(members):  # Twice at most: those left over have no limit.
            pairs = Pairs(labels[members], members, costs[members] * _LIKELY_RISE)
            paths = moves, pulls
            costs[members] = warp_pairs(centres, self.series, pairs, self._window, paths=paths)
            members = members[np.isinf(costs[members])]
        return pulls


def _batches(state: State, random: np.random.Generator) -> Iterator[Ints]:
    """Endless turns through each unsettled cluster, by a bundle or two thirds of its members."""
    sizes = np.bincount(state.labels)
    shuffled = np.lexsort((random.random(len(state.labels)), state.labels))
    counts = np.minimum(sizes - sizes // 3, WIDTH) * state.unsettled
    owners = np.repeat(np.arange(len(sizes)), counts)
    starts, places = offsets_of(sizes)[owners], np.arange(len(owners))
    while True:
        yield shuffled[starts + places % sizes[owners]]
        places += counts[owners]


def _step(centres: Series, pulls: Pulls, stride: float | np.ndarray) -> None:
    """Move each point `stride` of the way to the mean of those matched to it."""
    centres.data[:] += stride * pulls.gaps / np.maximum(pulls.counts, 1)

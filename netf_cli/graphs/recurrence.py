"""The recurrence graph: a node for each state of a series, an edge between states that are close.

No matrix of distances is ever held. They are taken between the series' own values, scaled exactly,
since z-scoring them would round equal distances apart.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli import lanes
from netf_cli.collection import Floats, Ints
from netf_cli.graphs.embedding import DELAY, DIMENSION, RADIUS, RATE, count_states
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.limits import MAX_EDGES, TooLarge, too_dense
from netf_cli.graphs.links import Nodes
from netf_cli.graphs.series import one_series
from netf_cli.graphs.visibility import with_room
from netf_cli.jit import inline, kernel, signed
from netf_cli.lanes import WIDTH
from netf_cli.scaling import rescaled, safe_exponent

MAX_STATES = 500_000

_TIE = 1e-9  # Distances that agree this far are equal, and one this small is none.
_FEW_PAIRS = 1 << 13
_MOST_SAMPLED, _MOST_KEPT = 1 << 20, 1 << 22


class States(NamedTuple):
    values: Floats
    """The series in a safe unit, with `WIDTH` zeros after it."""
    n_states: int
    dimension: int
    delay: int
    deviation: float


def recurrence_graph(
    y: ArrayLike,
    dimension: int = 3,
    delay: int = 1,
    radius: float | None = None,
    rate: float = 0.05,
) -> Graph:
    """Link two states of the z-scored series whose Euclidean distance is below `radius`.

    Node i is the state of `dimension` points, `delay` apart, from point i on. Without a radius,
    `rate` is the share of pairs to link, and `graph.details["radius"]` the radius that does so.

    >>> recurrence_graph([0, 5, 9, 0, 5, 8, 1], dimension=2, radius=0.5).edges.tolist()
    [[0, 3], [1, 4], [2, 5]]
    """
    values, _, stamps = one_series(y)
    states = embedded(values, DIMENSION.checked(dimension), DELAY.checked(delay))
    radius, rate, n_states = RADIUS.checked(radius), RATE.checked(rate), states.n_states
    refusal = too_dense("recurrence graph", "radius" if radius else "rate")
    if radius is None and rate * math.comb(n_states, 2) > MAX_EDGES:
        raise refusal
    if n_states > MAX_STATES:
        raise TooLarge(f"its recurrence graph would have more than {MAX_STATES:,} nodes")
    radius = radius or radius_for(states, rate)
    start, target = _links(states, squared_limit(states, radius))
    if len(target) > MAX_EDGES:
        raise refusal
    nodes = {"t": stamps[:n_states], "value": values[:n_states]}
    return Graph(start, target, None, nodes, directed=False, details={"radius": radius})


RECURRENCE = Kind(
    "recurrence graph", recurrence_graph, (DIMENSION, DELAY, RADIUS, RATE), picture="recurrences"
)


def embedded(values: Floats, dimension: int, delay: int) -> States:
    n_states = count_states(len(values), dimension, delay)
    scaled = rescaled(values, safe_exponent(values, top=0))
    deviation = float((scaled - scaled[0]).std()) or 1.0
    return States(np.append(scaled, np.zeros(WIDTH)), n_states, dimension, delay, deviation)


def squared_limit(states: States, radius: float) -> float:
    """Two states recur if `squared_distances` gives less than this."""
    return max((radius * states.deviation * (1 - _TIE)) ** 2, math.ulp(0))


def radius_for(states: States, rate: float) -> float:
    """The largest radius within which at most `rate` of the pairs lie, or else only equal states.

    As in Floyd and Rivest's selection, a sample brackets the distance of that rank, and a pass over
    all pairs keeps those inside the bracket. Where they are too many, they are the next sample.
    """
    n_pairs = math.comb(states.n_states, 2)
    if not n_pairs:
        return _TIE
    rank = min(round(rate * n_pairs), n_pairs - 1)
    low, high = 0.0, math.inf
    if n_pairs > _FEW_PAIRS:
        size = min(round(n_pairs ** (2 / 3)), _MOST_SAMPLED)
        low, high = _bracket(_sampled(states, size), rate, low, high)
    room = np.empty(min(n_pairs + 1, _MOST_KEPT))
    while True:
        bounds = np.array(
            [low, math.nextafter(low, math.inf), high, math.nextafter(high, math.inf)]
        )
        (under_low, to_low, under_high, to_high), kept = _between(states, bounds, room)
        if rank < under_low:
            low, high = 0.0, low
        elif rank >= to_high:
            low, high = high, math.inf
        elif not to_low <= rank < under_high:
            squared = low if rank < to_low else high
            break
        elif len(kept) == under_high - to_low:
            squared = np.partition(kept, rank - to_low)[rank - to_low]
            break
        else:
            low, high = _bracket(kept, (rank - to_low) / (under_high - to_low), low, high)
    return max(math.sqrt(squared) / states.deviation, _TIE)


def _sampled(states: States, size: int) -> Floats:
    """The squared distances of random pairs. They change the time taken, never the radius."""
    one, other = np.random.default_rng(0).integers(states.n_states, size=(2, size))
    shifted = (states.values[place * states.delay :] for place in range(states.dimension))
    return sum(((values[one] - values[other]) ** 2 for values in shifted), np.zeros(size))


def _bracket(sample: Floats, share: float, low: float, high: float) -> tuple[float, float]:
    """Closer bounds than `low` and `high`, between which that quantile all but surely lies."""
    middle, margin = share * len(sample), 4 * math.sqrt(share * (1 - share) * len(sample)) + 2
    ordered = np.concatenate(([low], np.sort(sample), [high]))
    return ordered[max(int(middle - margin), 0)], ordered[
        min(int(middle + margin), len(sample) + 1)
    ]


@inline
def squared_distances(states: States, state: int, first: int) -> Any:
    """Lanes: from a state to the `WIDTH` states from `first` on."""
    summed = lanes.splat(0.0)
    for place in range(states.dimension):
        shift = place * states.delay
        gap = lanes.load(states.values, first + shift) - lanes.splat(states.values[state + shift])
        summed += gap * gap
    return summed


@inline
def closer(distances: Any, limit: float, n_lanes: int) -> int:
    """A bit for each of the first `n_lanes` that is below the limit."""
    return signed(lanes.below(distances, lanes.splat(limit))) & ((1 << min(n_lanes, WIDTH)) - 1)


@inline
def lowest_bit(bits: int) -> int:
    return lanes.count_bits(~bits & (bits - 1))


@kernel
def _between(states: States, bounds: Floats, room: Floats) -> tuple[Ints, Floats]:
    """How many squared distances are below each of four bounds, and those between the middle two.

    Whenever `room` is full, every other one is dropped.
    """
    counts = np.zeros(4, np.int64)
    n_kept = n_inside = skipped = 0
    for state in range(states.n_states):
        for first in range(0, state, WIDTH):
            distances, n_lanes = squared_distances(states, state, first), state - first
            for bound in range(4):
                counts[bound] += lanes.count_bits(closer(distances, bounds[bound], n_lanes))
            inside = closer(distances, bounds[2], n_lanes)
            inside &= ~closer(distances, bounds[1], n_lanes)
            while inside:
                room[n_kept] = lanes.lane(distances, lowest_bit(inside))
                n_kept += n_inside & skipped == 0
                n_inside += 1
                inside &= inside - 1
                if n_kept == len(room):
                    n_kept, skipped = n_kept // 2, 2 * skipped + 1
                    for index in range(n_kept):
                        room[index] = room[2 * index]
    return counts, room[:n_kept]


@kernel
def _links(states: States, limit: float) -> tuple[Nodes, Nodes]:
    """The graph's `start` and `target`. It stops once past `MAX_EDGES`."""
    start = np.zeros(states.n_states + 1, np.uint32)
    target = np.empty(0, np.uint32)
    n_edges = signed(0)
    for state in range(states.n_states):
        if n_edges > MAX_EDGES:
            break
        target = with_room(target, n_edges, state)
        for first in range(0, state, WIDTH):
            close = closer(squared_distances(states, state, first), limit, state - first)
            while close:
                target[n_edges] = first + lowest_bit(close)
                n_edges += 1
                close &= close - 1
        start[state + 1] = n_edges
    return start, target[:n_edges]

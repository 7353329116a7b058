"""The multilayer horizontal visibility graph of several channels (Silva et al. 2023)."""

from itertools import product
from typing import Any

import numpy as np

from netf_cli.collection import Floats
from netf_cli.errors import InputError, worded
from netf_cli.graphs.batch import summed_arcs
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.limits import MAX_EDGES, too_dense
from netf_cli.graphs.links import Nodes
from netf_cli.graphs.series import one_series
from netf_cli.graphs.visibility import horizontal_links
from netf_cli.jit import kernel
from netf_cli.scaling import rescaled, safe_exponent

_DECIMALS = 12  # Scaling rounds, which must not part two channels' equal heights.
_PLAUSIBLE_CHANNELS = 16


def multilayer_graph(Y: Any) -> Graph:
    """Make each channel a layer with its horizontal graph, and link the layers by lines of sight.

    `Y` is (channels, points), or a table with a channel in each column. Node c * points + i is
    point i of channel c. Each channel is scaled to 0..1. Two points of two channels, at different
    times, are linked when both channels are lower than both points at every time between.

    >>> multilayer_graph([[1, 0, 0], [0, 0, 1]]).edges.tolist()
    [[0, 1], [1, 2], [1, 3], [0, 4], [2, 4], [3, 4], [1, 5], [0, 5], [4, 5]]
    """
    names, channels = _channels(Y)
    series = [one_series(channel) for channel in channels]
    n_channels, length = len(series), len(series[0].values)
    if any(len(one.values) != length for one in series):
        raise InputError("the channels must have the same number of points")
    values = np.array([one.values for one in series])
    earlier, later = edge_ends(values)
    start, target, _ = summed_arcs(later, earlier, np.ones(len(later)), values.size)
    nodes = {
        "channel": np.repeat(names, length),
        "t": series[0].stamps.take(np.tile(np.arange(length), n_channels)),
        "value": values.ravel(),
    }
    return Graph(start, target, None, nodes, directed=False)


MULTILAYER = Kind("multilayer graph", multilayer_graph, together=True, picture="layers")


def _channels(Y: Any) -> tuple[list[Any], list[Any]]:
    names: list[Any]
    channels: list[Any]
    if hasattr(Y, "columns"):
        names, channels = list(map(str, Y.columns)), [Y[name] for name in Y.columns]
    else:
        channels = list(Y) if np.iterable(Y) else []
        names = list(range(len(channels)))
    if len(channels) < 2 or not hasattr(channels[0], "__len__"):
        how = worded(
            "; if the columns are channels, give --layout channels", ", as (channels, points)"
        )
        raise InputError(f"a multilayer graph needs two channels or more{how}")
    if (length := len(channels[0])) <= _PLAUSIBLE_CHANNELS < len(channels) // 2:
        raise InputError(
            f"the axes are (channels, points), so that is {len(channels):,} channels of {length}"
        )
    return names, channels


def edge_ends(values: Floats) -> tuple[Nodes, Nodes]:
    """Each edge's lower and higher node."""
    n_channels, length = values.shape
    refusal = too_dense("multilayer graph")
    if n_channels**2 * (length - 1) > MAX_EDGES:  # Neighbours in time are always linked.
        raise refusal
    heights, n_edges = unit_range(values), 0
    lower, higher = [], []
    for one, other in product(range(n_channels), repeat=2):
        if one == other:
            start, target = horizontal_links(values[one])
        else:
            start, target = cross_links(heights[one], heights[other])
        if (n_edges := n_edges + len(target)) > MAX_EDGES:
            raise refusal
        own = np.arange(other * length, (other + 1) * length, dtype=np.uint32)
        ends = target + np.uint32(one * length), np.repeat(own, np.diff(start))
        lower.append(ends[one > other])
        higher.append(ends[one <= other])
    return np.concatenate(lower), np.concatenate(higher)


def unit_range(values: Floats) -> Floats:
    """Each row from 0 at its minimum to 1 at its maximum; a constant one is all 0."""
    rows = np.array([rescaled(row, safe_exponent(row)) for row in values])
    rows -= rows.min(axis=1, keepdims=True)
    spans = rows.max(axis=1, keepdims=True)
    heights: Floats = (rows / np.where(spans > 0, spans, 1)).round(_DECIMALS)
    return heights


@kernel
def cross_links(earlier: Floats, later: Floats) -> tuple[Nodes, Nodes]:
    """`start` and `target`: the points of `earlier` that each point of `later` sees behind it."""
    start = np.zeros(len(later) + 1, np.uint32)
    target = np.empty(2 * len(later), np.uint32)
    # A stack of the points of `earlier` that are higher than all that followed in either channel,
    # each with the greatest height that did follow, up to and at the next one on the stack.
    in_sight, followed = np.empty(len(later), np.uint32), np.empty(len(later), np.float64)
    n_edges = size = 0
    for point, height in enumerate(later):
        place = size - 1
        while place >= 0 and followed[place] < height:
            target[n_edges] = in_sight[place]
            n_edges += 1
            place -= 1
        start[point + 1] = n_edges
        highest = max(height, earlier[point])
        while size and earlier[in_sight[size - 1]] <= highest:
            size -= 1
            highest = max(highest, followed[size])
        if size:
            followed[size - 1] = max(followed[size - 1], highest)
        in_sight[size], followed[size] = point, -np.inf
        size += 1
    return start, target[:n_edges]

"""The natural and the horizontal visibility graph, of one series and of many."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.graphs.batch import FULL, Batch, batches, packed
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.limits import MAX_EDGES, too_dense
from netf_cli.graphs.links import Links, Nodes
from netf_cli.graphs.penetrable import penetrable_horizontal_links, penetrable_natural_links
from netf_cli.graphs.series import Series, one_series
from netf_cli.graphs.visibility import distance_weights, horizontal_links, natural_links
from netf_cli.jit import graph_kernel
from netf_cli.scaling import deviations
from netf_cli.settings import Setting

_WEIGHTS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "none": lambda run, _: np.ones(len(run)),
    "distance": np.hypot,
    "time": lambda run, _: run,
    "difference": lambda _, rise: rise,
    "slope": lambda run, rise: rise / run,
    "angle": lambda run, rise: np.arctan2(rise, run),
}
_NETF_WEIGHT = "inverse_distance"
_WEIGHT_NAMES: Any = (_NETF_WEIGHT, *_WEIGHTS, "abs_difference", "abs_slope", "abs_angle")

DIRECTED = Setting("directed", bool, False, "Lead each line of sight from earlier to later.")
PENETRABLE = Setting("penetrable", int, 0, "Points that a line of sight may pass through.", 0, 101)
WEIGHT = Setting(
    "weight",
    Literal[_WEIGHT_NAMES],
    _NETF_WEIGHT,
    f"What a line of sight weighs: {', '.join(_WEIGHT_NAMES)}.",
    metavar="NAME",
)


def natural_visibility_graph(
    y: ArrayLike,
    t: ArrayLike | None = None,
    directed: bool = False,
    penetrable: int = 0,
    weight: str | None = _NETF_WEIGHT,
) -> Graph:
    """Link two points when at most `penetrable` of those between reach the line that joins them.

    `y` has shape (n,). `t`, rising numbers or dates of the same shape, counts in median steps; a
    pandas Series brings its own dates. `directed` leads each edge from earlier to later.

    An edge weighs 1 / sqrt(dt² + dy²). Other weights are None, "distance", "time", "difference",
    "slope" and "angle"; the last three have a sign, and lose it with "abs_" in front.

    >>> natural_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [1, 3], [0, 3]]
    """
    return _graph(NATURAL, one_series(y, t), directed, penetrable, weight)


def horizontal_visibility_graph(
    y: ArrayLike,
    t: ArrayLike | None = None,
    directed: bool = False,
    penetrable: int = 0,
    weight: str | None = _NETF_WEIGHT,
) -> Graph:
    """Link two points when at most `penetrable` of those between are as high as the lower one.

    Arguments and weights are those of `natural_visibility_graph`.

    >>> horizontal_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [0, 3]]
    """
    return _graph(HORIZONTAL, one_series(y, t), directed, penetrable, weight)


def _graph(kind: Kind, series: Series, directed: bool, limit: int, weight: str | None) -> Graph:
    directed, limit = DIRECTED.checked(directed), PENETRABLE.checked(limit)
    weight = WEIGHT.checked("none" if weight is None else weight)
    values, times, stamps = series
    if kind is NATURAL:
        start, target = natural_links(values, times)
        if limit and len(target) <= MAX_EDGES:
            start, target = penetrable_natural_links(values, times, limit, start, target)
    elif limit:
        start, target = penetrable_horizontal_links(values, limit)
    else:
        start, target = horizontal_links(values)
    if len(target) > MAX_EDGES:
        raise too_dense(kind.title, "penetrable" if limit else "")
    graph = Graph(
        start,
        target,
        partial(_weights, weight, start, target, values, times),
        {"t": stamps, "value": values},
        directed=False,
        paths="search" if limit or directed else kind.paths,
        details={"penetrable": limit} if limit else {},
    )
    graph.directed = directed  # Its edges are (earlier, later) either way.
    return graph


def _weights(name: str, start: Nodes, target: Nodes, values: Floats, times: Floats) -> Floats:
    if name == _NETF_WEIGHT:
        return distance_weights(start, target, values, times, 1.0)
    with np.errstate(over="ignore"):
        run, rise = (np.repeat(one, np.diff(start)) - one[target] for one in (times, values))
        weights = _WEIGHTS[name.removeprefix("abs_")](run, rise)
    return np.abs(weights) if name.startswith("abs_") else weights


def _batches(natural: bool, series: Collection, zscore: bool = False) -> Iterator[Batch]:
    values, times = (np.require(one, None, ("C", "W")) for one in (series.values, series.steps()))
    units = _zscore_units(series) if zscore else np.ones(len(series))
    for batch in batches(_batch, series.offsets, values, times, units, natural):
        if batch.bounds[-1, 1] - batch.bounds[-2, 1] > MAX_EDGES:
            raise too_dense(NATURAL.title, index=len(batch.bounds) - 2)
        yield batch


def _zscore_units(series: Collection) -> Floats:
    """Z-scoring moves no edge, so it only sets the unit of the weights: the sample deviation."""
    with np.errstate(over="ignore"):
        units = deviations(series)[0] * np.sqrt(series.lengths / (series.lengths - 1))
    return np.where(units > 0, units, 1.0)


@graph_kernel
def _batch(
    first: int, offsets: Ints, values: Floats, times: Floats, units: Floats, natural: bool
) -> Batch:
    graphs, size = [], 0
    for index in range(first, len(units)):
        points = slice(offsets[index], offsets[index + 1])
        y, t = values[points], times[points]
        start, target = natural_links(y, t) if natural else horizontal_links(y)
        graphs.append(Links(start, target, distance_weights(start, target, y, t, units[index])))
        size += len(start) + len(target)
        if size >= FULL:
            break
    return packed(graphs, False)


NATURAL = Kind(
    "natural visibility graph",
    natural_visibility_graph,
    (DIRECTED, PENETRABLE, WEIGHT),
    timed=True,
    picture="sight",
    paths="natural",
    batches=partial(_batches, True),
)
HORIZONTAL = Kind(
    "horizontal visibility graph",
    horizontal_visibility_graph,
    (DIRECTED, PENETRABLE, WEIGHT),
    timed=True,
    picture="level sight",
    paths="horizontal",
    batches=partial(_batches, False),
)

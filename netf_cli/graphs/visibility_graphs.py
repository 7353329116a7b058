"""The natural and the horizontal visibility graph, of one series and of many."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Floats, Ints, checked_series
from netf_cli.graphs import limits
from netf_cli.graphs.batch import FULL, Batch, batches, packed
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.links import Links
from netf_cli.graphs.visibility import distance_weights, horizontal_links, natural_links
from netf_cli.jit import kernel
from netf_cli.scaling import deviations


def natural_visibility_graph(y: ArrayLike, t: ArrayLike | None = None) -> Graph:
    """Link two points when all between lie strictly below the line that joins them.

    `y` has shape (n,). `t`, rising numbers or dates of the same shape, counts in median steps.
    An edge weighs 1 / sqrt(dt² + dy²).

    >>> natural_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [1, 3], [0, 3]]
    """
    return _graph(True, *checked_series(y, t))


def horizontal_visibility_graph(y: ArrayLike, t: ArrayLike | None = None) -> Graph:
    """Link two points when all between are strictly lower than both.

    Arguments and weights are those of `natural_visibility_graph`.

    >>> horizontal_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [0, 3]]
    """
    return _graph(False, *checked_series(y, t))


def _graph(natural: bool, values: Floats, times: Floats) -> Graph:
    start, target = natural_links(values, times) if natural else horizontal_links(values)
    if len(target) > limits.MAX_EDGES:
        raise limits.TooLarge(limits.TOO_MANY_EDGES)
    weigh = partial(distance_weights, start, target, values, times, 1.0)
    return Graph(start, target, weigh, {"t": times, "value": values}, directed=False)


def _batches(natural: bool, series: Collection, zscore: bool = False) -> Iterator[Batch]:
    values, times = (np.require(one, None, ("C", "W")) for one in (series.values, series.steps()))
    units = _zscore_units(series) if zscore else np.ones(len(series))
    for batch in batches(_batch, series.offsets, values, times, units, natural):
        if batch.bounds[-1, 1] - batch.bounds[-2, 1] > limits.MAX_EDGES:
            raise limits.TooLarge(limits.TOO_MANY_EDGES, len(batch.bounds) - 2)
        yield batch


def _zscore_units(series: Collection) -> Floats:
    """Z-scoring moves no edge, so it only sets the unit of the weights: the sample deviation."""
    with np.errstate(over="ignore"):
        units = deviations(series)[0] * np.sqrt(series.lengths / (series.lengths - 1))
    return np.where(units > 0, units, 1.0)


@kernel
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
    timed=True,
    picture="sight",
    paths="natural",
    batches=partial(_batches, True),
)
HORIZONTAL = Kind(
    "horizontal visibility graph",
    horizontal_visibility_graph,
    timed=True,
    picture="level sight",
    paths="horizontal",
    batches=partial(_batches, False),
)

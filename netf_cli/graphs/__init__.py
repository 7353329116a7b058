"""The three ways to map a series to a graph."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats, checked_series
from netf_cli.errors import InputError
from netf_cli.graphs.graph import Graph
from netf_cli.graphs.limits import QUANTILES, TOO_MANY_EDGES
from netf_cli.graphs.links import Nodes
from netf_cli.graphs.quantile import quantile_links
from netf_cli.graphs.visibility import distance_weights, horizontal_links, natural_links


def natural_visibility_graph(y: ArrayLike, t: ArrayLike | None = None) -> Graph:
    """Link two points when all between lie strictly below the line that joins them.

    `y` has shape (n,). `t`, rising numbers or dates of the same shape, counts in median steps.
    An edge weighs 1 / sqrt(dt² + dy²).

    >>> natural_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [1, 3], [0, 3]]
    """
    values, times = checked_series(y, t)
    start, target = natural_links(values, times)
    if len(target) == 0:
        raise InputError(f"the series is too large: {TOO_MANY_EDGES}")
    return _visibility_graph(start, target, values, times)


def horizontal_visibility_graph(y: ArrayLike, t: ArrayLike | None = None) -> Graph:
    """Link two points when all between are strictly lower than both.

    Arguments and weights are those of `natural_visibility_graph`.

    >>> horizontal_visibility_graph([3, 1, 2, 4]).edges.tolist()
    [[0, 1], [1, 2], [0, 2], [2, 3], [0, 3]]
    """
    values, times = checked_series(y, t)
    return _visibility_graph(*horizontal_links(values), values, times)


def quantile_graph(y: ArrayLike, quantiles: int = 50) -> Graph:
    """Give each quantile bin of `y`, shape (n,), a node, and weigh arcs by transition probability.

    >>> quantile_graph([1, 2, 3, 4], quantiles=2).to_scipy().toarray().tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    values, _ = checked_series(y)
    links = quantile_links(values, np.sort(values), QUANTILES.checked(quantiles))
    return Graph(links.start, links.target, links.weight.copy, directed=True)


def _visibility_graph(start: Nodes, target: Nodes, values: Floats, times: Floats) -> Graph:
    weigh = partial(distance_weights, start, target, values, times, 1.0)
    return Graph(start, target, weigh, directed=False)

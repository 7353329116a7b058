"""The ordinal graph: a node for each order that a few points come in, an arc for each move."""

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats, Ints
from netf_cli.errors import InputError, option
from netf_cli.graphs.batch import summed_arcs
from netf_cli.graphs.embedding import DELAY, DIMENSION, count_states
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.series import one_series
from netf_cli.jit import kernel, unsigned

MAX_DIMENSION = 20
"""The patterns of more points outnumber 64-bit integers."""


def ordinal_graph(y: ArrayLike, dimension: int = 3, delay: int = 1) -> Graph:
    """Give a node to each pattern in `y`, and weigh arcs by their share of all moves.

    A pattern lists the positions of `dimension` points, `delay` apart, from the lowest value to the
    highest. Of equal values, the earlier is the lower.

    >>> graph = ordinal_graph([4, 7, 9, 10, 6])
    >>> graph.nodes["pattern"].tolist(), graph.edges.tolist(), graph.weights.tolist()
    (['0|1|2', '2|0|1'], [[0, 0], [0, 1]], [0.5, 0.5])
    """
    values = one_series(y).values
    dimension, delay = checked_dimension(dimension), DELAY.checked(delay)
    n_states = count_states(len(values), dimension, delay)
    codes = pattern_codes(values, dimension, delay)
    _, first, which, counts = np.unique(codes, True, True, True)
    patterns = values[first[:, None] + delay * np.arange(dimension)].argsort(axis=1, kind="stable")
    order = np.lexsort(patterns.T[::-1])
    visits = order.argsort().astype(np.uint32)[which]
    start, target, moves = summed_arcs(visits[:-1], visits[1:], np.ones(n_states - 1), len(order))
    names = np.array(["|".join(map(str, pattern)) for pattern in patterns[order].tolist()])
    nodes = {"pattern": names, "share": counts[order] / n_states}
    shares = moves / max(n_states - 1, 1)
    return Graph(start, target, shares.copy, nodes, directed=True, visits=visits.copy)


ORDINAL = Kind("ordinal graph", ordinal_graph, (DIMENSION, DELAY), picture="patterns")


def checked_dimension(dimension: int) -> int:
    if (dimension := DIMENSION.checked(dimension)) > MAX_DIMENSION:
        raise InputError(
            f"{option('dimension', dimension)}: a pattern has at most {MAX_DIMENSION} points"
        )
    return dimension


@kernel
def pattern_codes(values: Floats, dimension: int, delay: int) -> Ints:
    """Each state's pattern as a number below `dimension`!: the Lehmer code of its ranks."""
    codes = np.zeros(max(len(values) - (dimension - 1) * delay, 0), np.int64)
    for place in range(dimension - 1):
        own = values[place * delay :]
        for state in range(len(codes)):
            codes[state] *= dimension - place
        for later in range(place + 1, dimension):
            other = values[later * delay :]
            for state in range(len(codes)):
                codes[unsigned(state)] += other[unsigned(state)] < own[unsigned(state)]
    return codes

"""The quantile graph: a node for each quantile bin, an arc for each transition between bins."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.graphs.batch import FULL, Batch, batches, packed
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.graphs.limits import QUANTILES
from netf_cli.graphs.links import Links, from_arcs
from netf_cli.graphs.series import one_series
from netf_cli.jit import graph_kernel, inline


def quantile_graph(y: ArrayLike, quantiles: int = QUANTILES.default) -> Graph:
    """Give each quantile bin of `y`, shape (n,), a node, and weigh arcs by transition probability.

    >>> quantile_graph([1, 2, 3, 4], quantiles=2).to_scipy().toarray().tolist()
    [[0.5, 0.5], [0.0, 1.0]]
    """
    values, n_bins = one_series(y).values, QUANTILES.checked(quantiles)
    ordered = np.sort(values)
    start, target, weight = quantile_links(values, ordered, n_bins)
    ceilings = bin_ceilings(ordered, n_bins)
    visits = partial(np.searchsorted, ceilings, values)
    return Graph(
        start, target, weight.copy, {"upper_bound": ceilings}, directed=True, visits=visits
    )


def _batches(series: Collection, quantiles: int = QUANTILES.default) -> Iterator[Batch]:
    values = np.require(series.values, None, ("C", "W"))
    if np.ptp(series.lengths) == 0:
        ordered = np.sort(values.reshape(len(series), -1)).ravel()
    else:
        ordered = np.concatenate([np.sort(one) for one in series])
    return batches(_batch, series.offsets, values, ordered, quantiles)


QUANTILE = Kind("quantile graph", quantile_graph, (QUANTILES,), picture="bands", batches=_batches)


@graph_kernel
def _batch(first: int, offsets: Ints, values: Floats, ordered: Floats, n_bins: int) -> Batch:
    graphs, size = [], 0
    for index in range(first, len(offsets) - 1):
        points = slice(offsets[index], offsets[index + 1])
        graphs.append(quantile_links(values[points], ordered[points], n_bins))
        size += n_bins + len(graphs[-1].target)
        if size >= FULL:
            break
    return packed(graphs, True)


@graph_kernel
def quantile_links(values: Floats, ordered: Floats, n_bins: int) -> Links:
    """Arcs with their transition probabilities, loops included. `ordered` is `values` sorted."""
    n_points = len(values)
    ceilings = bin_ceilings(ordered, n_bins)
    bins = np.empty(n_points, np.uint32)
    for point in range(n_points):
        bins[point] = _first_at_or_above(ceilings, values[point])

    once = np.ones(n_points - 1, np.float64)
    start, target, weight = from_arcs(bins[:-1], bins[1:], once, n_bins)
    for node in range(n_bins):
        leaving = 0.0
        for arc in range(start[node], start[node + 1]):
            leaving += weight[arc]
        for arc in range(start[node], start[node + 1]):
            weight[arc] /= leaving
    return Links(start, target, weight)


@graph_kernel
def bin_ceilings(ordered: Floats, n_bins: int) -> Floats:
    """Each bin's upper bound: Hyndman and Fan's type 4, in integers that no rounding can move."""
    ceilings = np.empty(n_bins, np.float64)
    for index in range(n_bins):
        ceilings[index] = ordered[max(1, (index + 1) * len(ordered) // n_bins) - 1]
    return ceilings


@inline
def _first_at_or_above(ceilings: Floats, value: float) -> int:
    low, size = 0, len(ceilings)
    while size > 1:
        half = size // 2
        low += half * (ceilings[low + half - 1] < value)
        size -= half
    return low

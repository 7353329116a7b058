"""Measures of the degrees. A degree counts links in both directions, and so a loop twice."""

import math

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.batch import Batch, arcs_of
from netf_cli.graphs.links import Links
from netf_cli.jit import allocating, kernel


@kernel
def mean_strength(batch: Batch, rows: Floats) -> None:
    """NetF's degree: the mean over the nodes of their links' summed weight."""
    for index in range(len(rows)):
        arcs, total = arcs_of(batch, index), 0.0
        for weight in arcs.weight:
            total += weight
        rows[index, 0] = total * (2.0 / (len(arcs.start) - 1))


@kernel
def assortativity_and_entropy(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        arcs = arcs_of(batch, index)
        leaving, entering = np.empty(len(arcs.start) - 1), np.zeros(len(arcs.start) - 1)
        degree = np.empty(len(leaving))
        for other in arcs.target:
            entering[other] += 1
        for node in range(len(leaving)):
            leaving[node] = arcs.start[node + 1] - arcs.start[node]
            degree[node] = leaving[node] + entering[node]
        if not batch.directed:
            leaving = entering = degree
        rows[index, 0], rows[index, 1] = _correlation(arcs, leaving, entering), _entropy(degree)


@allocating
def _correlation(arcs: Links, leaving: Floats, entering: Floats) -> float:
    """Newman's, between a link's two ends. An edge counts as an arc each way. NaN if regular."""
    (mean_from, variance_from), (mean_to, variance_to) = _at_ends(leaving), _at_ends(entering)
    covariance = 0.0
    for node in range(len(leaving)):
        for link in range(arcs.start[node], arcs.start[node + 1]):
            covariance += (leaving[node] - mean_from) * (entering[arcs.target[link]] - mean_to)
    return covariance / (len(arcs.target) * math.sqrt(variance_from * variance_to))


@allocating
def _at_ends(degree: Floats) -> tuple[float, float]:
    """The mean and the variance of the degree at a link's end."""
    n_ends = summed = squares = 0.0
    for count in degree:
        n_ends += count
        summed += count * count
    for count in degree:
        squares += count * (count - summed / n_ends) ** 2
    return summed / n_ends, squares / n_ends


@allocating
def _entropy(degree: Floats) -> float:
    """Shannon's, in nats."""
    n_nodes = np.zeros(2 * len(degree) + 1, np.float64)
    for count in degree:
        n_nodes[int(count)] += 1
    entropy = 0.0
    for count in n_nodes:
        if count:
            entropy += count / len(degree) * math.log(len(degree) / count)
    return entropy

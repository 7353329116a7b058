"""Measures of the degrees. A degree counts links in both directions, and so a loop twice."""

import math
from typing import Any

import numpy as np

from netf_cli.collection import Floats
from netf_cli.graphs.batch import Batch, arcs_of
from netf_cli.graphs.links import Nodes
from netf_cli.jit import allocating, kernel, routine, unsigned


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
        rows[index, 0] = assortativity(arcs.start, arcs.target, leaving, entering)
        rows[index, 1] = entropy(tally(degree))


@allocating
def assortativity(start: Nodes, target: Nodes, leaving: Any, entering: Any) -> float:
    """Newman's, between a link's two ends. An edge counts as an arc each way. NaN if regular."""
    (mean_from, variance_from), (mean_to, variance_to) = _at_ends(leaving), _at_ends(entering)
    # Runs of links are short and uneven, so they are cut from one running sum, without branches.
    running = np.empty(len(target) + 1, np.int64)
    running[0] = summed = 0
    for link in range(len(target)):
        summed += int(entering[target[link]])
        running[link + 1] = summed
    covariance = 0.0
    for node in range(len(leaving)):
        first, stop = start[node], start[node + 1]
        beyond_mean = running[stop] - running[first] - mean_to * (stop - first)
        covariance += (leaving[node] - mean_from) * beyond_mean
    return covariance / (len(target) * math.sqrt(variance_from * variance_to))


@allocating
def _at_ends(degree: Any) -> tuple[float, float]:
    """The mean and the variance of the degree at a link's end."""
    n_ends = summed = squares = 0.0
    for count in degree:
        n_ends += count
        summed += count * count
    for count in degree:
        squares += count * (count - summed / n_ends) ** 2
    return summed / n_ends, squares / n_ends


@allocating
def tally(degree: Any) -> Floats:
    """How many nodes have each degree, from 0 to the highest."""
    highest = 0
    for count in degree:
        highest = max(highest, int(count))
    n_nodes = np.zeros(highest + 1, np.float64)
    for count in degree:
        n_nodes[unsigned(count)] += 1
    return n_nodes


@routine
def entropy(counts: Floats) -> float:
    """Shannon's, in nats, of the shares that the counts have."""
    total = summed = 0.0
    for count in counts:
        total += count
    for count in counts:
        if count:
            summed += count / total * math.log(total / count)
    return summed


@allocating
def degrees_of(start: Nodes, target: Nodes) -> Nodes:
    """Each node's number of edges, in an undirected graph."""
    degree = np.empty(len(start) - 1, np.uint32)
    for node in range(len(degree)):
        degree[node] = start[node + 1] - start[node]
    for other in target:
        degree[other] += 1
    return degree

"""Many graphs laid end to end, so that short series are built and measured in few calls."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.links import Links, Nodes, from_arcs, undirected
from netf_cli.jit import allocating, kernel

FULL = 1 << 16
"""The nodes and links from which a batch takes no further graph, so that it stays in the cache."""


class Batch(NamedTuple):
    links: Links
    bounds: Ints
    """(graphs + 1, 2): where each graph begins in `links.start` and in `links.target`."""
    directed: bool


def as_batch(links: Links, directed: bool = False) -> Batch:
    """A batch of one graph."""
    return Batch(links, np.array([[0, 0], [len(links.start), len(links.target)]]), directed)


def batches(build: Callable[..., Batch], offsets: Ints, *data: Any) -> Iterator[Batch]:
    """All series' graphs, from a kernel (first series, offsets, *data) that fills one batch."""
    first = 0
    while first < len(offsets) - 1:
        yield (batch := build(first, offsets, *data))
        first += len(batch.bounds) - 1


@kernel
def summed_arcs(source: Nodes, target: Nodes, weight: Floats, n_nodes: int) -> Links:
    """`from_arcs`, for builders written in Python."""
    return from_arcs(source, target, weight, n_nodes)


@allocating
def packed(graphs: list[Links], directed: bool) -> Batch:
    bounds = np.zeros((len(graphs) + 1, 2), np.int64)
    for index, graph in enumerate(graphs):
        bounds[index + 1, 0] = bounds[index, 0] + len(graph.start)
        bounds[index + 1, 1] = bounds[index, 1] + len(graph.target)
    if len(graphs) == 1:
        return Batch(graphs[0], bounds, directed)
    start, target = np.empty(bounds[-1, 0], np.uint32), np.empty(bounds[-1, 1], np.uint32)
    batch = Batch(Links(start, target, np.empty(len(target), np.float64)), bounds, directed)
    for index, graph in enumerate(graphs):
        copy = arcs_of(batch, index)
        for node in range(len(graph.start)):
            copy.start[node] = graph.start[node]
        for link in range(len(graph.target)):
            copy.target[link], copy.weight[link] = graph.target[link], graph.weight[link]
    return batch


@allocating
def arcs_of(batch: Batch, index: int) -> Links:
    """One graph as it was built."""
    nodes = slice(batch.bounds[index, 0], batch.bounds[index + 1, 0])
    links = slice(batch.bounds[index, 1], batch.bounds[index + 1, 1])
    return Links(batch.links.start[nodes], batch.links.target[links], batch.links.weight[links])


@allocating
def edges_of(batch: Batch, index: int) -> Links:
    """One graph without loops and directions."""
    return undirected(arcs_of(batch, index)) if batch.directed else arcs_of(batch, index)

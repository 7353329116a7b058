"""The graph that users get, and what a kind of graph declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.graphs.batch import Batch, as_batch, summed_arcs
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import kernel, signed, unsigned
from netf_cli.settings import Setting

if TYPE_CHECKING:
    import igraph
    import pandas as pd
    from scipy.sparse import csr_array

_AT_ONCE = 4


class Graph:
    """A weighted graph on the nodes 0 to `n_nodes` - 1.

    `edges` has shape (m, 2), each edge once: (from, to) if `directed`, else (earlier, later).
    `nodes` holds what the nodes stand for, such as each point's `t` and `value`, and `details` any
    numbers that shaped the graph, such as a radius.
    """

    def __init__(
        self,
        start: Nodes,
        target: Nodes,
        weigh: Callable[[], Floats] | None,
        nodes: dict[str, Any],
        *,
        directed: bool,
        paths: str = "search",
        visits: Callable[[], Any] | None = None,
        details: dict[str, float] | None = None,
    ) -> None:
        """`visits` gives the node of each point in turn, where the nodes are not the points."""
        self.n_nodes = len(start) - 1
        self.nodes, self.directed, self.details = nodes, directed, details or {}
        padded = np.empty((len(target) + _AT_ONCE, 2), np.int64)
        _list_edges(start, target, padded, directed)
        self.edges: Ints = padded[: len(target)]
        self._start, self._target, self._weigh = start, target, weigh
        self._paths, self._visits = paths, visits

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<{kind} Graph of {self.n_nodes} nodes and {len(self.edges)} edges>"

    @cached_property
    def weights(self) -> Floats:
        """Shape (m,)."""
        return self._weigh() if self._weigh else np.ones(len(self.edges))

    def measures(self, *names: str) -> dict[str, float]:
        """Measures of the whole graph: those named, or else all.

        NetF's five are degree (which sums the weights), path_length, communities, clustering and
        modularity. The others are assortativity, efficiency, diameter and degree_entropy.
        """
        from netf_cli.measures.network import NAMES, measure

        row = measure(self.as_batch(), names or NAMES, self._paths)[0]
        return {
            name: int(value) if name in ("communities", "diameter") else float(value)
            for name, value in zip(names or NAMES, row, strict=True)
        }

    def node_measures(self, *names: str) -> "pd.DataFrame":
        """A row for each node: what it stands for, then the measures named, or else all.

        They are degree, strength, clustering, closeness, betweenness and community.
        """
        from netf_cli.measures.nodes import node_table

        return node_table(self, names)

    def at_points(self, of_nodes: Any) -> Any:
        """From a value for each node, one for each point of the series that has a node."""
        return of_nodes[self._visits()] if self._visits else of_nodes

    def to_igraph(self) -> "igraph.Graph":
        """The same graph in python-igraph, with the edge attribute `weight`."""
        import igraph

        weights = {"weight": self.weights.tolist()}
        return igraph.Graph(self.n_nodes, self.edges.tolist(), self.directed, edge_attrs=weights)

    def to_scipy(self) -> "csr_array":
        """The weighted adjacency matrix, symmetric if the graph is undirected."""
        from scipy.sparse import csr_array

        matrix = csr_array((self.weights, tuple(self.edges.T)), shape=(self.n_nodes, self.n_nodes))
        return matrix if self.directed else matrix + matrix.T

    def as_batch(self) -> Batch:
        """The form that kernels take."""
        if self.directed:
            source, target = self.edges.T.astype(np.uint32, order="C")
            links = summed_arcs(source, target, self.weights, self.n_nodes)
        else:
            links = Links(self._start, self._target, self.weights)
        return as_batch(links, self.directed)


@dataclass(frozen=True)
class Kind:
    """A way to map a series to a graph."""

    title: str
    build: Callable[..., Graph]
    """(values, **settings) -> Graph; (values, times, **settings) if it is `timed`."""
    settings: tuple[Setting, ...] = ()
    timed: bool = False
    together: bool = False
    """Whether its values are all the channels, (channels, points)."""
    picture: str = "matrix"
    """A name in `report.graph_pictures.PICTURES`. The matrix suits any graph."""
    paths: str = "search"
    """A name in `measures.network.PATHS`, or the search, which suits any graph."""
    batches: Callable[..., Iterator[Batch]] | None = None
    """(series, **settings) -> the graphs of many series, quicker than `build` makes them."""

    def graph_of(self, series: Collection, **settings: Any) -> Graph:
        """The graph of a collection's only series."""
        values = series.data if self.together else series.values
        return self.build(values, *[series.times] * self.timed, **settings)

    def graphs_of(self, series: Collection, **settings: Any) -> Iterator[Batch]:
        if self.batches:
            return self.batches(series, **settings)
        return (self.graph_of(one, **settings).as_batch() for one in series.runs(1))


@kernel
def _list_edges(start: Nodes, target: Nodes, edges: Ints, directed: bool) -> None:
    own, far = (unsigned(0), unsigned(1)) if directed else (unsigned(1), unsigned(0))
    for node in range(len(start) - 1):
        # Rows written too far are written again later. That spares most unpredictable branches.
        first = signed(start[node])
        while True:
            for link in range(_AT_ONCE):
                edges[unsigned(first + link), own] = node
            first += _AT_ONCE
            if first >= start[node + 1]:
                break
    for link in range(len(target)):
        edges[link, far] = target[link]

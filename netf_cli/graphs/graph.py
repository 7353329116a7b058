"""The graph that users get, and what a kind of graph declares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.graphs.batch import Batch
from netf_cli.graphs.links import Links, Nodes
from netf_cli.jit import kernel, signed, unsigned
from netf_cli.settings import Setting

if TYPE_CHECKING:
    import igraph
    from scipy.sparse import csr_array

_AT_ONCE = 4


class Graph:
    """A weighted graph on the nodes 0 to `n_nodes` - 1.

    `edges` has shape (m, 2), each edge once: (from, to) if `directed`, else (earlier, later).
    `nodes` holds what the nodes stand for, such as each point's `t` and `value`.
    """

    def __init__(
        self,
        start: Nodes,
        target: Nodes,
        weigh: Callable[[], Floats],
        nodes: dict[str, Any],
        *,
        directed: bool,
    ) -> None:
        self.n_nodes = len(start) - 1
        self.nodes, self.directed = nodes, directed
        padded = np.empty((len(target) + _AT_ONCE, 2), np.int64)
        _list_edges(start, target, padded, directed)
        self.edges: Ints = padded[: len(target)]
        self._start, self._target, self._weigh = start, target, weigh

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<{kind} Graph of {self.n_nodes} nodes and {len(self.edges)} edges>"

    @cached_property
    def weights(self) -> Floats:
        """Shape (m,)."""
        return self._weigh()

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

    def _batch(self) -> Batch:
        bounds = np.array([[0, 0], [len(self._start), len(self._target)]])
        return Batch(Links(self._start, self._target, self.weights), bounds, self.directed)


@dataclass(frozen=True)
class Kind:
    """A way to map a series to a graph."""

    title: str
    build: Callable[..., Graph]
    """(values, **settings) -> Graph; (values, times, **settings) if it is `timed`."""
    settings: tuple[Setting, ...] = ()
    timed: bool = False
    picture: str = "matrix"
    """A name in `report.graph_pictures.PICTURES`. The matrix suits any graph."""
    paths: str = "search"
    """A name in `measures.network.PATHS`. The search suits any graph."""
    batches: Callable[..., Iterator[Batch]] | None = None
    """(series, **settings) -> the graphs of many series, quicker than `build` makes them."""

    def graph_of(self, series: Collection, **settings: Any) -> Graph:
        """The graph of a collection's only series."""
        return self.build(series.values, *[series.times] * self.timed, **settings)

    def graphs_of(self, series: Collection, **settings: Any) -> Iterator[Batch]:
        if self.batches:
            return self.batches(series, **settings)
        return (self.graph_of(one, **settings)._batch() for one in series.runs(1))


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

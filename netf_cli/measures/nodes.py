"""The table of the measures that each node has."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from netf_cli.errors import unknown_name
from netf_cli.graphs.graph import Graph
from netf_cli.measures.network import MAX_SEARCH, communities_of, too_slow
from netf_cli.measures.reach import reached

if TYPE_CHECKING:
    import igraph

LIMITS = {"closeness": MAX_SEARCH, "betweenness": 10**10}
"""The most nodes times edges, for the measures that need the paths between all pairs."""


def node_table(graph: Graph, names: Sequence[str] = ()) -> pd.DataFrame:
    for name in names:
        if name not in NODE_MEASURES:
            raise unknown_name("measure of a node", str(name), NODE_MEASURES)
    names = names or list(NODE_MEASURES)
    if slow := [name for name in past_limits(graph) if name in names]:
        raise too_slow(slow, LIMITS[slow[0]])
    columns = dict(graph.nodes)
    for name in names:
        columns[name] = NODE_MEASURES[name](graph)
        if name == "degree" and graph.directed:
            columns["out_degree"], columns["in_degree"] = _at_ends(graph)
    return pd.DataFrame(columns, pd.RangeIndex(graph.n_nodes, name="node"))


def past_limits(graph: Graph) -> list[str]:
    """The measures that this graph is too large for."""
    return [name for name, limit in LIMITS.items() if graph.n_nodes * len(graph.edges) > limit]


def _at_ends(graph: Graph, weights: Any = None) -> list[Any]:
    return [np.bincount(ends, weights, graph.n_nodes) for ends in graph.edges.T]


def _closeness(graph: Graph) -> Any:
    n_reached, distances = reached(graph.as_batch()).T
    return n_reached / np.where(distances, distances, np.nan)


def _in_igraph(graph: Graph) -> "igraph.Graph":
    import igraph

    return igraph.Graph(graph.n_nodes, graph.edges, graph.directed)


NODE_MEASURES: dict[str, Callable[[Graph], Any]] = {
    "degree": lambda graph: np.add(*_at_ends(graph)),
    "strength": lambda graph: np.add(*_at_ends(graph, graph.weights), dtype=float),
    "clustering": lambda graph: _in_igraph(graph).transitivity_local_undirected(mode="zero"),
    "closeness": _closeness,
    "betweenness": lambda graph: _in_igraph(graph).betweenness(),
    "community": lambda graph: communities_of(graph.as_batch()),
}

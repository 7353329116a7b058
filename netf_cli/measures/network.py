"""The table of measures. Each takes a batch of graphs of any kind, and gives a row for each."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError, unknown_name
from netf_cli.graphs.batch import Batch, arcs_of, edges_of
from netf_cli.graphs.graph import Kind
from netf_cli.graphs.limits import TooLarge
from netf_cli.graphs.links import Nodes, both_ways
from netf_cli.jit import graph_kernel
from netf_cli.measures.clustering import transitivity
from netf_cli.measures.degrees import assortativity_and_entropy, mean_strength
from netf_cli.measures.paths.horizontal import horizontal_path_length
from netf_cli.measures.paths.natural import natural_path_length
from netf_cli.measures.reach import path_measures
from netf_cli.measures.walktrap.communities import find_communities
from netf_cli.parallel import with_help

NETF_NAMES = ("degree", "path_length", "communities", "clustering", "modularity")
MAX_SEARCH = 10**11
"""Nodes times edges, for the paths between all pairs."""

_SEARCHED = ("path_length", "efficiency", "diameter")
_WEAKEST = 1e-12


def measure(batch: Batch, names: Sequence[str], paths: str = "search") -> Floats:
    """(graphs, names). `paths` names the way to find path lengths that suits these graphs."""
    for name in names:
        if name not in NAMES:
            raise unknown_name("measure", str(name), NAMES)
    fills = {own: fill for own, fill in MEASURES.items() if {*own} & {*names}}
    if paths in PATHS and {*names} & {*_SEARCHED} == {"path_length"}:
        del fills[_SEARCHED]
        fills["path_length",] = PATHS[paths]
    if _SEARCHED in fills and np.diff(batch.bounds, axis=0).prod(axis=1).max() > MAX_SEARCH:
        raise too_slow([name for name in _SEARCHED if name in names], MAX_SEARCH)
    rows = {own: np.zeros((len(batch.bounds) - 1, len(own))) for own in fills}
    with_help(lambda own: fills[own](batch, rows[own]), list(fills))
    columns = [name for own in rows for name in own]
    return np.concatenate([*rows.values()], axis=1).take([*map(columns.index, names)], axis=1)


def too_slow(names: Sequence[str], limit: int) -> InputError:
    return InputError(
        f"the graph is too large for {', '.join(names)}: its nodes times its edges are over"
        f" {limit:.0e}; name only other measures, or take a shorter series"
    )


def measure_series(kind: Kind, series: Collection, names: Sequence[str], **settings: Any) -> Floats:
    """(series, names), of one kind of graph."""
    blocks: list[Floats] = []
    try:
        for batch in kind.graphs_of(series, **settings):
            blocks.append(measure(batch, names, kind.paths))
    except TooLarge as refusal:
        raise series.error(str(refusal), sum(map(len, blocks)) + refusal.index) from None
    return np.concatenate(blocks)


def _walkable(batch: Batch) -> Batch:
    """A random walk needs positive, finite weights: it takes their sizes, and 0 as tiny."""
    weight = batch.links.weight
    if weight.min(initial=1) > 0 and weight.max(initial=1) < np.inf:
        return batch
    sizes = np.nan_to_num(np.abs(weight))
    sizes = np.maximum(sizes / (sizes.max() or 1), _WEAKEST)
    return batch._replace(links=batch.links._replace(weight=sizes))


def communities_of(batch: Batch) -> Ints:
    """Each node's community in the batch's only graph, numbered in the order of their nodes."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n_nodes, rows = len(batch.links.start) - 1, np.zeros((1, 2))
    merges = _communities(batch, rows)
    merged = coo_array((np.ones(len(merges)), tuple(merges.T)), (n_nodes, n_nodes))
    labels: Ints = connected_components(merged, directed=False)[1].astype(np.int64)
    return labels


def _communities(batch: Batch, rows: Floats) -> Nodes:
    return find_communities(_walkable(batch), rows)


@graph_kernel
def _clustering(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = transitivity(edges_of(batch, index))


@graph_kernel
def _natural_paths(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = natural_path_length(both_ways(arcs_of(batch, index)))


@graph_kernel
def _horizontal_paths(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = horizontal_path_length(arcs_of(batch, index))


MEASURES: dict[tuple[str, ...], Callable[[Batch, Floats], object]] = {
    ("communities", "modularity"): _communities,  # First, as it may refuse the graph.
    ("degree",): mean_strength,
    ("clustering",): _clustering,
    ("assortativity", "degree_entropy"): assortativity_and_entropy,
    _SEARCHED: path_measures,
}
"""The names of the columns that each function fills."""
NAMES = tuple(dict.fromkeys(sum(MEASURES, NETF_NAMES)))
PATHS = {"natural": _natural_paths, "horizontal": _horizontal_paths}
"""Ways to a path length that are quicker than the search, for graphs of a certain shape."""

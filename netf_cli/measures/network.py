"""The table of measures. Each takes a batch of graphs of any kind, and gives a row for each."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.graphs.batch import Batch, arcs_of, edges_of
from netf_cli.graphs.graph import Kind
from netf_cli.graphs.limits import TOO_MUCH_WALKING, TooLarge
from netf_cli.graphs.links import both_ways
from netf_cli.jit import kernel
from netf_cli.measures.clustering import transitivity
from netf_cli.measures.paths.horizontal import horizontal_path_length
from netf_cli.measures.paths.natural import natural_path_length
from netf_cli.measures.paths.search import directed_path_length
from netf_cli.measures.walktrap.communities import walktrap
from netf_cli.measures.walktrap.pages import Pool, pool_for


def measure(batch: Batch, names: Sequence[str], paths: str = "search") -> Floats:
    """(graphs, names). `paths` names the way to find path lengths that suits these graphs."""
    found: dict[str, Floats] = {}
    for own, fill in (MEASURES | {("path_length",): PATHS[paths]}).items():
        if set(own) & set(names):
            rows = np.zeros((len(batch.bounds) - 1, len(own)))
            fill(batch, rows)
            found |= dict(zip(own, rows.T, strict=True))
    return np.column_stack([found[name] for name in names])


def measure_series(kind: Kind, series: Collection, names: Sequence[str], **settings: Any) -> Floats:
    """(series, names), of one kind of graph."""
    blocks: list[Floats] = []
    try:
        for batch in kind.graphs_of(series, **settings):
            blocks.append(measure(batch, names, kind.paths))
    except TooLarge as refusal:
        raise series.error(str(refusal), sum(map(len, blocks)) + refusal.index) from None
    return np.concatenate(blocks)


def _communities(batch: Batch, rows: Floats) -> None:
    with pool_for(int(np.diff(batch.bounds[:, 0]).max()) - 1) as pool:
        if (n_done := _walk(batch, rows, pool)) < len(rows):
            raise TooLarge(TOO_MUCH_WALKING, n_done)


@kernel
def _walk(batch: Batch, rows: Floats, pool: Pool) -> int:
    """Returns how many graphs it finished before one that would take too long."""
    for index in range(len(rows)):
        edges = edges_of(batch, index)
        count, modularity, _ = walktrap(arcs_of(batch, index), edges, both_ways(edges), pool)
        if count == 0:
            return index
        rows[index, 0], rows[index, 1] = count, modularity
    return len(rows)


@kernel
def _degree(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        arcs, total = arcs_of(batch, index), 0.0
        for weight in arcs.weight:
            total += weight
        rows[index, 0] = total * (2.0 / (len(arcs.start) - 1))


@kernel
def _clustering(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = transitivity(edges_of(batch, index))


@kernel
def _searched_paths(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        arcs = arcs_of(batch, index)
        rows[index, 0] = directed_path_length(arcs if batch.directed else both_ways(arcs))


@kernel
def _natural_paths(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = natural_path_length(both_ways(arcs_of(batch, index)))


@kernel
def _horizontal_paths(batch: Batch, rows: Floats) -> None:
    for index in range(len(rows)):
        rows[index, 0] = horizontal_path_length(arcs_of(batch, index))


MEASURES: dict[tuple[str, ...], Callable[[Batch, Floats], None]] = {
    ("communities", "modularity"): _communities,  # First, as it may refuse the graph.
    ("degree",): _degree,
    ("path_length",): _searched_paths,
    ("clustering",): _clustering,
}
"""The names of the columns that each function fills."""
PATHS = {"search": _searched_paths, "natural": _natural_paths, "horizontal": _horizontal_paths}

"""One series' graph as a file: GraphML, an edge list, or a picture."""

import re
from pathlib import Path

from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.files import whole_file
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.report.page import PICTURE_FORMATS, save_figure

MAX_GRAPHML_EDGES = 5_000_000
"""igraph holds each edge as Python objects, some 250 bytes."""

_TITLE_CHARACTERS = 90
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def write_graph(graph: Graph, kind: Kind, series: Collection, path: Path) -> None:
    """Write the graph of one series in the format that the extension names."""
    name = _UNPRINTABLE.sub(" ", str(series.ids[0]))  # XML and fonts have no place for these.
    if path.suffix.lower() == ".graphml":
        _write_graphml(graph, kind, name, path)
    elif path.suffix.lower() in PICTURE_FORMATS:
        _write_picture(graph, kind, series, name, path)
    else:
        _write_edge_list(graph, path)


def check_graph_output(path: Path) -> None:
    """Refuse an unknown format before any work is done."""
    if path.suffix.lower() not in (".graphml", *PICTURE_FORMATS):
        from netf_cli.io.writing import check_format

        try:
            check_format(path)
        except InputError as problem:
            pictures = ", ".join(PICTURE_FORMATS)
            raise InputError(f"{problem}; a graph may also be .graphml, or {pictures}") from None


def _write_graphml(graph: Graph, kind: Kind, name: str, path: Path) -> None:
    if len(graph.edges) > MAX_GRAPHML_EDGES:
        raise InputError(
            f"the graph has {len(graph.edges):,} edges, and the limit for GraphML is"
            f" {MAX_GRAPHML_EDGES:,}; write an edge list (.parquet or .csv)"
        )
    network = graph.to_igraph()
    network["name"], network["kind"] = name, kind.title
    for column, values in graph.nodes.items():
        network.vs[column] = values.tolist()
    with whole_file(path) as staged, staged.open("wb") as file:
        network.write_graphml(file)


def _write_edge_list(graph: Graph, path: Path) -> None:
    import pandas as pd

    from netf_cli.io.writing import write_table

    source, target = graph.edges.T
    write_table(pd.DataFrame({"source": source, "target": target, "weight": graph.weights}), path)


def _write_picture(graph: Graph, kind: Kind, series: Collection, name: str, path: Path) -> None:
    from netf_cli.report.graph_pictures import PICTURES

    figure = PICTURES[kind.picture](graph, series.values, series.steps())
    title = f"{kind.title.capitalize()}: {graph.n_nodes:,} nodes, {len(graph.edges):,} edges"
    figure.suptitle(f"Series {name[:_TITLE_CHARACTERS]}\n{title}", parse_math=False)
    save_figure(figure, path)

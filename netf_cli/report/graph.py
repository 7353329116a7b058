"""One series' graph as a file: GraphML, an edge list, or a picture."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from netf_cli.collection import Collection
from netf_cli.errors import InputError, option
from netf_cli.files import whole_file
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.report.page import PICTURE_FORMATS, save_figure

if TYPE_CHECKING:
    import pandas as pd

MAX_GRAPHML_EDGES = 5_000_000
"""igraph holds each edge as Python objects, some 250 bytes."""

_TITLE_CHARACTERS = 90
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def write_graph(
    graph: Graph, kind: Kind, series: Collection, path: Path, colours: "pd.Series | None" = None
) -> None:
    """Write the graph of one series in the format that the extension names.

    `colours` is a column of the graph's node measures, for a picture.
    """
    name = _printable(series.ids[0])
    if path.suffix.lower() == ".graphml":
        _write_graphml(graph, kind, node_columns(graph, series, series.steps()), name, path)
    elif path.suffix.lower() in PICTURE_FORMATS:
        _write_picture(graph, kind, series, colours, path)
    else:
        _write_edge_list(graph, path)


def node_columns(graph: Graph, series: Collection, times: Any) -> dict[str, Any]:
    """What the nodes stand for, with these times for the points, and the channels' own names."""
    nodes, length = dict(graph.nodes), len(times)
    if "t" in nodes:
        nodes["t"] = times.take(np.arange(graph.n_nodes) % length)
    if "channel" in nodes:
        nodes["channel"] = np.repeat(list(map(_printable, series.channels)), length)
    return nodes


def described(graph: Graph, kind: Kind) -> str:
    """The graph in a line.

    >>> from netf_cli.graphs import KINDS
    >>> described(KINDS["wnvg"].build([3, 1, 2], penetrable=1), KINDS["wnvg"])
    'natural visibility graph, penetrable 1, 3 nodes, 3 edges'
    """
    details = "".join(f", {key} {value:.6g}" for key, value in graph.details.items())
    details = ", directed" * graph.directed + details
    return f"{kind.title}{details}, {graph.n_nodes:,} nodes, {len(graph.edges):,} edges"


def _printable(text: object) -> str:
    return _UNPRINTABLE.sub(" ", str(text))  # XML and fonts have no place for these.


def check_graph_output(path: Path, coloured: bool = False) -> None:
    """Refuse an unknown format before any work is done."""
    pictures = ", ".join(PICTURE_FORMATS)
    if coloured and path.suffix.lower() not in PICTURE_FORMATS:
        raise InputError(f"{path}: {option('colour')} needs a picture, which is one of {pictures}")
    if path.suffix.lower() not in (".graphml", *PICTURE_FORMATS):
        from netf_cli.io.writing import check_format

        try:
            check_format(path)
        except InputError as problem:
            raise InputError(f"{problem}; a graph may also be .graphml, or {pictures}") from None


def _write_graphml(graph: Graph, kind: Kind, nodes: dict[str, Any], name: str, path: Path) -> None:
    from igraph import InternalError

    if len(graph.edges) > MAX_GRAPHML_EDGES:
        raise InputError(
            f"the graph has {len(graph.edges):,} edges, and the limit for GraphML is"
            f" {MAX_GRAPHML_EDGES:,}; write an edge list (.parquet or .csv)"
        )
    network = graph.to_igraph()
    network["name"], network["kind"] = name, kind.title
    for column, values in nodes.items():
        network.vs[column] = values.tolist()
    with whole_file(path) as staged, staged.open("w+b") as file:
        with suppress(InternalError):  # It names no cause, and misses a failure of its last block.
            network.write_graphml(file)
        file.seek(max(0, file.seek(0, os.SEEK_END) - 20))
        if b"</graphml>" not in file.read():
            raise OSError("the disk is full, or the file is too large for it")


def _write_edge_list(graph: Graph, path: Path) -> None:
    import pandas as pd

    from netf_cli.io.writing import write_table

    source, target = graph.edges.T
    write_table(pd.DataFrame({"source": source, "target": target, "weight": graph.weights}), path)


def _write_picture(
    graph: Graph, kind: Kind, series: Collection, colours: "pd.Series | None", path: Path
) -> None:
    from netf_cli.report.graph_parts import Scene
    from netf_cli.report.graph_pictures import PICTURES

    scene = Scene.of(series)._replace(channels=tuple(map(_printable, series.channels)))
    title = described(graph, kind).capitalize()
    by_group = colours is not None and colours.name == "community"
    if colours is not None:
        scene = scene.coloured(graph.at_points(colours.to_numpy()), by_group)
        title += f"; coloured by {colours.name}"
    figure = PICTURES[kind.picture](graph, scene)
    if colours is not None and scene.palette and not by_group:
        place: dict[str, Any] = {"location": "top", "shrink": 0.5, "aspect": 40}
        figure.colorbar(scene.palette, ax=figure.axes[0], **place)
    name = _printable(series.ids[0])[:_TITLE_CHARACTERS]
    figure.suptitle(f"Series {name}\n{title}", parse_math=False)
    save_figure(figure, path)

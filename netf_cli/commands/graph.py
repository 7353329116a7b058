"""`netf graph`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from netf_cli.collection import Collection
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import using
from netf_cli.errors import InputError, option
from netf_cli.files import whole_file
from netf_cli.graphs import KINDS
from netf_cli.graphs.graph import Graph, Kind
from netf_cli.io.prepare.windows import rows_named
from netf_cli.io.writing import check_format, write_table
from netf_cli.measures.nodes import NODE_MEASURES, past_limits
from netf_cli.report.graph import check_graph_output, described, node_columns, write_graph


def run(config: Config) -> Iterator[str]:
    kind, keys = KINDS[config.kind], ("input", *READING, "kind", "series", "nodes", "colour")
    config = yield from using(config, keys, f"netf graph --kind {config.kind}", kind.settings)
    out = destination(config, f"{config.kind}.{'png' if config.colour else 'graphml'}")
    check_graph_output(out, bool(config.colour))
    reading = opened(config)
    check_file(out, config, reading.paths)
    if config.nodes:
        check_format(config.nodes)
        check_file(config.nodes, config, reading.paths)
        if config.nodes.resolve() == out.resolve():
            raise InputError(f"{out} is named by both {option('out')} and {option('nodes')}")
    collection = reading.collection()
    yield from understood(reading)

    first = str(collection.ids[0])
    rows = [0] if config.series is None else rows_named(collection, config.series)[:1].tolist()
    if not rows:
        raise collection.error(f"there is no series {config.series!r}; the first is {first!r}")
    if len(collection) > 1 and config.series is None:
        yield f"Using the first series, {first!r}; --series chooses another"
    series = replace(collection.take(rows), source="")  # The error below names it.
    try:
        graph = kind.graph_of(series, **config.tuning)
        slow = [one for one in past_limits(graph) if one != config.colour]
        _write(graph, kind, series, out, config, slow)
    except InputError as problem:
        raise collection.error(str(problem), rows[0]) from None
    yield f"Wrote {out}: {described(graph, kind)}"
    if config.nodes:
        without = (
            f", without {' and '.join(slow)}, for which the graph is too large" if slow else ""
        )
        yield f"Wrote {config.nodes}: each node's measures{without}"


def _write(
    graph: Graph, kind: Kind, series: Collection, out: Path, config: Config, left_out: list[str]
) -> None:
    if not config.nodes:
        colours = graph.node_measures(config.colour)[config.colour] if config.colour else None
        return write_graph(graph, kind, series, out, colours)
    table = graph.node_measures(*(name for name in NODE_MEASURES if name not in left_out))
    times = replace(series, data=series.data[:0], channels=()).to_frame()["t"].array
    table = table.assign(**node_columns(graph, series, times))
    with whole_file(config.nodes) as staged:  # The table appears only once the graph has.
        write_table(table.reset_index(), staged)
        write_graph(graph, kind, series, out, table[config.colour] if config.colour else None)

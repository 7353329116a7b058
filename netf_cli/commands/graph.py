"""`netf graph`."""

from collections.abc import Iterator
from dataclasses import replace

from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import using
from netf_cli.errors import InputError
from netf_cli.graphs import KINDS
from netf_cli.report.graph import check_graph_output, write_graph


def run(config: Config) -> Iterator[str]:
    kind, keys = KINDS[config.kind], ("input", *READING, "kind", "series")
    config = yield from using(config, keys, f"netf graph --kind {config.kind}", kind.settings)
    out = destination(config, f"{config.kind}.graphml")
    check_graph_output(out)
    reading = opened(config)
    check_file(out, config, reading.paths)
    collection = reading.collection()
    yield from understood(reading)

    ids = [str(name) for name in collection.ids]
    name = ids[0] if config.series is None else config.series
    if name not in ids:
        raise collection.error(f"there is no series {name!r}; the first is {ids[0]!r}")
    if len(ids) > 1 and config.series is None:
        yield f"Using the first series, {name!r}; --series chooses another"
    series = replace(collection.take([ids.index(name)]), source="")  # The error below names it.
    try:
        graph = kind.graph_of(series, **config.tuning)
        write_graph(graph, kind, series, out)
    except InputError as problem:
        raise collection.error(str(problem), ids.index(name)) from None
    yield f"Wrote {out}: {kind.title}, {graph.n_nodes:,} nodes, {len(graph.edges):,} edges"

"""`netf graph`."""

from collections.abc import Iterator

from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import check_file, destination
from netf_cli.commands.running import using
from netf_cli.errors import InputError
from netf_cli.graphs.limits import QUANTILES
from netf_cli.report.graph import KINDS, check_graph_output, write_graph


def run(config: Config) -> Iterator[str]:
    keys = ("input", *READING, "kind", "series")
    config = yield from using(
        config, keys, f"netf graph --kind {config.kind}", [QUANTILES] * (config.kind == "qg")
    )
    out = destination(config, f"{config.kind}.graphml")
    check_graph_output(config.kind, out)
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
    series = collection.take([ids.index(name)])
    values = series.values  # Outside the block below, since its error names the file already.
    try:
        graph = write_graph(
            values, series.times, config.kind, out, config.tuning.get("quantiles", 50), name
        )
    except InputError as problem:
        raise series.error(str(problem), 0) from None
    yield f"Wrote {out}: {KINDS[config.kind]}, {graph.n_nodes:,} nodes, {len(graph.edges):,} edges"

from typing import Any

from netf_cli.cli.options import COMPUTING, QUANTILES, READING, Input, configure, option, takes
from netf_cli.cli.terminal import say_all


@takes(
    option(
        "kind",
        str,
        "Natural or horizontal visibility graph, or quantile graph.",
        metavar="wnvg|whvg|qg",
    ),
    option("series", str, "The series to use; else the first.", "--series", "--id", metavar="ID"),
    QUANTILES,
    option(
        "out",
        str,
        "A .graphml file, an edge list (.csv, .tsv, .parquet) or a picture (.png, .svg, .pdf);"
        " else GraphML in netf-out/.",
        metavar="FILE",
    ),
    *COMPUTING,
    *READING,
)
def graph(source: Input, **options: Any) -> None:
    """Write or draw the graph of one series."""
    from netf_cli.commands.graph import run

    say_all(run(configure(source, options)))

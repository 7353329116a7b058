from typing import Any

from netf_cli.cli.options import Input, configure, reworded, takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, READING

_OUT = reworded(
    "out",
    "A .graphml file, an edge list (.csv, .tsv, .parquet) or a picture (.png, .svg, .pdf);"
    " else GraphML in netf-out/.",
)


@takes("kind", "series", _OUT, *COMPUTING, *READING)
def graph(source: Input, **options: Any) -> None:
    """Write or draw the graph of one series."""
    from netf_cli.commands.graph import run

    say_all(run(configure(source, options)))

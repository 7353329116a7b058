from typing import Annotated, Any

import typer

from netf_cli.cli.options import COMPUTING, OUT_TABLE, option, takes
from netf_cli.cli.terminal import say_all


@takes(
    option(
        "dgp",
        list[str],
        "Processes, joined by commas; all is the NetF paper's eleven: wn, ar1-negative,"
        " ar1-positive, ar2, arima, arfima, setar, hmm, garch, egarch-logvar, inar."
        " There are also egarch, cbf and synthetic-control.",
        metavar="NAMES",
    ),
    option("n", int, "Series of each process."),
    option(
        "T",
        int,
        "Points in each series; else as published: 10,000 for the eleven.",
        "--T",
        "--length",
    ),
    OUT_TABLE,
    *COMPUTING,
)
def simulate(
    config: Annotated[
        str | None,
        typer.Argument(metavar="CONFIG", help="A YAML config, which can set parameters."),
    ] = None,
    **options: Any,
) -> None:
    """Generate series from known processes.

    Writes a table with the columns id, label, t and value.
    """
    from netf_cli.commands.config import load_config
    from netf_cli.commands.simulate import run

    say_all(run(load_config(config, **options)))

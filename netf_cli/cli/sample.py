from typing import Any

from netf_cli.cli.options import Input, configure, reworded, takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, READING

_RHO = reworded("rho", "Share of the points to drop, from 0 to under 1; else a quarter.")


@takes(_RHO, "points", "error", "band", "out", "plot", *COMPUTING, *READING)
def sample(source: Input, **options: Any) -> None:
    """Keep the points that best trace each series.

    Takes one of --rho, --points and --error. Writes id, label (if any), t and value of the kept
    points, and prints the error.
    """
    from netf_cli.commands.sample import run

    say_all(run(configure(source, options)))

from typing import Any

from netf_cli.cli.options import (
    BAND,
    COMPUTING,
    OUT_TABLE,
    READING,
    Input,
    configure,
    option,
    takes,
)
from netf_cli.cli.terminal import say_all


@takes(
    option("rho", float, "Share of the points to drop, from 0 to under 1; else a quarter."),
    option("points", int, "Points to keep of each series."),
    option("error", float, "Keep the fewest points within this root mean square error."),
    BAND,
    OUT_TABLE,
    option("plot", str, "Also draw the kept points, to a .png, .svg or .pdf.", metavar="FILE"),
    *COMPUTING,
    *READING,
)
def sample(source: Input, **options: Any) -> None:
    """Keep the points that best trace each series.

    Takes one of --rho, --points and --error. Writes id, label (if any), t and value of the kept
    points, and prints the error.
    """
    from netf_cli.commands.sample import run

    say_all(run(configure(source, options)))

from typing import Annotated, Any

import typer

from netf_cli.cli.options import (
    COMPUTING,
    DISTANCE,
    INPUT_HELP,
    OUT_FOLDER,
    READING,
    REPORT,
    configure,
    option,
    takes,
)
from netf_cli.cli.terminal import say_all


@takes(
    option("predict", str, "Learn from all of INPUT, and label these series.", metavar="FILE"),
    option(
        "leave_one_out",
        bool,
        "Test each series against all others, even with a split.",
        "--leave-one-out/--no-leave-one-out",
    ),
    OUT_FOLDER,
    REPORT,
    *DISTANCE,
    option("neighbors", int, "Nearest series that vote.", "--neighbors", "--k"),
    *COMPUTING,
    *READING,
)
def classify(
    source: Annotated[str | None, typer.Argument(metavar="INPUT", help=INPUT_HELP)] = None,
    **options: Any,
) -> None:
    """Learn labels from series, and predict them.

    Writes predictions.csv, scores.csv and report.html. Tests on the TEST part where INPUT has a
    TRAIN/TEST split, else by leave-one-out. Learns from features, unless --dist or --rho asks for
    nearest neighbours. Without INPUT, runs the eight data sets of Fuad (2016).
    """
    from netf_cli.commands.classify import run

    say_all(run(configure(source, options)))

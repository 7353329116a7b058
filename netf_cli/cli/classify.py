from typing import Any

from netf_cli.cli.options import OUT_FOLDER, OptionalInput, configure, takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, DISTANCE, READING


@takes(
    "predict", "leave_one_out", OUT_FOLDER, "report", *DISTANCE, "neighbors", *COMPUTING, *READING
)
def classify(source: OptionalInput = None, **options: Any) -> None:
    """Learn labels from series, and predict them.

    Writes predictions.csv, scores.csv and report.html. Tests on the TEST part where INPUT has a
    TRAIN/TEST split, else by leave-one-out. Learns from features, unless --dist or --rho asks for
    nearest neighbours. Without INPUT, runs the eight data sets of Fuad (2016).
    """
    from netf_cli.commands.classify import run

    say_all(run(configure(source, options)))

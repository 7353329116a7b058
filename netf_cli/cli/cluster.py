from typing import Any

from netf_cli.cli.options import OUT_FOLDER, Input, configure, takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, DISTANCE, READING


@takes(
    "k",
    "method",
    OUT_FOLDER,
    "report",
    "set",
    *DISTANCE,
    "starts",
    "repetitions",
    *COMPUTING,
    *READING,
)
def cluster(source: Input, **options: Any) -> None:
    """Group similar series.

    Writes assignments.csv, scores.csv and report.html. Labels, if any, set the default k and
    score the result; they never shape the clusters.
    """
    from netf_cli.commands.cluster import run

    say_all(run(configure(source, options)))

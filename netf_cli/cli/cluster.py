from typing import Any

from netf_cli.cli.options import (
    COMPUTING,
    DISTANCE,
    FEATURES,
    OUT_FOLDER,
    READING,
    REPORT,
    Input,
    configure,
    option,
    takes,
)
from netf_cli.cli.terminal import say_all


@takes(
    option(
        "k",
        str,
        "Clusters; else as many as the labels' classes, or auto without labels.",
        metavar="N|auto",
    ),
    option(
        "method",
        str,
        "views fuses several views of the series; paper is the NetF paper's protocol, implied by"
        " --set; kmeans works under a distance, and is implied by --dist or --rho. Else views.",
        metavar="views|paper|kmeans",
    ),
    OUT_FOLDER,
    REPORT,
    *FEATURES,
    *DISTANCE,
    option("starts", int, "Starts of each k-means run; else the method's own number."),
    option("repetitions", int, "Runs that the paper method's scores are the mean of."),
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

from typing import Annotated, Any

import typer

from netf_cli.cli.options import OUT_FOLDER, takes
from netf_cli.cli.terminal import say
from netf_cli.commands.config import COMPUTING

CHECK_FAILED = 1

_ONLY = "Tables or figures, joined by commas: netf_table_3, fuad_table_1, ...; or netf, or fuad."
_DATASETS = "Compute only these data sets' rows; names joined by commas."
_QUICK = "Run on small generated series. Needs no data, and is not compared with the papers."
_CHECK = "Recompute without the cache, and exit with 1 if a cell differs from netf's own baseline."


@takes(OUT_FOLDER, *COMPUTING)
def reproduce(
    only: Annotated[list[str] | None, typer.Option(metavar="NAMES", help=_ONLY)] = None,
    datasets: Annotated[list[str] | None, typer.Option(metavar="NAMES", help=_DATASETS)] = None,
    quick: Annotated[bool, typer.Option("--quick", help=_QUICK)] = False,
    check: Annotated[bool, typer.Option("--check", help=_CHECK)] = False,
    **options: Any,
) -> None:
    """Compute the tables and figures of both papers.

    Writes each table, comparison.csv and report.html, which set our results beside those of Silva
    et al. (2022) and Fuad (2016). A data set that cannot be had is named, and the rest still runs.
    """
    from netf_cli.commands.reproduce import reproduce
    from netf_cli.commands.selection import Selection

    if not reproduce(Selection.of(only, datasets, quick), check, options, say):
        raise typer.Exit(CHECK_FAILED)

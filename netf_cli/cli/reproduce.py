from typing import Any

import click

from netf_cli.cli.options import OUT_FOLDER, Command
from netf_cli.cli.terminal import say
from netf_cli.commands.config import COMPUTING

CHECK_FAILED = 1

_ONLY = "Tables or figures, joined by commas: netf_table_3, fuad_table_1, ...; or netf, or fuad."
_DATASETS = "Compute only these data sets' rows; names joined by commas."
_QUICK = "Run on small generated series. Needs no data, and is not compared with the papers."
_CHECK = "Recompute without the cache, and exit with 1 if a cell differs from netf's own baseline."


@click.command(cls=Command, settings=[OUT_FOLDER, *COMPUTING])
@click.option("--only", multiple=True, metavar="NAMES", help=_ONLY)
@click.option("--datasets", multiple=True, metavar="NAMES", help=_DATASETS)
@click.option("--quick", is_flag=True, help=_QUICK)
@click.option("--check", is_flag=True, help=_CHECK)
def reproduce(
    only: tuple[str, ...], datasets: tuple[str, ...], quick: bool, check: bool, **options: Any
) -> None:
    """Compute the tables and figures of both papers.

    Writes each table, comparison.csv and report.html, which set our results beside those of Silva
    et al. (2022) and Fuad (2016). A data set that cannot be had is named, and the rest still runs.
    """
    from netf_cli.commands.reproduce import reproduce
    from netf_cli.commands.selection import Selection

    if not reproduce(Selection.of(only, datasets, quick), check, options, say):
        click.get_current_context().exit(CHECK_FAILED)

from typing import Annotated

import typer

from netf_cli.cli.options import Command, Group
from netf_cli.cli.terminal import say_all

datasets = typer.Typer(
    cls=Group, help="List and fetch the benchmark data sets.", rich_markup_mode=None
)


@datasets.command("list", cls=Command)
def list_() -> None:
    """Show each data set, and whether it is on this machine."""
    from netf_cli.commands.datasets import listing

    say_all(listing())


@datasets.command(cls=Command)
def fetch(
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="As `list` shows them.")],
) -> None:
    """Download data sets that are not yet on this machine."""
    from netf_cli.commands.datasets import fetch_all

    say_all(fetch_all(names))

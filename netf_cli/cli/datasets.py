import click

from netf_cli.cli.options import Command, Group
from netf_cli.cli.terminal import say_all

datasets = Group("datasets", help="List and fetch the benchmark data sets.", no_args_is_help=False)


@datasets.command("list", cls=Command)
def list_() -> None:
    """Show each data set, and whether it is on this machine."""
    from netf_cli.commands.datasets import listing

    say_all(listing())


@datasets.command(cls=Command)
@click.argument("name", nargs=-1, required=True, help="As `list` shows them.")
def fetch(name: tuple[str, ...]) -> None:
    """Download data sets that are not yet on this machine."""
    from netf_cli.commands.datasets import fetch_all

    say_all(fetch_all(name))

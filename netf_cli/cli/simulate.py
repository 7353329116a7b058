from typing import Annotated, Any

import typer

from netf_cli.cli.options import takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING


@takes("dgp", "n", "T", "out", *COMPUTING)
def simulate(
    config: Annotated[
        str | None,
        typer.Argument(metavar="CONFIG", help="A YAML config, which can set parameters."),
    ] = None,
    **options: Any,
) -> None:
    """Generate series from known processes.

    Writes a table with the columns id, label, t and value.
    """
    from netf_cli.commands.config_file import load_config
    from netf_cli.commands.simulate import run

    say_all(run(load_config(config, **options)))

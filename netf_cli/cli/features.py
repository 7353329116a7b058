from typing import Any

from netf_cli.cli.options import Input, configure, takes
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, READING


@takes("set", "out", *COMPUTING, *READING)
def features(source: Input, **options: Any) -> None:
    """Describe each series by a row of features.

    Writes a table with the columns id, label, then the features.
    """
    from netf_cli.commands.features import run

    say_all(run(configure(source, options)))

from typing import Any

from netf_cli.cli.options import COMPUTING, FEATURES, OUT_TABLE, READING, Input, configure, takes
from netf_cli.cli.terminal import say_all


@takes(*FEATURES, OUT_TABLE, *COMPUTING, *READING)
def features(source: Input, **options: Any) -> None:
    """Describe each series by a row of features.

    Writes a table with the columns id, label, then the features.
    """
    from netf_cli.commands.features import run

    say_all(run(configure(source, options)))

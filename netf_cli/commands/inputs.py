"""A command's INPUT, and what is said of it."""

from collections.abc import Iterator, Sequence

from netf_cli.commands.config import Config
from netf_cli.commands.feature_file import refuse_features
from netf_cli.datasets import open_source
from netf_cli.errors import InputError
from netf_cli.io.reading import Reading


def opened(config: Config, source: str | None = None) -> Reading:
    """INPUT, or another source that is read in the same way."""
    if not (source := source or config.input):
        raise InputError(f"{config.path}: the key 'input' must name the series to read")
    reading = open_source(source, config.reading)
    if not config.layout:  # A layout declares the rows to be series.
        reading.screen = refuse_features
    return reading


def understood(reading: Reading, refused: Sequence[str] = ()) -> Iterator[str]:
    """The line on how the input was read, and one for each series left out."""
    yield reading.summary()
    for reason in (*reading.skipped, *refused):
        yield f"Skipped {reason}"

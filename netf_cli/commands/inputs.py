"""A command's INPUT, and what is said of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from netf_cli.commands.config import Config
from netf_cli.commands.feature_file import refuse_features
from netf_cli.datasets import open_source
from netf_cli.errors import InputError
from netf_cli.io.reading import Reading


def opened(config: Config, source: str | None = None, *, needs_groups: bool = False) -> Reading:
    """INPUT, or another source that is read in the same way."""
    if not (source := source or config.input):
        raise InputError(f"{config.path}: the key 'input' must name the series to read")
    reading = open_source(source, config.reading)
    reading.needs_groups = needs_groups
    if not config.layout:  # A layout declares the rows to be series.
        reading.screen = partial(refuse_features, config.group_column)
    return reading


def opened_alike(source: str, read_with: Mapping[str, Any] | None, config: Config) -> Reading:
    """New series, to be read as a model's own were."""
    return opened(replace(config, **read_with or {}), source)


def understood(reading: Reading, refused: Sequence[str] = ()) -> Iterator[str]:
    """The line on how the input was read, and one for each series left out."""
    yield reading.summary()
    for reason in (*reading.skipped, *refused):
        yield f"Skipped {reason}"

"""A command's INPUT, which holds series or a table of their features."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from netf_cli.commands.config import Config
from netf_cli.commands.feature_file import FeatureFile, feature_file
from netf_cli.datasets import CATALOGUE, open_source
from netf_cli.errors import InputError
from netf_cli.io.formats import naming
from netf_cli.io.formats.file import File
from netf_cli.io.formats.folders import files_at, pooled
from netf_cli.io.options import ReadOptions
from netf_cli.io.reading import Reading, standard_input


class Input:
    """A source that can be looked at more than once, even if it is a pipe."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._file: File | None = None
        if source == "-":
            with naming("standard input"):
                self._file = standard_input()
        elif Path(source).is_fifo():
            with naming(source):
                (self._file,) = files_at(Path(source))
        elif source not in CATALOGUE and Path(source).is_file():
            self._file = File(source, Path(source))

    @classmethod
    def of(cls, config: Config) -> "Input":
        if config.input is None:
            raise InputError(f"{config.path}: the key 'input' must name the series to read")
        return cls(config.input)

    def features(self, options: ReadOptions) -> FeatureFile | None:
        """None for series, which is what a layout declares the rows to be."""
        return feature_file(self._file, options) if self._file and not options.layout else None

    def series(self, options: ReadOptions) -> Reading:
        if table := self.features(options):
            name = table.profiles.source
            raise InputError(f"{name} holds features, not series; only netf cluster takes those")
        if (piped := self._file) and not piped.path:
            name = piped.source
            return Reading.of_raw(lambda: pooled([piped], name, options), options, name)
        return open_source(self._source, options)


def opened(config: Config) -> Reading:
    return Input.of(config).series(config.group(ReadOptions))


def understood(reading: Reading, refused: Sequence[str] = ()) -> Iterator[str]:
    """The line on how the input was read, and one for each series left out."""
    yield reading.summary()
    for reason in (*reading.skipped, *refused):
        yield f"Skipped {reason}"

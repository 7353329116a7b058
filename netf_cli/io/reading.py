"""Opening an input, and drawing its series in batches or all at once."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.io.formats import folders, naming
from netf_cli.io.formats.file import File, read_within_limits
from netf_cli.io.formats.folders import Screen
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.prepare.cleaning import cleaned
from netf_cli.io.prepare.windows import windows
from netf_cli.io.raw import BATCH_POINTS, Raw
from netf_cli.io.summary import Summary

MAX_HELD_POINTS = 2**30
"""For work that needs all series at once."""

Parts = Callable[["Reading"], Iterable[Collection]]


class Reading:
    """The series of one input. Nothing is read until they are asked for, and each time anew."""

    def __init__(
        self, parts: Parts, options: ReadOptions, source: str = "", paths: Iterable[Path] = ()
    ) -> None:
        self.paths = list(paths)
        """The files that it reads."""
        self.skipped: list[str] = []
        """A message for each series that `skip_bad` left out."""
        self.options = options
        self.screen: Screen | None = None
        """Sees the table of a single file before it is taken for series, and may refuse it."""
        self._parts, self._source = parts, source
        self._summary = Summary()

    @classmethod
    def of_raw(
        cls,
        raws: Callable[["Reading"], Iterable[Raw]],
        options: ReadOptions,
        source: str = "",
        paths: Iterable[Path] = (),
    ) -> "Reading":
        def parts(reading: Reading) -> Iterator[Collection]:
            checked = _consistent(raws(reading), source) if source else raws(reading)
            for raw, series in cleaned(checked, reading.options, reading.skipped):
                reading._summary.layouts[raw.layout] = None
                reading._summary.notes |= dict.fromkeys(raw.notes)
                yield series

        return cls(parts, options, source, paths)

    def batches(self) -> Iterator[Collection]:
        """Whole series, in order, about a million points at a time."""
        held: list[Collection] = []
        n_points = 0
        for part in self._checked():
            for chunk in part.chunks(BATCH_POINTS):
                held.append(chunk)
                n_points += chunk.data.size
                if 2 * n_points >= BATCH_POINTS:
                    yield self._joined(held)
                    held, n_points = [], 0
        if held:
            yield self._joined(held)

    def collection(self) -> Collection:
        held, n_points = [], 0
        for part in self._checked():
            held.append(part)
            n_points += part.data.size
            if n_points > MAX_HELD_POINTS:
                raise self._error(
                    f"there are more than {MAX_HELD_POINTS:,} points, the limit for work on all"
                    " series at once; `netf features` has no such limit"
                )
        whole = self._joined(held)
        return replace(whole, left_out=(*whole.left_out, *self.skipped))

    def summary(self) -> str:
        """What was understood, of the series drawn so far."""
        return self._summary.line(self._source, bool(self.options.window), len(self.skipped))

    def _checked(self) -> Iterator[Collection]:
        self._summary = Summary()
        self.skipped.clear()
        for part in self._parts(self):
            if self.options.frequency:
                part = replace(part, frequency=np.full(len(part), self.options.frequency))
            for series in windows(part, self.options, self.skipped):
                self._summary.add(series)
                yield series
        if not self._summary.n_series:
            if self.skipped:
                raise InputError(
                    f"no series is left after --skip-bad; the first: {self.skipped[0]}"
                )
            raise self._error("there are no series")

    def _joined(self, parts: list[Collection]) -> Collection:
        if any(part.frequency is not None for part in parts):
            parts = [
                replace(part, frequency=np.ones(len(part), np.int64))
                if part.frequency is None
                else part
                for part in parts
            ]
        if len({part.stamps.dtype.kind in "Mm" for part in parts if part.stamps is not None}) > 1:
            parts = [replace(part, stamps=None) for part in parts]
        return replace(Collection.concatenate(parts), source=self._source)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._source}: {cause}" if self._source else cause)


def _consistent(raws: Iterable[Raw], source: str) -> Iterator[Raw]:
    """The parts of a file or folder, which must be alike and must not share ids."""
    ids: list[pd.Series] = []
    for raw in raws:
        part = raw.series
        if not ids:
            first, channels, unlabelled = part.source, part.channels, part.labels is None
        if part.channels != channels:
            raise part.error(f"its channels {part.channels} differ from those of {first}")
        if (part.labels is None) != unlabelled:
            raise part.error(f"only one of this file and {first} has labels")
        ids.append(pd.Series(part.ids).astype(str))
        if len(ids) == 1:
            _check_distinct(ids[0], source)  # Most inputs have one part, and need not wait.
        yield raw
    if len(ids) > 1:
        _check_distinct(pd.concat(ids), source)


def _check_distinct(ids: pd.Series, source: str) -> None:
    # Rows without an id are a fault of their own, which --skip-bad can pass over.
    if len(repeated := ids[ids.duplicated() & (ids != "")]):
        raise InputError(f"{source}: two series have the id {repeated.iloc[0]!r}")


def standard_input() -> File:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("nothing is piped in")
    return File("standard input", content=read_within_limits(sys.stdin.buffer))


def open_input(source: str | Path, options: ReadOptions = DEFAULTS) -> Reading:
    """Open a file, a folder, a zip or, as `-`, standard input."""
    name = "standard input" if source == "-" else str(source)
    with naming(name):
        files = [standard_input()] if source == "-" else folders.files_at(Path(source))
    paths = dict.fromkeys(file.path for file in files if file.path)

    def raws(reading: Reading) -> Iterator[Raw]:
        return folders.pooled(files, name, reading.options, reading.screen)

    return Reading.of_raw(raws, options, name, paths)


def reading_of(collection: Collection, options: ReadOptions = DEFAULTS) -> Reading:
    """A reading of clean series that are already in memory."""
    return Reading(lambda _: [collection], options, collection.source)

"""Opening an input, and drawing its series in batches or all at once."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.collection import Collection, Windows
from netf_cli.errors import InputError, option
from netf_cli.io.formats import folders, naming
from netf_cli.io.formats.file import File, read_within_limits
from netf_cli.io.formats.folders import Screen
from netf_cli.io.groups import Doubt, grouped
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.prepare.spelling import Spellings
from netf_cli.io.prepare.stages import Stages
from netf_cli.io.raw import BATCH_POINTS, Raw
from netf_cli.io.summary import Summary
from netf_cli.io.table.columns import NONE
from netf_cli.io.time.clock import written
from netf_cli.io.time.dates import read_times

MAX_HELD_POINTS = 2**30
"""For work that needs all series at once."""

_Part = TypeVar("_Part")
Raws = Callable[["Reading"], Iterable[Raw]]

ROLES = ("layout", "id_column", "time_column", "label_column", "group_column", "value_columns")


class Reading:
    """The series of one input. Nothing is read until they are asked for, and each time anew."""

    def __init__(
        self, raws: Raws, options: ReadOptions, source: str = "", paths: Iterable[Path] = ()
    ) -> None:
        self.paths = list(paths)
        """The files that it reads."""
        self.options = options
        self.screen: Screen | None = None
        """Sees the table of a single file before it is taken for series, and may refuse it."""
        self.is_input = bool(self.paths or source)
        """Whether empty series are left out and labels tidied. An estimator's `X` stays whole."""
        self.needs_groups = True
        """Whether they are worth a question or, for batches, reading the input twice."""
        self._raws, self._source = raws, source
        self._summary = Summary()
        self._spellings = Spellings(options.label_case)
        self._pinned: dict[str, Any] = {}

    @classmethod
    def of_raw(
        cls, raws: Raws, options: ReadOptions, source: str = "", paths: Iterable[Path] = ()
    ) -> "Reading":
        """The parts of a named source are checked to be alike."""
        checked: Raws = lambda reading: _consistent(raws(reading), source)  # noqa: E731
        return cls(checked if source else raws, options, source, paths)

    @property
    def skipped(self) -> list[str]:
        """A line for each series, or run of windows, that has been left out so far."""
        return self._summary.skipped

    def spell_labels_as(self, known: Iterable[Any]) -> None:
        """For series whose labels are to be compared with those of another input."""
        self._spellings = Spellings(self.options.label_case, known)

    def raws(self) -> Iterator[Raw]:
        """The series as the input has them, before any preparing."""
        for number, raw in enumerate(_quietly(lambda: self._raws(self))):
            if not number:  # A TEST part need not have groups.
                _check_grouped(raw.series, self.options)
            self._pinned = self._pinned or dict(raw.pinned)
            are_exact = raw.has_exact_labels or not self.is_input
            yield replace(raw, series=self._spellings.unified(raw.series, are_exact))

    def pinned_options(self) -> dict[str, Any]:
        """Plain settings under which another file of this kind is read and prepared alike.

        The columns' roles and the dates' steps are among them once some series have been drawn.
        """
        passing = {"skip_bad", "group_column", *(ROLES if self._pinned else ())}
        given = {
            key: list(value) if isinstance(value, tuple) else value
            for key, setting in ReadOptions.declarations().items()
            if (value := getattr(self.options, key)) != setting.default and key not in passing
        }
        spacing = sorted(self._summary.spacing)
        return given | self._pinned | ({"spacing": spacing} if spacing else {})

    def batches(self) -> Iterator[Collection]:
        """Whole series, in order, about a million points at a time."""
        batches = self._batches()
        first = next(batches)
        if self.needs_groups and first.candidates and self._guesses_groups(first):
            # A batch may hold one person, or one class. So a first pass shows all of them.
            outlines = [*map(_without_points, chain([first], batches))]
            whole = self._grouped(self._joined(outlines))
            notes, done = self._summary.notes, 0
            for batch in self._batches() if outlines[1:] else [first]:
                group = None if whole.group is None else whole.group[done : done + len(batch)]
                done += len(batch)
                yield replace(batch, group=group, candidates=None)
            self._summary.notes = notes
            return
        # Their features go into one table, whose columns the first batch sets.
        for batch in chain([first], batches):
            group = _with_group(batch).group if first.group is not None else None
            yield replace(batch, group=group, candidates=None)

    def _batches(self) -> Iterator[Collection]:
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
        if doubt := self._spellings.doubt():
            raise self._error(doubt)
        whole = self._grouped(self._joined(held))
        read_with = (whole.read_with or {}) | self.pinned_options()
        return replace(
            whole, left_out=(*whole.left_out, *self.skipped), read_with=read_with or None
        )

    def summary(self) -> str:
        """What was understood, of the series drawn so far."""
        return self._summary.line(self._source, bool(self.options.window))

    def _guesses_groups(self, series: Collection) -> bool:
        return series.labels is not None and not (self.options.group_column or self.options.pinned)

    def _grouped(self, series: Collection) -> Collection:
        if self._guesses_groups(series):
            rule, are_paths = self.options.window_label, "id_column" not in self._pinned
            try:
                series, notes = grouped(series, rule, by_name=self.is_input, are_paths=are_paths)
                self._summary.notes |= dict.fromkeys(notes)
            except Doubt as doubt:
                if self.needs_groups and self.is_input:
                    raise self._error(str(doubt)) from None
        return replace(series, candidates=None)

    def _checked(self) -> Iterator[Collection]:
        self._summary = Summary()
        for series in _quietly(self._prepared):
            self._summary.add(series)
            yield series
        self._summary.notes |= dict.fromkeys(self._spellings.notes())
        if not self._summary.n_series:
            if self.skipped:
                after = f" after {option('skip_bad', True)}" * self.options.skip_bad
                raise InputError(f"no series is left{after}; the first: {self.skipped[0]}")
            raise self._error("there are no series")

    def _prepared(self) -> Iterable[Collection]:
        stages = Stages(self.options, self._summary, drops_empty=self.is_input)
        return stages.prepared(self.raws())

    def _joined(self, parts: list[Collection]) -> Collection:
        if any(part.frequency is not None for part in parts):
            parts = [
                replace(part, frequency=np.ones(len(part), np.int64))
                if part.frequency is None
                else part
                for part in parts
            ]
        if any(part.group is not None for part in parts):
            parts = [*map(_with_group, parts)]
        if _differ(part.stamps for part in parts if part.stamps is not None):
            parts = [replace(part, stamps=None) for part in parts]
        if _differ(part.windows.start for part in parts if part.windows):
            parts = [
                replace(part, windows=part.windows and _as_text(part.windows)) for part in parts
            ]
        return replace(Collection.concatenate(parts), source=self._source)

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._source}: {cause}" if self._source else cause)


def _quietly(parts: Callable[[], Iterable[_Part]]) -> Iterator[_Part]:
    """Without NumPy's warnings: what is infinite or undefined is refused in words of its own."""
    quiet = np.errstate(all="ignore")
    drawn = iter(quiet(parts)())
    while (part := quiet(next)(drawn, None)) is not None:
        yield part


def _check_grouped(series: Collection, options: ReadOptions) -> None:
    """Passed over, the option would leave the user sure of a test that never took place."""
    name = options.group_column
    if name and name != NONE and series.group is None and not options.pinned:
        raise series.error(f"it has no column {name!r} for {option('group_column').rstrip('=')}")


def _with_group(series: Collection) -> Collection:
    """A file that lacks the groups' column leaves its series alone, and the others grouped."""
    return replace(series, group=np.full(len(series), None)) if series.group is None else series


def _without_points(series: Collection) -> Collection:
    return replace(series, data=np.empty((0, 0)), times=None, stamps=None)


def _differ(times: Iterable[np.ndarray]) -> bool:
    """Whether these are not all numbers, all dates, or all text."""
    return len({one.dtype.kind.replace("i", "f") for one in times}) > 1


def _as_text(windows: Windows) -> Windows:
    """For files whose times are of different kinds, and must share a column."""
    return windows._replace(start=written(windows.start), end=written(windows.end))


def _consistent(raws: Iterable[Raw], source: str) -> Iterator[Raw]:
    """The parts of a file or folder, which must be alike and must not share ids."""
    ids: list[pd.Series] = []
    for raw in raws:
        part = raw.series
        if not ids:
            first, channels, unlabelled = part.source, part.channels, not _has_labels(part)
        if part.channels != channels:
            raise part.error(f"its channels {part.channels} differ from those of {first}")
        if _has_labels(part) == unlabelled:
            raise part.error(f"only one of this file and {first} has labels")
        ids.append(pd.Series(part.ids).astype(str))
        if len(ids) == 1:
            _check_distinct(ids[0], source)  # Most inputs have one part, and need not wait.
        yield raw
    if len(ids) > 1:
        _check_distinct(pd.concat(ids), source)


def _has_labels(series: Collection) -> bool:
    return series.labels is not None or series.point_labels is not None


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


class _Clean(Reading):
    """Series that have been read before. They pass as they are, unless more is asked."""

    def __init__(self, series: Collection, options: ReadOptions) -> None:
        super().__init__(lambda _: [_as_raw(series)], options, series.source)
        self._series = series

    def _grouped(self, series: Collection) -> Collection:
        return series

    def _prepared(self) -> Iterable[Collection]:
        series, options = self._series, self.options
        may_fill = options.missing == "interpolate" and series.times is not None
        changes = (options.duplicates, options.resample, options.transform, options.window)
        if (
            may_fill
            or any(changes)
            or options.label_case == "ignore"
            or series.point_labels is not None
        ):
            return super()._prepared()
        if options.frequency:
            series = replace(series, frequency=np.full(len(series), options.frequency))
        return [series] if len(series) else []


def _as_raw(series: Collection) -> Raw:
    if series.stamps is not None:
        stamps = series.stamps
        if stamps.dtype == object:  # Zoned times and times of day are kept as they were written.
            stamps, _ = read_times(pa.array(stamps), None)
        series = replace(series, stamps=stamps, times=None)
    return Raw(series, "", has_ids=True, has_exact_labels=True)


def reading_of(collection: Collection, options: ReadOptions = DEFAULTS) -> Reading:
    """A reading of clean series that are already in memory."""
    return _Clean(collection, options)


def warn_of_left_out(series: Collection) -> None:
    """For the caller of a public function, who sees no printed summary."""
    if lines := series.left_out:
        more = f" (and {len(lines) - 1:,} more, which netf.read lists in .left_out)" * (
            len(lines) > 1
        )
        warnings.warn(f"left out {lines[0]}{more}", stacklevel=3)

"""Several files as one input: a TRAIN and TEST pair, the parts of one table, or separate series."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.errors import InputError, option
from netf_cli.io.formats import FORMATS, Content, naming, read_file, series_in
from netf_cli.io.formats.file import File, check_sizes, read_within_limits, zip_members
from netf_cli.io.formats.partitions import stacked, with_keys
from netf_cli.io.groups import SPLITS, Clue
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table
from netf_cli.io.table import columns
from netf_cli.io.table.layout import LAYOUTS, ONE_SERIES, understand
from netf_cli.io.table.sample import Sample
from netf_cli.io.time.dates import DATE_ORDERS, possible_orders

Screen = Callable[[Table, str], None]

_NOT_DATA = ("readme", "license", "licence", "_success", "_metadata", "_common_metadata")
# The archives' other forms of a set: one channel, equal lengths, no missing values.
_COPIES = ("Dimension", "_eq", "_nmv")
_DATED_COLUMNS = 8  # the first ones, among which dates are looked for
_SPLITS = {"train", "test"}


def files_at(path: Path) -> list[File]:
    """The files to read, in order."""
    if path.is_dir():
        own = [File(str(one), one) for one in sorted(path.iterdir()) if one.is_file()]
        if any(_is_data(file) and _kind(file) != ".json" for file in own):
            return _data_files(own)
        results = {one.parent for one in path.glob("*/**/run.json")}  # Those are no class.
        below = sorted(
            one for one in path.rglob("*") if one.is_file() and one.parent not in results
        )
        return _data_files(
            [File(str(one), one, folders=one.relative_to(path).parts[:-1]) for one in below]
        )
    if not path.exists():
        raise InputError("no such file or folder")
    if path.suffix.lower() == ".zip":
        members = {member.filename: member for member in zip_members(path)}
        files = _data_files(
            [
                File(f"{path}/{name}", path, name, folders=PurePosixPath(name).parts[:-1])
                for name in sorted(members)
            ]
        )
        check_sizes([members[file.member] for file in files if file.member])
        return files
    if path.is_file():
        return [File(str(path), path)]
    with path.open("rb") as pipe:
        return [File(str(path), content=read_within_limits(pipe))]


def _data_files(found: list[File]) -> list[File]:
    """The files of data. They keep their `folders` only where these tell classes or partitions."""
    files = [file for file in found if _is_data(file)]
    # Beside other files, JSON describes the data: run.json, datapackage.json.
    files = [file for file in files if _kind(file) != ".json"] or files
    if not files:
        raise InputError(f"it holds no file that ends in {', '.join(filter(None, FORMATS))}")
    levels = map(set, zip(*(file.folders for file in files), strict=False))
    shared = [*takewhile(lambda names: len(names) == 1 and "=" not in min(names), levels)]
    is_flat = any(len(file.folders) == len(shared) for file in files)
    files = [
        replace(file, folders=() if is_flat else file.folders[len(shared) :]) for file in files
    ]
    return _split_pair(files) or sorted(files, key=_is_test)


def _is_test(file: File) -> bool:
    return bool(file.folders) and file.folders[0].lower() == "test"


def _is_data(file: File) -> bool:
    name = file.name
    is_hidden = any(
        part.startswith((".", "~$", "_temporary", "netf-out"))
        for part in (*file.folders, name.name)
    )
    if is_hidden or name.stem.lower() in _NOT_DATA:
        return False
    return name.suffix.lower() in FORMATS if name.suffix else file.split is not None


def _split_pair(files: list[File]) -> list[File]:
    """TRAIN then TEST, each in the first format of the table. Other files describe them."""
    order = list(FORMATS)
    parts = sorted((one for one in files if one.split), key=lambda one: order.index(_kind(one)))
    pair = {file.split: file for file in reversed(parts) if file.split}
    sets = sorted({name for name, _ in pair})
    sets = [name for name in sets if not name.startswith(tuple(sets[0] + end for end in _COPIES))]
    if len(sets) > 1:
        raise InputError(f"it holds several data sets ({', '.join(sets[:5])}); give one of them")
    return [pair[key] for name in sets for key in ((name, "TRAIN"), (name, "TEST")) if key in pair]


def _kind(file: File) -> str:
    return file.name.suffix.lower()


def pooled(
    files: list[File], source: str, options: ReadOptions, screen: Screen | None
) -> Iterator[Raw]:
    if all(any("=" in name for name in file.folders) for file in files):
        parts = [(file, with_keys(file, read_file(file, options))) for file in files]
        yield from series_in(stacked(parts), File(source), options)
    elif len(files) == 1:
        content = read_file(files[0], options)
        if screen and isinstance(content, Table):
            screen(content, files[0].source)
        yield from series_in(content, files[0], options)
    elif files[0].split:
        yield from _alike(_train_and_test(files, options))
    elif files[0].folders:
        yield from _alike(_by_class(files, options))
    else:
        contents = ((file, read_file(file, options)) for file in files)
        first = next(contents)
        if _is_long(*first, options):
            yield from series_in(stacked([first, *contents]), File(source), options)
        else:
            raws = _each_apart(files, chain([first], contents), options)
            yield from _alike(_named(raw, file.name.stem) for file, raw in raws)


def _each_apart(
    files: list[File], contents: Iterable[tuple[File, Content]], options: ReadOptions
) -> Iterator[tuple[File, Raw]]:
    """Where a file's dates may have the day or the month first, the other files decide."""

    @cache
    def shared() -> set[Any]:
        found = (_date_orders(read_file(file, options)) for file in files)
        return {*DATE_ORDERS}.intersection(*filter(None, found))

    for file, content in contents:
        is_open = not options.date_order and len(_date_orders(content)) > 1 and len(shared()) == 1
        own = replace(options, date_order=min(shared())) if is_open else options
        if isinstance(content, Table):
            content = replace(content, is_one_of_many=True)
        yield from ((file, raw) for raw in series_in(content, file, own))


def _date_orders(content: Content) -> set[str]:
    first_columns = content.head.columns[:_DATED_COLUMNS] if isinstance(content, Table) else []
    return next(filter(None, map(possible_orders, first_columns)), set())


def _train_and_test(files: list[File], options: ReadOptions) -> Iterator[Raw]:
    train = list(series_in(read_file(files[0], options), files[0], options))
    if train[0].layout == LAYOUTS["long"]:  # A few ids need not show what many did.
        options = replace(options, **train[0].pinned)
    splits = [train, list(series_in(read_file(files[1], options), files[1], options))]
    train_ids, test_ids = (np.concatenate([raw.series.ids for raw in raws]) for raws in splits)
    clash = pd.Index(train_ids).isin(test_ids).any()
    numbered = np.array_equal(train_ids, np.arange(len(train_ids))) and test_ids[0] == 0
    for raws, name in zip(splits, ("TRAIN", "TEST"), strict=True):
        for raw in raws:
            series = replace(raw.series, is_test=np.full(len(raw.series), name == "TEST"))
            if numbered and not raw.has_ids:
                series = replace(series, ids=series.ids + len(train_ids) * (name == "TEST"))
            elif clash:
                series = replace(series, ids=_prefixed(name, series.ids))
            yield replace(raw, series=series)


def _by_class(files: list[File], options: ReadOptions) -> Iterator[Raw]:
    """A folder for each class, which may lie in `train` and `test`, and hold one for each group."""
    is_split = {file.folders[0].lower() for file in files} == _SPLITS
    contents = ((file, read_file(file, options)) for file in files)
    for file, raw in _each_apart(files, contents, options):
        if raw.layout == LAYOUTS["columns"] and not options.layout:
            raise raw.series.error(
                "its columns may be the channels of one recording, or series of their own;"
                f" choose with {option('layout', 'channels')} or {option('layout', 'columns')}"
            )
        path = "/".join((*file.folders, file.name.stem))
        series, notes = _named(replace(raw, has_ids=False), path).series, raw.notes
        label, *within = file.folders[is_split:] or ("",)
        if is_split:
            series = replace(series, is_test=np.full(len(series), _is_test(file)))
        pinned = dict(raw.pinned)
        if label and not _has_own_labels(raw, label, options):
            if not options.label_column and (unused := pinned.pop("label_column", None)):
                notes += (f"the folders are the labels, not {option('label_column', unused)}",)
            series = replace(series, labels=np.full(len(series), label, object), point_labels=None)
        for folder in [one for one in within if not re.fullmatch(SPLITS, one.lower())][:1]:
            offered = {(Clue.FOLDER, "folders"): np.full(len(series), folder, object)}
            series = replace(series, candidates=(series.candidates or {}) | offered)
        yield replace(raw, series=series, notes=notes, pinned=pinned)


def _has_own_labels(raw: Raw, folder: str, options: ReadOptions) -> bool:
    """Whether a column's labels, or none, replace the folder's: by choice, or as it is a person."""
    is_person = columns.is_numbered_subject(folder)
    is_labelled = raw.series.labels is not None or raw.series.point_labels is not None
    return options.label_column == columns.NONE or (
        is_labelled and bool(options.label_column or is_person)
    )


def _alike(raws: Iterable[Raw]) -> Iterator[Raw]:
    """The parts with their channels in one order, and their labels all text or all numbers."""
    raws = iter(raws)
    held = [next(raws)]
    first = held[0].series
    if first.labels is not None and first.labels.dtype != object:
        held += raws  # A later file may yet show them to be text.
    as_text = any(
        raw.series.labels is not None and raw.series.labels.dtype == object for raw in held
    )
    for raw in chain(held, raws):
        series = raw.series
        if series.channels != first.channels and sorted(series.channels) == sorted(first.channels):
            order = [series.channels.index(name) for name in first.channels]
            series = replace(series, data=series.data[order], channels=first.channels)
        if as_text and series.labels is not None and series.labels.dtype != object:
            series = replace(series, labels=series.labels.astype(str).astype(object))
        yield replace(raw, series=series)


def _prefixed(prefix: str, ids: np.ndarray) -> np.ndarray:
    return (f"{prefix}/" + pd.Series(ids).astype(str)).to_numpy()


def _named(raw: Raw, name: str) -> Raw:
    """A file's only series takes its name, and several without ids get it before theirs."""
    if raw.layout in (ONE_SERIES, LAYOUTS["channels"]) and len(raw.series) == 1:
        return replace(raw, series=replace(raw.series, ids=np.array([name], object)))
    return (
        raw
        if raw.has_ids
        else replace(raw, series=replace(raw.series, ids=_prefixed(name, raw.series.ids)))
    )


def _is_long(file: File, content: Content, options: ReadOptions) -> bool:
    with naming(file.source):
        plan = isinstance(content, Table) and understand(Sample(content, options))
        return bool(plan and plan.ids and plan.layout in ("long", "channels"))

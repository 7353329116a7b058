"""Several files as one input: a TRAIN and TEST pair, the parts of one table, or separate series."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.errors import InputError
from netf_cli.io.formats import FORMATS, naming, read_file, series_in
from netf_cli.io.formats.file import File, check_sizes, read_within_limits, zip_members
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table
from netf_cli.io.table.layout import ONE_SERIES, understand

Screen = Callable[[Table, str], None]

_NOT_DATA = ("readme", "license", "licence", "_success", "_metadata", "_common_metadata")


def files_at(path: Path) -> list[File]:
    """The files to read, in order."""
    if path.is_dir():
        return _data_files([File(str(one), one) for one in sorted(path.iterdir()) if one.is_file()])
    if not path.exists():
        raise InputError("no such file or folder")
    if path.suffix.lower() == ".zip":
        members = {member.filename: member for member in zip_members(path)}
        files = _data_files([File(f"{path}/{name}", path, name) for name in sorted(members)])
        check_sizes([members[file.member] for file in files if file.member])
        return files
    if path.is_file():
        return [File(str(path), path)]
    with path.open("rb") as pipe:
        return [File(str(path), content=read_within_limits(pipe))]


def _data_files(found: list[File]) -> list[File]:
    files = [file for file in found if _is_data(file)]
    # Beside other files, JSON describes the data: run.json, datapackage.json.
    files = [file for file in files if _kind(file) != ".json"] or files
    if not files:
        raise InputError(f"it holds no file that ends in {', '.join(filter(None, FORMATS))}")
    return _split_pair(files) or files


def _is_data(file: File) -> bool:
    name = file.name
    if name.name.startswith((".", "~$")) or name.stem.lower() in _NOT_DATA:
        return False
    return name.suffix.lower() in FORMATS if name.suffix else file.split is not None


def _split_pair(files: list[File]) -> list[File]:
    """TRAIN then TEST, each in the first format of the table. Other files describe them."""
    order = list(FORMATS)
    parts = sorted((one for one in files if one.split), key=lambda one: order.index(_kind(one)))
    pair = {file.split: file for file in reversed(parts) if file.split}
    # The multivariate archive also has a file for each channel: BasicMotionsDimension1_TRAIN.
    sets = sorted({name for name, _ in pair})
    sets = [name for name in sets if not name.startswith(f"{sets[0]}Dimension")]
    if len(sets) > 1:
        raise InputError(f"it holds several data sets ({', '.join(sets[:5])}); give one of them")
    return [pair[key] for name in sets for key in ((name, "TRAIN"), (name, "TEST")) if key in pair]


def _kind(file: File) -> str:
    return file.name.suffix.lower()


def pooled(
    files: list[File], source: str, options: ReadOptions, screen: Screen | None
) -> Iterator[Raw]:
    if len(files) == 1:
        content = read_file(files[0], options)
        if screen and isinstance(content, Table):
            screen(content, files[0].source)
        yield from series_in(content, files[0], options)
    elif files[0].split:
        yield from _train_and_test(files, options)
    else:
        contents = ((file, read_file(file, options)) for file in files)
        first = next(contents)
        if _is_long(*first, options):
            tables = [first, *contents]
            yield from series_in(_stacked(tables), File(source), options)
        else:
            for file, content in chain([first], contents):
                yield from _named_by_file(series_in(content, file, options), file.name)


def _train_and_test(files: list[File], options: ReadOptions) -> Iterator[Raw]:
    splits = [list(series_in(read_file(file, options), file, options)) for file in files]
    train_ids, test_ids = (np.concatenate([raw.series.ids for raw in raws]) for raws in splits)
    clash = pd.Index(train_ids).isin(test_ids).any()
    numbered = np.array_equal(train_ids, np.arange(len(train_ids))) and test_ids[0] == 0
    labels = [raw.series.labels for raw in chain(*splits) if raw.series.labels is not None]
    mixed = len({one.dtype == object for one in labels}) > 1
    for raws, name in zip(splits, ("TRAIN", "TEST"), strict=True):
        for raw in raws:
            series = replace(raw.series, is_test=np.full(len(raw.series), name == "TEST"))
            if numbered and not raw.has_ids:
                series = replace(series, ids=series.ids + len(train_ids) * (name == "TEST"))
            elif clash:
                series = replace(series, ids=_prefixed(name, series.ids))
            if mixed and series.labels is not None:
                series = replace(series, labels=series.labels.astype(str).astype(object))
            yield replace(raw, series=series)


def _prefixed(prefix: str, ids: np.ndarray) -> np.ndarray:
    return (f"{prefix}/" + pd.Series(ids).astype(str)).to_numpy()


def _named_by_file(raws: Iterator[Raw], name: PurePosixPath) -> Iterator[Raw]:
    for raw in raws:
        if raw.layout == ONE_SERIES:
            raw = replace(raw, series=replace(raw.series, ids=np.array([name.stem], object)))
        elif not raw.has_ids:
            raw = replace(raw, series=replace(raw.series, ids=_prefixed(name.stem, raw.series.ids)))
        yield raw


def _is_long(file: File, content: object, options: ReadOptions) -> bool:
    with naming(file.source):
        return isinstance(content, Table) and understand(content, options).layout == "long"


def _stacked(contents: list[tuple[File, Table | Iterator[Raw]]]) -> Table:
    """The parts of one long table: a series may go on from one file to the next."""
    first_file, first = contents[0]
    assert isinstance(first, Table)
    names, tables = first.head.column_names, []
    for file, table in contents:
        if not isinstance(table, Table) or table.head.column_names != names:
            raise InputError(f"{file.source}: its columns differ from those of {first_file.source}")
        tables.append(table)
    types = [{table.head.field(one).type for table in tables} for one in range(len(names))]
    common = [kinds.pop() if len(kinds) == 1 else pa.string() for kinds in types]

    def chunks(columns: list[int]) -> Iterator[pa.Table]:
        schema = pa.schema([(names[one], common[one]) for one in columns])
        return (chunk.cast(schema) for table in tables for chunk in table.chunks(columns))

    everything = list(range(len(names)))
    if not any(table.streams for table in tables):
        return Table.of(pa.concat_tables(chunks(everything)), notes=first.notes)
    return Table(first.head, sum(table.n_rows for table in tables), chunks, streams=True)

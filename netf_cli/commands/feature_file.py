"""Tables that `netf features` wrote. Read as series, their rows would give nonsense in silence."""

import gzip
import re
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import IO, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.features import SETS
from netf_cli.features.columns import meanings
from netf_cli.io.formats import read_file
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table, equal_lengths, not_a_number
from netf_cli.io.table import cells, columns

_START_BYTES = 1 << 14
_SHEET_TEXT = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml")
_FIRST_FEATURE = re.compile(r"\bid\W+(?:label\W+)?([^,;\t\"\r]+)")


class FeatureFile(NamedTuple):
    features: pd.DataFrame
    meanings: dict[str, str]
    profiles: Collection
    """The scaled rows as series, which is what a report can draw."""


def feature_file(file: File, options: ReadOptions) -> FeatureFile | None:
    """The features in `file`, if it holds nothing but ids, labels and features."""
    # A look at the first bytes spares a file of series from being read twice.
    header = _header(file)
    first = _FIRST_FEATURE.search(header)
    if not (first and "_" in header and _meaning(first[1])):
        return None
    if not isinstance(table := read_file(file, options), Table):
        return None
    names = table.head.column_names
    words = {
        name: _meaning(name)
        for name in names
        if name not in ("id", "label") and not columns.is_index(name)
    }
    if "id" not in names or not words or not all(words.values()):
        return None
    if not table.n_rows or len(set(names)) < len(names):
        raise InputError(f"{file.source}: a table of features needs rows, and distinct names")
    return _parsed(pa.concat_tables(table.chunks(list(range(len(names))))), words, file.source)


def _parsed(table: pa.Table, words: dict[str, str], source: str) -> FeatureFile:
    from netf_cli.cluster.paper import min_max

    ids, values = cells.names(table["id"]), {}
    for name in words:
        values[name], text_rows = cells.numbers(table[name])
        for row in text_rows:
            cause = not_a_number(table[name][row], name)
            raise InputError(f"{source}: series {str(ids[row])!r}: {cause}")
    features = pd.DataFrame(values, ids)
    if len(repeated := ids[features.index.duplicated()]):
        raise InputError(f"{source}: two series have the id {str(repeated[0])!r}")
    labelled = "label" in table.column_names and not cells.is_blank(table["label"], [""]).all()
    scaled = min_max(features).reindex(columns=features.columns).fillna(0).to_numpy()
    profiles = equal_lengths(
        np.ascontiguousarray(scaled)[np.newaxis],
        ids=ids,
        labels=cells.names(table["label"]) if labelled else None,
        source=source,
    )
    return FeatureFile(features, words, profiles)


@cache
def _known() -> dict[str, str]:
    return {column: words for name in SETS for column, words in meanings(name).items()}


def _meaning(column: str) -> str:
    parts = column.split("_")  # A channel's or a set's name may stand in front.
    endings = ("_".join(parts[start:]) for start in range(len(parts)))
    return next((_known()[ending] for ending in endings if ending in _known()), "")


def _header(file: File) -> str:
    """Text that starts with the first column names. What is damaged is left to the reader."""
    with (
        suppress(OSError, ValueError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile),
        file.path.open("rb") if file.path else BytesIO(file.content) as stream,
    ):
        return _start(stream).decode(errors="replace")
    return ""


def _start(stream: IO[bytes]) -> bytes:
    signature = stream.read(4)
    stream.seek(0)
    if signature == b"PAR1":
        from pyarrow.parquet import read_schema

        # pandas stores a frame's index, the ids, after its columns.
        return ",".join(sorted(read_schema(stream).names, key=lambda name: name != "id")).encode()
    if signature == b"PK\x03\x04":
        with zipfile.ZipFile(stream) as book:
            parts = [book.open(name) for name in _SHEET_TEXT if name in book.namelist()]
            return re.sub(rb"<[^>]*>", b",", b"".join(part.read(_START_BYTES) for part in parts))
    text = gzip.GzipFile(fileobj=stream) if signature.startswith(b"\x1f\x8b") else stream
    return text.readline(_START_BYTES).rstrip()

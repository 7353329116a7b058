"""The first stage: bytes to a table or to raw series.

Each format is a module with `read(file, options)`, loaded when it is needed.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from json import JSONDecodeError

import numpy as np
import pyarrow as pa

from netf_cli.errors import InputError
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table, without_sentinels
from netf_cli.io.table.layout import LAYOUTS
from netf_cli.io.table.series import table_series

# Of a data set that comes in several forms, the one listed first is read.
FORMATS = {
    ".tsv": "delimited",
    ".ts": "ts",
    ".txt": "delimited",
    ".csv": "delimited",
    ".arff": "arff",
    ".tsf": "tsf",
    ".parquet": "parquet",
    ".pq": "parquet",
    ".npy": "npy",
    ".npz": "npz",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".dat": "delimited",
    "": "delimited",
}

# For standard input and for names that say nothing: how each format starts.
_SIGNATURES = {
    rb"\APAR1": "parquet",
    rb"\A\x93NUMPY": "npy",
    rb"(?s)\APK\x03\x04.{,300}\.npy": "npz",
    rb"\APK\x03\x04": "workbook",
    rb'\A[\xef\xbb\xbf\s]*(\{\s*"|\[\s*[\[{])': "json",
    rb"(?i)@(problemname|classlabel|targetlabel)": "ts",
    rb"(?i)@frequency": "tsf",
    rb"(?i)@relation": "arff",
}

Content = Table | Iterator[Raw]


def read_file(file: File, options: ReadOptions) -> Content:
    with naming(file.source):
        suffix = file.name.suffix.lower()
        if suffix and suffix in FORMATS:
            module = FORMATS[suffix]
        else:
            file = replace(file, content=file.read())
            module = _by_content(file.content[:65_536])
        return import_module(f"{__name__}.{module}").read(file, options)


def series_in(content: Content, file: File, options: ReadOptions) -> Iterator[Raw]:
    with naming(file.source):
        if isinstance(content, Table):
            options = options if content.has_header else options.without_names()
            content = table_series(content, options, in_split=file.split is not None)
        for raw in content:
            if raw.layout == LAYOUTS["channels"] and len(raw.series) == 1:
                raw = replace(
                    raw, series=replace(raw.series, ids=np.array([file.name.stem], object))
                )
            raw = replace(raw, has_exact_labels=file.name.suffix.lower() in (".ts", ".arff"))
            yield without_sentinels(raw, options).named(file.source)


def _by_content(start: bytes) -> str:
    return next((name for mark, name in _SIGNATURES.items() if re.search(mark, start)), "delimited")


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Make what goes wrong in reading one line that starts with the file's name."""
    try:
        yield
    except InputError as problem:
        raise InputError(f"{source}: {problem}") from None
    except (OSError, UnicodeError, JSONDecodeError, pa.ArrowException) as problem:
        cause = getattr(problem, "strerror", None) or repr(str(problem))
        raise InputError(f"{source}: cannot be read: {cause}") from None

"""`netf inspect`: what was understood, also of an input that the other commands would refuse."""

from collections.abc import Iterator
from itertools import groupby

import pandas as pd

from netf_cli.commands.config import READING, Config
from netf_cli.commands.feature_file import HoldsFeatures
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.running import using
from netf_cli.errors import InputError, one_line, shortened
from netf_cli.io.prepare.survey import survey
from netf_cli.io.raw import Raw

_MOST_LINES = 12
_LONG_RUN = 8  # of columns with one role, which share a line
_WIDEST = 40
_RANGE = ["lowest", "highest"]
_TROUBLES = {"gaps": "missing values", "absent": "absent rows", "repeats": "repeated times"}


def run(config: Config) -> Iterator[str]:
    config = yield from using(config, ("input", *READING), "netf inspect")
    reading = opened(config, needs_groups=True)
    tables: list[pd.DataFrame] = []
    try:
        for raw in reading.raws():
            if not tables:
                yield from _columns(raw)
            tables.append(survey(raw, reading.options))
    except HoldsFeatures as found:
        n_series, n_features = found.table.features.shape
        yield f"{config.input}: a table of {n_features:,} features of {n_series:,} series"
        return
    yield from _series(pd.concat(tables, ignore_index=True))
    yield ""
    try:
        for _ in reading.batches():
            pass
    except InputError as problem:
        yield f"The other commands would stop here: {problem}"
    else:
        yield from _shortened([*understood(reading)])


def _columns(raw: Raw) -> Iterator[str]:
    yield "; ".join([f"{raw.series.source}: {raw.layout}", *map(one_line, raw.notes)])
    rows = []
    for role, run in groupby(enumerate(raw.columns, 1), key=lambda column: column[1][1]):
        named = [(f"{number}", name) for number, (name, _) in run]
        if len(named) > _LONG_RUN:
            (first, first_name), (last, last_name) = named[0], named[-1]
            named = [(f"{first}-{last}", f"{first_name} ... {last_name}")]
        rows += [(*column, role) for column in named]
    if rows:
        yield ""
        yield from _aligned(pd.DataFrame(rows, columns=["column", "name", "role"]))


def _series(table: pd.DataFrame) -> Iterator[str]:
    """The first series; where there are many, first those with something to put right."""
    is_troubled = table[[*_TROUBLES]].any(axis=1) | (table["fault"] != "")
    shown = table.loc[is_troubled.sort_values(ascending=False, kind="stable").index[:_MOST_LINES]]
    shown = shown.sort_index().rename(columns={"id": "series"})
    words = [name for name in ("start", "end", "step") if shown[name].any()]
    faults = ["fault"] if shown["fault"].any() else []
    yield ""
    shown[_RANGE] = shown[_RANGE].map("{:.6g}".format, na_action="ignore").fillna("")
    yield from _aligned(shown[["series", "points", *words, *_RANGE, *_TROUBLES, *faults]])
    if len(table) > len(shown):
        yield f"... and {len(table) - len(shown):,} more series"
    counts = [f"{words} {table[name].sum():,}" for name, words in _TROUBLES.items()]
    yield f"In all: series {len(table):,}, points {table['points'].sum():,}, {', '.join(counts)}"
    if longest := table["longest_absent"].max():
        yield f"The longest run of absent rows: {longest:,}"


def _aligned(table: pd.DataFrame) -> Iterator[str]:
    """Text to the left and numbers to the right, under their names."""
    by_column = []
    for name, column in table.items():
        is_count = name != "series" and column.dtype.kind == "i"
        justified = str.rjust if is_count or name in _RANGE else str.ljust
        texts = [
            name,
            *(
                f"{cell:,}" if is_count else shortened(" ".join(str(cell).split()))
                for cell in column
            ),
        ]
        width = min(_WIDEST, max(map(len, texts)))
        by_column.append([justified(text, width) for text in texts])
    return ("  ".join(row).rstrip() for row in zip(*by_column, strict=True))


def _shortened(lines: list[str]) -> Iterator[str]:
    yield from lines[:_MOST_LINES]
    if len(lines) > _MOST_LINES:
        yield f"... and {len(lines) - _MOST_LINES:,} more skipped"

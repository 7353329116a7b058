"""What a format hands on: a table still to be understood, or series still to be checked."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.errors import option
from netf_cli.io.options import ReadOptions
from netf_cli.io.table.cells import FLAGGED, SHEET_ERROR, sentinels

BATCH_POINTS = 1_000_000
HEAD_ROWS = 50_000
_NAMED = 5

Faults = dict[int, str]
"""What is wrong with a series, by its index."""


@dataclass(frozen=True)
class Table:
    """Named columns, which need not fit in memory."""

    head: pa.Table
    """The first rows, from which the layout is understood."""
    n_rows: int
    chunks: Callable[[list[int]], Iterator[pa.Table]]
    """The columns at these positions, in runs of rows. It can be called again."""
    streams: bool = False
    has_header: bool = True
    notes: tuple[str, ...] = ()
    declared: Mapping[int, str] = field(default_factory=dict)
    """The roles that the format states: id, time, label, value, attribute, or a frame's index."""
    layout: str | None = None
    """The layout that the format implies. Options override both."""
    is_one_of_many: bool = False
    """Whether other files hold further series, perhaps of the same people."""

    @classmethod
    def of(cls, table: pa.Table, **fields: Any) -> "Table":
        head = table.slice(0, HEAD_ROWS)
        return cls(head, len(table), lambda columns: iter([table.select(columns)]), **fields)

    def distinct(self, columns: list[int]) -> pa.Table:
        """The distinct rows of these columns, in no order."""
        return distinct_rows(pa.concat_tables(map(distinct_rows, self.chunks(columns))))


def distinct_rows(rows: pa.Table) -> pa.Table:
    names = [str(number) for number in range(rows.num_columns)]
    return rows.rename_columns(names).group_by(names, use_threads=False).aggregate([])


@dataclass(frozen=True)
class Raw:
    """Series as a file has them: blanks are NaN, points may be in any order, and a frequency
    of 0 is unknown."""

    series: Collection
    layout: str
    faults: Faults = field(default_factory=dict)
    has_ids: bool = False
    """False when the ids are only row numbers or column names."""
    has_exact_labels: bool = False
    """True where labels are meant just as they are spelled, as those that a header lists."""
    notes: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    """Each column of the table that they came from: its name, and its role in words."""
    pinned: Mapping[str, Any] = field(default_factory=dict)
    """The options, as plain data, that give the columns of another such table the same roles."""

    def named(self, source: str) -> "Raw":
        return replace(self, series=replace(self.series, source=source))


def without_sentinels(raw: Raw, options: ReadOptions) -> Raw:
    """The series with blanks for the missing marks that are numbers, such as -999."""
    if not options.missing_marks:
        return raw
    is_mark = np.isin(raw.series.data, sentinels(options.missing_marks))
    return replace(raw, series=replace(raw.series, data=np.where(is_mark, np.nan, raw.series.data)))


def equal_lengths(values: Floats, **fields: Any) -> Collection:
    """The series of a C-ordered array of shape (channels, series, points)."""
    n_channels, n_series, length = values.shape
    fields.setdefault("ids", np.arange(n_series))
    offsets = offsets_of(np.full(n_series, length))
    return Collection(values.reshape(n_channels, -1), offsets, **fields)


def channel_names(count: int) -> tuple[str, ...]:
    return ("value",) if count == 1 else tuple(f"dim_{index}" for index in range(count))


def first_in_each(offsets: Ints, points: NDArray[Any]) -> Iterator[tuple[int, int]]:
    """For each series that holds any of the rising `points`: its index, and the first of them."""
    owners, first = np.unique(np.searchsorted(offsets, points, "right") - 1, return_index=True)
    return zip(owners.tolist(), points[first].tolist(), strict=True)


def left_out_note(names: list[str]) -> tuple[str, ...]:
    listed = ", ".join(map(repr, names[:_NAMED])) + ", ..." * (len(names) > _NAMED)
    return (f"left out {listed}",) if names else ()


def not_a_number(cell: pa.Scalar, column: str = "") -> str:
    place = f" in column {column!r}" if column else ""
    text = str(cell).strip()
    advice = ""
    if re.match(FLAGGED, text):
        either = f"{option('flagged', 'keep')} or {option('flagged', 'missing')}"
        advice = f"; if it is a flagged one, choose {either}"
    elif re.match(rf"\D{{1,40}}$|{SHEET_ERROR}", text):
        advice = f"; {option('missing_marks', text)} takes it as missing"
    return f"{text!r}{place} is not a number{advice}"

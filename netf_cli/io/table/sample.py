"""What a table's first rows show of each column."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Floats
from netf_cli.errors import option, worded
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table, distinct_rows
from netf_cli.io.table import cells, columns
from netf_cli.io.table.grouping import run_starts
from netf_cli.io.time.dates import looks_like_clock, looks_like_dates

_ROWS = 1000


class Sample:
    """Columns go by their position."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.head, self.options = table, table.head, options
        self.names: list[str] = table.head.column_names
        self.keys = [columns.key(name) for name in self.names]
        self.holds = [_content(column, options) for column in self.head.columns]
        """For each column: numbers, dates, clock (times of day), text, lists or other."""

    def numbers(self, column: int) -> Floats:
        return cells.numbers(self.head[column][:_ROWS])[0]

    def count(self, *columns: int) -> int:
        """The distinct rows of these columns."""
        return len(distinct_rows(self.head.select(columns)))

    def runs(self, column: int) -> int:
        return len(run_starts(self.head[column]))

    def repeats(self, column: int) -> bool:
        return 2 * self.count(column) <= len(self.head)

    def is_empty(self, column: int) -> bool:
        whole = self.table.n_rows == len(self.head)
        return whole and bool(cells.is_blank(self.head[column]).all())

    def is_whole(self, column: int) -> bool:
        if self.holds[column] != "numbers":
            return False
        values = self.numbers(column)
        known = values[np.isfinite(values)]
        return bool(len(known) and (known == known.round()).all())

    def rises(self, column: int) -> bool:
        """Whether its numbers go one way, but for a new start now and then."""
        values = self.numbers(column)
        up, down = (values[1:] > values[:-1]).sum(), (values[1:] < values[:-1]).sum()
        return bool(max(up, down) > 4 * min(up, down))

    def handle(self, column: int) -> str:
        """What an option calls the column: its name or, where that will not do, its number."""
        name = self.names[column]
        return name if name and self.names.count(name) == 1 else str(column + 1)

    def advice(self, key: str, *columns: int) -> str:
        """The option that gives these columns a role."""
        handles = [self.handle(column) for column in columns]
        return worded(
            " ".join(option(key, handle) for handle in handles),
            option(key, handles if handles[1:] else handles[0]),
        )


def _content(column: cells.Column, options: ReadOptions) -> str:
    kind = column.type
    if cells.is_numeric(column):
        return "numbers"
    if pa.types.is_nested(kind):
        return "lists" if cells.is_list(kind) else "other"
    if cells.is_text(column):
        values, text_rows = cells.values(column[:_ROWS], options)
        bad = column.take(text_rows) if len(text_rows) else column[:0]
        is_faulty = pc.match_substring_regex(bad, f"{cells.CENSORED}|{cells.SHEET_ERROR}")
        # A column with a fair share of numbers holds values, and its text is a fault.
        if len(bad) - (pc.sum(is_faulty).as_py() or 0) <= 9 * (~np.isnan(values)).sum():
            return "dates" if 2 * len(bad) > len(values) and looks_like_dates(column) else "numbers"
    if looks_like_clock(column):
        return "clock"
    return "dates" if looks_like_dates(column) else "text"

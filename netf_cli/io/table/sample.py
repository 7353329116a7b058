"""What a table's first rows show of each column."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Floats
from netf_cli.errors import option, worded
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table, distinct_rows
from netf_cli.io.table import cells, columns
from netf_cli.io.table.grouping import run_starts
from netf_cli.io.time.dates import are_compact_dates, looks_like_clock, looks_like_dates

_ROWS = 1000
_FIRST = 8


class Sample:
    """Columns go by their position."""

    def __init__(self, table: Table, options: ReadOptions) -> None:
        self.table, self.head, self.options = table, table.head, options
        self._counts: dict[tuple[int, ...], int] = {}
        self.names: list[str] = table.head.column_names
        self.keys = [columns.key(name) for name in self.names]
        self.holds = [_content(column, options) for column in self.head.columns]
        """For each column: numbers, dates, clock (times of day), text, lists or other."""
        for one in range(min(_FIRST, len(self.names))):
            if self.is_whole(one) and are_compact_dates(self.numbers(one)):
                self.holds[one] = "dates"

    def declared(self, role: str) -> list[int]:
        return [one for one, stated in self.table.declared.items() if stated == role]

    def numbers(self, column: int, of_first: Sequence[int] = ()) -> Floats:
        """Its first numbers; given the columns of ids, those of the first series."""
        found = self.head[column]
        if of_first:
            same = (pc.equal(self.head[one], self.head[one][0]) for one in of_first)
            found = found.filter(reduce(pc.and_, (flags.fill_null(True) for flags in same)))
        return cells.numbers(found[:_ROWS])[0]

    def point_names(self, values: list[int]) -> list[str]:
        """The names of these columns, without a `Total` or `Latitude` beside numbered ones."""
        names = [self.names[one] for one in values]
        return np.delete(names, columns.beside_points(names)).tolist()

    def count(self, *columns: int) -> int:
        """The distinct rows of these columns."""
        if columns not in self._counts:
            self._counts[columns] = len(distinct_rows(self.head.select(columns)))
        return self._counts[columns]

    def are_distinct(self, *columns: int) -> bool:
        return self.count(*columns) == len(self.head)

    def repeats(self, *columns: int) -> bool:
        return 2 * self.count(*columns) <= len(self.head)

    def varies(self, column: int) -> bool:
        """In the whole table, whose first series may be longer than the sample."""
        return self.count(column) > 1 or len(self.table.distinct([column])) > 1

    def runs(self, column: int) -> int:
        return len(run_starts(self.head[column]))

    def comes_in_blocks(self, column: int) -> bool:
        return self.runs(column) == self.count(column)

    def is_filled(self, column: int) -> bool:
        return not cells.is_blank(self.head[column], [""]).any()

    def is_empty(self, column: int) -> bool:
        whole = self.table.n_rows == len(self.head)
        return whole and bool(cells.is_blank(self.head[column]).all())

    def is_whole(self, column: int) -> bool:
        is_number = self.holds[column] == "numbers" and np.isfinite(self.numbers(column)).any()
        return bool(is_number and not self.has_fractions(column))

    def has_fractions(self, column: int) -> bool:
        if self.holds[column] != "numbers":
            return False
        values = self.numbers(column)
        return bool((values > np.floor(values)).any())

    def is_flagged(self, column: int) -> bool:
        """Whether its text is numbers but for their flags, as `$12` is."""
        texts = self.head[column][:_ROWS]
        if self.holds[column] != "text" or not cells.is_text(texts):
            return False
        return bool(
            (cells.matches(cells.trimmed(texts), cells.FLAGGED) | cells.is_blank(texts)).all()
        )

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

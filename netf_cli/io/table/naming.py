"""What a table says of each series: its id, label, group and frequency."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Ints
from netf_cli.errors import option
from netf_cli.io.raw import Faults, first_in_each
from netf_cli.io.table import cells
from netf_cli.io.table.cells import Column
from netf_cli.io.table.columns import TARGETS
from netf_cli.io.table.grouping import run_starts
from netf_cli.io.table.plan import Plan
from netf_cli.io.table.sample import Sample

Chunk = dict[int, Column]
"""Some rows of the columns that a plan uses, by their position in the table."""


def joined_ids(parts: list[Column]) -> Column:
    """Ids from several columns, as `North/Bland`. Blanks are left out."""
    if len(parts) == 1:
        return parts[0]

    def joined(left: Column, right: Column) -> Column:
        return pc.coalesce(pc.binary_join_element_wise(left, right, "/"), left, right)

    texts = [cells.trimmed(_as_names(part).cast(pa.string())) for part in parts]
    return reduce(joined, [pc.if_else(pc.equal(text, ""), None, text) for text in texts])


def _as_names(column: Column) -> Column:
    """Ids that came as floats or as midnights, without the zeros."""
    plainer = pa.int64() if pa.types.is_floating(column.type) else pa.date32()
    if pa.types.is_timestamp(column.type):
        return (
            column.cast(plainer) if pc.floor_temporal(column, unit="day").equals(column) else column
        )
    is_whole = plainer == pa.int64() and pc.all(pc.equal(pc.round(column), column)).as_py()
    return column.cast(plainer) if is_whole and pc.max(pc.abs(column)).as_py() < 2**53 else column


def at_rows(column: Column, rows: Ints) -> Column:
    """Like `take` for rising rows, which would first join the column's pieces."""
    chosen = np.zeros(len(column), bool)
    chosen[rows] = True
    return column.filter(chosen)


def id_names(column: Column, faults: Faults) -> NDArray[Any]:
    ids = cells.names(_as_names(column))
    for index in np.flatnonzero(cells.is_blank(column, [""])).tolist():
        ids[index], faults[index] = "", "some rows have no id"
    return ids


def per_series(
    chunk: Chunk, sample: Sample, plan: Plan, offsets: Ints, faults: Faults
) -> dict[str, Any]:
    """The label, the group and the frequency. Only the label may change along a series."""

    def runs_of(position: int) -> tuple[Ints, NDArray[Any], Ints]:
        """The rows at which a series or a new name starts; those names; and the changes alone."""
        starts = np.union1d(run_starts(chunk[position]), offsets[:-1])
        column = at_rows(chunk[position], starts)
        is_group = position == plan.group or position in plan.candidates
        found = cells.names(_as_names(column) if is_group else column)
        changes = starts[1:][found[1:] != found[:-1]]
        return starts, found, np.setdiff1d(changes, offsets, assume_unique=True)

    def of_each_series(position: int, remedy: str) -> NDArray[Any]:
        starts, found, changes = runs_of(position)
        for index, row in first_in_each(offsets, changes):
            both = " and ".join(repr(str(chunk[position][at])) for at in (row - 1, row))
            cause = f"it has both {both} in column {sample.names[position]!r}; {remedy}"
            faults.setdefault(index, cause)
        return found[np.searchsorted(starts, offsets[:-1])]

    def where_steady(position: int) -> NDArray[Any]:
        """None for a series that has no name in this column, or several."""
        starts, found, _ = runs_of(position)
        known = pd.notna(found)
        owners, found = np.searchsorted(offsets, starts[known], "right") - 1, found[known]
        names = np.full(len(offsets) - 1, None)
        names[owners] = found
        names[owners[names[owners] != found]] = None
        return names

    fields: dict[str, Any] = {}
    if plan.candidates:
        fields["candidates"] = {
            (clue, sample.handle(one)): where_steady(one) for one, clue in plan.candidates.items()
        }
    if plan.label is not None:
        chunk[plan.label] = cells.unmarked_labels(chunk[plan.label], sample.options)
        is_target = sample.keys[plan.label] in TARGETS and not sample.options.label_column
        if is_target and sample.holds[plan.label] == "numbers" and cells.is_text(chunk[plan.label]):
            chunk[plan.label] = pa.array(cells.numbers(chunk[plan.label])[0], from_pandas=True)
        starts, found, changes = runs_of(plan.label)
        if len(changes):
            fields["point_labels"] = np.repeat(found, np.diff(starts, append=offsets[-1]))
        else:
            fields["labels"] = found[np.searchsorted(starts, offsets[:-1])]
    if plan.group is not None:
        split = sample.advice("id_column", *plan.ids, plan.group)
        split += f" with {option('layout', 'long')}" * (plan.layout == "columns")
        fields["group"] = of_each_series(plan.group, f"{split} makes a series of each")
    if plan.frequency is not None:
        written = of_each_series(plan.frequency, f"{option('frequency')} overrides it")
        values, _ = cells.numbers(pa.array(written))
        # Blanks and words such as "monthly" become 0, which leaves the frequency to the calendar.
        fields["frequency"] = np.where((values >= 1) & (values < 2**31), values, 0).astype(np.int64)
    return fields

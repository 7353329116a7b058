"""Which column of a table plays which part, and so where its series lie."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table
from netf_cli.io.table import cells, columns
from netf_cli.io.table.grouping import run_starts
from netf_cli.io.time.dates import looks_like_dates

LAYOUTS = {"long": "a long table", "columns": "one series a column", "rows": "one series a row"}

ONE_SERIES = "a single column"

_FEW_COLUMNS = 12
_LONG_COLUMN = 5  # rows for each column of the table
_TARGETS = ("target", "y")  # values in a long table, but the label of a row
_SPREAD_DATES = (("year", "month", "day", "hour", "minute"), ("year", "week"), ("year", "quarter"))
_LONG_RAMP = 10


@dataclass(frozen=True)
class Plan:
    """Columns by position."""

    values: tuple[int, ...]
    id: int | None = None
    time: tuple[int, ...] = ()
    """Several when a time is spread over columns: date and time, or year, month and day."""
    label: int | None = None
    frequency: int | None = None
    kind: int | None = None
    """In a long table with one column of values, the channel that each row belongs to."""
    index: int | None = None
    texts: tuple[int, ...] = ()
    """Columns that hold no numbers and play no part yet."""
    layout: str = ""

    @property
    def used(self) -> list[int]:
        roles = (self.id, *self.time, self.label, self.frequency, self.kind)
        return sorted({*self.values, *(column for column in roles if column is not None)})


def understand(table: Table, options: ReadOptions, *, in_split: bool = False) -> Plan:
    """`in_split` is for `*_TRAIN` and `*_TEST` files, whose rows start with their label."""
    if not table.n_rows:
        raise InputError("the table has no rows")
    plan = _roles(table.head, options)
    unnamed = plan.id is None and plan.label is None and not (plan.time or options.label_column)
    if in_split and unnamed and options.layout in (None, "rows") and len(plan.values) > 2:
        label = min(plan.values + plan.texts)
        values, texts = (_without(part, label) for part in (plan.values, plan.texts))
        plan = replace(plan, label=label, values=values, texts=texts, layout="rows")
    if not plan.values:
        names = ", ".join(map(repr, table.head.column_names[:8]))
        raise InputError(f"no column of values among {names}; name one with --value-column")
    if plan.id is None and options.layout != "columns":
        plan = replace(plan, id=_evident_id(table.head, plan, options.layout))
    layout = options.layout or plan.layout or _evident_layout(table, plan)
    if layout == "long" and plan.id is None and options.layout:
        raise InputError("a long table needs a column of ids; name it with --id-column")
    if layout == "rows":
        return _as_rows(table.head.column_names, replace(plan, layout=layout, time=()), options)
    if not (plan.time or options.layout or options.value_columns) and len(plan.values) > 1:
        _check_no_clock(table.head, plan, layout)
    if layout == "columns":
        varies = plan.label is not None and len(table.head[plan.label].unique()) > 1
        return replace(plan, layout=layout, id=None, label=None if varies else plan.label)
    if table.n_rows == len(table.head):
        filled = tuple(one for one in plan.values if not cells.is_blank(table.head[one]).all())
        plan = replace(plan, values=filled or plan.values)
    return replace(plan, layout=layout, kind=_kind(table, plan))


def _kind(table: Table, plan: Plan) -> int | None:
    """A column such as tsfresh's `kind`, if every id has rows of each of its several kinds."""
    named = [one for one in plan.texts if columns.key(table.head.field(one).name) in columns.KINDS]
    if plan.id is None or len(plan.values) > 1 or not named or named[0] == plan.id:
        return None
    pairs = table.distinct([plan.id, named[0]])
    n_ids, n_kinds = (len(column.unique()) for column in pairs.columns)
    return named[0] if n_kinds > 1 and len(pairs) == n_ids * n_kinds else None


def _check_no_clock(head: pa.Table, plan: Plan, layout: str) -> None:
    """A first column that rises by equal steps is likely the time, under a name of its own."""
    first_series = (
        head.filter(pc.equal(head[plan.id], head[plan.id][0])) if layout == "long" else head
    )
    with np.errstate(all="ignore"):
        steps = np.diff(cells.numbers(first_series[plan.values[0]])[0])
        is_ramp = len(steps) >= _LONG_RAMP and (abs(steps - steps[0]) < 1e-3 * steps[0]).all()
    if is_ramp:
        name = head.field(plan.values[0]).name
        raise InputError(
            f"column {name!r} rises by equal steps, so it may hold times or values;"
            f" choose with --time-column {name!r} or --layout {layout}"
        )


def _as_rows(names: list[str], plan: Plan, options: ReadOptions) -> Plan:
    """Numbers that label or name a row are none of its points."""
    if not options.value_columns and len(plan.values) > 2:
        targets = [one for one in plan.values if columns.key(names[one]) in _TARGETS]
        rest = _without(plan.values, targets[0]) if targets else plan.values
        if targets and plan.label is None and columns.may_be_times([names[one] for one in rest]):
            plan = replace(plan, values=rest, label=None if options.label_column else targets[0])
        apart = columns.beside_points([names[one] for one in plan.values])
        heads_the_row = 0 in apart and not any(one < plan.values[0] for one in plan.texts)
        id_ = plan.values[0] if plan.id is None and heads_the_row else plan.id
        plan = replace(plan, id=id_, values=tuple(np.delete(plan.values, apart).tolist()))
    return replace(plan, id=plan.index) if plan.id is None else plan


def _without(positions: tuple[int, ...], column: int) -> tuple[int, ...]:
    return tuple(position for position in positions if position != column)


def _roles(head: pa.Table, options: ReadOptions) -> Plan:
    names = head.column_names
    keys = [columns.key(name) for name in names]
    chosen = tuple(dict.fromkeys(columns.find(names, name) for name in options.value_columns))
    asked = [
        columns.find(names, name) if name else None
        for name in (options.id_column, options.time_column)
    ]
    asked.append(columns.chosen_label(names, options))
    free = dict.fromkeys(sorted(set(range(len(names))) - {*chosen, *asked}))

    def claim(known: tuple[str, ...]) -> dict[str, int]:
        """Take every free column with one of these names: none of them is a value."""
        found = sorted((known.index(keys[one]), one) for one in free if keys[one] in known)
        for (rank, _), (next_rank, one) in pairwise(found):
            if rank == next_rank:
                raise InputError(f"two columns are named {names[one]!r}; choose by number")
        for _, one in found:
            del free[one]
        return {keys[one]: one for _, one in found}

    def first(asked: int | None, claimed: dict[str, int]) -> int | None:
        return next(iter(claimed.values()), None) if asked is None else asked

    id_ = first(asked[0], claim(columns.IDS))
    label = first(asked[2], claim(columns.LABELS))
    frequency = first(None, claim(columns.FREQUENCY))
    if options.frequency:
        frequency = None
    times = claim(columns.TIMES + columns.CALENDAR)
    index = 0 if 0 in free and len(names) > 1 and columns.is_index(names[0]) else None
    for one in [one for one in free if columns.is_index(names[one]) and len(names) > 1]:
        # Further right, "index" may be a price index, and a nameless column may be data.
        may_be_values = keys[one] in ("index", "") and not cells.is_blank(head[one]).all()
        if one == index or not may_be_values:
            del free[one]
    texts = tuple(one for one in free if not _holds_values(names[one], head[one]))
    values = chosen or tuple(one for one in free if one not in texts)
    time = (asked[1],) if asked[1] is not None else _time(head, times, texts, index, options)
    unwanted = options.label_column == columns.NONE and asked[2] is None
    if label is not None and (unwanted or cells.is_blank(head[label], [""]).all()):
        label = None
    texts = tuple(
        one for one in texts if one not in time and not pa.types.is_nested(head[one].type)
    )
    index = None if index in time else index
    return Plan(values, id_, time, label, frequency, index=index, texts=texts)


def _holds_values(name: str, column: cells.Column) -> bool:
    if columns.is_code(name) or pa.types.is_nested(column.type):
        return False
    return columns.key(name) in columns.VALUES or not _is_text(column)


def _is_text(column: cells.Column) -> bool:
    """A column with a fair share of numbers holds values, and its text is a fault."""
    if not cells.is_text(column):
        return not cells.is_numeric(column)
    values, text_rows = cells.numbers(column[:1000])
    return len(text_rows) > 9 * int((~np.isnan(values)).sum())


def _time(
    head: pa.Table,
    named: dict[str, int],
    texts: tuple[int, ...],
    index: int | None,
    options: ReadOptions,
) -> tuple[int, ...]:
    if options.layout == "rows":
        return ()
    if {"date", "time"} <= named.keys() and all(
        looks_like_dates(head[named[part]]) for part in ("date", "time")
    ):
        return named["date"], named["time"]
    if "hour" in named and next(iter(named)) == "date" and _are_repeated_days(head[named["date"]]):
        return tuple(named[part] for part in ("date", "hour", "minute") if part in named)
    for name, column in named.items():
        if name in columns.TIMES:
            return (column,)
    unnamed = texts if index is None else (index, *texts)
    for column in (*named.values(), *unnamed):
        if looks_like_dates(head[column]):
            return (column,)
    for parts in _SPREAD_DATES:
        if {*parts[:2]} <= named.keys():
            return tuple(named[part] for part in parts if part in named)
    if index is not None and not named and _has_fractions(head[index]):
        return (index,)
    # Bare names of months or weekdays give no order, so the rows keep their own.
    return tuple(column for column in named.values() if not _is_text(head[column]))[:1]


def _are_repeated_days(column: cells.Column) -> bool:
    has_times = cells.matches(column.cast(pa.string()), r"[ T][0:]*[1-9]\d?(:|$)").any()
    return looks_like_dates(column) and not has_times and len(run_starts(column)) < len(column)


def _has_fractions(column: cells.Column) -> bool:
    values, _ = cells.numbers(column)
    return bool(np.isfinite(values).all() and (values != values.round()).any())


def _repeats(column: cells.Column) -> bool:
    return 2 * len(pc.unique(column)) <= len(column)


def _evident_id(head: pa.Table, plan: Plan, layout: str | None) -> int | None:
    """A column of text that can only be the id, although its name does not say so."""
    if plan.time:
        times_repeat = len(pc.unique(head[plan.time[0]])) < len(head) and len(plan.time) == 1
        varying = [one for one in plan.texts if len(pc.unique(head[one])) > 1] or plan.texts
        if len(varying) == 1 and (layout or (times_repeat and _repeats(head[varying[0]]))):
            return varying[0]
        return None
    if layout == "long":
        return plan.texts[0] if len(plan.texts) == 1 else None
    distinct = (one for one in plan.texts if len(pc.unique(head[one])) == len(head))
    return next(distinct, None) if len(plan.values) > 1 else None


def _evident_layout(table: Table, plan: Plan) -> str:
    head, width = table.head, len(plan.values)
    names = [head.field(one).name for one in plan.values]
    if plan.id is not None and plan.time:
        return "long"
    if plan.id is not None and plan.id not in plan.texts:
        is_long = width == 1 or (_repeats(head[plan.id]) and not columns.are_times(names))
        return "long" if is_long else "rows"
    groups = _groups(head, plan)
    if groups and (plan.time or width <= _FEW_COLUMNS) and not columns.are_times(names):
        name = head.field(groups[0]).name
        raise InputError(
            f"column {name!r} may tell series apart, or each column may be one series;"
            f" choose with --id-column {name!r} or --layout columns"
        )
    return "columns" if plan.time or width == 1 else _rows_or_columns(table, plan, names)


def _groups(head: pa.Table, plan: Plan) -> list[int]:
    """The columns that sort the rows into groups, as ids would."""
    labels = [plan.label] if plan.label is not None and len(plan.values) == 1 else []
    counts = {one: len(pc.unique(head[one])) for one in (*plan.texts, *labels)}
    groups = [one for one, count in counts.items() if count > 1 and _repeats(head[one])]
    # Beside times, a weekday or a status comes and goes, but an id comes in one block.
    return [
        one
        for one in groups
        if not plan.time
        or len(run_starts(head[one])) == counts[one]
        or columns.may_be_id(head.field(one).name)
    ]


def _rows_or_columns(table: Table, plan: Plan, names: list[str]) -> str:
    """For a block of numbers without times: whichever side has the names of series."""
    width = len(names)
    names = np.delete(names, columns.beside_points(names)).tolist()
    has_row_names = plan.id is not None or (plan.index is not None and _is_text(table.head[0]))
    few_and_long = width <= _FEW_COLUMNS and table.n_rows >= _LONG_COLUMN * width
    if plan.label == 0 or (has_row_names and width > _FEW_COLUMNS):
        return "rows"
    if has_row_names or plan.label is not None or _groups(table.head, plan):
        if columns.may_be_times(names):
            return "rows"
    elif table.n_rows == 1 or columns.are_times(names):
        if not few_and_long:
            return "rows"
    elif columns.may_be_times(names):
        if few_and_long and columns.common_prefix(names):
            return "columns"
    elif table.n_rows > width:
        return "columns"
    raise InputError(
        f"this may be {table.n_rows:,} series in rows or {width:,} series in columns;"
        " choose with --layout rows or --layout columns"
    )

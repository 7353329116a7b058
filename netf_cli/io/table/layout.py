"""Where a table's series lie: down its rows, in its columns or in its rows."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError, option
from netf_cli.io.table import cells, columns, roles
from netf_cli.io.table.roles import ATTRIBUTE, COUNTER, Plan
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import WHOLE
from netf_cli.io.time.dates import looks_like_clock, looks_like_dates

LAYOUTS = {
    "long": "a long table",
    "columns": "one series a column",
    "rows": "one series a row",
    "channels": "one channel a column",
    "lists": "one series a row, in lists",
}
ONE_SERIES = "a single column"

_FEW_COLUMNS = 12
_LONG_COLUMN = 5  # rows for each column of the table
_LONG_RAMP = 10


def understand(sample: Sample, *, in_split: bool = False) -> Plan:
    """`in_split` is for `*_TRAIN` and `*_TEST` files, whose rows start with their label."""
    options, table = sample.options, sample.table
    if not table.n_rows:
        raise InputError("the table has no rows")
    layout = options.layout or table.layout
    plan = roles.assigned(sample, has_time=layout != "rows")
    if any(sample.holds[one] == "lists" for one in plan.values) and _as_lists(sample, plan):
        return plan
    unnamed = not (plan.ids or plan.time or options.label_column or table.layout or table.declared)
    if in_split and unnamed and plan.label is None and layout in (None, "rows") and plan.values[2:]:
        plan.label, layout = min(plan.values + plan.texts), "rows"
        plan.set_aside([plan.label], "")
    if not plan.values:
        numeric = [one for one in plan.aside if sample.holds[one] == "numbers"]
        numeric = [one for one in numeric if not sample.is_empty(one)]
        advice = (
            f"; name one, as in {sample.advice('value_columns', numeric[-1])}" if numeric else ""
        )
        raise InputError(
            f"no column of values among {', '.join(map(repr, sample.names[:8]))}{advice}"
        )
    if plan.time and not layout and _names_points(sample, plan):
        plan, layout = roles.assigned(sample, has_time=False), "rows"
    if plan.time and len(plan.ids) == 1 and not options.id_column and layout != "long":
        is_unique = (
            sample.count(*plan.ids) == len(sample.head) and sample.count(*plan.time.values()) > 1
        )
        if is_unique and roles.is_counter(sample, plan, plan.ids[0]):
            plan.aside[plan.ids.pop()] = COUNTER
    if not plan.ids and layout != "columns":
        _find_ids(sample, plan, layout)
    plan.layout = layout or _evident_layout(sample, plan)
    if plan.layout == "rows":
        _as_rows(sample, plan)
    else:
        _as_points(sample, plan)
    return plan


def _either(*layouts: str) -> str:
    return " or ".join(option("layout", layout) for layout in layouts)


def _names_points(sample: Sample, plan: Plan) -> bool:
    """Whether each row is a series though it has a date, as a day under `00:00, 01:00` is."""
    names = [sample.names[one] for one in plan.values]
    names = np.delete(names, columns.beside_points(names)).tolist()
    if len(names) < 3 or not sample.table.has_header or sample.options.time_column:
        return False
    one_row_each = bool(plan.ids) and sample.count(*plan.ids) == len(sample.head)
    if looks_like_dates(pa.array(names)) or (one_row_each and columns.may_be_times(names)):
        return True
    hours = cells.numbers(pa.array([columns.key(name).lstrip("hour_") for name in names]))[0]
    steps = np.diff(hours)
    fills_day = (
        np.allclose(steps, steps[0]) and np.isclose(steps[0] * len(names), (24, 48, 96)).any()
    )
    if (fills_day and hours[0] <= steps[0]) or all(map(columns.is_month, names)):
        raise InputError(
            f"the columns {names[0]!r} to {names[-1]!r} may be the points of each row's series,"
            " or series of their own;"
            f" choose with {_either('rows', 'long' if plan.ids else 'columns')}"
        )
    return False


def _find_ids(sample: Sample, plan: Plan, layout: str | None) -> None:
    """Columns that can only be the id, although their names do not say so."""
    if plan.time:
        roles.find_ids(sample, plan)
    varying = [one for one in plan.texts if sample.count(one) > 1] or plan.texts
    if plan.ids:
        return
    if (
        plan.group is not None
        and layout != "rows"
        and (plan.time or layout)
        and _varies(sample, plan.group)
    ):
        plan.identify([plan.group])
    elif layout == "long":
        if len(varying) != 1:
            raise InputError(
                f"a long table needs a column of ids; name it with {option('id_column')}"
            )
        plan.identify(varying)
    elif not plan.time and plan.values[1:] and layout != "channels":
        filled = [one for one in varying if not cells.is_blank(sample.head[one], [""]).any()]
        names = [sample.names[one] for one in plan.values]
        is_sure = layout == "rows" or columns.are_times(
            np.delete(names, columns.beside_points(names)).tolist()
        )
        choices = [[one] for one in filled] + [varying] * (is_sure and 1 < len(varying) < 4)
        plan.identify(next((ids for ids in choices if sample.count(*ids) == len(sample.head)), []))


def _varies(sample: Sample, column: int) -> bool:
    return sample.count(column) > 1 or len(sample.table.distinct([column])) > 1


def _evident_layout(sample: Sample, plan: Plan) -> str:
    width, names = len(plan.values), [sample.names[one] for one in plan.values]
    if plan.ids:
        repeats = 2 * sample.count(*plan.ids) <= len(sample.head)
        is_named = (
            sample.keys[plan.ids[0]] in columns.IDS or sample.options.id_column or plan.ids[1:]
        )
        if plan.time or (is_named and (width == 1 or (repeats and not columns.are_times(names)))):
            return "long"
        if is_named:
            return "rows"
    groups = _groups(sample, plan)
    if groups and (plan.time or width <= _FEW_COLUMNS) and not columns.are_times(names):
        raise InputError(
            f"column {sample.names[groups[0]]!r} may tell series apart, or each column may be one"
            f" series; choose with {sample.advice('id_column', groups[0])} or {_either('columns')}"
        )
    is_annotated = plan.label is not None and sample.options.window and _varies(sample, plan.label)
    if plan.time and width > 1 and is_annotated:
        raise InputError(
            f"its {width} columns of values may be channels of one labelled recording, or series"
            f" of their own; choose with {_either('channels', 'columns')}"
        )
    return "columns" if plan.time or width == 1 else _rows_or_columns(sample, plan, names, groups)


def _groups(sample: Sample, plan: Plan) -> list[int]:
    """The columns that sort the rows into groups, as ids would."""
    is_bare = len(plan.values) == 1 and not (plan.time or sample.options.window)
    others = [plan.group, plan.label if is_bare else None]
    groups = [one for one in (*plan.texts, *others) if one is not None and sample.repeats(one)]
    # Beside times, a weekday or a status comes and goes, but an id comes in one block.
    return [
        one
        for one in groups
        if not plan.time
        or sample.runs(one) == sample.count(one)
        or columns.may_be_id(sample.names[one])
        if _varies(sample, one)
    ]


def _rows_or_columns(sample: Sample, plan: Plan, names: list[str], groups: list[int]) -> str:
    """For a block of numbers without times: whichever side has the names of series."""
    width, n_rows = len(names), sample.table.n_rows
    names = np.delete(names, columns.beside_points(names)).tolist()
    has_row_names = bool(plan.ids) or (plan.index is not None and sample.holds[0] == "text")
    few_and_long = width <= _FEW_COLUMNS and n_rows >= _LONG_COLUMN * width
    if plan.label == 0 or (has_row_names and width > _FEW_COLUMNS):
        return "rows"
    if has_row_names or plan.label is not None or groups:
        if columns.may_be_times(names):
            return "rows"
    elif n_rows == 1 or columns.are_times(names):
        if not few_and_long:
            return "rows"
    elif columns.may_be_times(names):
        if (
            not sample.table.has_header
            and _is_ramp(sample, plan)
            and not sample.is_whole(plan.values[0])
        ):
            plan.time = {WHOLE: plan.values.pop(0)}  # As instruments and NumPy write a trace.
        if plan.time or (few_and_long and columns.common_prefix(names)):
            return "columns"
    elif n_rows > width:
        return "columns"
    raise InputError(
        f"this may be {n_rows:,} series in rows or {width:,} series in columns; choose with"
        f" {_either('rows', 'columns')}; for the channels of one series, {_either('channels')}"
    )


def _is_ramp(sample: Sample, plan: Plan) -> bool:
    with np.errstate(all="ignore"):
        steps = np.diff(roles.first_series(sample, plan, plan.values[0]))
        return len(steps) >= _LONG_RAMP and bool((abs(steps - steps[0]) < 1e-3 * steps[0]).all())


def _as_points(sample: Sample, plan: Plan) -> None:
    """Finish a plan in which each row is a point in time."""
    options = sample.options
    if plan.layout == "columns":
        plan.set_aside(plan.ids, ATTRIBUTE)
        plan.ids = []
        is_wanted = options.window or options.label_column
        if plan.label is not None and not is_wanted and _varies(sample, plan.label):
            plan.aside[plan.label], plan.label = "labels of points, which windows take", None
    if not options.value_columns:
        _sift_values(sample, plan)
    if plan.layout != "columns":
        plan.kind = roles.find_kind(sample, plan)


def check_ids_repeat(sample: Sample, plan: Plan) -> None:
    """Not part of `understand`, since other files may go on with the same ids."""
    if not (plan.ids and 2 < sample.table.n_rows == sample.count(*plan.ids)):
        return
    if plan.ids[1:] or len(cells.normalised(sample.head[plan.ids[0]]).unique()) == len(sample.head):
        has_one_line = not plan.time or sample.count(*plan.time.values()) == sample.table.n_rows
        layouts = ["columns"] * has_one_line + ["rows"] * (len(plan.values) > 1)
        raise InputError(
            f"no two rows share their {sample.names[plan.ids[0]]!r},"
            " so each series has only 1 point"
            + f"; read it with {_either(*layouts)}"
            * bool(layouts)
        )


def _sift_values(sample: Sample, plan: Plan) -> None:
    """Set aside the numbers that are no measurements, as long as some others are."""

    def set_aside(chosen: list[int], role: str) -> None:
        plan.set_aside(chosen if len(chosen) < len(plan.values) else [], role)

    set_aside([one for one in plan.values if roles.is_counter(sample, plan, one)], COUNTER)
    if plan.layout == "channels" and not plan.ids:
        named = [one for one in plan.values if columns.may_be_id(sample.names[one])]
        set_aside(
            [one for one in named if sample.is_whole(one) and not _varies(sample, one)], ATTRIBUTE
        )
    if plan.layout != "columns":
        set_aside([one for one in plan.values if sample.is_empty(one)], "empty")
    if plan.ids and plan.values[1:]:
        set_aside(found := roles.attributes(sample, plan), ATTRIBUTE)
        is_place = "x" in (sample.keys[one] for one in found)
        targets = [one for one in found if sample.keys[one] in columns.TARGETS[: 2 - is_place]]
        if len(targets) == 1 and plan.label is None and sample.options.label_column != columns.NONE:
            plan.label = targets[0]
    is_open = not (plan.time or sample.options.layout) and len(plan.values) > 1
    if is_open and _is_ramp(sample, plan):
        raise InputError(
            f"column {sample.names[plan.values[0]]!r} rises by equal steps, so it may hold times or"
            f" values; choose with {sample.advice('time_column', plan.values[0])}"
            f" or {_either(plan.layout)}"
        )


def _as_rows(sample: Sample, plan: Plan) -> None:
    """Numbers that label or name a row are none of its points."""
    names, options = sample.names, sample.options
    plan.set_aside([*plan.time.values()], ATTRIBUTE)
    plan.time = {}
    if not options.value_columns and len(plan.values) > 2:
        free = [one for one in plan.values if sample.table.declared.get(one) != "value"]
        plan.set_aside([one for one in free if sample.keys[one] in columns.ROLES], ATTRIBUTE)
        targets = [one for one in free if sample.keys[one] in columns.TARGETS]
        rest = [names[one] for one in plan.values if one not in targets[:1]]
        if targets and plan.label is None and columns.may_be_times(rest):
            plan.set_aside(targets[:1], ATTRIBUTE)
            plan.label = None if options.label_column == columns.NONE else targets[0]
        apart = [
            plan.values[at] for at in columns.beside_points([names[one] for one in plan.values])
        ]
        plan.set_aside(apart, ATTRIBUTE)
        first = min([*plan.aside, *plan.values])
        if not plan.ids and plan.aside.get(first) == ATTRIBUTE and first != plan.label:
            plan.identify([first] if sample.count(first) == len(sample.head) else [])
    if not plan.ids and plan.index is not None:
        plan.identify([plan.index])
    elif plan.ids and not options.id_column and sample.count(*plan.ids) < len(sample.head):
        days = [one for one in plan.texts if sample.holds[one] == "dates"]
        plan.identify(plan.ids + days[:1])  # A meter's days


def _as_lists(sample: Sample, plan: Plan) -> bool:
    """Lists of numbers are each row's series, unless they lie beside a long table's values."""
    lists = [one for one in plan.values if sample.holds[one] == "lists"]
    is_long = plan.time and (not plan.ids or sample.count(*plan.ids) < len(sample.head))
    timed = [one for one in plan.time.values() if sample.holds[one] == "lists"]
    timed += [one for one in lists if not cells.is_numeric(pc.list_flatten(sample.head[one], True))]
    lists = [one for one in lists if one not in timed]
    if not lists or (is_long and not timed and len(lists) < len(plan.values)):
        plan.set_aside(lists + timed, "nested")
        return False
    lengths = {one: pc.list_value_length(sample.head[one]) for one in lists + timed}
    main = max(
        lists,
        key=lambda one: (
            sample.keys[one] in (*columns.VALUES, "target"),
            pc.sum(lengths[one]).as_py() or 0,
        ),
    )
    alike = [one for one in lengths if lengths[one].equals(lengths[main])]
    timed = [one for one in timed if one in alike and looks_like_times(sample, one)]
    others = [one for one in (*plan.values, *plan.time.values()) if one not in alike]
    targets = [one for one in others if sample.keys[one] in columns.TARGETS and one not in lists]
    plan.set_aside(others, ATTRIBUTE)
    plan.values = [one for one in lists if one in alike]
    plan.time, plan.layout = {WHOLE: timed[0]} if timed else {}, "lists"
    if plan.label is None and len(targets) == 1 and sample.options.label_column != columns.NONE:
        plan.label = targets[0]
    named = ([one] for one in plan.texts if sample.count(one) == len(sample.head))
    plan.identify(plan.ids or next(named, [] if plan.index is None else [plan.index]))
    return True


def looks_like_times(sample: Sample, column: int) -> bool:
    flat = pc.list_flatten(sample.head[column])
    return cells.is_numeric(flat) or looks_like_dates(flat) or looks_like_clock(flat)

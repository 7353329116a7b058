"""Where a table's series lie: down its rows, in its columns, in its rows or in its cells."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError, option
from netf_cli.io.table import cells, columns, roles
from netf_cli.io.table.ids import (
    find_candidates,
    find_ids,
    find_kind,
    find_replicates,
    possible_ids,
)
from netf_cli.io.table.plan import ATTRIBUTE, COUNTER, UNCHOSEN, Plan
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import WHOLE
from netf_cli.io.time.dates import looks_like_dates

LAYOUTS = {
    "long": "a long table",
    "columns": "one series a column",
    "rows": "one series a row",
    "channels": "one channel a column",
}
ONE_SERIES = "a single column"

_FEW_COLUMNS = 12
_LONG_COLUMN = 5  # rows for each column of the table
_LONG_RAMP = 10
_PARTS_OF_A_DAY = (24, 48, 96)


def understand(sample: Sample, *, in_split: bool = False) -> Plan:
    """`in_split` is for `*_TRAIN` and `*_TEST` files, whose rows start with their label."""
    options, table = sample.options, sample.table
    if not table.n_rows:
        raise InputError("the table has no rows")
    layout = options.layout or table.layout
    plan = roles.assigned(sample, has_time=layout != "rows")
    if _as_lists(sample, plan):
        find_candidates(sample, plan)
        return plan
    is_bare = not (plan.ids or plan.time or options.label_column or table.layout or table.declared)
    if in_split and is_bare and plan.label is None and layout in (None, "rows") and plan.values[2:]:
        plan.label, layout = min(plan.values + plan.texts), "rows"
        plan.set_aside([plan.label])
    _check_has_values(sample, plan)
    if plan.time and not layout and _has_dated_rows(sample, plan):
        plan, layout = roles.assigned(sample, has_time=False), "rows"
    if layout != "long" and _id_counts_rows(sample, plan):
        plan.aside[plan.ids.pop()] = COUNTER
    has_named_ids = bool(plan.ids)
    if not has_named_ids and layout != "columns":
        find_ids(sample, plan, layout)
    plan.layout = layout or _evident_layout(sample, plan, has_named_ids)
    if plan.layout == "long" and not plan.ids:
        plan.layout = "channels"
    (_as_rows if plan.layout == "rows" else _as_points)(sample, plan)
    find_candidates(sample, plan)
    return plan


def in_own_layout(sample: Sample) -> tuple[Sample, Plan] | None:
    """For a new table of one quantity that is laid out otherwise than the one that was learned."""
    options = sample.options
    if not options.pinned or options.value_columns[1:]:
        return None
    named = options.value_columns or (*(options.id_column or ()), *(options.time_column or ()))
    is_lacking = columns.lacks(sample.names, named)
    if options.value_columns and not is_lacking:
        return None
    free = replace(options, layout=None, id_column=None, time_column=None, value_columns=())
    with suppress(InputError):
        plan = understand(own := Sample(sample.table, free))
        is_long = plan.ids and plan.time and not own.are_distinct(*plan.time.values())
        if is_long and not plan.values[1:] and options.layout != "long":
            return own, plan
        if is_lacking and plan.layout != options.layout and (plan.time or plan.layout == "rows"):
            return own, plan
    return None


def either(*layouts: str) -> str:
    return " or ".join(option("layout", layout) for layout in layouts)


def _check_has_values(sample: Sample, plan: Plan) -> None:
    if plan.values:
        return
    cause = f"no column of values among {', '.join(map(repr, sample.names[:8]))}"
    numbers = [one for one in plan.aside if sample.holds[one] == "numbers"]
    numbers = [one for one in numbers if not sample.is_empty(one)]
    if any(map(sample.is_flagged, plan.texts)):
        cause += f"; {option('flagged', 'keep')} reads numbers with a flag or a currency"
    elif numbers:
        cause += f"; name one, as in {sample.advice('value_columns', max(numbers))}"
    raise InputError(cause)


def _has_dated_rows(sample: Sample, plan: Plan) -> bool:
    """Whether each row is a series though it has a time, as a day under `00:00, 01:00` is."""
    names = sample.point_names(plan.values)
    if len(names) < 3 or not sample.table.has_header or sample.options.time_column:
        return False
    has_row_ids = bool(plan.ids) and sample.are_distinct(*plan.ids)
    if looks_like_dates(pa.array(names)) or (has_row_ids and columns.may_be_times(names)):
        return True
    hours, _ = cells.numbers(pa.array([re.sub(r"(?i)^h(our)?[ _]?", "", name) for name in names]))
    step = hours[1] - hours[0]
    fill_a_day = np.allclose(np.diff(hours), step) and round(step * len(hours)) in _PARTS_OF_A_DAY
    if (fill_a_day and hours[0] <= step) or all(map(columns.is_month, names)):
        raise InputError(
            f"the columns {names[0]!r} to {names[-1]!r} may be the points of each row's series, or"
            f" series of their own; choose with {either('rows', 'long' if plan.ids else 'columns')}"
        )
    return False


def _id_counts_rows(sample: Sample, plan: Plan) -> bool:
    """As in a database's export, where `id` is 1, 2, 3 beside the times."""
    if not plan.time or len(plan.ids) != 1 or sample.options.id_column:
        return False
    is_counter = roles.is_counter(sample, plan, plan.ids[0]) and sample.are_distinct(*plan.ids)
    return is_counter and sample.count(*plan.time.values()) > 1


def _evident_layout(sample: Sample, plan: Plan, has_named_ids: bool) -> str:
    width, names = len(plan.values), [sample.names[one] for one in plan.values]
    if plan.ids and plan.time:
        return "long"
    if has_named_ids:
        points = sample.point_names(plan.values)
        is_axis = width > _FEW_COLUMNS and columns.may_be_times(points)
        are_points = columns.are_times(names) or (is_axis and columns.are_fixed_points(points))
        is_long = width == 1 or (sample.repeats(*plan.ids) and not are_points)
        return "long" if is_long else "rows"
    groups = possible_ids(sample, plan)
    for one in groups[: not columns.are_times(names)]:
        if plan.time or width <= _FEW_COLUMNS or one in plan.values:
            raise InputError(
                f"column {sample.names[one]!r} may tell series apart, or each column may be one"
                f" series; choose with {sample.advice('id_column', one)} or {either('columns')}"
            )
    is_annotated = sample.options.window and plan.label is not None and sample.varies(plan.label)
    if plan.time and width > 1 and is_annotated:
        raise InputError(
            f"its {width} columns of values may be channels of one labelled recording, or series"
            f" of their own; choose with {either('channels', 'columns')}"
        )
    return "columns" if plan.time or width == 1 else _rows_or_columns(sample, plan, bool(groups))


def _rows_or_columns(sample: Sample, plan: Plan, has_groups: bool) -> str:
    """For a block of numbers without times: whichever side has the names of series."""
    width, n_rows, names = len(plan.values), sample.table.n_rows, sample.point_names(plan.values)
    has_row_names = bool(plan.ids) or (plan.index is not None and sample.holds[0] == "text")
    few_and_long = width <= _FEW_COLUMNS and n_rows >= _LONG_COLUMN * width
    if plan.label == 0 or (has_row_names and width > _FEW_COLUMNS):
        return "rows"
    if has_row_names or plan.label is not None or has_groups:
        if columns.may_be_times(names):
            return "rows"
    elif n_rows == 1 or columns.are_times(names):
        if not few_and_long:
            return "rows"
    elif columns.may_be_times(names):
        is_ramp = _starts_with_ramp(sample, plan)
        if is_ramp and not sample.table.has_header and sample.has_fractions(plan.values[0]):
            plan.time = {WHOLE: plan.values.pop(0)}  # As instruments and NumPy write a trace.
        is_worded = columns.common_prefix(names) or columns.number_and_unit(names[0])[1]
        if plan.time or (few_and_long and (is_ramp or is_worded)):
            return "columns"
    elif n_rows > width:
        return "columns"
    raise InputError(
        f"this may be {n_rows:,} series in rows or {width:,} series in columns; choose with"
        f" {either('rows', 'columns')}; for the channels of one series, {either('channels')}"
    )


def _starts_with_ramp(sample: Sample, plan: Plan) -> bool:
    steps = np.diff(sample.numbers(plan.values[0], of_first=plan.ids))
    return len(steps) >= _LONG_RAMP and bool((abs(steps - steps[0]) < 1e-3 * steps[0]).all())


def _as_points(sample: Sample, plan: Plan) -> None:
    """Finish a plan in which each row is a point in time."""
    options = sample.options
    if plan.layout == "columns":
        plan.ids = []
        is_turned = options.point_names and not plan.time and plan.values[1:]
        if is_turned and _starts_with_ramp(sample, plan):
            plan.time = {WHOLE: plan.values.pop(0)}  # What the learned table had for a header.
        is_wanted = options.window or options.label_column
        if plan.label is not None and not is_wanted and sample.varies(plan.label):
            plan.aside[plan.label], plan.label = "labels of points, for windows", None
    if not options.value_columns:
        roles.sift_values(sample, plan)
        _check_no_prices(sample, plan)
    plan.kind = find_kind(sample, plan)
    is_open = not (plan.time or options.layout or options.value_columns) and plan.values[1:]
    if is_open and _starts_with_ramp(sample, plan):
        ramp = plan.values[0]
        raise InputError(
            f"column {sample.names[ramp]!r} rises by equal steps, so it may hold times or values;"
            f" choose with {sample.advice('time_column', ramp)} or {either(plan.layout)}"
        )


def _check_no_prices(sample: Sample, plan: Plan) -> None:
    """Left out as text, they would leave a share's volume to stand for it."""
    for one in filter(sample.is_flagged, plan.texts):
        is_price = cells.matches(sample.head[one], "[$€£¥]").any()
        if is_price and sample.count(one, *plan.ids) > (sample.count(*plan.ids) if plan.ids else 1):
            raise InputError(
                f"column {sample.names[one]!r} has a currency; read it with"
                f" {option('flagged', 'keep')} and {sample.advice('value_columns', one)}, or choose"
                f" another, as in {sample.advice('value_columns', plan.values[0])}"
            )


def _as_rows(sample: Sample, plan: Plan) -> None:
    """Numbers that label or name a row are none of its points."""
    names, keys, plan.time = sample.names, sample.keys, {}
    if not sample.options.value_columns and plan.values[2:]:
        free = sorted({*plan.values} - {*sample.declared("value")})
        plan.set_aside(one for one in free if keys[one] in columns.ROLES)
        targets = [one for one in free if keys[one] in columns.TARGETS][:1]
        if targets and columns.may_be_times(
            [names[one] for one in plan.values if one not in targets]
        ):
            plan.set_aside(targets)
            roles.take_target(sample, plan, targets)
        apart = columns.beside_points([names[one] for one in plan.values])
        plan.set_aside([plan.values[at] for at in apart])
        heads_the_row = 0 in free and plan.aside.get(0) == ATTRIBUTE and plan.label != 0
        if not plan.ids and heads_the_row and 0 not in targets and sample.are_distinct(0):
            plan.identify([0])
    if sample.options.point_names and sample.table.has_header and not sample.options.value_columns:
        _take_learned_points(sample, plan)
    if plan.ids and not sample.options.id_column and not sample.are_distinct(*plan.ids):
        days = [one for one in plan.texts if sample.holds[one] == "dates"]
        plan.identify(plan.ids + days[:1])  # One row for each meter and day.
    find_replicates(sample, plan)
    if not plan.ids and plan.index is not None:
        plan.identify([plan.index])


def _take_learned_points(sample: Sample, plan: Plan) -> None:
    learned = sample.options.point_names
    spell = columns.key if columns.common_prefix(learned) is None else columns.point_key
    offered = [*plan.aside, *plan.values]  # Of two that are spelled alike, the later wins.
    places = {spell(sample.names[one]): one for one in offered}
    lacking = [name for name in learned if spell(name) not in places]
    if len({*map(spell, learned)}) < len(learned):
        return
    if (lacking or len(plan.values) > len(learned)) and not columns.are_fixed_points(learned):
        return
    if lacking:
        raise InputError(
            f"it lacks {len(lacking):,} of the {len(learned):,} points that were learned:"
            f" {', '.join(map(repr, lacking[:5]))}{', ...' * (len(lacking) > 5)}"
        )
    plan.set_aside(plan.values, UNCHOSEN)
    plan.values = [places[spell(name)] for name in learned]


def _as_lists(sample: Sample, plan: Plan) -> bool:
    """Lists of numbers are each row's series, unless they lie beside a long table's values."""
    listed = [one for one in (*plan.time.values(), *plan.values) if sample.holds[one] == "lists"]
    items = {one: pc.list_flatten(sample.head[one]) for one in listed}
    lists = [one for one in listed if one in plan.values and cells.is_numeric(items[one])]
    times = [one for one in listed if one not in plan.values or looks_like_dates(items[one])]
    is_long = plan.time and not times and not (plan.ids and sample.are_distinct(*plan.ids))
    if not lists or (is_long and len(listed) < len(plan.values)):
        plan.set_aside(listed, "nested")
        return False
    named = [one for one in lists if sample.keys[one] in (*columns.VALUES, *columns.TARGETS)]
    main = max(named or lists, key=lambda one: len(items[one]))
    lengths = pc.list_value_length(sample.head[main])
    alike = [one for one in listed if pc.list_value_length(sample.head[one]).equals(lengths)]
    roles.take_target(sample, plan, [one for one in plan.values if one not in listed])
    plan.set_aside([one for one in plan.values if one not in alike or one not in lists])
    plan.time = next(({WHOLE: one} for one in times if one in alike), {})
    distinct = [
        [one] for one in (*plan.texts, plan.index) if one is not None and sample.are_distinct(one)
    ]
    plan.identify(plan.ids or next(iter(distinct), []))
    plan.layout = "lists"
    return True

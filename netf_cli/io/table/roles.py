"""A role for each column: from the options, the format, its name and its content, in that order."""

import numpy as np

from netf_cli.errors import InputError
from netf_cli.io.raw import distinct_rows
from netf_cli.io.table import cells, columns
from netf_cli.io.table.plan import ATTRIBUTE, COUNTER, EMPTY, TEXT, UNCHOSEN, Plan
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import WHOLE, given_parts, second_clocks, time_parts


def assigned(sample: Sample, has_time: bool) -> Plan:
    """The roles that are the same in every layout. Where rows are series, no column is the time."""
    options, names = sample.options, sample.names
    chosen = columns.value_columns(names, options)
    clock = columns.find_all(names, options.time_column)
    plan = Plan(list(range(len(names))), columns.id_columns(names, options))
    width = 0 if sample.table.has_header else len(names)
    plan.label = columns.find_optional(names, columns.label_among(width, options), options)
    plan.group = columns.find_optional(names, options.group_column, options)
    plan.set_aside([*chosen, *sample.declared("value"), *clock, *plan.ids, plan.label])
    _by_name(sample, plan)
    plan.set_aside([plan.group, *sample.declared(ATTRIBUTE)])
    if has_time:
        plan.time = given_parts(sample, clock) if clock else time_parts(sample, plan.values)
        plan.set_aside(plan.time.values())
    _take_index(sample, plan, has_time)
    if has_time:
        plan.set_aside(second_clocks(sample, plan.time, plan.values), "second clock")
    for note in [one for one in plan.values if _is_side_note(sample, one)]:
        plan.set_aside([note - 1, note], "side notes")
        plan.set_aside((one for one in plan.values if sample.is_empty(one)), EMPTY)
    plan.set_aside((one for one in plan.values if sample.holds[one] == "other"), "nested")
    plan.set_aside((one for one in plan.values if _is_text(sample, one)), TEXT)
    plan.set_aside(plan.values if chosen else [], UNCHOSEN)
    stated = {*sample.declared("value")} - {*clock, *plan.ids, plan.label, plan.group}
    plan.values = chosen or sorted({*plan.values, *stated})
    return plan


def _by_name(sample: Sample, plan: Plan) -> None:
    options, keys = sample.options, sample.keys

    def claim(role: str, known: tuple[str, ...], is_open: bool) -> int | None:
        """Set aside every column that is called so, and return the one to use."""
        named = [one for one in plan.values if keys[one] in known]
        named.sort(key=lambda one: known.index(keys[one]))
        if is_open and named[1:] and keys[named[0]] == keys[named[1]] and role != "frequency":
            raise InputError(
                f"two columns are named {sample.names[named[0]]!r};"
                f" choose by number, as in {sample.advice(f'{role}_column', named[0])}"
            )
        found = [one for one in sample.declared(role) if one in plan.values] + named
        plan.set_aside(found)
        return found[0] if found and is_open else None

    if (id_ := claim("id", columns.IDS, not plan.ids)) is not None:
        plan.ids = [id_]
    is_open = plan.label is None and options.label_column != columns.NONE
    label = claim("label", columns.LABELS, is_open)
    if label is not None and not cells.is_blank(sample.head[label], [""]).all():
        plan.label = label
    # A grid's or a rotor's frequency is measured, and a season's is counted.
    if not any(sample.has_fractions(one) for one in plan.values if keys[one] in columns.FREQUENCY):
        plan.frequency = claim("frequency", columns.FREQUENCY, not options.frequency)


def _take_index(sample: Sample, plan: Plan, has_time: bool) -> None:
    """An index of several levels names the series and then the time; one level, a row or a time."""
    if len(sample.names) == 1:
        return
    levels = [one for one in sample.declared("index") if one in plan.values]
    needs_time = has_time and not plan.time
    if levels and len(sample.declared("index")) > 1:
        if needs_time and (plan.ids or levels[1:]) and sample.holds[levels[-1]] != "text":
            plan.time = {WHOLE: levels.pop()}
        plan.set_aside([*levels, *plan.time.values()])
        plan.ids = plan.ids or levels
    elif levels or (0 in plan.values and columns.is_index(sample.names[0])):
        if needs_time and sample.has_fractions(0) and sample.rises(0):
            plan.time = {WHOLE: 0}
        else:
            plan.index = 0
        plan.set_aside([0], TEXT if sample.names[0] and sample.repeats(0) else "index")
    # Further right, "index" may be a price index, and a nameless column may be data.
    further = [one for one in plan.values if columns.is_index(sample.names[one])]
    plan.set_aside((one for one in further if sample.keys[one] not in ("", "index")), "index")
    plan.set_aside((one for one in further if sample.is_empty(one)), EMPTY)


def _is_text(sample: Sample, column: int) -> bool:
    if sample.holds[column] == "lists" or sample.keys[column] in columns.VALUES:
        return False
    return sample.holds[column] != "numbers" or columns.is_code(sample.names[column])


def _is_side_note(sample: Sample, column: int) -> bool:
    """Settings that an instrument wrote beside its first rows, each to the right of its name."""
    if sample.table.has_header or not column or sample.holds[column - 1] != "text":
        return False
    unnamed, blank = (cells.is_blank(sample.head[one]) for one in (column - 1, column))
    return bool(2 * unnamed.sum() > len(blank) and blank[unnamed].all())


def sift_values(sample: Sample, plan: Plan) -> None:
    """Where each row is a point, set aside the numbers that are no measurements."""

    def unless_all(chosen: list[int]) -> list[int]:
        return chosen if len(chosen) < len(plan.values) else []

    plan.set_aside(
        unless_all([one for one in plan.values if is_counter(sample, plan, one)]), COUNTER
    )
    if plan.layout != "columns":
        plan.set_aside(unless_all([*filter(sample.is_empty, plan.values)]), EMPTY)
    if not plan.ids:  # The number of the one station is constant, and so is an idle meter's 0.
        constant = [one for one in codes(sample, plan) if not sample.varies(one)]
        plan.set_aside(one for one in constant if sample.numbers(one)[0])
    elif plan.values[1:]:
        attributes = unless_all([one for one in plan.values if _is_attribute(sample, plan, one)])
        plan.set_aside(attributes)
        take_target(sample, plan, attributes)


def take_target(sample: Sample, plan: Plan, attributes: list[int]) -> None:
    """One number a series is its label under the name `target`, or `y` unless `x` is beside it."""
    keys = [sample.keys[one] for one in attributes]
    known = columns.TARGETS[:1] if "x" in keys else columns.TARGETS
    targets = [one for one in attributes if sample.keys[one] in known]
    if targets and plan.label is None and sample.options.label_column != columns.NONE:
        plan.label = targets[0]


def codes(sample: Sample, plan: Plan) -> list[int]:
    """The columns of whole numbers under a name such as `station`, if other values are left."""
    named = [one for one in plan.values if columns.may_be_id(sample.names[one])]
    return [one for one in named if sample.is_whole(one) and len(named) < len(plan.values)]


def is_counter(sample: Sample, plan: Plan, column: int) -> bool:
    """It takes both a counter's name and steps of 1: a meter's count has only the second."""
    if sample.keys[column].rstrip(".") not in columns.COUNTERS or not sample.is_whole(column):
        return False
    runs = (sample.numbers(column), sample.numbers(column, of_first=plan.ids))
    steps = [np.diff(values) for values in runs if len(values) > 2]
    return any((one == step).mean() >= 0.9 for one in steps for step in (1, -1))


def _is_attribute(sample: Sample, plan: Plan, column: int) -> bool:
    """Constant within each id, and different between ids. A dead channel is the same in all."""
    first = sample.numbers(column, of_first=plan.ids)
    if len(np.unique(first[~np.isnan(first)])) > 1 or column in sample.declared("value"):
        return False
    pairs = sample.table.distinct([column, *plan.ids])
    pairs = pairs.filter(~cells.is_blank(pairs[0]))
    return len(distinct_rows(pairs.remove_column(0))) == len(pairs) and len(pairs[0].unique()) > 1

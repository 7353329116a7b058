"""A role for each column: from the options, the format, its name and its content, in that order."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.raw import distinct_rows
from netf_cli.io.table import cells, columns
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import WHOLE, Parts, given_parts, second_clocks, time_parts
from netf_cli.io.time.dates import evident_order

ATTRIBUTE, COUNTER, TEXT = "attribute", "row counter", "text"

_FEW = 12


@dataclass
class Plan:
    """Columns by position. One may be both the group, or the label, and among the ids."""

    values: list[int]
    ids: list[int]
    time: Parts = field(default_factory=dict)
    label: int | None = None
    group: int | None = None
    frequency: int | None = None
    kind: int | None = None
    """In a long table with one column of values, the channel that each row belongs to."""
    index: int | None = None
    """What pandas or R wrote before each row."""
    aside: dict[int, str] = field(default_factory=dict)
    """What each of the other columns is."""
    layout: str = ""

    @property
    def texts(self) -> list[int]:
        return [one for one, role in self.aside.items() if role == TEXT]

    @property
    def used(self) -> list[int]:
        single = [self.label, self.group, self.frequency, self.kind]
        given = (one for one in single if one is not None)
        return sorted({*self.values, *self.ids, *self.time.values(), *given})

    def set_aside(self, chosen: list[int], role: str) -> None:
        self.aside |= dict.fromkeys(chosen, role)
        self.values = [one for one in self.values if one not in self.aside]

    def identify(self, ids: list[int]) -> None:
        self.ids = sorted(ids)
        self.values = [one for one in self.values if one not in ids]
        self.aside = {one: role for one, role in self.aside.items() if one not in ids}


def assigned(sample: Sample, has_time: bool) -> Plan:
    """The roles that do not depend on the layout."""
    options, names, keys, declared = (
        sample.options,
        sample.names,
        sample.keys,
        sample.table.declared,
    )
    chosen, clock = (
        columns.find_all(names, one) for one in (options.value_columns, options.time_column)
    )
    plan = Plan(list(range(len(names))), columns.find_all(names, options.id_column))
    plan.label = columns.find_optional(names, options.label_column, options)
    plan.group = columns.find_optional(names, options.group_column, options)
    kept = {*chosen, *(one for one, role in declared.items() if role == "value")}
    plan.set_aside([*kept, *clock, *plan.ids, *([] if plan.label is None else [plan.label])], "")

    def claim(role: str, known: tuple[str, ...], is_open: bool) -> int | None:
        """Set aside every free column that is called so, and return the one to use."""
        named = [one for one in plan.values if keys[one] in known]
        named.sort(key=lambda one: known.index(keys[one]))
        if is_open and named[1:] and keys[named[0]] == keys[named[1]]:
            advice = f", as in {sample.advice(f'{role}_column', named[0])}" * (role != "frequency")
            raise InputError(f"two columns are named {names[named[0]]!r}; choose by number{advice}")
        found = [one for one in plan.values if declared.get(one) == role] + named
        plan.set_aside(found, ATTRIBUTE)
        return found[0] if found and is_open else None

    if (id_ := claim("id", columns.IDS, not plan.ids)) is not None:
        plan.ids = [id_]
    label = claim(
        "label", columns.LABELS, plan.label is None and options.label_column != columns.NONE
    )
    if label is not None and not cells.is_blank(sample.head[label], [""]).all():
        plan.label = label
    plan.set_aside([] if plan.group is None else [plan.group], "")
    # A grid's or a rotor's frequency is measured, and a season's is counted.
    rates = [one for one in plan.values if keys[one] in columns.FREQUENCY]
    if all(
        sample.holds[one] != "numbers" or sample.is_whole(one) or sample.is_empty(one)
        for one in rates
    ):
        plan.frequency = claim("frequency", columns.FREQUENCY, not options.frequency)
    plan.set_aside([one for one in plan.values if declared.get(one) == ATTRIBUTE], ATTRIBUTE)

    if has_time:
        plan.time = given_parts(sample, clock) if clock else time_parts(sample, plan.values)
        plan.set_aside([*plan.time.values()], "")
    _take_index(sample, plan, has_time)
    if has_time:
        plan.set_aside(second_clocks(sample, plan.time, plan.values), "second clock")
    notes = [one for one in plan.values if _is_note(sample, one)]
    plan.set_aside([one for note in notes for one in (note - 1, note)], "side notes")
    plan.set_aside([one for one in plan.values if notes and sample.is_empty(one)], "empty")
    plan.set_aside([one for one in plan.values if sample.holds[one] == "other"], "nested")
    plan.set_aside([one for one in plan.values if _is_text(sample, one)], TEXT)
    if chosen:
        plan.set_aside(plan.values, "not chosen")
    plan.values = chosen or sorted({*plan.values, *kept})
    used = set(plan.used)
    plan.aside = {one: role or ATTRIBUTE for one, role in plan.aside.items() if one not in used}
    return plan


def _take_index(sample: Sample, plan: Plan, has_time: bool) -> None:
    """An index of several levels names the series and then the time; one level, a row or a time."""
    names, free = sample.names, plan.values
    levels = [one for one in free if sample.table.declared.get(one) == "index"]
    if len(sample.table.declared) > 1 and levels:
        if (
            has_time
            and not plan.time
            and (plan.ids or levels[1:])
            and sample.holds[levels[-1]] != TEXT
        ):
            plan.time = {WHOLE: levels[-1]}
        plan.set_aside(levels, TEXT)
        plan.ids = plan.ids or [one for one in levels if one not in plan.time.values()]
    elif len(names) > 1 and 0 in free and (levels or columns.is_index(names[0])):
        is_measured = sample.holds[0] == "numbers" and not sample.is_whole(0)
        if has_time and not plan.time and is_measured and sample.rises(0):
            plan.time = {WHOLE: 0}
        plan.index = None if 0 in plan.time.values() else 0
        plan.set_aside([0], TEXT if names[0] and sample.repeats(0) else "index")
    # Further right, "index" may be a price index, and a nameless column may be data.
    further = [one for one in plan.values if columns.is_index(names[one]) and len(names) > 1]
    plan.set_aside([one for one in further if sample.keys[one] not in ("", "index")], "index")
    plan.set_aside([one for one in further if sample.is_empty(one)], "empty")


def _is_text(sample: Sample, column: int) -> bool:
    if sample.holds[column] == "lists" or sample.keys[column] in columns.VALUES:
        return False
    return sample.holds[column] != "numbers" or columns.is_code(sample.names[column])


def _is_note(sample: Sample, column: int) -> bool:
    """Settings that an instrument wrote beside its first rows, each to the right of its name."""
    if sample.table.has_header or not column or sample.holds[column - 1] != TEXT:
        return False
    unnamed, blank = (cells.is_blank(sample.head[one]) for one in (column - 1, column))
    return bool(2 * unnamed.sum() > len(blank) and blank[unnamed].all())


def find_ids(sample: Sample, plan: Plan) -> None:
    """Where times repeat, the column or two that tell the rows of one time apart are the id."""
    time, n_rows = [*plan.time.values()], len(sample.head)
    n_times = sample.count(*time)
    if n_times == n_rows:
        return
    spare = [one for one, role in plan.aside.items() if role == "not chosen"]
    spare += plan.values if plan.values[1:] and not sample.options.value_columns else []
    coded = [one for one in spare[:_FEW] if sample.is_whole(one)]
    roles = [one for one in (plan.group, plan.label) if one is not None]
    pool = [one for one in (*roles, *plan.texts[:_FEW], *coded) if sample.count(one) > 1]
    pool = [one for one in pool if sample.repeats(one) or (one not in coded and n_times > 1)]
    pool.sort(
        key=lambda one: (one == plan.label, one in coded, not _is_named_id(sample, plan, one))
    )

    def is_plausible(one: int) -> bool:
        """Numbers are ids only by their name, or if they come in blocks or by turns."""
        count = sample.count(one)
        if _is_named_id(sample, plan, one) or sample.runs(one) == count < n_rows:
            return True
        is_grid = n_rows >= 0.8 * count * n_times
        return sample.repeats(one) and (is_grid or one not in coded)

    pool = [one for one in pool if is_plausible(one) and sample.count(one, *time) > 1.2 * n_times]
    for ids in (*combinations(pool, 1), *combinations(pool, 2), *combinations(pool, 3)):
        leaves_values = {*plan.values} - {*ids}
        if leaves_values and sample.count(*ids, *time) >= 0.95 * n_rows:
            is_kind = [one for one in ids if ids[1:] and sample.keys[one] in columns.KINDS]
            plan.identify([one for one in ids if one not in is_kind[:1]])
            if is_kind and find_kind(sample, plan) is None:
                plan.identify(list(ids))
            return
    # Times may repeat within a series too.
    sure = [
        one
        for one in pool
        if _is_named_id(sample, plan, one) or sample.runs(one) == sample.count(one)
    ]
    plan.identify([one for one in sure if one != plan.label and [one] != plan.values][:1])


def _is_named_id(sample: Sample, plan: Plan, column: int) -> bool:
    return column == plan.group or columns.may_be_id(sample.names[column])


def find_kind(sample: Sample, plan: Plan) -> int | None:
    """A column such as tsfresh's `kind`, if every id has rows of each of its several kinds."""
    named = [one for one in plan.texts if sample.keys[one] in columns.KINDS]
    if not plan.ids or len(plan.values) > 1 or not named:
        return None
    pairs = sample.table.distinct([named[0], *plan.ids])
    n_kinds, n_ids = len(pc.unique(pairs[0])), len(distinct_rows(pairs.remove_column(0)))
    return named[0] if n_kinds > 1 and len(pairs) == n_ids * n_kinds else None


def first_series(sample: Sample, plan: Plan, column: int) -> np.ndarray:
    """A column's numbers in the rows of the first id."""
    rows = np.ones(len(sample.head), bool)
    for one in plan.ids:
        if sample.head[one][0].is_valid:
            rows &= cells.mask(pc.equal(sample.head[one], sample.head[one][0]))
    return cells.numbers(sample.head[column].filter(rows)[:1000])[0]


def is_counter(sample: Sample, plan: Plan, column: int) -> bool:
    """It takes both a counter's name and steps of 1: a meter's count has only the second."""
    if sample.keys[column].rstrip(".") not in columns.COUNTERS or not sample.is_whole(column):
        return False
    runs = (sample.numbers(column), first_series(sample, plan, column))
    steps = [np.diff(values) for values in runs if len(values) > 2]
    return any((one == step).mean() >= 0.9 for one in steps for step in (1, -1))


def attributes(sample: Sample, plan: Plan) -> list[int]:
    """The columns of numbers that are constant within each id, and differ between ids."""
    found = []
    for one in plan.values:
        first = first_series(sample, plan, one)
        if (
            len(np.unique(first[~np.isnan(first)])) <= 1
            and sample.table.declared.get(one) != "value"
        ):
            pairs = sample.table.distinct([one, *plan.ids])
            pairs = pairs.filter(~cells.is_blank(pairs[0]))
            is_constant = len(distinct_rows(pairs.remove_column(0))) == len(pairs)
            if is_constant and len(pc.unique(pairs[0])) > 1:
                found.append(one)
    return found if len(found) < len(plan.values) else []


def described(sample: Sample, plan: Plan) -> tuple[tuple[str, str], ...]:
    """Each column's name, and its role, in words."""
    found: list[list[str]] = [[] for _ in sample.names]
    several = plan.layout != "columns" and len(plan.values) > 1
    value = "point" if plan.layout == "rows" else "value (a channel)" if several else "value"
    parts = {
        one: "time" if part == WHOLE else f"part of the time ({part})"
        for part, one in plan.time.items()
    }
    singles = {
        "label": plan.label,
        "group": plan.group,
        "frequency": plan.frequency,
        "names the channel": plan.kind,
    }
    for one, role in (
        *((one, "id") for one in plan.ids),
        *parts.items(),
        *((one, role) for role, one in singles.items() if one is not None),
        *((one, value) for one in plan.values),
    ):
        found[one].append(role)
    words = (
        " and ".join(own) or f"left out ({plan.aside.get(one, ATTRIBUTE)})"
        for one, own in enumerate(found)
    )
    return tuple(zip(sample.names, words, strict=True))


def pinned(sample: Sample, plan: Plan) -> dict[str, Any]:
    """The options that give another table's columns these roles. Wide tables name their series or
    their points in the header, so those names do not carry over."""
    is_wide = plan.layout in ("columns", "rows") and not sample.options.value_columns
    several = {
        "id_column": [one for one in plan.ids if one != plan.index],
        "time_column": [*plan.time.values()],
        "value_columns": [] if is_wide else plan.values,
    }
    found: dict[str, Any] = {
        key: [*map(sample.handle, some)] for key, some in several.items() if some
    }
    for key, one in (("label_column", plan.label), ("group_column", plan.group)):
        found |= {} if one is None else {key: sample.handle(one)}
    for one in [*plan.time.values()][:1]:
        found |= {"date_order": order} if (order := evident_order(sample.head[one])) else {}
    return found | {"pinned": True} | ({} if plan.layout == "lists" else {"layout": plan.layout})

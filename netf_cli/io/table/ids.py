"""The columns that tell series apart, although their names do not say so."""

import re
from itertools import chain, combinations

import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError, option
from netf_cli.io.raw import distinct_rows
from netf_cli.io.table import cells, columns
from netf_cli.io.table.plan import UNCHOSEN, Plan
from netf_cli.io.table.roles import codes
from netf_cli.io.table.sample import Sample

_MOST_CANDIDATES = 12
_MOST_PARTS = 3
_NEARLY_ALL = 0.95  # A clock change or a row sent twice repeats a time within a series.
_CLEARLY_MORE = 1.2


def find_ids(sample: Sample, plan: Plan, layout: str | None) -> None:
    if plan.time:
        _beside_times(sample, plan)
        for one in (*plan.texts[:_MOST_CANDIDATES], *codes(sample, plan)):
            if _starts_over(sample, one, [*plan.ids, *plan.time.values()]):
                plan.identify(sorted([*plan.ids, one]))
    if plan.ids:
        return
    texts = [one for one in plan.texts if sample.count(one) > 1] or plan.texts
    has_points = layout != "rows" and (plan.time or layout)
    if has_points and plan.group is not None and sample.varies(plan.group):
        plan.identify([plan.group])
    elif layout == "long" and sample.options.pinned:
        return  # The whole file is one series.
    elif layout == "long" and len(texts) == 1:
        plan.identify(texts)
    elif layout == "long":
        raise InputError(f"a long table needs a column of ids; name it with {option('id_column')}")
    elif not has_points and plan.values[1:]:
        choices = [[one] for one in texts if sample.is_filled(one)]
        if layout or columns.are_times(sample.point_names(plan.values)):
            choices += [texts] * (1 < len(texts) <= _MOST_PARTS)
        plan.identify(next((ids for ids in choices if sample.are_distinct(*ids)), []))


def _beside_times(sample: Sample, plan: Plan) -> None:
    """Where times repeat, the fewest columns that tell the rows of one time apart."""
    time = [*plan.time.values()]
    if (n_times := sample.count(*time)) == len(sample.head):
        return
    spare = [one for one, why in plan.aside.items() if why == UNCHOSEN]
    spare += [] if sample.options.value_columns else plan.values
    numbers = [*filter(sample.is_whole, spare[:_MOST_CANDIDATES])]

    def is_named(one: int) -> bool:
        return one == plan.group or columns.may_be_id(sample.names[one])

    def is_evident(one: int) -> bool:
        return is_named(one) or (sample.repeats(one) and sample.comes_in_blocks(one))

    # Numbers that come by turns may count the parts of a day.
    roles = [one for one in (plan.group, plan.label) if one is not None]
    pool = [
        one
        for one in (*roles, *plan.texts[:_MOST_CANDIDATES])
        if sample.repeats(one) or is_named(one)
    ]
    pool += [one for one in numbers if is_evident(one) and sample.repeats(one)]
    pool = [one for one in pool if sample.count(one, *time) > _CLEARLY_MORE * n_times]
    pool.sort(key=lambda one: (one == plan.label, one in numbers, not is_named(one)))
    for ids in chain(*(combinations(pool, size + 1) for size in range(_MOST_PARTS))):
        if {*plan.values} - {*ids} and sample.count(*ids, *time) >= _NEARLY_ALL * len(sample.head):
            kinds = [one for one in ids if ids[1:] and sample.keys[one] in columns.KINDS]
            plan.identify(sorted({*ids} - {*kinds[:1]}))
            if kinds and find_kind(sample, plan) is None:
                plan.identify(sorted(ids))
            return
    evident = [
        one for one in pool if is_evident(one) and one != plan.label and [one] != plan.values
    ]
    plan.identify(evident[:1])


def _starts_over(sample: Sample, column: int, key: list[int]) -> bool:
    """Whether a column comes in blocks, and the second has the times of the first again.

    Counts of rows miss this where the first series fills most of the sample, or more.
    """
    is_settled = sample.are_distinct(*key) and sample.table.n_rows == len(sample.head)
    if is_settled or not (sample.repeats(column) and sample.comes_in_blocks(column)):
        return False
    name = sample.head[column][0]
    first = distinct_rows(sample.head.filter(pc.equal(sample.head[column], name)).select(key))
    for rows in sample.table.chunks([column, *key]):
        if len(others := rows.filter(pc.not_equal(rows[0], name))[: len(first)]):
            second = distinct_rows(others.remove_column(0))
            n_new = len(distinct_rows(pa.concat_tables([first, second]))) - len(first)
            return 2 * n_new < len(second) > 1
    return False


def find_replicates(sample: Sample, plan: Plan) -> None:
    """Where each row is a series, the rows that share an id are a group: scans of one sample."""

    def is_named(one: int) -> bool:
        return columns.may_be_id(sample.names[one]) or sample.keys[one].startswith("sample")

    spare = sorted({*plan.aside} - {plan.label, plan.frequency})
    found = plan.ids or [*filter(is_named, spare), *(one for one in plan.texts if one == 0)]
    found = [one for one in found if sample.is_filled(one) and not sample.has_fractions(one)]
    found = [one for one in found if sample.count(one) > 1]
    if not found or sample.are_distinct(found[0]):
        return
    plan.identify(plan.ids or found[:1])
    plan.replicates = not sample.are_distinct(*plan.ids)
    is_id = plan.replicates or is_named(found[0]) or sample.keys[found[0]] in columns.IDS
    if is_id and not sample.options.group_column and found[0] != plan.label:
        plan.group = found[0]


def find_subjects(sample: Sample, plan: Plan) -> None:
    """Group the labelled series of one person, whom a model could otherwise know again.

    The person is a column that is named so, or else a part of the id that gives the label away.
    """
    options, label, table = sample.options, plan.label, sample.table
    if plan.group is not None or options.group_column or options.pinned:
        return
    if table.is_one_of_many and (table.folders or label is not None):
        plan.group = _subject_of_file(sample, plan)
    if label is None or plan.group is not None or plan.layout in ("columns", "channels"):
        return
    parts = plan.ids if plan.ids[1:] else []
    named = [one for one in (*plan.aside, *parts) if columns.is_subject(sample.names[one])]
    for one in dict.fromkeys([*named, *parts]):
        if one != label and [one] != plan.ids and _groups(sample, plan, one, label, one in named):
            plan.group = one
            return


def _subject_of_file(sample: Sample, plan: Plan) -> int | None:
    """One file cannot show whether series share a person, so the column's name must do."""
    is_each_row = plan.layout in ("rows", "lists")
    # Subject 0 has been kept as a value, as an idle meter's 0 would be.
    zeros = [one for one in codes(sample, plan) if not sample.varies(one)]
    # A folder that names the person makes that the class, unless the file has labels.
    classes = sample.table.folders if plan.label is None else ()
    for one in (*plan.aside, *plan.ids, *zeros):
        if one == plan.label or not columns.is_subject(sample.names[one]):
            continue
        n_series = len(sample.table.distinct(plan.ids)) if plan.ids else 1
        if is_each_row or len(sample.table.distinct([*{one, *plan.ids}])) == n_series:
            plan.set_aside([one])
            name = str(sample.head[one][0])
            return None if any(_is_same_person(name, folder) for folder in classes) else one
    return None


def _is_same_person(name: str, folder: str) -> bool:
    """The folder `S03` may hold subject `3`."""
    numbers = [re.findall(r"[1-9]\d*", one)[:1] for one in (name, folder)]
    return name == folder or (columns.is_numbered_subject(folder) and numbers[0] == numbers[1])


def _groups(sample: Sample, plan: Plan, column: int, label: int, is_named: bool) -> bool:
    rows = sample.table.distinct(used := list(dict.fromkeys([column, label, *plan.ids])))
    rows = rows.filter(~cells.is_blank(rows[0], [""]) & ~cells.is_blank(rows[1], [""]))

    def count(*chosen: int) -> int:
        return len(distinct_rows(rows.select([used.index(one) for one in chosen])))

    n_series, n_groups = count(*plan.ids) if plan.ids else sample.table.n_rows, count(column)
    is_steady = not plan.ids or count(column, *plan.ids) == n_series
    # With as many values as there are classes, it may be only another name for them.
    is_finer = n_groups > count(label) or sample.has_fractions(label)
    gives_label_away = is_finer and n_groups == count(column, label)
    return is_steady and 1 < n_groups < n_series and (is_named or gives_label_away)


def possible_ids(sample: Sample, plan: Plan) -> list[int]:
    """The columns that sort the rows into groups, as ids would, but may be none."""
    is_bare = len(plan.values) == 1 and not (plan.time or sample.options.window)
    found = [*plan.texts, *codes(sample, plan), plan.group, plan.label if is_bare else None]
    groups = [one for one in found if one is not None and sample.repeats(one)]
    if plan.time:  # A weekday or a status comes and goes, but an id comes in one block.
        groups = [one for one in groups if not columns.is_zone(sample.names[one])]
        named = [one for one in groups if columns.may_be_id(sample.names[one])]
        groups = [one for one in groups if one in named or sample.comes_in_blocks(one)]
    return [one for one in groups if sample.is_filled(one) and sample.varies(one)]


def find_kind(sample: Sample, plan: Plan) -> int | None:
    """A column such as tsfresh's `kind`, if every id has rows of each of its several kinds."""
    named = [one for one in plan.texts if sample.keys[one] in columns.KINDS]
    if not plan.ids or len(plan.values) > 1 or not named:
        return None
    pairs = sample.table.distinct([named[0], *plan.ids])
    n_kinds, n_ids = len(pairs[0].unique()), len(distinct_rows(pairs.remove_column(0)))
    return named[0] if n_kinds > 1 and len(pairs) == n_ids * n_kinds else None

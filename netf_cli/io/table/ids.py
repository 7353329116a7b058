"""The columns that tell series apart, although their names do not say so."""

from itertools import chain, combinations

import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError, option
from netf_cli.io.groups import Clue, clue_in
from netf_cli.io.raw import distinct_rows
from netf_cli.io.table import columns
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
    known = [one for one in found if is_named(one) or sample.keys[one] in columns.IDS]
    known += found[:1] * plan.replicates
    takes = [one for one in found if columns.is_repeat(sample.names[one])]
    rivals = {*known} - {*takes} if len(takes) < len(found) else {found[0]} & {*known}
    plan.candidates = dict.fromkeys(rivals, Clue.REPLICATE)
    if found[0] in known and not sample.options.group_column and plan.label is None:
        plan.group = found[0]


def find_candidates(sample: Sample, plan: Plan) -> None:
    """The columns that may tell whom a labelled series comes from. `io.groups` chooses."""
    options, is_one_of_many = sample.options, sample.table.is_one_of_many
    if options.group_column or (plan.label is None and not is_one_of_many):
        plan.candidates = {}
        return
    if is_one_of_many and not options.value_columns:
        # Subject 0 has been kept as a value, as an idle meter's 0 would be.
        named = [one for one in codes(sample, plan) if columns.is_subject(sample.names[one])]
        plan.set_aside([one for one in named if not sample.varies(one)])
    known = dict.fromkeys(plan.ids if plan.ids[1:] else (), Clue.ID_PART) | plan.candidates
    plan.candidates = {
        one: clue
        for one in sorted({*plan.aside, *plan.ids} - {plan.label, *plan.values})
        if (clue := clue_in(sample.names[one], known.get(one)))
        and sample.holds[one] not in ("lists", "other")
    }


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

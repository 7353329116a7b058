"""The groups that only the series' names tell, as `S01_trial2` and `ann_3` do."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Collection
from netf_cli.io.prepare.labels import guessed_rule
from netf_cli.io.table.columns import NUMBERED_SUBJECTS

_FEWEST_LEVELS = 5  # Fewer groups, each with a number of its own, are the doses of a trial.
_SPLIT = r"(?i)^(train|test)/"
_LAST_PART = r"[^\pL\pM\d]*(\d{4}-\d\d-\d\d|\d+\.\d+|\d+|[\pL\pM]+)?[^\pL\pM\d]*$"


def grouped_by_name(series: Collection, rule: str | None, are_paths: bool) -> Collection:
    """Labelled series without groups get those of their names. `rule` is that of `window_label`."""
    if series.labels is None or pd.Series(series.group).nunique() > 1:
        return series
    ids = series.windows.series if series.windows else series.ids
    if ids.dtype.kind not in "OU":
        return series
    codes, distinct = pd.factorize(ids)
    names = pc.replace_substring_regex(pa.array(distinct.astype(str)), _SPLIT, "")
    known = pd.DataFrame({"name": codes, "label": series.labels}).dropna().drop_duplicates()
    if known.empty:
        return series
    is_number = (rule or guessed_rule(series.labels)) == "mean"

    def spread(groups: pa.Array) -> tuple[pd.Series, int]:
        """The number of groups that have each label, and that have any."""
        of_name = groups.dictionary_encode().indices.to_numpy()
        pairs = known.assign(name=of_name[known.name]).drop_duplicates()
        return pairs.label.value_counts(), pairs.name.nunique()

    def can_test(groups: pa.Array) -> bool:
        counts, n_groups = spread(groups)
        return bool(counts.min() > 1 or (is_number and n_groups >= _FEWEST_LEVELS))

    def candidates() -> Iterator[pa.Array]:
        for people in _matches(names, NUMBERED_SUBJECTS):
            if is_number or spread(people)[0].max() > 1:  # Else the person is the class.
                yield people
        yield from filter(can_test, _matches(names, ["^(?P<folder>[^/]+)/"] * are_paths))
        steady = []
        for stems in _stems(names):
            counts, n_groups = spread(stems)
            if counts.sum() > n_groups:  # The label changes within a group.
                break
            steady.append(stems)
        yield from filter(can_test, reversed(steady))

    for groups in candidates():
        if len(groups.unique()) < len(names):
            return replace(series, group=groups.to_numpy(zero_copy_only=False)[codes])
    return series


def named_note(series: Collection) -> str:
    first, second = pd.unique(np.asarray(series.group))[:2]
    return f"the names tell groups, such as {first!r} and {second!r}"


def _matches(names: pa.Array, patterns: Iterable[str]) -> Iterator[pa.Array]:
    """For each pattern that is in all names, what it captures."""
    found = (pc.extract_regex(names, pattern) for pattern in patterns)
    return (one.field(0) for one in found if not one.null_count)


def _stems(names: pa.Array) -> Iterator[pa.Array]:
    """The names without their last word or number, then without the last two, and so on.

    Only where most names share their stem: a few of many random ones do so by chance.
    """
    while len(names.unique()) > 1:
        names = pc.replace_substring_regex(names, _LAST_PART, "", max_replacements=1)
        counts = names.value_counts().field("counts").to_numpy()
        if 2 * np.sum(counts == 1) < len(names):
            yield names

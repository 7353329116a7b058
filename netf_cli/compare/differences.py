"""A rank test for each feature, in which every unit counts once; and the table of the results."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints, Mask
from netf_cli.compare.rank_tests import (
    SAME_NEWS,
    by_class,
    by_number,
    centred_ranks,
    varying,
    within_units,
)
from netf_cli.holdout.folds import RECORDINGS, Units, runs_of

FINDING = 0.05
"""The q under which a feature is reported."""

_LEADERS_FOLDED = 500
_FEW_RECORDINGS = 8
_TESTS = {0: "Spearman", 2: "Mann-Whitney"}


class Differences(NamedTuple):
    table: pd.DataFrame
    """`feature`, `effect`, `p`, `q`, for classes `label`, and `same_as`; the surest first."""
    values: pd.DataFrame
    """What a picture should show: features, indexed by the target."""
    test: str
    n_units: int
    can_tell: bool
    """False if not even the label itself would pass the test, for want of units."""


@np.errstate(all="ignore")  # What cannot be tested comes out as NaN, and is left out.
def differences(
    features: pd.DataFrame, target: NDArray[Any], units: Units, classes: list[str] | None
) -> Differences:
    """`target` holds numbers, or indices into `classes`."""
    count, mixed = len(classes or ()), _mixed(units, target)
    within = mixed.mean() >= 0.5 and not units.is_time
    if within and count and units.noun == RECORDINGS and mixed.sum() < _FEW_RECORDINGS:
        stretches = runs_of(units.codes * count + target)
        units, within = Units(stretches, f"stretches of these {units.size} recordings"), False
    codes, n_units = units.codes, units.size
    if within:
        kept, n_units = mixed[codes], int(mixed.sum())
        features, target, codes = features[kept], target[kept], codes[kept]
    elif n_units < len(codes):
        features, target = _one_row_each(features, target, codes, count > 0)

    def tested(table: Floats, ranks: Floats) -> tuple[Floats, Floats]:
        if within:
            return within_units(table, codes, target, count)
        if count:
            return by_class(table, ranks, target, count)
        effects, p = by_number(table, ranks, target)
        if units.is_time:  # Any two things that drift go together, but their steps do not.
            steps = np.diff(table)
            p = np.maximum(p, by_number(steps, centred_ranks(steps), np.diff(target))[1])
        return effects, p

    names, table = varying(features)
    ranks, ideal = centred_ranks(table), target[np.newaxis].astype(np.float64)
    values = pd.DataFrame(table.T, target, names, copy=False)
    if within and count:
        values = values.groupby([codes, target]).median().droplevel(0)
    name = "Wilcoxon signed-rank" if within else _TESTS.get(count, "Kruskal-Wallis")
    return Differences(
        _ranked(names, *tested(table, ranks), ranks, classes),
        values,
        f"the {name} test, {'within each of' if within else 'over'} {n_units:,} {units.noun}",
        n_units,
        bool(tested(ideal, centred_ranks(ideal))[1][0] < FINDING),
    )


def _mixed(units: Units, target: NDArray[Any]) -> Mask:
    """Which units have several labels."""
    mixed, firsts = np.zeros(units.size, bool), np.unique(units.codes, return_index=True)[1]
    mixed[units.codes[target != target[firsts][units.codes]]] = True
    return mixed


def _one_row_each(
    features: pd.DataFrame, target: NDArray[Any], codes: Ints, is_class: bool
) -> tuple[pd.DataFrame, NDArray[Any]]:
    """Each unit's median features, in its commonest class or with its median target."""
    own = pd.Series(target)
    if is_class:
        sizes = own.groupby([codes, target]).transform("size")
        kept = target == target[sizes.groupby(codes).transform("idxmax")]
        features, own, codes = features[kept], own[kept], codes[kept]
    medians = own.groupby(codes).median().to_numpy(np.int64 if is_class else np.float64)
    return features.groupby(codes).median(), medians


def _ranked(
    names: NDArray[Any], effects: Floats, p: Floats, ranks: Floats, classes: list[str] | None
) -> pd.DataFrame:
    """Of two classes the effect is the second's; of more, that of the one that stands out most."""
    which = np.nan_to_num(np.abs(effects)).argmax(axis=0)
    if len(effects) == 2:
        which[:] = 1
    effect = effects[which, np.arange(len(p))]
    order = np.lexsort((-np.abs(effect), p))
    order = order[np.isfinite(p + effect)[order]]
    # Benjamini and Hochberg's rule, which is short on sorted p-values.
    q = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[::-1]
    columns = {"feature": names[order], "effect": effect[order], "p": p[order], "q": q}
    if classes:
        columns["label"] = np.array(classes, object)[which[order]]
    twins = np.full(len(order), None)
    for later, earlier in _twins(ranks[order[:_LEADERS_FOLDED]]).items():
        twins[later] = names[order[earlier]]
    return pd.DataFrame(columns | {"same_as": pd.array(twins, "str")})


def _twins(ranks: Floats) -> dict[int, int]:
    """The features that say the same as an earlier one, which itself is no twin."""
    products = ranks @ ranks.T
    norms = np.sqrt(products.diagonal())
    alike = np.tril(np.abs(products) >= SAME_NEWS * np.outer(norms, norms), -1)
    twins: dict[int, int] = {}
    for later, earlier in np.argwhere(alike).tolist():
        if earlier not in twins:
            twins.setdefault(later, earlier)
    return twins

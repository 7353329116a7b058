"""A rank test for each feature, in which every unit counts once; and the table of the results."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.compare.rank_tests import by_class, by_number, centred_ranks, within_units
from netf_cli.holdout.folds import Units

FINDING = 0.05
"""The q under which a feature is reported."""

_SAME_NEWS = 0.95  # a rank correlation from which a second feature adds nothing
_DIGITS = 1e-11  # of a feature's size: differences under this are rounding noise
_LEADERS_FOLDED = 500


class Differences(NamedTuple):
    table: pd.DataFrame
    """`feature`, `effect`, `p`, `q`, for classes `label`, and `same_as`; the surest first."""
    values: pd.DataFrame
    """What a picture should show: features, indexed by the target."""
    test: str
    n_units: int


@np.errstate(all="ignore")  # What cannot be tested comes out as NaN, and is left out.
def differences(
    features: pd.DataFrame, target: NDArray[Any], units: Units, classes: list[str] | None
) -> Differences:
    """`target` holds numbers, or indices into `classes`."""
    count, codes, n_units = len(classes or ()), units.codes, units.size
    mixed = np.zeros(n_units, bool)
    mixed[codes[target != target[np.unique(codes, return_index=True)[1]][codes]]] = True
    if within := mixed.mean() >= 0.5 and not units.is_time:
        kept, n_units = mixed[codes], int(mixed.sum())
        features, target, codes = features[kept], target[kept], codes[kept]
    elif n_units < len(codes):
        features, target = _one_row_each(features, target, codes, count > 0)
    names, table = _varying(features)
    ranks = centred_ranks(table)
    if within:
        effects, p = within_units(table, codes, target, count)
        test = "the Wilcoxon signed-rank test, within each of"
    elif count:
        effects, p = by_class(table, ranks, target, count)
        test = f"the {'Mann-Whitney' if count == 2 else 'Kruskal-Wallis'} test, over"
    else:
        effects, p = by_number(table, ranks, target)
        test = "the Spearman test, over"
    values = pd.DataFrame(table.T, target, names, copy=False)
    if within and count:
        values = values.groupby([codes, target]).median().droplevel(0)
    ranked = _ranked(names, effects, p, ranks, classes)
    return Differences(ranked, values, f"{test} {n_units:,} {units.noun}", n_units)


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


def _varying(features: pd.DataFrame) -> tuple[NDArray[Any], Floats]:
    """Names and (features, rows). Ranks would take a constant's last digits for a signal."""
    table = np.array(features.to_numpy(np.float64).T, order="C")
    table[np.isinf(table)] = np.nan
    low, high = np.fmin.reduce(table, axis=1), np.fmax.reduce(table, axis=1)
    varies = high / 2 - low / 2 > _DIGITS * np.maximum(-low, high)
    return features.columns.to_numpy()[varies], table[varies]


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
    alike = np.tril(np.abs(products) >= _SAME_NEWS * np.outer(norms, norms), -1)
    twins: dict[int, int] = {}
    for later, earlier in np.argwhere(alike).tolist():
        if earlier not in twins:
            twins.setdefault(later, earlier)
    return twins

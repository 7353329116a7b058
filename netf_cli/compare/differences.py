"""A rank test for each feature, in which every unit counts once; and the table of the results."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special, stats

from netf_cli.collection import Floats, Ints
from netf_cli.holdout.folds import Units

FINDING = 0.05
"""The q under which a feature is reported."""
SAME_NEWS = 0.95
"""The rank correlation from which a second feature adds nothing."""

_DIGITS = 1e-11  # of a column's size: differences under this are rounding noise
_LEADERS_FOLDED = 500
_LEAST_UNITS = 3
_ROWS_COMPARED = 2_000


class Differences(NamedTuple):
    table: pd.DataFrame
    """`feature`, `effect`, `p`, `q`, for classes `label`, and `same_as`; the surest first."""
    values: pd.DataFrame
    """What a picture should show: features, indexed by unit and target."""
    test: str
    n_units: int


def differences(
    features: pd.DataFrame, target: NDArray[Any], units: Units, classes: list[str] | None
) -> Differences:
    """`target` holds numbers, or indices into `classes`. Missing features are passed over."""
    features = _without_noise(features)
    rows = pd.DataFrame({"unit": units.codes, "target": target})
    mixed = rows.groupby("unit").target.nunique() > 1
    if within := bool(mixed.mean() >= 0.5 and not units.is_time):
        kept = mixed.to_numpy()[units.codes]
        values = features[kept].set_axis(pd.MultiIndex.from_frame(rows[kept]))
        effects, p = _within_units(values, classes)
        test = "the Wilcoxon signed-rank test, within each of"
    else:
        values = _one_row_each(features, rows, classes)
        effects, p, test = _between_units(values, classes)
    table = _ranked(features.columns, effects, p, classes)
    table["same_as"] = _twins(values[table.feature[:_LEADERS_FOLDED]]).reindex(table.index)
    n_units = int(mixed.sum()) if within else units.size
    if within and classes:
        values = values.groupby(level=["unit", "target"]).median()
    return Differences(table, values, f"{test} {n_units:,} {units.noun}", n_units)


def _without_noise(features: pd.DataFrame) -> pd.DataFrame:
    """Ranks would take the last digits of a constant feature for a signal."""
    values = features.to_numpy(np.float64, copy=True)
    values[np.isinf(values)] = np.nan
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    varies = high / 2 - low / 2 > _DIGITS * np.maximum(-low, high)
    return pd.DataFrame(values[:, varies], columns=features.columns[varies])


def _one_row_each(features: pd.DataFrame, rows: pd.DataFrame, classes: Any) -> pd.DataFrame:
    """Each unit's median features, under its mean target or in its commonest class."""
    if not rows.unit.is_unique:
        if classes:
            sizes = rows.groupby(["unit", "target"]).unit.transform("size")
            commonest = rows.target[sizes.groupby(rows.unit).transform("idxmax")].to_numpy()
            features, rows = features[rows.target == commonest], rows[rows.target == commonest]
        features = features.groupby(rows.unit).median()
        rows = rows.groupby("unit", as_index=False).median()
    return features.set_axis(pd.MultiIndex.from_frame(rows))


def _between_units(values: pd.DataFrame, classes: Any) -> tuple[Floats, Floats, str]:
    """Effects of shape (contrasts, features), p-values, and the test's name."""
    target, table = values.index.get_level_values("target").to_numpy(), values.to_numpy()
    effects = np.full((len(classes) if classes else 1, table.shape[1]), np.nan)
    p = np.full(table.shape[1], np.nan)
    known = ~np.isnan(table)
    patterns = pd.factorize(np.array([column.tobytes() for column in known.T], object))[0]
    for pattern in range(patterns.max() + 1):  # Features with the same gaps are tested at once.
        columns = np.flatnonzero(patterns == pattern)
        rows = known[:, columns[0]]
        if rows.sum() >= _LEAST_UNITS and np.ptp(target[rows]):
            test = _by_class if classes else _by_number
            test_effects, p[columns] = test(table[:, columns][rows], target[rows], len(effects))
            effects[:, columns] = test_effects
    name = "Mann-Whitney" if len(effects) == 2 else "Kruskal-Wallis" if classes else "Spearman"
    return effects, p, f"the {name} test, over"


def _by_class(table: Floats, target: Ints, n_classes: int) -> tuple[Floats, Floats]:
    """Cliff's delta of each class against the rest."""
    members = target == np.arange(n_classes)[:, np.newaxis]
    sizes = members.sum(axis=1, keepdims=True)
    samples = [table[own].T for own in members if own.any()]
    if n_classes == 2:
        test = stats.mannwhitneyu(*samples, axis=1)
        return np.outer([1, -1], 2 * test.statistic / sizes.prod() - 1), test.pvalue
    centred = stats.rankdata(table, axis=0) - (len(table) + 1) / 2
    effects = 2 * (members @ centred) / (sizes * (len(table) - sizes))
    return effects, stats.kruskal(*samples, axis=1).pvalue


def _by_number(table: Floats, target: Floats, _: int) -> tuple[Floats, Floats]:
    test = stats.pearsonr(stats.rankdata(table.T, axis=1), stats.rankdata(target), axis=1)
    # Among a few units, the same order comes by chance more often than the approximation says.
    return test.statistic, np.maximum(test.pvalue, 2 / special.factorial(len(target)))


def _within_units(values: pd.DataFrame, classes: Any) -> tuple[Floats, Floats]:
    """Each unit gives an effect of its own, and the test is whether they lean one way."""
    units, target = (values.index.get_level_values(name).to_numpy() for name in ("unit", "target"))
    ranks = values.reset_index(drop=True).groupby(units).rank()

    def sums(frame: Any) -> Floats:
        return pd.DataFrame(frame).groupby(units).sum().to_numpy(np.float64)

    centred, known = ranks - ranks.groupby(units).transform("mean"), ranks.notna()
    if classes:
        owns = [(target == one)[:, np.newaxis] for one in range(len(classes))]
        each = [2 * sums(centred * own) / (sums(known & own) * sums(known & ~own)) for own in owns]
    else:
        other = known.mul(pd.Series(target).groupby(units).rank(), axis=0).where(known)
        other -= other.groupby(units).transform("mean")
        each = [sums(centred * other) / np.sqrt(sums(centred**2) * sums(other**2))]
    contrasts = each[:1] if len(each) == 2 else each
    p = np.fmin.reduce([_signed_rank_p(effects) for effects in contrasts]) * len(contrasts)
    return np.array([pd.DataFrame(effects).mean() for effects in each]), np.minimum(p, 1)


def _signed_rank_p(effects: Floats) -> Floats:
    # A unit that lacks the feature or the class leans neither way.
    return stats.wilcoxon(np.nan_to_num(effects), method="asymptotic", correction=True).pvalue


def _ranked(names: pd.Index, effects: Floats, p: Floats, classes: Any) -> pd.DataFrame:
    """Of two classes the effect is the second's; of more, that of the one that stands out most."""
    which = np.nan_to_num(np.abs(effects)).argmax(axis=0)
    which[:] = 1 if len(effects) == 2 else which
    table = pd.DataFrame({"feature": names, "effect": effects[which, np.arange(len(p))], "p": p})
    table["q"] = np.nan
    if classes:
        table["label"] = np.array(classes, object)[which]
    table = table.dropna(subset=["p", "effect"])
    if len(table):
        table["q"] = stats.false_discovery_control(table.p)
    return table.iloc[np.lexsort((-table.effect.abs(), table.p))].reset_index(drop=True)


def _twins(leaders: pd.DataFrame) -> pd.Series:
    """For each feature in turn, the earlier one that says the same; else nothing."""
    ranks = leaders.iloc[:: -(-len(leaders) // _ROWS_COMPARED)].rank()
    centred = np.nan_to_num(ranks - ranks.mean())
    directions = centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    alike = np.abs(directions.T @ directions) >= SAME_NEWS
    firsts: list[int] = []
    twins = []
    for column, row in enumerate(alike):
        earlier = np.flatnonzero(row[firsts])
        twins.append(leaders.columns[firsts[earlier[0]]] if len(earlier) else None)
        firsts += [column] * (not len(earlier))
    return pd.Series(twins, dtype="str")

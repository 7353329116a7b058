"""Rank tests of many features at once. They give SciPy's p-values, from one ranking for all.

A table is (features, rows), with NaN where a feature is missing. Effects are (contrasts, features).
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from netf_cli.collection import Floats, Ints

SAME_NEWS = 0.95
"""The rank correlation from which a second feature adds nothing."""

_DIGITS = 1e-11  # of a feature's size: differences under this are rounding noise
_EXACT_UP_TO = 8  # series in the smaller class, as in SciPy


def varying(features: pd.DataFrame) -> tuple[NDArray[Any], Floats]:
    """Names and (features, rows). Ranks would take a constant's last digits for a signal."""
    table = np.array(features.to_numpy(np.float64).T, order="C")
    table[np.isinf(table)] = np.nan
    low, high = np.fmin.reduce(table, axis=1), np.fmax.reduce(table, axis=1)
    varies = high / 2 - low / 2 > _DIGITS * np.maximum(-low, high)
    return features.columns.to_numpy()[varies], table[varies]


def centred_ranks(table: Floats) -> Floats:
    """Within each feature, less their mean. Ties share a rank, and what is missing gets 0.

    >>> centred_ranks(np.array([[5.0, np.nan, 1, 5]])).tolist()
    [[0.5, 0.0, -1.0, 0.5]]
    """
    gaps, width = np.isnan(table), table.shape[1]
    # Sorting is several times as fast without NaN.
    order = np.where(gaps, np.inf, table).argsort() + np.arange(0, table.size, width)[:, None]
    ordered = table.take(order)
    is_new = np.ones(table.shape, bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=is_new[:, 1:])
    bounds = np.append(np.flatnonzero(is_new), table.size)
    ranks = np.empty(table.size)
    ranks[order.ravel()] = np.repeat((bounds[:-1] + bounds[1:]) / 2, np.diff(bounds))
    middles = np.arange(0, table.size, width) + (width - gaps.sum(axis=1)) / 2
    return np.where(gaps, 0.0, ranks.reshape(table.shape) - middles[:, None])


def by_class(table: Floats, ranks: Floats, classes: Ints, count: int) -> tuple[Floats, Floats]:
    """Cliff's delta of each class against the rest; Mann-Whitney's or Kruskal-Wallis' p."""
    members = (classes == np.arange(count)[:, None]).astype(np.float64)
    sizes, sums = members @ ~np.isnan(table).T, members @ ranks.T
    total, squares = sizes.sum(axis=0), _squares(ranks)
    effects = 2 * sums / (sizes * (total - sizes))
    if count > 2:
        statistic = (total - 1) * np.nansum(sums**2 / sizes, axis=0) / squares
        return effects, special.chdtrc(np.count_nonzero(sizes, axis=0) - 1, statistic)
    deviation = np.sqrt(sizes.prod(axis=0) * squares / (total * (total - 1)))
    p = np.minimum(2 * special.ndtr((0.5 - np.abs(sums[0])) / deviation), 1)
    untied = (squares == (total**3 - total) / 12) & (total == len(classes))
    if untied.any() and 0 < members.sum(axis=1).min() <= _EXACT_UP_TO:
        from scipy.stats import mannwhitneyu

        samples = (table[untied][:, classes == one] for one in range(count))
        p[untied] = mannwhitneyu(*samples, axis=1).pvalue
    return effects, p


def by_number(table: Floats, ranks: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Spearman's correlation and its p."""
    (others,), gaps = centred_ranks(target[np.newaxis]), np.isnan(table)
    effects = ranks @ others / np.sqrt(_squares(ranks) * (others @ others))
    if (gappy := gaps.any(axis=1)).any():
        own, others = ranks[gappy], centred_ranks(np.where(gaps[gappy], np.nan, target))
        effects[gappy] = (own * others).sum(axis=1) / np.sqrt(_squares(own) * _squares(others))
    count = len(target) - gaps.sum(axis=1)
    p = special.betainc(count / 2 - 1, 0.5, np.maximum(1 - effects**2, 0))
    # Among a few rows, the same order comes by chance more often than that approximation says.
    return effects[np.newaxis], np.maximum(p, 2 / special.gamma(count + 1))


def within_units(table: Floats, units: Ints, target: Any, count: int) -> tuple[Floats, Floats]:
    """Each unit gives an effect of its own; Wilcoxon's test asks whether those lean one way.

    `count` is the number of classes, or 0 for a numeric target.
    """
    from scipy.stats import wilcoxon

    def sums(frame: pd.DataFrame) -> Floats:
        return frame.groupby(units).sum().to_numpy(np.float64)

    def centred(frame: pd.DataFrame) -> pd.DataFrame:
        ranks = frame.groupby(units).rank()
        return ranks - ranks.groupby(units).transform("mean")

    ranks = centred(pd.DataFrame(table.T))
    known = ranks.notna()
    if count:
        owns = [(target == one)[:, np.newaxis] for one in range(count)]
        each = [2 * sums(ranks * own) / (sums(known & own) * sums(known & ~own)) for own in owns]
    else:
        others = centred(known.mul(target, axis=0).where(known))
        each = [sums(ranks * others) / np.sqrt(sums(ranks**2) * sums(others**2))]
    contrasts = np.nan_to_num(each[:1] if count == 2 else each)  # Undefined leans neither way.
    p = np.fmin.reduce(wilcoxon(contrasts, method="asymptotic", correction=True, axis=1).pvalue)
    effects = np.array([pd.DataFrame(one).mean() for one in each])
    return effects, np.minimum(p * len(contrasts), 1)


def _squares(ranks: Floats) -> Floats:
    return np.einsum("fr,fr->f", ranks, ranks)

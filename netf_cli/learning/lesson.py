"""The series to learn from and their targets, arranged as every learner needs them."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.order import canonical_order
from netf_cli.learning.holding import folds_of

ALL_IN_BASIS = 2_000
"""Up to this many series, a model compares a series with every one that it learned from."""
BASIS = 1_200
"""With more, it compares with this many, and still learns from all: its time grows linearly."""

_RANGES = 10


class Lesson:
    """`targets` are classes that count from 0, or else numbers of about unit size.

    Attributes
    ----------
    order : array of shape (series,)
        The given row of each of `series`, whose order comes from their values.
    targets : array of shape (series, outputs)
        The number, or 1 in the column of the series' class.
    fair : array of shape (series,)
        Whether a model without the series' fold could get it right: that takes another series, and
        for a class another member.
    basis : array
        The rows that others are compared with.
    """

    def __init__(self, series: Collection, targets: Ints | Floats, seed: int) -> None:
        self.order, self.seed = canonical_order(series, targets), seed
        self.series = replace(series, stamps=None).take(self.order)
        self.folds, targets = folds_of(self.series), targets[self.order]
        self._of_classes = targets.dtype.kind == "i"
        if self._of_classes:
            self._strata = targets.astype(np.int64)
            self.targets = (targets[:, None] == np.arange(targets.max() + 1)).astype(np.float64)
            self.fair = (self.folds.sums_without(self.targets) * self.targets).any(axis=1)
        else:
            self._strata = np.digitize(targets, np.histogram_bin_edges(targets, _RANGES)[1:-1])
            self.targets = targets[:, None].astype(np.float64)
            self.fair = self.folds.sums_without(np.ones_like(self.targets))[:, 0] > 0
        rows = np.arange(len(series))
        random = np.random.default_rng(seed)
        self.basis = rows if len(rows) <= ALL_IN_BASIS else self.covering(rows, BASIS, random)

    def covering(self, rows: Ints, count: int, random: np.random.Generator) -> Ints:
        """`count` of the rows. Half go evenly to the classes, so that no rare one is missed."""
        rows = random.permutation(rows)
        by_stratum = np.argsort(self._strata[rows], kind="stable")
        strata = self._strata[rows[by_stratum]]
        turns = np.arange(len(rows)) - np.searchsorted(strata, strata)
        even = by_stratum[np.argsort(turns, kind="stable")[: max(count // 2, len(set(strata)))]]
        return np.sort(np.concatenate([rows[even], np.delete(rows, even)])[:count])

    def as_given(self, values: Floats) -> Floats:
        """Values for `series`, in the order of the rows that were given."""
        return values[np.argsort(self.order)]

    def unbiased(self, held_out: Floats) -> Floats:
        """Scores of shape (series, outputs, learners), as if holding out kept the classes' shares.

        A held-out series' own class is always the one that is short of a member. Where the series
        tell little, that alone would make nearly every answer wrong.
        """
        if not self._of_classes:
            return held_out
        # Near-copies are worth from one series to all of them. The lesser shift never flatters.
        by_series = self._lost_shares(self.targets)
        by_fold = self._lost_shares(self.targets / self.folds.sizes()[:, None])
        lesser = np.abs(by_series).sum(axis=1) <= np.abs(by_fold).sum(axis=1)
        shift = np.where(lesser[:, None], by_series, by_fold) * self.fair[:, None]
        return held_out + shift[..., None]

    def _lost_shares(self, members: Floats) -> Floats:
        """For each series, what each class' share loses when the series' fold is taken away."""
        # On average, half of a withheld window's points are still there in other windows.
        others = self.folds.sums_without(members, withheld=0.5)
        return members.sum(axis=0) / members.sum() - others / others.sum(axis=1, keepdims=True)

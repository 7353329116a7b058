"""Clusters of the landmarks that are on no island, and the choice of their number."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import normalize

from netf_cli.cluster.views.fusion import Graphs, Split, Walk, view_weights
from netf_cli.cluster.views.lone_view import outvoted_view
from netf_cli.cluster.views.separation import WEAK, separations
from netf_cli.collection import Floats, Ints

LARGEST_K = 50

_PILOT_K = 4
_QUICK_STARTS = 2
_FINALISTS = 4
_TOO_FEW_TO_GROUP = 7
_FEWEST_COPIES = 3
_GROUP_DISTANCE = 2  # on the map, beside the unit sphere of the fused views


class Sight(NamedTuple):
    """The landmarks as the views see them."""

    graphs: Graphs
    coordinates: Floats
    sketches: Mapping[str, Floats]
    counts: Ints


class Outcome(NamedTuple):
    split: Split
    weights: dict[str, float]
    separation: float
    """NaN where the fused views did not decide."""
    k_scores: dict[int, float]
    """Empty unless they chose k."""
    runners_up: list[Ints]
    """The clusters at the next best values of k."""
    lone_view: str | None = None
    """The view that decided alone, if one did."""

    @property
    def k(self) -> int:
        return int(self.split.clusters.max()) + 1


class Mainland:
    """Clusters the landmarks into up to `largest_k` groups."""

    def __init__(self, sight: Sight, largest_k: int, seed: int, n_jobs: int | None) -> None:
        self._sight, self._largest_k, self._seed, self._n_jobs = sight, largest_k, seed, n_jobs

    def clusters(self, k: int) -> Outcome:
        weights, walk = self._fused(k, k)
        split = walk.split(k, self._seed, self._n_jobs)
        separation = self._scores(walk, {k: split})[k]
        return self._unless_outvoted(Outcome(split, weights, separation, {}, []), k)

    def best_clusters(self) -> Outcome:
        """Those of the highest separation. Each k gets a quick try, the best few a full one."""
        count, how = len(self._sight.counts), (self._seed, self._n_jobs)
        ks = range(1, min(self._largest_k, max(2, count // 2), max(1, count - 1)) + 1)
        weights, walk = self._fused(min(_PILOT_K, ks[-1]), ks[-1])
        scores = self._scores(walk, {k: walk.split(k, *how, _QUICK_STARTS) for k in ks})
        splits: dict[int, Split] = {}
        while untried := [k for k in _best(scores) if k not in splits]:
            tried = {k: walk.split(k, *how) for k in untried}
            splits, scores = splits | tried, scores | self._scores(walk, tried)
        best, *others = _best(scores)
        if self._are_repeats(scores[best]):
            return self.clusters(count)._replace(separation=np.nan)
        runners_up = [splits[k].clusters for k in others if k > 1]
        outcome = Outcome(splits[best], weights, scores[best], scores, runners_up)
        return self._unless_outvoted(outcome, None)

    def _fused(self, pilot_k: int, largest_k: int) -> tuple[dict[str, float], Walk]:
        weights = view_weights(self._sight.graphs, pilot_k, self._seed, self._n_jobs)
        return weights, Walk(self._sight.graphs, weights, self._sight.counts, largest_k)

    def _scores(self, walk: Walk, splits: Mapping[int, Split]) -> dict[int, float]:
        coordinates, sketches = self._sight.coordinates, self._sight.sketches["kernels"]
        return separations(walk, splits, coordinates, sketches, self._n_jobs)

    def _are_repeats(self, separation: float) -> bool:
        """Are the series a few unrelated ones, many times each? Then those are the groups."""
        count = len(self._sight.counts)
        often = np.median(self._sight.counts) >= max(min(count, _FEWEST_COPIES), count / 3)
        unrelated = count <= _TOO_FEW_TO_GROUP or separation < WEAK
        return bool(1 < count <= self._largest_k and often and unrelated)

    def _unless_outvoted(self, outcome: Outcome, k: int | None) -> Outcome:
        lone = None if k == 1 else outvoted_view(self._sight.sketches, outcome.split.clusters, k)
        if lone is None or lone.groups.max() >= self._largest_k:
            return outcome
        corners = _GROUP_DISTANCE * np.eye(lone.groups.max() + 1)[lone.groups]
        split = Split(lone.groups, normalize(np.hstack([corners, outcome.split.points])))
        weights = dict.fromkeys(outcome.weights, 0.0) | {lone.name: 1.0}
        runners_up = [outcome.split.clusters] if k is None and outcome.split.clusters.any() else []
        return Outcome(split, weights, np.nan, {}, runners_up, lone.name)


def _best(scores: Mapping[int, float]) -> list[int]:
    return sorted(scores, key=lambda k: -scores[k])[:_FINALISTS]

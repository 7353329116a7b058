"""A series is as odd as it is far from its nearest neighbours, in several views at once."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import OutlierMixin

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances.nearest import Nearest, Places, as_panels, nearest_points
from netf_cli.features.order import canonical_order
from netf_cli.features.pipeline import Job, run_step
from netf_cli.outliers.folding import Folded
from netf_cli.parallel import spread
from netf_cli.transform.intake import validated_series
from netf_cli.transform.outline import Outline
from netf_cli.transform.overlap import places_by_overlap
from netf_cli.transform.validation import SeriesEstimator, seed_of

REFERENCES = 2000
"""Neighbours are sought among so many of the fitted series, which keeps the time linear."""

# The kernels see shapes finely, but they clip what is extreme. The outline does not.
_KERNEL_VIEWS = ("shape-kernels", "kernels")
_WEIGHTS = (1.0, 1.0, 0.6)
_COUNTS = (3, 0.025), (12, 0.06)  # of near and far neighbours: at least, and as a share of all
_FAR_WEIGHT = 0.9
_TRIED = 256
_LEAST_DISTANCE = 0.05
_FENCE, _WIDEST_QUARTILES, _LEAST_ODD = 2.0, 1.5, 1.2
_CHUNK_SERIES, _CHUNK_POINTS = 256, 1 << 18


class OutlierDetector(OutlierMixin, SeriesEstimator):
    """Score series of any lengths and channels by how odd they are, with nothing to tune.

    Parameters
    ----------
    all_normal : bool
        Whether the fitted series are known to be normal, so that even a rare kind among them makes
        its like normal. Otherwise a kind is odd unless it is common.
    random_state : int, RandomState or None
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Attributes
    ----------
    outlier_scores_ : array of shape (series,)
        How far each fitted series is from its neighbours, as a multiple of the usual distance.
        Windows that overlap are no neighbours.
    offset_ : float
        Minus the score above which a series is called odd.

    Examples
    --------
    >>> X = np.sin(np.arange(50) / 3) + np.random.default_rng(0).normal(0, 0.1, (40, 50))
    >>> X[7, 20:30] = 0
    >>> int(OutlierDetector().fit(X).outlier_scores_.argmax())
    7
    """

    def __init__(
        self,
        all_normal: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        missing: str | None = None,
    ) -> None:
        self.all_normal = all_normal
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn what is usual, and score the series. `y` is ignored."""
        series = validated_series(self, X, reset=True)
        seed, places = seed_of(self.random_state), places_by_overlap(series)
        rows = np.random.default_rng(seed).permutation(canonical_order(series))[:REFERENCES]
        references, theirs = series.take(rows), places.take(rows)
        self._n_near, self._n_far = self._neighbour_counts(references, theirs)
        self._views: list[Folded | Outline] = [Folded(name, seed) for name in _KERNEL_VIEWS]
        self._views.append(Outline())
        tables = [view.fit_transform(references, self.n_jobs) for view in self._views]
        self._weights = np.array(_WEIGHTS) / [self._unit_of(table, theirs) for table in tables]
        known = self._joined(tables)
        self._panels = as_panels(known)
        place_in_known = np.full(len(series), -1)
        place_in_known[rows] = np.arange(len(rows))

        def neighbours(chunk: Collection) -> tuple[Floats, Ints]:
            points, is_new = known[place_in_known[chunk.ids]], place_in_known[chunk.ids] < 0
            if is_new.any():
                points[is_new] = self._points(chunk.take(is_new))
            apart = places.take(chunk.ids), theirs
            nearest = nearest_points(points, self._panels, self._n_far, apart)
            return self._reaches(nearest.distances), nearest.points.astype(np.int16)

        numbered = list(_chunks(replace(series, ids=np.arange(len(series)))))
        found = list(spread(neighbours, numbered, self.n_jobs, stage="Scoring"))
        reaches = np.concatenate([part for part, _ in found])
        self._factors = np.array([1, _FAR_WEIGHT]) / _usual(reaches)
        self._looseness = (reaches[rows] * self._factors).max(axis=1).clip(1)
        self.outlier_scores_ = np.concatenate([self._ratios(*part) for part in found])
        self.offset_ = -_fence(self.outlier_scores_)
        return self

    def score_samples(self, X: Any) -> Floats:
        """Minus the score of each series beside the fitted ones: lower is odder."""
        series = validated_series(self, X, reset=False)
        return -run_step(self._scores, series, Job("Scoring", _chunks, self.n_jobs))[:, 0]

    def decision_function(self, X: Any) -> Floats:
        """Negative for the series that are odd."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> Ints:
        """-1 for each series that is odd, else 1."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def fit_predict(self, X: Any, y: Any = None) -> Ints:
        """-1 for each series that is odd among the others, else 1."""
        return np.where(self.fit(X).outlier_scores_ > -self.offset_, -1, 1)

    def predictions(self, X: Any) -> pd.DataFrame:
        """The table that `netf predict` writes: `id`, `predicted`, `unfamiliar` and `score`."""
        series = validated_series(self, X, reset=False)
        scores = -self.score_samples(series)
        odd = scores > -self.offset_
        return series.id_table().assign(
            predicted=np.where(odd, -1, 1), unfamiliar=odd, score=scores
        )

    def _neighbour_counts(self, references: Collection, places: Places) -> tuple[int, int]:
        clear = (places.stop[:, None] <= places.first) | (places.first[:, None] >= places.stop)
        if (others := int(clear.sum(axis=1).min())) < 1:
            raise references.error(
                "a window overlaps all the others, so none is left to compare it with; choose a"
                " window of at most a third of the recording"
                if references.windows
                else "one sample is too little to tell what is usual; give more series, or cut"
                " this one into windows"
            )
        near, far = (
            max(min(least, 1 + others // 3), round(share * others)) for least, share in _COUNTS
        )
        return 1 if self.all_normal else near, far

    def _unit_of(self, table: Floats, places: Places) -> Floats:
        apart = places.take(slice(_TRIED)), places
        nearest = nearest_points(table[:_TRIED], as_panels(table), self._n_near, apart)
        return _usual(nearest.distances.mean(axis=1))

    def _scores(self, series: Collection) -> Floats:
        nearest = nearest_points(self._points(series), self._panels, self._n_far + 1)
        # A fitted series is not its own neighbour.
        itself = (nearest.distances[:, :1] == 0) & (not self.all_normal)
        others = Nearest(*(np.where(itself, table[:, 1:], table[:, :-1]) for table in nearest))
        return self._ratios(self._reaches(others.distances), others.points)[:, np.newaxis]

    def _ratios(self, reaches: Floats, around: Ints) -> Floats:
        """A kind whose members all lie far apart is judged by its own measure.

        The tightest neighbour sets that measure, so a few oddities cannot widen it.
        """
        ratios: Floats = (reaches * self._factors).max(axis=1) / self._looseness[around].min(axis=1)
        return ratios

    def _reaches(self, nearest: Floats) -> Floats:
        """The mean distance to the near neighbours, and that to the far one.

        Alike oddities are each other's near neighbours, but a few cannot supply the far one.
        """
        far = nearest[:, 0 if self.all_normal else -1]
        return np.column_stack([nearest[:, : self._n_near].mean(axis=1), far])

    def _points(self, series: Collection) -> Floats:
        return self._joined([view(series) for view in self._views])

    def _joined(self, tables: list[Floats]) -> Floats:
        return np.hstack(list(map(np.multiply, tables, self._weights)))


def _chunks(series: Collection) -> Iterator[Collection]:
    return series.chunks(_CHUNK_POINTS, _CHUNK_SERIES)


def _usual(distances: Floats) -> Floats:
    """The median, unless most series are copies of each other."""
    tamed = np.minimum(distances, np.quantile(distances, 0.9, axis=0, method="lower"))
    usual: Floats = np.maximum(np.median(distances, axis=0), tamed.mean(axis=0) / 2)
    return np.maximum(usual, _LEAST_DISTANCE)


def _fence(scores: Floats) -> float:
    """Tukey's fence on the logarithms. A quiet regime must not widen it without bound."""
    low, high = np.quantile(scores, [0.25, 0.75])
    ratio = high / low if high < _WIDEST_QUARTILES * low else _WIDEST_QUARTILES
    return float(max(high * ratio**_FENCE, _LEAST_ODD))

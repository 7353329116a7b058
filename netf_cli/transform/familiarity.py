"""Whether a new series is like any that a model learned from."""

from typing import Self

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.distances.nearest import as_panels, nearest_points
from netf_cli.features.pipeline import Job, run_step
from netf_cli.transform.outline import Outline, chunks
from netf_cli.transform.overlap import places_by_group

_SHARE_MARKED = 0.01
_TAIL = 0.25
_TRIED = 1000
_LEAST_LIMIT, _BLIND_LIMIT = 1.0, 10.0

# In a dense crowd neighbours are nearer than a rare class's members ever are to each other. So the
# limit is no less than some usual distances within one panel, a few dozen series drawn at random.
_SPARSE_DISTANCES = 1.5
# A series that is much nearer to one fitted series than to the crowd belongs with that one.
_CROWD_PANELS, _CROWD_RANK, _CROWD_SHARE, _MOST_LIMITS = 2, 3, 0.6, 8


class Familiarity:
    """Keeps the outline of every fitted series, and how far one usually is from the nearest."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, series: Collection, n_jobs: int | None) -> Self:
        self._outline = Outline()
        points = self._outline.fit_transform(series, n_jobs)
        distinct = np.sort(np.unique(points, axis=0, return_index=True)[1])
        rows = np.random.default_rng(self.seed).permutation(distinct)
        self._panels, places = as_panels(points[rows]), places_by_group(series).take(rows)
        tried, apart = points[rows[:_TRIED]], (places.take(slice(_TRIED)), places)

        def distances(panels: Floats) -> Floats:
            found = nearest_points(tried, panels, places=apart).distances
            return found[np.isfinite(found)]

        nearest, sparse = distances(self._panels), distances(self._panels[:1])
        least = _SPARSE_DISTANCES * np.median(sparse) if len(sparse) else 0
        self._limit = float(max(_rarely_exceeded(nearest), least, _LEAST_LIMIT))
        return self

    def strangeness(self, series: Collection, n_jobs: int | None) -> Floats:
        """The distance to the nearest fitted series, as a multiple of the most that is familiar.

        The search ends at the first series that is near enough, so values up to 1 say no more.
        """
        job = Job("Looking for unfamiliar series", chunks, n_jobs)
        return run_step(self._strangeness, series, job)[:, 0]

    def _strangeness(self, series: Collection) -> Floats:
        points = self._outline(series)
        crowd = nearest_points(points, self._panels[:_CROWD_PANELS], _CROWD_RANK).distances[:, -1:]
        crowd[np.isinf(crowd)] = 0
        reach = np.clip(_CROWD_SHARE * crowd, self._limit, _MOST_LIMITS * self._limit)
        return nearest_points(points, self._panels, enough=self._limit).distances / reach


def _rarely_exceeded(distances: Floats) -> float:
    """What one new distance in a hundred exceeds. A few distances are given an exponential tail."""
    if len(distances) < 2:
        return _BLIND_LIMIT
    tamed = np.minimum(distances, np.sort(distances)[-2])  # One wild series must not set it.
    start = np.quantile(tamed, 1 - _TAIL)
    mean_excess = np.maximum(tamed - start, 0).mean() / _TAIL
    fitted = start + mean_excess * np.log(_TAIL / _SHARE_MARKED)
    margin = 1 + 4 / len(distances)
    return float(max(fitted * margin, np.quantile(distances, 1 - _SHARE_MARKED, method="lower")))

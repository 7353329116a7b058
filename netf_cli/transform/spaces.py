"""A distance with its settings: how the classifier and k-means compress and compare series."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances import DISTANCES
from netf_cli.distances.distance import Distance
from netf_cli.distances.warping import checked_window
from netf_cli.features.pipeline import Job, run_step
from netf_cli.parallel import thread_count
from netf_cli.sampling.batch import check_request

# A stopped command loses one chunk of queries: under DTW, some seconds of work.
_CELLS_AT_ONCE = 2**36
_DISTANCES_AT_ONCE = 2**22
_QUERIES_AT_ONCE = 32, 1024


@dataclass(frozen=True)
class Space:
    dist: str
    rho: float
    window: int | None
    band: bool
    n_jobs: int

    def __post_init__(self) -> None:
        DISTANCES[self.dist]
        check_request(self.rho, None, None, self.band)
        checked_window(self.window)
        thread_count(self.n_jobs and 1)  # Refuses 0; counting the cores can wait.

    @property
    def distance(self) -> Distance:
        return DISTANCES[self.dist]

    def compress(self, series: Collection, length: int | None = None) -> Collection:
        """What is compared in place of the series. `length` is that of the series fitted before."""
        if self.distance.points:
            length = length or int(series.lengths[0])
            if len(odd := np.flatnonzero(series.lengths != length)):
                raise series.error(
                    f"it has {series.lengths[odd[0]]} points where others have {length}, and the"
                    f" distance {self.dist} needs one length; dtw and sbd take any",
                    odd[0],
                )
        if not self.rho:
            return series
        with np.errstate(over="ignore", invalid="ignore"):
            compressed = self.distance.compress(series, self.rho, self.band, self.n_jobs)
        if not np.isfinite(compressed.data).all():
            raise series.error(
                f"values this near 1e308 overflow under {self.dist}; scale them down"
            )
        return compressed

    def matrix(self, a: Collection, b: Collection) -> Floats:
        """The distances (len(a), len(b)) between compressed series."""
        return self.distance.matrix(a, b, **self._options())

    def nearest(self, queries: Collection, known: Collection, count: int) -> tuple[Floats, Ints]:
        """Distances and indices, each (len(queries), count), of the nearest of `known`.

        They are in order of distance, and equal distances in the order of `known`.
        """
        size = _DISTANCES_AT_ONCE / len(known)
        if self.distance.takes_window:
            size = min(size, _CELLS_AT_ONCE / (queries.lengths.mean() * known.data.size))
        cut = partial(Collection.runs, count=int(np.clip(size, *_QUERIES_AT_ONCE)))
        job = Job("Finding neighbours", cut, self.n_jobs, threaded=True)
        search = partial(replace(self, n_jobs=1)._search, known, count)
        distances, indices = np.hsplit(run_step(search, queries, job), 2)
        return distances, indices.astype(np.int64)

    def _search(self, known: Collection, count: int, queries: Collection, n_jobs: int) -> Floats:
        """Distances and indices side by side, as the cache holds them."""
        options = self._options() | {"n_jobs": n_jobs}
        if search := self.distance.search:
            return np.hstack(_lowest(search(queries, known, keep=count, **options), count))
        return np.hstack(_lowest(self.distance.matrix(queries, known, **options), count))

    def _options(self) -> dict[str, Any]:
        window = {"window": self.window} if self.distance.takes_window else {}
        return {"n_jobs": self.n_jobs, **window}


def _lowest(distances: Floats, count: int) -> tuple[Floats, Ints]:
    """The start of each row's stable sort, without sorting the rest."""
    highest = np.partition(distances, count - 1)[:, [count - 1]]
    rows, columns = np.nonzero(distances <= highest)
    in_order = columns[np.lexsort((distances[rows, columns], rows))]
    starts = np.searchsorted(rows, np.arange(len(distances)))
    indices = in_order[starts[:, np.newaxis] + np.arange(count)]
    return np.take_along_axis(distances, indices, axis=1), indices

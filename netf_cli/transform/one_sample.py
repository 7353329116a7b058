"""Adaptive sampling of one series. It lies above `io`, which turns an index into steps."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from netf_cli.collection import Collection
from netf_cli.graphs.series import is_dated, one_series
from netf_cli.sampling.batch import Sample, sample_collection


def adaptive_sample(
    y: ArrayLike,
    t: ArrayLike | None = None,
    rho: float | None = None,
    points: int | None = None,
    error: float | None = None,
    band: bool = False,
) -> Sample:
    """Choose the points of `y`, both ends among them, with the least squared vertical error.

    `y` and the rising times `t` have shape (n,). Give one of `rho`, the share of points to drop
    (0.25 if none is given); `points`, the number to keep; or `error`, the root mean square error to
    reach with the fewest points. `band` limits the gaps between kept points as Fuad (2016) does.
    Past 5,000 points a near-optimal method takes over, and `.exact` is false.
    Without `t`, a pandas Series that is indexed by time has the times of its index.

    >>> sample = adaptive_sample([0, 1, 2, 3, 2, 1, 1, 1], points=4)
    >>> sample.indices.tolist(), sample.values.tolist(), sample.error, sample.exact
    ([0, 3, 5, 7], [0.0, 3.0, 1.0, 1.0], 0.0, True)
    """
    values, steps, stamps = one_series(y, t)
    series = Collection.from_series([values], times=steps)
    (sample,) = sample_collection(series, rho=rho, points=points, error=error, band=band)
    if t is None and is_dated(y):  # Its points have been put in order of time.
        index: Any = getattr(y, "index", None)
        return replace(sample, indices=index.get_indexer(stamps[sample.indices]))
    return sample

"""Adaptive sampling: keep the points whose straight lines follow a series best."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Floats, Ints, checked_series, in_median_steps
from netf_cli.errors import InputError
from netf_cli.sampling.batch import Sample, sample_collection

__all__ = ["Sample", "adaptive_sample"]

_TIME_INDEXES = ("datetime64", "timedelta64", "period", "date", "datetime")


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
    values, times = checked_series(y, t)
    order = np.arange(len(values))
    index: Any = getattr(y, "index", None)
    if t is None and getattr(index, "inferred_type", None) in _TIME_INDEXES:
        order, times = _in_time(index)
    series = Collection.from_series([values[order]], times=times)
    (sample,) = sample_collection(series, rho=rho, points=points, error=error, band=band)
    return replace(sample, indices=order[sample.indices])


def _in_time(index: Any) -> tuple[Ints, Floats]:
    """The positions of a pandas index in order of time, and their times in steps."""
    import pandas as pd

    if index.hasnans or index.has_duplicates:
        raise InputError(
            "the index of a series has a missing or a repeated time;"
            " pass its .to_numpy() to take the points in order, without times"
        )
    index, order = index.sort_values(return_indexer=True)
    if index.inferred_type == "datetime64":
        local = index.tz_localize(None)
        for step in ("MS", "ME", "B"):  # Months and business days are even steps.
            places = pd.date_range(local[0], local[-1], freq=step).get_indexer(local)
            if (places >= 0).all():
                return order, in_median_steps(places)
    return order, in_median_steps(getattr(index, "asi8", index))

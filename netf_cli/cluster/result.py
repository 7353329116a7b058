"""What every clustering method returns, and the rules on k and numbering that they share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats, Ints
from netf_cli.errors import InputError

K_RANGE = range(2, 21)


class Partition(NamedTuple):
    """One run of k-means."""

    labels: Ints
    centres: Any
    """An array for each cluster."""
    inertia: float
    """The sum of squared distances from the members to their centres."""
    iterations: int


@dataclass(frozen=True, eq=False)
class Clustering:
    """The clusters of a collection, and what a report needs to explain them."""

    clusters: Ints
    """(series,), from the best run, numbered by `largest_first`."""
    k: int
    scores: dict[str, float]
    """`ari`, `nmi` and `silhouette`, as means over repetitions. NaN where undefined."""
    points: Floats
    """(series, coordinates) in the space that was clustered."""
    k_scores: dict[int, float] = field(default_factory=dict)
    """The score of each k that was tried, higher being better. Empty when k was given."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what was done to the data, for the terminal and the report."""
    confidence: Floats | None = None
    """(series,), from 0 to 1: how sure each assignment is."""
    view_weights: dict[str, float] | None = None
    k_criterion: str = "silhouette"
    """What `k_scores` measures."""
    k_reason: str = ""
    """Why k is what it is, where neither the caller nor `k_scores` chose it."""
    runners_up: dict[int, Ints] = field(default_factory=dict)
    """The clusters at the next best values of k."""
    model: Any = None
    """A fitted estimator that puts new series into these clusters."""


def check_k(k: int, n_series: int, source: str = "") -> None:
    """Refuse a number of clusters that `n_series` series cannot fill."""
    if not 1 <= k <= n_series:
        where = f"{source}: " if source else ""
        raise InputError(f"{where}k is {k}, but must be from 1 to the {n_series} series given")


def k_candidates(n_series: int) -> range:
    """The values of k to try when none is given. A silhouette needs k below the number of series.

    >>> k_candidates(1000), k_candidates(5), k_candidates(2)
    (range(2, 21), range(2, 5), range(1, 2))
    """
    return range(K_RANGE.start, min(K_RANGE.stop, n_series)) or range(1, 2)


def largest_first(clusters: ArrayLike) -> Ints:
    """Number clusters from 0 by falling size, then by first member: one name for one partition.

    >>> largest_first([7, 3, 3, 5]).tolist()
    [1, 0, 0, 2]
    """
    _, first, inverse, sizes = np.unique(
        np.asarray(clusters), return_index=True, return_inverse=True, return_counts=True
    )
    return np.argsort(np.lexsort((first, -sizes)))[inverse]

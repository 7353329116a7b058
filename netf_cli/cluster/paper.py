"""The clustering protocol of Silva et al. 2022: min-max scaled features, then repeated k-means.

The paper runs k-means on all principal components. That is a rotation, which changes no distance,
so the clusters are found on the scaled features themselves and owe nothing to LAPACK's rounding.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.cluster.result import Clustering, check_k, k_candidates
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.silhouette import EXACT_UP_TO, SAMPLE_SIZE, silhouettes
from netf_cli.collection import Floats
from netf_cli.parallel import spread

FULL_SEARCH_UP_TO = 2_000
"""With more series, the search for k makes one repetition for each k, and all for the winner."""

_ROUNDING = 1e-12  # a range this small beside a column's values is rounding noise
_NAMES_SHOWN = 5


class Components(NamedTuple):
    scores: Floats
    """(series, components)."""
    loadings: Floats
    """(features, components), unit columns whose largest entry is positive."""
    shares: Floats
    """(components,), each one's share of the variance, falling."""


def min_max(features: pd.DataFrame) -> pd.DataFrame:
    """Scale each column to 0..1, and drop those constant up to rounding. Missing stays missing.

    >>> min_max(pd.DataFrame({"a": [2, 4, 3], "b": [0.3, 0.1 + 0.2, 0.3]})).to_dict("list")
    {'a': [0.0, 1.0, 0.5]}
    """
    halves = features.to_numpy(dtype=np.float64) / 2  # so that no range overflows
    halves[np.isinf(halves)] = np.nan
    low, high = np.fmin.reduce(halves), np.fmax.reduce(halves)
    varies = high - low > _ROUNDING * np.maximum(np.abs(low), np.abs(high))
    scaled = (halves[:, varies] - low[varies]) / (high - low)[varies]
    return pd.DataFrame(scaled, features.index, features.columns[varies])


def principal_components(features: ArrayLike) -> Components:
    """All principal components of (series, features), centred but not scaled; no missing values.

    >>> principal_components([[0, 0], [3, 4], [6, 8]]).scores[:, 0].round(9).tolist()
    [-5.0, 0.0, 5.0]
    """
    centred = np.array(features, dtype=np.float64)
    centred -= centred.mean(axis=0)
    # The triangle of a QR factorisation has the same axes, and is small when series are many.
    _, lengths, axes = np.linalg.svd(np.linalg.qr(centred, mode="r"), full_matrices=False)
    signs = [np.sign(axis[np.abs(axis).argmax()]) for axis in axes]
    loadings, variances = axes.T * signs, lengths**2
    return Components(centred @ loadings, loadings, variances / (variances.sum() or 1.0))


def protocol_points(features: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """The features as k-means gets them, scaled and without gaps; and notes on what that took."""
    scaled = min_max(features)
    notes = []
    if len(dropped := features.columns.difference(scaled.columns, sort=False)):
        notes.append(f"Left out, as constant or undefined for all series: {_listed(dropped)}.")
    missing = scaled.isna()
    if len(gappy := scaled.columns[missing.any()]):
        notes.append(
            f"{missing.any(axis=1).sum():,} of {len(scaled):,} series have missing values"
            f" ({_listed(gappy)}); each was replaced by its feature's median for clustering."
        )
        scaled = scaled.fillna(scaled.median())
    return scaled, notes


def cluster_features(
    features: pd.DataFrame,
    k: int | None,
    labels: ArrayLike | None = None,
    starts: int = 50,
    repetitions: int = 10,
    seed: int = 0,
    n_jobs: int | None = 1,
) -> Clustering:
    """Cluster (series, features) into k groups, or into the number with the best silhouette.

    `labels` only score the result.

    >>> found = cluster_features(pd.DataFrame({"level": [1, 2, 3, 50, 51]}), k=None)
    >>> found.k, found.clusters.tolist()
    (2, [0, 0, 0, 1, 1])
    """

    def tried(ks: Sequence[int], times: int) -> dict[int, Clustering]:
        return cluster_each_k(features, ks, labels, starts, times, seed, n_jobs)

    if k is not None:
        return tried([k], repetitions)[k]
    times = repetitions if len(features) <= FULL_SEARCH_UP_TO else 1
    results = tried(k_candidates(len(features)), times)
    k_scores = {result.k: result.scores["silhouette"] for result in results.values()}
    k = max(k_scores, key=k_scores.__getitem__)
    if times == repetitions:
        return replace(next(one for one in results.values() if one.k == k), k_scores=k_scores)
    best = tried([k], repetitions)[k]
    note = f"With over {FULL_SEARCH_UP_TO:,} series, k was chosen from one repetition for each k."
    return replace(best, k_scores=k_scores, notes=[*best.notes, note])


def cluster_each_k(
    features: pd.DataFrame,
    ks: Sequence[int],
    labels: ArrayLike | None = None,
    starts: int = 50,
    repetitions: int = 10,
    seed: int = 0,
    n_jobs: int | None = 1,
) -> dict[int, Clustering]:
    """What `cluster_features` gives for each of `ks`, with one pass for all the silhouettes."""
    for k in ks:
        check_k(k, len(features))
    scaled, notes = protocol_points(features)
    points = scaled.to_numpy()
    if len(points) > EXACT_UP_TO:
        notes.append(f"The silhouette is the average over a sample of {SAMPLE_SIZE:,} series.")
    distinct = len({point.tobytes() for point in points})
    fillable = sorted({min(k, distinct) for k in ks})
    tasks = list(product(fillable, np.random.SeedSequence(seed).generate_state(repetitions)))
    runs = list(
        spread(
            lambda task: kmeans(points, task[0], starts, task[1]), tasks, n_jobs, stage="k-means"
        )
    )
    widths = silhouettes(points, [run.labels for run in runs], n_jobs)
    classes = None if labels is None else pd.Categorical(labels)

    def result(asked: int) -> Clustering:
        k = min(asked, distinct)
        own = slice(first := fillable.index(k) * repetitions, first + repetitions)
        matches = pd.DataFrame([agreement(classes, run.labels) for run in runs[own]])
        scores = {**matches.mean().to_dict(), "silhouette": float(widths[own].mean())}
        fewer = f"The features tell only {k} kind(s) of series apart, so k is {k}, not {asked}."
        best = min(runs[own], key=lambda run: run.inertia)
        return Clustering(best.labels, k, scores, points, notes=notes + [fewer] * (k < asked))

    return {k: result(k) for k in ks}


def _listed(names: pd.Index) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(map(str, names[:_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")

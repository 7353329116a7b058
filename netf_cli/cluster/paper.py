"""The clustering protocol of Silva et al. 2022: min-max scaled features, then repeated k-means.

The paper runs k-means on all principal components. That is a rotation, which changes no distance,
so the clusters are found on the scaled features themselves and owe nothing to LAPACK's rounding.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.cluster.result import Clustering, check_k, k_candidates
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.silhouette import EXACT_UP_TO, SAMPLE_SIZE, silhouettes
from netf_cli.features.matrix import protocol_points
from netf_cli.parallel import spread

FULL_SEARCH_UP_TO = 2_000
"""With more series, the search for k makes one repetition for each k, and all for the winner."""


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

"""The paper's clustering protocol and its parts, beside the same in scikit-learn."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.case import Case, Contest
from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.cluster.paper import cluster_features
from netf_cli.cluster.result import K_RANGE
from netf_cli.cluster.scores import silhouette

STARTS, REPETITIONS = 50, 10
PEER = "scikit-learn"


def cases():
    for count, width, k in [(200, 15, 2), (1_100, 15, 11), (5_000, 22, 5), (16_000, 15, 7)]:
        data = f"{count:,} series × {width} features, k = {k}"
        prepare = partial(protocol, count, width, k)
        yield Case("Clustering protocol", data, PEER, prepare, repeat=count < 5_000)
    data = "200 series × 15 features, k from 2 to 20"
    yield Case("Clustering protocol", data, PEER, partial(protocol, 200, 15, None), repeat=False)
    for count, width, k in [(100_000, 15, 10), (20_000, 300, 4), (20_000, 300, 30)]:
        data = f"{count:,} × {width}, k = {k}"
        yield Case("Euclidean k-means", data, PEER, partial(ten_starts, count, width, k))
    for count, width in [(1_000, 15), (16_000, 15), (5_000, 300)]:
        yield Case("Silhouette", f"{count:,} × {width}", PEER, partial(widths, count, width))


def groups(count, width, seed):
    """Overlapping groups with correlated coordinates, as real features are."""
    random = np.random.default_rng(seed)
    labels = random.integers(8, size=count)
    hidden = 2 * random.normal(size=(8, 5))[labels] + random.normal(size=(count, 5))
    return hidden @ random.normal(size=(5, width)) + random.normal(size=(count, width)), labels


def protocol(count, width, k, seed, scratch):
    from sklearn import metrics
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import minmax_scale

    features, labels = groups(count, width, seed)

    def repetition(points, k, state):
        clusters = KMeans(k, n_init=STARTS, random_state=state).fit_predict(points)
        return {
            "ari": metrics.adjusted_rand_score(labels, clusters),
            "nmi": metrics.normalized_mutual_info_score(
                labels, clusters, average_method="geometric"
            ),
            "silhouette": metrics.silhouette_score(points, clusters),
        }

    def peer():
        points = PCA().fit_transform(minmax_scale(features))
        means = [
            pd.DataFrame([repetition(points, one, seed + i) for i in range(REPETITIONS)]).mean()
            for one in ([k] if k else K_RANGE)
        ]
        return max(means, key=lambda scores: scores["silhouette"])

    return Contest(
        lambda: cluster_features(pd.DataFrame(features), k, labels, STARTS, REPETITIONS, seed),
        peer,
        lambda ours, theirs: (pd.Series(ours.scores) - theirs).abs().max() < 0.03,
    )


def ten_starts(count, width, k, seed, scratch):
    from sklearn.cluster import KMeans

    points, _ = groups(count, width, seed)
    return Contest(
        lambda: kmeans(points, k, 10, seed).inertia,
        lambda: KMeans(k, n_init=10, random_state=seed).fit(points).inertia_,
        lambda ours, theirs: ours <= 1.01 * theirs,
    )


def widths(count, width, seed, scratch):
    from sklearn.metrics import silhouette_score

    points, labels = groups(count, width, seed)
    return Contest(
        lambda: silhouette(points, labels), lambda: silhouette_score(points, labels), np.isclose
    )

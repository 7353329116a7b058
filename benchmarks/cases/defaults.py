"""The default clusterer, classifier and regressor, and their views, beside aeon."""

from functools import partial

import numpy as np

from benchmarks.case import Case, Contest
from netf_cli import (
    Collection,
    FeatureClassifier,
    FeatureRegressor,
    SeriesClusterer,
    extract_features,
)
from netf_cli.cluster.scores import agreement
from netf_cli.datasets import load
from netf_cli.distances.shape import sbd_matrix

# k-Shape is too slow for all 45 sets. These have from 40 to 1,162 series of 60 to 512 points.
CLUSTERED = ["BirdChicken", "CBF", "ECG200", "FaceFour", "SyntheticControl", "Trace", "TwoLeadECG"]
CLASSIFIED = ["Adiac", "CBF", "CinCECGTorso", "ECG200", "ECG5000", "FordA", "Haptics", "Wafer"]
CLASSIFIED += ["NATOPS", "PhalangesOutlinesCorrect", "RacketSports"]
REGRESSED = ["BitcoinSentiment", "Covid3Month", "FloodModeling1", "SteamPredictor"]


def cases():
    for name in CLUSTERED:
        peer = "aeon k-Shape, 10 starts"
        yield Case("Default clustering", name, peer, partial(clustering, name), repeat=False)
    for name in CLASSIFIED:
        prepare = partial(classification, name)
        yield Case("Default classifier", name, "aeon MiniRocket", prepare, repeat=name != "FordA")
    peer = "ten times our own time for a tenth"
    yield Case("Classifier's growth", "10,000 series", peer, growth, repeat=False)
    for name in REGRESSED:
        yield Case("Default regressor", name, "aeon MultiRocket", partial(regression, name))
    for name in ["CBF", "Haptics"]:
        yield Case("Random kernels", name, "aeon MiniRocket", partial(kernels, name))
        yield Case("Interval quantiles", name, "aeon RandomIntervals", partial(intervals, name))
        yield Case("Shape-based distance", name, "aeon", partial(shape_distances, name))


def as_array(series):
    return series.data.reshape(len(series.channels), len(series), -1).swapaxes(0, 1).copy()


def clustering(name, seed, scratch):
    from aeon.clustering import KShape

    series = load(name)
    X, k = as_array(series), len(set(series.labels))
    for model in (SeriesClusterer(2), KShape(2, n_init=1)):
        model.fit(X[:10])  # compiles

    def ari(model):
        return agreement(series.labels, model.fit_predict(X))["ari"]

    return Contest(
        lambda: ari(SeriesClusterer(k, seed)),
        lambda: ari(KShape(k, n_init=10, random_state=seed)),
        lambda ours, theirs: ours >= theirs - 0.05,
    )


def classification(name, seed, scratch):
    from aeon.classification.convolution_based import MiniRocketClassifier

    series = load(name)
    X, y, test = as_array(series), series.labels.astype(str), series.is_test
    for model in (FeatureClassifier(), MiniRocketClassifier()):
        model.fit(X[:10], np.arange(10) % 2).predict(X[:10])  # compiles

    def accuracy(model):
        return np.mean(model.fit(X[~test], y[~test]).predict(X[test]) == y[test])

    return Contest(
        lambda: accuracy(FeatureClassifier(seed)),
        lambda: accuracy(MiniRocketClassifier(random_state=seed)),
        lambda ours, theirs: ours >= theirs - 0.03,
    )


def growth(seed, scratch):
    """A ratio of 1 is linear growth. At 0.67, ten times the series cost 15 times the time."""
    random, y = np.random.default_rng(seed), np.arange(10_000) % 3
    X = random.normal(np.sin(np.outer(y + 3, range(100)) / 20), 3)
    FeatureClassifier().fit(X[:10], y[:10])  # compiles

    def accuracy(count):
        model = FeatureClassifier(seed).fit(X[:count], y[:count])
        return np.mean(model.leave_one_out() == y[:count])

    return Contest(
        lambda: accuracy(10_000),
        lambda: np.mean([accuracy(1_000) for _ in range(10)]),
        lambda ours, theirs: ours >= theirs - 0.02,
    )


def regression(name, seed, scratch):
    from aeon.regression.convolution_based import MultiRocketRegressor

    series = load(name)
    X, y, test = as_array(series), series.labels.astype(float), series.is_test

    def error(model):
        return np.sqrt(np.mean((model.fit(X[~test], y[~test]).predict(X[test]) - y[test]) ** 2))

    return Contest(
        lambda: error(FeatureRegressor(seed)),
        lambda: error(MultiRocketRegressor(random_state=seed)),
        lambda ours, theirs: ours <= 1.1 * theirs,
    )


def kernels(name, seed, scratch):
    from aeon.transformations.collection.convolution_based import MiniRocket

    return features(name, "kernels", MiniRocket(random_state=seed))


def intervals(name, seed, scratch):
    from aeon.transformations.collection.interval_based import RandomIntervals

    return features(name, "intervals", RandomIntervals(random_state=seed))


def features(name, feature_set, transformer):
    """The columns differ from the peer's, so the two agree if they find neighbours as well."""
    from sklearn.neighbors import NearestNeighbors
    from sklearn.preprocessing import scale

    series = load(name)
    X = as_array(series)

    def accuracy(table):
        search = NearestNeighbors(n_neighbors=1).fit(scale(np.asarray(table, dtype=float)))
        return np.mean(series.labels[search.kneighbors()[1][:, 0]] == series.labels)

    return Contest(
        lambda: extract_features(X, feature_set),
        lambda: transformer.fit_transform(X),
        lambda ours, theirs: accuracy(ours) >= accuracy(theirs) - 0.05,
    )


def shape_distances(name, seed, scratch):
    from aeon.distances import sbd_pairwise_distance

    X = as_array(load(name))
    a, b = X[:50], X[50:150]
    return Contest(
        lambda: sbd_matrix(Collection.from_series(a), Collection.from_series(b)),
        lambda: sbd_pairwise_distance(a, b),
        np.allclose,
    )

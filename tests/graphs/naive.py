"""The graphs, straight from their definitions."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise, product

import numpy as np
from scipy.spatial.distance import pdist


def natural_edges(y, t=None):
    """In exact arithmetic, so `y` and `t` should not be collinear only up to rounding."""
    y = [Fraction(float(value)) for value in y]
    t = range(len(y)) if t is None else [Fraction(float(time)) for time in t]
    return {
        (i, j)
        for i, j in combinations(range(len(y)), 2)
        if all(y[k] < y[i] + (y[j] - y[i]) * (t[k] - t[i]) / (t[j] - t[i]) for k in range(i + 1, j))
    }


def horizontal_edges(y):
    return {
        (i, j)
        for i, j in combinations(range(len(y)), 2)
        if all(value < min(y[i], y[j]) for value in y[i + 1 : j])
    }


def quantile_arcs(y, quantiles):
    ordered = sorted(y)
    ceilings = [ordered[max(1, i * len(y) // quantiles) - 1] for i in range(1, quantiles + 1)]
    bins = [next(i for i, top in enumerate(ceilings) if value <= top) for value in y]
    leaving = Counter(bins[:-1])
    return {arc: count / leaving[arc[0]] for arc, count in Counter(pairwise(bins)).items()}


SHAPES = {
    "noise": lambda rng, n: rng.normal(size=n),
    "walk": lambda rng, n: rng.normal(size=n).cumsum(),
    "smooth": lambda rng, n: rng.normal(size=n).cumsum().cumsum() / n,
    "trend": lambda rng, n: rng.normal(size=n) + 0.3 * np.arange(n),
    "periodic": lambda rng, n: np.sin(np.arange(n) / 5) + 0.1 * rng.normal(size=n),
    "heavy": lambda rng, n: rng.standard_cauchy(size=n),
    "counts": lambda rng, n: rng.poisson(2, size=n).astype(float),
    "plateaus": lambda rng, n: np.repeat(rng.integers(0, 6, size=n), 7)[:n].astype(float),
    "steps": lambda rng, n: rng.integers(-1, 2, size=n).cumsum().astype(float),
    "valley": lambda rng, n: np.abs(np.arange(n) - n // 3) + rng.integers(0, 3, size=n) * 1.0,
    "hill": lambda rng, n: rng.normal(size=n) - (np.arange(n) - n / 2) ** 2 / 20,
}
TIE_FREE = ["noise", "walk", "smooth", "trend", "periodic", "heavy"]


def penetrable_natural_edges(y, t, limit):
    y, t = ([Fraction(float(value)) for value in one] for one in (y, t))
    return {
        (i, j)
        for i, j in combinations(range(len(y)), 2)
        if limit
        >= sum(
            (y[k] - y[i]) * (t[j] - t[i]) >= (y[j] - y[i]) * (t[k] - t[i]) for k in range(i + 1, j)
        )
    }


def penetrable_horizontal_edges(y, limit):
    return {
        (i, j)
        for i, j in combinations(range(len(y)), 2)
        if sum(value >= min(y[i], y[j]) for value in y[i + 1 : j]) <= limit
    }


def states(y, dimension, delay):
    span = (dimension - 1) * delay + 1
    return np.array([y[first : first + span : delay] for first in range(len(y) - span + 1)])


def ordinal_arcs(y, dimension, delay):
    patterns = [
        "|".join(str(place) for place in sorted(range(dimension), key=state.__getitem__))
        for state in states(y, dimension, delay)
    ]
    return {arc: count / (len(patterns) - 1) for arc, count in Counter(pairwise(patterns)).items()}


def state_distances(y, dimension, delay):
    """Those of the pairs in `np.triu_indices`."""
    return pdist(states(np.asarray(y, float), dimension, delay)) / (np.std(y) or 1)


def multilayer_edges(Y):
    n = len(Y[0])
    Y = [[Fraction(float(value)) for value in y] for y in Y]
    Y = [[(value - min(y)) / (max(y) - min(y) or 1) for value in y] for y in Y]
    return {
        (a * n + i, b * n + j)
        for (a, i), (b, j) in combinations(product(range(len(Y)), range(n)), 2)
        if i != j
        and all(
            max(Y[a][k], Y[b][k]) < min(Y[a][i], Y[b][j]) for k in range(min(i, j) + 1, max(i, j))
        )
    }


def edge_set(graph):
    edges = set(map(tuple, graph.edges.tolist()))
    assert len(edges) == len(graph.edges)
    return edges

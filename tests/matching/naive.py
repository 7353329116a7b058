"""Search by measuring every stretch."""

import numpy as np

from tests.distances.naive import dtw


def zscored(values):
    values = np.atleast_2d(values) - np.atleast_2d(values)[:, :1]
    values = values / np.where(values.any(axis=1), np.abs(values).max(axis=1), 1)[:, None]
    spread = values.std(axis=1, keepdims=True)
    return (values - values.mean(axis=1, keepdims=True)) / np.where(spread, spread, 1)


def best_stretches(query, series, top, distance):
    """(series, start, distance) of the nearest stretches that do not overlap."""
    length, shape = np.shape(query)[-1], zscored(query)
    every = [
        (round(distance(shape, zscored(one[..., start : start + length])), 9), index, start)
        for index, one in enumerate(series)
        for start in range(one.shape[-1] - length + 1)
    ]
    taken = []
    for cost, index, start in sorted(every):
        if len(taken) < top and all(i != index or abs(s - start) >= length for i, s, _ in taken):
            taken.append((index, start, cost))
    return taken


def warped(window):
    return lambda a, b: dtw(a, b, window)


def euclidean(a, b):
    return np.linalg.norm(a - b)

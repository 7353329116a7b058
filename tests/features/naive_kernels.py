"""The random kernels' statistics, from whole convolutions."""

from itertools import combinations

import numpy as np


def signal(channels, span, terms, signs):
    """The mean over some channels and over `span` points, cut to a whole number."""
    mixed = np.pad(signs @ channels[terms], (span // 2, (span - 1) // 2))
    sums = np.correlate(mixed, np.ones(span))
    return np.trunc(sums * (1 / (span * np.count_nonzero(signs))))


def statistics(channels, bank, deviation):
    """(dilations, kernels, 6) for one series of whole numbers, which is (channels, points)."""
    dilations, thresholds, _, (spans, terms, signs) = bank
    found = np.empty((*thresholds.shape[:2], 6))
    for slot, dilation in enumerate(dilations):
        for index, heavy in enumerate(combinations(range(9), 3)):
            mix = index * signs.shape[1] // 84
            values = signal(channels, spans[slot], terms[slot, mix], signs[slot, mix])
            weights = np.zeros(8 * dilation + 1)
            weights[::dilation] = [2 if tap in heavy else -1 for tap in range(9)]
            inside_only = (slot + index) % 2 and len(values) >= len(weights)
            answers = np.correlate(np.pad(values, 0 if inside_only else 4 * dilation), weights)
            above = answers > thresholds[slot, index][:, None]
            excess = answers[above[0]] - thresholds[slot, index, 0]
            places = (np.flatnonzero(above[1]) + 0.5) / len(answers)
            found[slot, index] = [
                *above.mean(axis=1),
                excess.mean() / deviation if len(excess) else 0,
                answers.max() / deviation,
                places.mean() if len(places) else 0.5,
            ]
    return found

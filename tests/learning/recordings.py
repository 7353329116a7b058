"""Overlapping windows, which are near-copies of each other."""

import numpy as np
from scipy.signal import lfilter

from netf_cli import Collection
from netf_cli.collection import Windows


def windows_of_recordings(count, each=8, seed=0):
    """The windows, and the number of each one's recording. Each recording has its own pitch."""
    random = np.random.default_rng(seed)
    recordings, first = np.repeat(range(count), each), np.tile(16 * np.arange(each), count)
    pitches, noise = random.uniform(0.1, 2, count), random.normal(size=(count, 16 * each + 48))
    whole = [
        lfilter([1], [1, -1.8 * np.cos(p), 0.81], e) for p, e in zip(pitches, noise, strict=True)
    ]
    parts = [
        whole[number][start : start + 64] for number, start in zip(recordings, first, strict=True)
    ]
    places = Windows(recordings, first, first + 63, first, first + 64)
    return Collection.from_series(parts, windows=places), recordings

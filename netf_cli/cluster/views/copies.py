"""Which series are copies of others, and which stand for the rest as landmarks.

Copies would be each other's only neighbours, so one landmark stands for them all, with a count.
"""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from netf_cli.cluster.views.sketch import WIDTH
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.order import canonical_order

LANDMARKS = 2_000

_NEAR = 0.01


class Landmarks(NamedTuple):
    rows: Ints
    counts: Ints
    """How many of the series that were drawn each stands for."""


def distinct_series(series: Collection) -> tuple[Ints, Ints]:
    """The row of one series of each set of equal ones; and for each series, its place among those.

    Their order comes from the values, and is the same for any order of the rows and in any unit.
    """
    order = canonical_order(series)
    parts = np.split(series.data, series.offsets[1:-1], axis=1)
    # Adding zero turns a negative zero into the ordinary one.
    digests = [blake2b((parts[row] + 0.0).tobytes(), digest_size=16).digest() for row in order]
    places = pd.factorize(np.array(digests, dtype=object))[0]
    return order[np.unique(places, return_index=True)[1]], places[np.argsort(order)]


def draw_landmarks(counts: Ints, seed: int) -> Landmarks:
    """Draw from distinct series that occur `counts` times, up to `LANDMARKS` different ones."""
    drawn = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(counts)), counts))
    if len(counts) > LANDMARKS:
        drawn = drawn[: np.sort(np.unique(drawn, return_index=True)[1])[LANDMARKS]]
    return Landmarks(*np.unique(drawn, return_counts=True))


def without_near_copies(landmarks: Landmarks, value_sketches: Floats) -> Landmarks:
    """Merge series that differ by a hundredth of their own deviation, and of what most pairs do."""
    if len(value_sketches) == 1:
        return landmarks
    pairs = pdist(value_sketches)
    deviations = np.linalg.norm(value_sketches[:, :WIDTH], axis=1)
    near = squareform(pairs) < _NEAR * np.minimum(deviations, np.median(pairs))[:, None]
    originals = np.arange(len(near))
    for row in np.flatnonzero(near.sum(axis=1) > 1):
        if originals[row] == row:  # A copy has no copies, so no chain of small steps is merged.
            originals[row:][near[row, row:]] = row
    kept, places = np.unique(originals, return_inverse=True)
    return Landmarks(landmarks.rows[kept], np.bincount(places, landmarks.counts).astype(np.int64))

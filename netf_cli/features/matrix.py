"""A table of features as points in space: scaled, without gaps, and along its principal axes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netf_cli.collection import Floats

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


def _listed(names: pd.Index) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(map(str, names[:_NAMES_SHOWN])) + (f" and {more} more" if more > 0 else "")

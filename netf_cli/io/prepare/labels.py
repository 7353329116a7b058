"""Labels that change along a recording: the one that a stretch of it takes."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints, Mask, offsets_of
from netf_cli.errors import InputError, option

_MOST_CLASSES = 100  # whole numbers of more kinds than this are a quantity


def guessed_rule(labels: NDArray[Any]) -> Literal["mean", "commonest"]:
    """Quantities take their mean, and classes the commonest."""
    distinct = pd.Series(pd.unique(labels)).replace("", None).dropna()
    numbers = pd.to_numeric(distinct, errors="coerce").astype(float)
    is_quantity = len(numbers) > _MOST_CLASSES or (numbers % 1 > 0).any()
    return "mean" if is_quantity and numbers.notna().all() else "commonest"


def changes(labels: NDArray[Any]) -> Mask:
    """The points whose label is not that of the point before."""
    return np.diff(pd.factorize(labels)[0], prepend=-2) != 0


def labels_of(
    labels: NDArray[Any], first: Ints, stop: Ints, rule: str | None
) -> tuple[NDArray[Any], int]:
    """The label of each of the rising stretches `first:stop`, and how many hold several.

    Of labels that are equally common, the earlier wins.

    >>> labels_of(np.array([*"aabbba"]), np.array([0, 1, 4]), np.array([2, 4, 6]), "commonest")
    (array(['a', 'b', 'b'], dtype='<U1'), 2)
    """
    labels, first, stop = labels[first[0] : stop.max()], first - first[0], stop - first[0]
    runs = np.cumsum(changes(labels))
    mixed = np.flatnonzero(runs[first] != runs[stop - 1])
    found = labels[stop - 1]
    if rule == "mean" and labels.dtype.kind in "biu":
        found = found.astype(np.float64)
    if len(mixed) and rule != "last":
        lengths = (stop - first)[mixed]
        offsets = offsets_of(lengths)
        inside = labels[np.arange(offsets[-1]) + np.repeat(first[mixed] - offsets[:-1], lengths)]
        stretch = np.repeat(np.arange(len(mixed)), lengths)
        if rule != "mean":
            found[mixed] = inside[_commonest(pd.factorize(inside)[0] + 1, stretch)]
        elif labels.dtype.kind in "OU":  # They stay text, like those of the other series.
            means = pd.Series(_means(inside, stretch))
            found = found.astype(object)
            found[mixed] = means.astype(str).astype(object).where(means.notna(), None)
        else:
            found[mixed] = _means(inside, stretch)
    return found, len(mixed)


def _commonest(codes: Ints, stretch: Ints) -> Ints:
    """For each stretch, the first point that has its commonest code."""
    pairs = stretch * (codes.max() + 1) + codes
    _, points, counts = np.unique(pairs, return_index=True, return_counts=True)
    points = points[np.lexsort((points, -counts, stretch[points]))]
    return points[np.diff(stretch[points], prepend=-1) > 0]


def _means(labels: NDArray[Any], stretch: Ints) -> Floats:
    try:
        numbers = pd.Series(labels).replace("", None).astype(float)
    except ValueError as problem:
        raise InputError(
            f"labels that are not numbers have no mean ({problem});"
            f" choose {option('window_label', 'commonest')}"
        ) from None
    return numbers.groupby(stretch).mean().to_numpy()

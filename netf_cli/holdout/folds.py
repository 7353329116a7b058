"""Which series are held out together, so that none is tested on what it has taught.

A unit is what counts as one piece of evidence: a group, a recording, a stretch of a lone
recording, or a series that stands alone.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Ints, Mask

SERIES, RECORDINGS, STRETCHES = "series", "recordings", "stretches of time"
_STRETCHES = 20


class Units(NamedTuple):
    codes: Ints
    """(series,), from 0."""
    noun: str

    @property
    def is_time(self) -> bool:
        return self.noun == STRETCHES

    @property
    def size(self) -> int:
        return int(self.codes.max()) + 1


def units_of(series: Collection, classes: Ints | None = None) -> Units:
    """`classes` count from 0; they are None for a numeric target."""
    groups = series.groups()
    if groups is None:
        return Units(np.arange(len(series)), SERIES)
    if groups.any():
        is_named = series.group is not None and (series.group != series.group[0]).any()
        return Units(groups, "groups" if is_named else RECORDINGS)
    if classes is None:
        count = min(_STRETCHES, len(series))
        return Units(np.arange(len(series)) * count // len(series), STRETCHES)
    return Units(runs_of(classes), STRETCHES)


def runs_of(keys: Ints) -> Ints:
    """Codes from 0 that rise wherever the key changes."""
    return np.cumsum(np.diff(keys, prepend=keys[0]) != 0)


def assign_folds(units: Units, target: NDArray, is_class: bool, count: int, seed: int) -> Ints:
    """Each series' fold, from 0. Each fold gets its share of every class, or range of values."""
    if units.is_time:
        folds = _in_time(units.codes, target if is_class else np.zeros_like(units.codes), count)
    else:
        # A unit goes with its rarest class, so that this is spread over the folds.
        keys = np.bincount(target)[target] * len(target) + target if is_class else target
        least = np.full(units.size, np.inf)
        np.minimum.at(least, units.codes, keys)
        random = np.random.default_rng(seed).random(units.size)
        folds = (np.argsort(np.lexsort((random, least))) % count)[units.codes]
    return np.unique(folds, return_inverse=True)[1]


def _in_time(stretches: Ints, classes: Ints, count: int) -> Ints:
    """Each class is cut in order of time: between its stretches, or within its only one."""
    folds = np.empty_like(stretches)
    for one in np.unique(classes):
        own = classes == one
        places = np.unique(stretches[own], return_inverse=True)[1]
        places = places if places.any() else np.arange(len(places))
        folds[own] = (2 * places + 1) * count // (2 * places[-1] + 2)
    return folds


def teachers(series: Collection, units: Units, folds: Ints, classes: Ints | None) -> Iterator[Mask]:
    """For each fold, the series that may be learned from."""

    def apart() -> Iterator[Mask]:
        for fold in range(folds.max() + 1):
            yield ~_overlapping(series, folds == fold) if units.is_time else folds != fold

    if classes is None:
        return apart()
    return _evened(apart, np.arange(len(series)) if units.is_time else units.codes, classes)


def _evened(masks: Callable[[], Iterator[Mask]], members: Ints, classes: Ints) -> Iterator[Mask]:
    """Every fold learns from as many members of a class, or from half of its own at least.

    Otherwise a class is rarest among the teachers just when it is tested, and a model that finds
    nothing does far worse than chance. `members` are codes of the series that stay or go together.
    """
    first = np.unique(members, return_index=True)[1]
    of_member, n_classes = classes[first], classes.max() + 1
    if (of_member[members] != classes).any():  # Members of several classes cannot even them out.
        yield from masks()
        return

    def counts(mask: Mask) -> Ints:
        return np.bincount(of_member[mask[first]], minlength=n_classes)

    least = reduce(np.minimum, map(counts, masks()))
    for fold, mask in enumerate(masks()):
        random, stays, own = np.random.default_rng(fold), mask[first], counts(mask)
        spare = np.minimum(own - least, own // 2)
        for one in np.flatnonzero(spare):
            # One run goes: windows that overlap would stand in for scattered ones.
            candidates = np.flatnonzero(stays & (of_member == one))
            stays[np.roll(candidates, random.integers(own[one]))[: spare[one]]] = False
        yield stays[members]


def _overlapping(series: Collection, held: Mask) -> Mask:
    """The windows of a lone recording that share a point with one that is `held`."""
    assert series.windows is not None
    first, stop = series.windows.first, series.windows.stop
    return np.searchsorted(first[held], stop) > np.searchsorted(stop[held], first, "right")

"""Which series are held out together, so that none is tested on what it has taught.

A unit is what counts as one piece of evidence: a group, a recording, a stretch of a lone
recording, or a series that stands alone.
"""

from collections.abc import Iterator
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
    held = (folds == fold for fold in range(folds.max() + 1))
    if units.is_time:
        apart = [~_overlapping(series, one) for one in held]
        return iter(apart) if classes is None else _evened(apart, classes)
    if classes is None:
        return (~one for one in held)
    spare = _Spare(units, folds, classes)
    return (~(one | spare.of(fold)) for fold, one in enumerate(held))


def _evened(taught: list[Mask], classes: Ints) -> Iterator[Mask]:
    """As `_Spare` does for units: as many windows of a class in each fold, or half at least."""
    counts = np.array([np.bincount(classes[one], minlength=classes.max() + 1) for one in taught])
    for fold, mask in enumerate(taught):
        for one, kept in enumerate(np.maximum(counts.min(axis=0), (counts[fold] + 1) // 2)):
            own = np.flatnonzero(mask & (classes == one))
            mask[own[kept:] if fold % 2 else own[: len(own) - kept]] = False
        yield mask


def _overlapping(series: Collection, held: Mask) -> Mask:
    """The windows of a lone recording that share a point with one that is `held`."""
    assert series.windows is not None
    first, stop = series.windows.first, series.windows.stop
    return np.searchsorted(first[held], stop) > np.searchsorted(stop[held], first, "right")


class _Spare:
    """Units to leave unused, so that every fold learns from as many of each class.

    Otherwise a class is rarest among the teachers just when it is tested, and a model that finds
    nothing does far worse than chance.
    """

    def __init__(self, units: Units, folds: Ints, classes: Ints) -> None:
        first = np.unique(units.codes, return_index=True)[1]
        self._codes, self._folds, self._classes = units.codes, folds[first], classes[first]
        held = np.zeros((folds.max() + 1, classes.max() + 1), np.int64)
        if (self._classes[units.codes] == classes).all():  # Each unit is of one class.
            np.add.at(held, (self._folds, self._classes), 1)
        self._counts = (held.max(axis=0) - held) * (held.sum(axis=0) > 2 * held.max(axis=0))

    def of(self, fold: int) -> Mask:
        random, spare = np.random.default_rng(fold), np.zeros(len(self._folds), bool)
        for one in np.flatnonzero(self._counts[fold]):
            others = np.flatnonzero((self._classes == one) & (self._folds != fold))
            spare[random.choice(others, self._counts[fold, one], replace=False)] = True
        return spare[self._codes]

"""Choosing and merging the points of series whose stamps are still as they were read."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import MIN_LENGTH, Collection, Floats, Ints, Mask, offsets_of
from netf_cli.io.prepare.labels import labels_of
from netf_cli.io.raw import Faults, first_in_each
from netf_cli.io.time.clock import written
from netf_cli.io.time.dates import face


def owners(series: Collection) -> Ints:
    return np.repeat(np.arange(len(series)), series.lengths)


def has_value(series: Collection) -> Mask:
    """The points at which some channel is not blank."""
    return np.logical_or.reduce(~np.isnan(series.data))


def is_whole(series: Collection) -> Mask:
    return np.logical_and.reduce(~np.isnan(series.data))


def count_each(series: Collection, flags: Mask) -> Ints:
    return np.diff(offsets_of(flags)[series.offsets])


def at(series: Collection, points: Ints, offsets: Ints) -> Collection:
    """Other series, of these points."""
    beside = {name: getattr(series, name) for name in ("times", "stamps", "point_labels")}
    chosen = {name: array[points] for name, array in beside.items() if array is not None}
    return replace(series, data=series.data.take(points, axis=1), offsets=offsets, **chosen)


def kept(series: Collection, keep: Mask) -> Collection:
    if keep.all():
        return series
    points = np.flatnonzero(keep)
    return at(series, points, np.searchsorted(points, series.offsets))


def by_time(series: Collection) -> tuple[Collection, Mask]:
    """Each series in the order of its stamps; and the points whose time is new."""
    assert series.stamps is not None
    keys = face(series.stamps, "instant")

    def falls(compare: np.ufunc) -> Mask:
        flags = np.zeros(len(keys) + 1, bool)
        compare(keys[1:], keys[:-1], out=flags[1:-1])
        flags[series.offsets] = False
        return flags[:-1]

    if (stalls := falls(np.less_equal)).any() and falls(np.less).any():
        order = np.lexsort((keys, owners(series)))
        series, keys = at(series, order, series.offsets), keys[order]
        stalls = falls(np.less_equal)
    return series, ~stalls


def merged(series: Collection, is_new: Mask, how: str, label_rule: str | None) -> Collection:
    """One point of each run that starts at an `is_new` point. Blanks take no part."""
    if is_new.all():
        return series
    starts = np.flatnonzero(is_new)
    labels = series.point_labels
    if labels is not None:
        labels, _ = labels_of(labels, starts, np.append(starts[1:], len(is_new)), label_rule)
    firsts = kept(series, is_new)
    return replace(firsts, data=_aggregated(series.data, starts, how), point_labels=labels)


def _aggregated(data: Floats, starts: Ints, how: str) -> Floats:
    if how in ("min", "max"):
        return (np.fmin if how == "min" else np.fmax).reduceat(data, starts, axis=1)
    blank = np.isnan(data)
    if how in ("first", "last"):
        places = np.where(blank, np.nan, np.arange(data.shape[1]))
        found = _aggregated(places, starts, "min" if how == "first" else "max")
        return np.take_along_axis(data, np.where(np.isnan(found), starts, found).astype(int), 1)
    counts = np.add.reduceat(~blank, starts, axis=1, dtype=np.int64)
    if how == "sum":
        sums = np.add.reduceat(np.where(blank, 0, data), starts, axis=1)
        return np.where(counts > 0, sums, np.nan)
    # Measured from the lowest, equal values have an exact mean, so an idle meter stays flat.
    lowest = _aggregated(data, starts, "min")
    above = data - np.repeat(lowest, np.diff(starts, append=data.shape[1]), axis=1)
    return lowest + np.add.reduceat(np.where(blank, 0, above), starts, axis=1) / counts


def place(series: Collection, index: int, point: int) -> str:
    if series.stamps is None:
        return f"point {point - series.offsets[index] + 1}"
    return f"time {written(series.stamps[point : point + 1])[0]}"


def faults_at(series: Collection, flags: Mask, before: str, after: str = "") -> Faults:
    """A fault for each series with a point flagged in any channel, naming the first one's place."""
    found = first_in_each(series.offsets, np.flatnonzero(np.atleast_2d(flags).any(axis=0)))
    return {index: f"{before} {place(series, index, point)}{after}" for index, point in found}


def too_short(series: Collection, circumstance: str) -> Faults:
    lengths = series.lengths
    return {
        index: f"it has {'only 1 point' if lengths[index] else 'no values'} {circumstance},"
        f" and a series needs {MIN_LENGTH} or more"
        for index in np.flatnonzero(lengths < MIN_LENGTH).tolist()
    }

"""Raw series to a Collection: in order, unpadded, without gaps, and timed."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from netf_cli.collection import MIN_LENGTH, Collection, Ints, offsets_of
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, first_in_each
from netf_cli.io.table.cells import Mask
from netf_cli.io.time.dates import face, in_zone, past_midnight
from netf_cli.io.time.steps import timing

_REMEDY = "choose --missing drop or --missing interpolate"


def cleaned(
    raws: Iterable[Raw], options: ReadOptions, skipped: list[str]
) -> Iterator[tuple[Raw, Collection]]:
    """Each raw part with what became of it; a part with no good series is left out."""
    parts = (_in_order(raw, options) for raw in raws)
    for raw in parts:
        series, faults = raw.series, dict(raw.faults)
        keep = None
        if not np.isfinite(series.data).all():
            infinite = np.flatnonzero(np.isinf(series.data).any(axis=0))
            for index, point in first_in_each(series.offsets, infinite):
                faults.setdefault(index, f"the value at {_place(series, index, point)} is infinite")
            keep = np.logical_and.reduce(~np.isnan(series.data))
            if options.missing == "interpolate":
                keep = _within(series, keep)
            elif options.missing is None:
                if not (faults or options.skip_bad):
                    _refuse_gaps(series, parts)
                for index, point in first_in_each(series.offsets, _gaps(series)):
                    faults.setdefault(index, f"a gap at {_place(series, index, point)}; {_REMEDY}")
        lengths = series.lengths if keep is None else _count(series, keep)
        for index in np.flatnonzero(lengths < MIN_LENGTH).tolist():
            faults.setdefault(index, _too_short(lengths[index], raw.layout))
        if faults:
            good = sift(series, faults, options, skipped)
            keep = None if keep is None else keep[np.repeat(good, series.lengths)]
            series = series.take(good)
        if len(series):
            yield raw, _finished(series, keep, options)


def sift(
    series: Collection, faults: dict[int, str], options: ReadOptions, skipped: list[str]
) -> Mask:
    """Raise the first fault or, with `skip_bad`, list them all and say which series are good."""
    if faults and not options.skip_bad:
        raise series.error(faults[min(faults)], min(faults))
    skipped.extend(str(series.error(faults[index], index)) for index in sorted(faults))
    good = np.ones(len(series), bool)
    good[list(faults)] = False
    return good


def _too_short(length: int, layout: str) -> str:
    points = "only 1 point" if length else "no values"
    return f"it has {points} (read as {layout}), and a series needs {MIN_LENGTH} or more"


def _place(series: Collection, index: int, point: int) -> str:
    if series.stamps is None:
        return f"point {point - series.offsets[index] + 1}"
    stamp = face(series.stamps[point : point + 1], "shown")[0]
    if isinstance(stamp, np.datetime64):
        return f"time {str(pd.Timestamp(stamp)).removesuffix(' 00:00:00')}"
    return f"time {stamp}"


def _owners(series: Collection) -> Ints:
    return np.repeat(np.arange(len(series)), series.lengths)


def _in_order(raw: Raw, options: ReadOptions) -> Raw:
    series = raw.series
    if series.stamps is None:
        return raw
    stamps = series.stamps
    is_local = stamps.dtype.kind == "M"
    if is_local and options.time_zone:
        try:
            stamps = in_zone(stamps, _owners(series), options.time_zone)
        except InputError as problem:
            raise series.error(str(problem)) from None
    elif stamps.dtype.names and stamps.dtype["instant"].kind == "m":
        stamps = past_midnight(stamps, series.offsets[:-1])
    series = replace(series, stamps=stamps)

    def not_rising(instants: np.ndarray) -> Ints:
        stalls = np.zeros(len(instants) + 1, bool)
        np.less_equal(instants[1:], instants[:-1], out=stalls[1:-1])
        stalls[series.offsets] = False
        return np.flatnonzero(stalls)

    faults = dict(raw.faults)
    if len(not_rising(instants := face(stamps, "instant"))):
        order = np.lexsort((instants, _owners(series)))
        series = replace(series, data=series.data.take(order, axis=1), stamps=stamps[order])
        for index, point in first_in_each(series.offsets, not_rising(instants[order])):
            place = _place(series, index, point)
            hint = (
                "" if raw.has_ids else "; if a column tells series apart, name it with --id-column"
            )
            if is_local and not options.time_zone and ":" in place:
                hint += "; if the clocks went back then, give --time-zone"
            faults.setdefault(index, f"it has two values for {place}{hint}")
    return replace(raw, series=series, faults=faults)


def _count(series: Collection, flags: Mask) -> Ints:
    return np.diff(offsets_of(flags)[series.offsets])


def _within(series: Collection, flags: Mask) -> Mask:
    """The points from each series' first flagged one to its last."""
    seen = offsets_of(flags)
    at_start = np.repeat(seen[series.offsets[:-1]], series.lengths)
    at_end = np.repeat(seen[series.offsets[1:]], series.lengths)
    return (seen[1:] > at_start) & (seen[:-1] < at_end)


def _gaps(series: Collection) -> Ints:
    blank = np.isnan(series.data)
    return np.flatnonzero(blank.any(axis=0) & _within(series, np.logical_or.reduce(~blank)))


def _refuse_gaps(series: Collection, rest: Iterator[Raw]) -> None:
    gaps = _gaps(series)
    if len(gaps):
        index, point = next(first_in_each(series.offsets, gaps[:1]))
        count = len(gaps) + sum(len(_gaps(raw.series)) for raw in rest)
        among = "the only missing value" if count == 1 else f"the first of {count:,} missing values"
        raise series.error(f"a gap at {_place(series, index, point)}, {among}; {_REMEDY}", index)


def _finished(series: Collection, keep: Mask | None, options: ReadOptions) -> Collection:
    clock = series.stamps
    if keep is not None:
        if clock is None and options.missing == "drop":
            clock = series.positions()
        series = replace(
            series,
            data=series.data.compress(keep, axis=1),
            offsets=offsets_of(_count(series, keep)),
            stamps=None if series.stamps is None else series.stamps[keep],
        )
        clock = None if clock is None else clock[keep]
    times, frequency = (None, None) if clock is None else timing(series, clock)
    if series.frequency is not None and series.frequency.any():
        fallback = 1 if frequency is None else frequency
        frequency = np.where(series.frequency > 0, series.frequency, fallback)
    stamps = None if series.stamps is None else face(series.stamps, "shown")
    series = replace(series, times=times, stamps=stamps, frequency=frequency)
    if keep is not None and options.missing == "interpolate":
        _interpolate(series)
    return series


def _interpolate(series: Collection) -> None:
    """Fill the gaps in place, linearly in time. No series starts or ends in one."""
    times = series.steps()
    for values in series.data:
        gaps, known = np.flatnonzero(np.isnan(values)), np.flatnonzero(~np.isnan(values))
        following = np.searchsorted(known, gaps)
        before, after = known[following - 1], known[following]
        share = (times[gaps] - times[before]) / (times[after] - times[before])
        half_rise = share * (values[after] / 2 - values[before] / 2)  # Halves cannot overflow.
        values[gaps] = values[before] + half_rise + half_rise

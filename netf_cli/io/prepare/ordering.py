"""Raw series in the order of their times, and what is done about times that repeat."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, Mask
from netf_cli.errors import InputError, option
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.points import by_time, faults_at, has_value, kept, merged, owners
from netf_cli.io.raw import Faults
from netf_cli.io.table.columns import key
from netf_cli.io.time.clock import clock_of, compact_dates, unix_dates
from netf_cli.io.time.dates import Stamps
from netf_cli.io.time.zones import in_zone, past_midnight, seen_from, skipped_by_clocks

_NANOSECONDS = {
    "us": 10**3,
    "ms": 10**6,
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 10**9),
    **dict.fromkeys(("min", "minutes"), 60 * 10**9),
    **dict.fromkeys(("h", "hours"), 3600 * 10**9),
}


def in_order(series: Collection, options: ReadOptions) -> tuple[Collection, Mask | None]:
    """The series sorted by time; and the points whose time is new, unless all are."""
    if options.duplicates == "keep":
        return replace(series, stamps=None, times=None), None
    if series.stamps is None:
        return series, None
    if options.time_zone and series.stamps.dtype.kind == "M" and not has_value(series).all():
        # Exports with 24 rows for every day have a blank one in the hour that the clocks skip.
        series = kept(
            series, has_value(series) | ~skipped_by_clocks(series.stamps, options.time_zone)
        )
    assert series.stamps is not None
    try:
        stamps = _placed(series, series.stamps, options)
    except InputError as problem:
        raise series.error(str(problem)) from None
    series, is_new = by_time(replace(series, stamps=stamps))
    return series, None if is_new.all() else is_new


def one_a_time(series: Collection, how: str, options: Preparing) -> Collection:
    """The series in order, with the points that share a time merged."""
    return merged(*by_time(series), how, options.window_label)


def as_durations(series: Collection, time_columns: Sequence[str]) -> Collection:
    """Plain numbers under a name such as `Time (s)` as the durations that they are."""
    stamps, words = series.stamps, key(" ".join(time_columns).replace("/", " ")).split("_")
    if stamps is None or clock_of(stamps) or not (unit := _NANOSECONDS.get(words[-1])):
        return series
    elapsed = np.round(stamps * float(unit))
    return (
        replace(series, stamps=elapsed.astype("m8[ns]")) if abs(elapsed).max() < 2**62 else series
    )


def repeat_faults(series: Collection, repeats: Mask, options: ReadOptions, has_ids: bool) -> Faults:
    advice = (
        "" if has_ids else f"; if a column tells series apart, name it with {option('id_column')}"
    )
    stamps = series.stamps
    if 2 * repeats.sum() > len(repeats):
        advice += f"; if the times are coarser than the rows, choose {option('duplicates', 'keep')}"
        advice += ", and count in points" * bool(options.needs_dates)
    elif (
        stamps is not None and stamps.dtype.kind == "M" and (stamps != stamps.astype("M8[D]")).any()
    ):
        advice += f"; if the clocks went back then, give {option('time_zone')}"
    ways = "first or last" if options.needs_dates or "keep" in advice else "first, last or keep"
    advice += f"; {'else ' * bool(advice)}choose {option('duplicates', 'mean')} (or {ways})"
    return faults_at(series, repeats, "it has two values for", advice)


def _placed(series: Collection, stamps: Stamps, options: ReadOptions) -> Stamps:
    """The stamps in their zone, or on their day."""
    zone = options.time_zone
    if options.needs_dates and len(stamps) and stamps.dtype.kind in "if":
        stamps = unix_dates(compact := compact_dates(stamps))
        if zone and stamps is not compact:
            return seen_from(zone, stamps)
    if zone and stamps.dtype.kind == "M":
        # A series that is written newest first has a repeated hour's second pass first.
        own, order = owners(series), np.arange(len(stamps))
        first, last = series.offsets[own], series.offsets[own + 1] - 1
        order = np.where(stamps[first] > stamps[last], first + last - order, order)
        return in_zone(stamps[order], own, zone)[order]
    if stamps.dtype.names and stamps.dtype["instant"].kind == "m":
        return past_midnight(stamps, series.offsets[:-1])
    if zone and stamps.dtype.names and options.needs_dates:
        return seen_from(zone, stamps["instant"])
    return stamps

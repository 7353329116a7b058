"""The part of a series that lies between two times, given as `FROM..TO`."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.collection import MIN_LENGTH, Collection
from netf_cli.errors import InputError, option
from netf_cli.io.time.clock import written
from netf_cli.io.time.dates import Stamps, face, read_times


def points_in(span: str, one: Collection, date_order: str | None) -> range:
    """The points of one series within the span, both ends included. An end may be left open.

    A series without times counts its points from 0. A last day or month counts whole.

    >>> points_in("1..3", Collection.from_series([[5, 6, 7, 8, 9]]), None)
    range(1, 4)
    """
    texts, length = [text.strip() for text in span.split("..")], int(one.lengths[0])
    if len(texts) != 2:
        raise InputError(f"{option('span', span)} must be two times with .. between them")
    times = one.stamps
    if times is not None and times.dtype.kind in "OU":  # as they were written, with their zones
        times = read_times(pa.array(times), date_order)[0]
    try:
        first = _count_before(texts[0], times, date_order, False) if texts[0] else 0
        stop = _count_before(texts[1], times, date_order, True) if texts[1] else length
    except TypeError:
        first = stop = 0
    if len(points := range(length)[max(first, 0) : max(stop, 0)]) < MIN_LENGTH:
        ends = (0, length - 1) if one.stamps is None else written(one.stamps[[0, -1]])
        raise one.error(
            f"{option('span', span)} must hold {MIN_LENGTH} points or more of its times, which run"
            f" from {ends[0]} to {ends[1]}",
            0,
        )
    return points


def part_of(one: Collection, points: range) -> Collection:
    """These points of one series."""
    kept = slice(points.start, points.stop)
    return replace(
        one,
        data=one.data[:, kept].copy(),
        offsets=np.array([0, len(points)]),
        times=None if one.times is None else one.times[kept] - one.times[points.start],
        stamps=None if one.stamps is None else one.stamps[kept],
    )


def _count_before(text: str, times: Stamps | None, date_order: str | None, including: bool) -> int:
    """Raises `TypeError` unless the text is a time of the same kind as the others."""
    bound, unread = read_times(pa.array([text]), date_order)
    name = "instant" if bound.dtype.names else "local"
    time = face(bound, name)[0]
    kinds = {time.dtype.kind, "i" if times is None else face(times, name).dtype.kind}
    if unread[0] or not (len(kinds) == 1 or kinds <= set("iuf")):
        raise TypeError(text)
    if times is None:
        return int(np.floor(time)) + 1 if including else int(np.ceil(time))
    if including and kinds == {"M"} and ":" not in text:
        time, including = _end_of(text, time), False
    return int(np.searchsorted(face(times, name), time, "right" if including else "left"))


def _end_of(text: str, start: np.datetime64) -> np.datetime64:
    """When the day, month or quarter is over that the text names."""
    with suppress(ValueError):
        if start == start.astype("M8[M]") and (period := pd.Period(text)).start_time == start:
            return np.datetime64((period + 1).start_time)
    return start + np.timedelta64(1, "D")

"""The `.ts` format of sktime and aeon: channels and the label are set off by colons."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.formats import lines
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, first_in_each
from netf_cli.io.time.dates import read_times

_LAYOUT = "a .ts file"


def read(file: File, options: ReadOptions) -> Iterator[Raw]:
    declarations, rows = lines.declared(file, options, comment="#")
    header = {word: rest.split() for word, rest in declarations}

    def is_true(word: str) -> bool:
        return [value.lower() for value in header.get(word, [])[:1]] == ["true"]

    if not {"classlabel", "targetlabel"} & header.keys():
        raise InputError("its header has no @classLabel line")
    has_labels = is_true("classlabel") or is_true("targetlabel")
    # Times hold colons too, so only the one after a closing bracket ends a channel.
    parts = pc.split_pattern(rows, "):" if is_true("timestamps") else ":")
    n_channels = max(1, int(np.median(lines.lengths_of(parts))) - has_labels)
    lines.check_counts(parts, n_channels + has_labels, "parts between colons")
    channels = [pc.list_element(parts, index) for index in range(n_channels)]
    if is_true("timestamps"):
        raw = _timed(channels, options)
    else:
        raw = lines.listed_series([pc.split_pattern(one, ",") for one in channels], _LAYOUT)
    length = "".join(header.get("serieslength", []))
    if is_true("equallength") and length.isdecimal():
        for index in np.flatnonzero(raw.series.lengths != int(length)).tolist():
            cause = f"it has {raw.series.lengths[index]} points, but @seriesLength is {length}"
            raw.faults.setdefault(index, cause)
    if has_labels:
        classes = header["classlabel"][1:] if is_true("classlabel") else None
        raw = lines.labelled(raw, pc.list_element(parts, n_channels), classes)
    yield raw


def _timed(channels: list[pa.Array], options: ReadOptions) -> Raw:
    """Channels written as `(time,value),(time,value)`."""
    times, values = [], []
    for channel in channels:
        points = pc.split_pattern_regex(pc.utf8_trim(channel, "() "), r"\)\s*,\s*\(")
        pairs = pc.split_pattern(points.flatten(), ",", max_splits=1, reverse=True)
        if (lines.lengths_of(pairs) != 2).any():
            raise InputError("with @timeStamps true, each point must be written (time,value)")
        times.append(pc.list_element(pairs, 0))
        values.append(pa.ListArray.from_arrays(points.offsets, pc.list_element(pairs, 1)))
    raw = lines.listed_series(values, _LAYOUT)
    if not all(one.equals(times[0]) for one in times):
        raise InputError("the channels of a series must have the same times")
    stamps, unread = read_times(times[0], options.date_order)
    for index, point in first_in_each(raw.series.offsets, np.flatnonzero(unread)):
        raw.faults.setdefault(index, f"{str(times[0][point])[:40]!r} is not a time")
    return replace(raw, series=replace(raw.series, stamps=stamps))

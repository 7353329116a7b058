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
from netf_cli.io.raw import Raw, first_in_each, not_a_number
from netf_cli.io.table import cells, columns
from netf_cli.io.time.dates import read_times

_LAYOUT = "a .ts file"
_NO_LABEL = ("?", "NaN", "nan", "None")
_COLONS_IN_LABEL = 8


def read(file: File, options: ReadOptions) -> Iterator[Raw]:
    declarations, body = lines.declared(file, options)
    header = {word: rest.split() for word, rest in declarations}

    def is_true(word: str) -> bool:
        return [value.lower() for value in header.get(word, [])[:1]] == ["true"]

    if not {"classlabel", "targetlabel"} & header.keys():
        raise InputError("its header has no @classLabel line")
    has_labels = is_true("classlabel") or is_true("targetlabel")
    listed = header["classlabel"][1:] if is_true("classlabel") else []
    rows = lines.data_lines(body, comment="#")
    # Times hold colons too, so only the one after a closing bracket ends a channel.
    divider = "):" if is_true("timestamps") else ":"
    # aeon ends every channel with a colon, also where no label follows.
    parts = _parts(rows if has_labels else pc.ascii_rtrim(rows, ":"), divider, listed)
    n_channels = max(1, int(np.median(lines.lengths_of(parts))) - has_labels)
    lines.check_counts(parts, n_channels + has_labels, "parts between colons")
    channels = [pc.list_element(parts, index) for index in range(n_channels)]
    if is_true("timestamps"):
        raw = _timed(channels, options)
    else:
        values = [pc.split_pattern(one, ",") for one in channels]
        raw = lines.listed_series(values, _LAYOUT, options)
    length = "".join(header.get("serieslength", []))
    if is_true("equallength") and length.isdecimal() and len(length) < 19:
        for index in np.flatnonzero(raw.series.lengths != int(length)).tolist():
            cause = f"it has {raw.series.lengths[index]} points, but @seriesLength is {length}"
            raw.faults.setdefault(index, cause)
    if has_labels and options.label_column != columns.NONE:
        raw = _labelled(raw, pc.list_element(parts, n_channels), listed, is_true("targetlabel"))
    yield raw


def _parts(rows: pa.Array, divider: str, listed: list[str]) -> pa.Array:
    """The channels and the label of each row. A label may hold colons, as `12:30` does."""
    phrases, most = f" {' '.join(listed)} ", None
    if divider in phrases:
        first = rows[0].as_py().split(divider)
        counts = range(max(1, len(first) - _COLONS_IN_LABEL), len(first))
        most = next((n for n in counts if f" {divider.join(first[n:])} " in phrases), None)
    return pc.split_pattern(rows, divider, max_splits=most)


def _labelled(raw: Raw, texts: pa.Array, listed: list[str], are_targets: bool) -> Raw:
    texts = pc.utf8_trim_whitespace(texts)
    texts = lines.blanked(texts, [mark for mark in _NO_LABEL if mark not in listed])
    if are_targets:
        wrong = cells.numbers(texts)[1].tolist()
        faults = {row: f"its target {not_a_number(texts[row])}" for row in wrong}
    else:
        faults = lines.unlisted(texts, listed, spaced=True)
    if faults:
        texts = pc.if_else(np.isin(np.arange(len(texts)), list(faults)), None, texts)
    labels = lines.label_names(lines.classes(texts, listed))
    return replace(raw, series=replace(raw.series, labels=labels), faults=faults | raw.faults)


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
    raw = lines.listed_series(values, _LAYOUT, options)
    if not all(one.equals(times[0]) for one in times):
        raise InputError("the channels of a series must have the same times")
    stamps, unread = read_times(times[0], options.date_order)
    for index, point in first_in_each(raw.series.offsets, np.flatnonzero(unread)):
        raw.faults.setdefault(index, f"{str(times[0][point])!r} is not a time")
    return replace(raw, series=replace(raw.series, stamps=stamps))

"""Series written one a line, as the archives do, cut and converted by Arrow in a few calls."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Collection, Ints, offsets_of
from netf_cli.errors import InputError
from netf_cli.io.formats.file import File, as_utf8
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.raw import Faults, Raw, channel_names, first_in_each, not_a_number
from netf_cli.io.table import cells

_DATA_MARK = re.compile(rb"(?:\A|[\r\n])[ \t]*@data[ \t]*(?=[\r\n%]|\Z)", re.IGNORECASE)
_DECLARATION = re.compile(r"\s*@(\w+)(.*)")


def filled_lines(data: bytes, comment: str = "", separator: str = "") -> pa.Array:
    """The lines that hold more than separators, without the spaces around them."""
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n" if b"\n" in data else "\r"))
    bounds = np.concatenate(([0], ends + 1, [len(data)]))
    lines = pa.LargeStringArray.from_buffers(
        len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(data)
    )
    lines = pc.ascii_trim(lines, " \r\n" if separator == "\t" else " \r\n\t")
    keep = pc.match_substring_regex(lines, f"[^ {separator}]")
    if comment:
        keep = pc.and_not(keep, pc.starts_with(lines, comment))
    return lines.filter(keep)


def declared(file: File, options: ReadOptions) -> tuple[list[tuple[str, str]], bytes]:
    """A file in the manner of ARFF: its `@word rest` lines, and all that is below `@data`."""
    data, _ = as_utf8(file.read(), options.encoding)
    mark = _DATA_MARK.search(data)
    if not mark:
        raise InputError("it has no @data line")
    lines = (_DECLARATION.match(line.decode()) for line in data[: mark.start()].splitlines())
    return [(line[1].lower(), line[2].strip()) for line in lines if line], data[mark.end() :]


def data_lines(body: bytes, comment: str = "") -> pa.Array:
    lines = filled_lines(body, comment)
    if not len(lines):
        raise InputError("it has no series below @data")
    return lines


def lengths_of(fields: pa.Array) -> Ints:
    return pc.list_value_length(fields).to_numpy().astype(np.int64)


def check_counts(fields: pa.Array, expected: int, what: str, of: str = "series") -> None:
    counts = lengths_of(fields)
    if len(wrong := np.flatnonzero(counts != expected)):
        raise InputError(f"{of} {wrong[0]} has {counts[wrong[0]]} {what}, not {expected}")


def blanked(texts: pa.Array, marks: Sequence[str]) -> pa.Array:
    """With nulls for the marks of a missing value."""
    is_mark = pc.is_in(texts, pa.array(marks, texts.type))
    return pc.if_else(is_mark, None, texts) if pc.any(is_mark).as_py() else texts


def listed_series(channels: list[pa.Array], layout: str, options: ReadOptions = DEFAULTS) -> Raw:
    """Series from one array for each channel, which holds a list of numerals for each series."""
    lengths = lengths_of(channels[0])
    offsets = offsets_of(lengths)
    faults: Faults = {}
    data = np.empty((len(channels), offsets[-1]))
    for values, channel in zip(data, channels, strict=True):
        if len(unequal := np.flatnonzero(lengths_of(channel) != lengths)):
            raise InputError(f"series {unequal[0]} has channels of different lengths")
        texts = channel.flatten()
        values[:], text_rows = cells.values(texts, options)
        faults |= {one: not_a_number(texts[row]) for one, row in first_in_each(offsets, text_rows)}
    series = Collection(data, offsets, np.arange(len(lengths)), channels=channel_names(len(data)))
    return Raw(series, layout, faults)


def labelled(raw: Raw, labels: pa.Array) -> Raw:
    labels = pc.utf8_trim(labels, " \t'\"")
    return replace(raw, series=replace(raw.series, labels=cells.class_names(labels)))


def classes(labels: pa.Array, listed: Sequence[str]) -> pa.Array:
    """Labels as numbers if all are, so that `1` and `1.0` agree, unless the header lists both."""
    labels = _as_listed(labels, listed)
    values, _ = cells.numbers(pa.array(set(listed), pa.string()))
    present = labels.drop_null()
    if not len(present) or len(np.unique(values, equal_nan=False)) < len(values):
        return labels
    found = pa.array(cells.class_names(present))
    return labels if found.type in (pa.string(), pa.null()) else _at_valid(found, labels)


def _as_listed(labels: pa.Array, listed: Sequence[str]) -> pa.Array:
    """In the letter case that the header gives them."""
    spellings = {one.lower(): one for one in listed} | {one: one for one in listed}
    typed = labels.drop_null().unique()
    meant = [spellings.get(one) or spellings.get(one.lower(), one) for one in typed.to_pylist()]
    return pa.array(meant, labels.type).take(pc.index_in(labels, typed))


def label_names(labels: pa.Array) -> np.ndarray | None:
    return cells.names(labels) if labels.null_count < len(labels) else None


def _at_valid(values: pa.Array, pattern: pa.Array) -> pa.Array:
    is_valid = cells.mask(pattern.is_valid())
    return values.take(pa.array(np.cumsum(is_valid) - 1, mask=~is_valid))


def unlisted(labels: pa.Array, listed: Sequence[str], spaced: bool = False) -> Faults:
    """A label that the header does not list is the sign of a line cut short.

    In a `spaced` list, a label may be several of its words in a row.
    """
    distinct = labels.drop_null().unique()
    words, phrases = {word.lower() for word in listed}, f" {' '.join(listed).lower()} "
    is_equal = np.isin(cells.numbers(distinct)[0], cells.numbers(pa.array(listed, pa.string()))[0])
    strange = [
        label
        for label in distinct.filter(~is_equal).to_pylist()
        if label.lower() not in words
        and not (spaced and f" {' '.join(label.lower().split())} " in phrases)
    ]
    rows = np.flatnonzero(cells.mask(pc.is_in(labels, pa.array(strange, labels.type))))
    return {
        row: f"its label {str(labels[row])!r} is not one that the header lists"
        for row in (rows.tolist() if listed else [])
    }

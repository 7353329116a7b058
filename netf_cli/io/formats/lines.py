"""Series written one a line, as the archives do, cut and converted by Arrow in a few calls."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.collection import Collection, Ints, offsets_of
from netf_cli.errors import InputError
from netf_cli.io.formats.file import File, as_utf8
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, channel_names, first_in_each, not_a_number
from netf_cli.io.table import cells

_DATA_MARK = re.compile(rb"(?:\A|[\r\n])[ \t]*@data[ \t]*(?=[\r\n]|\Z)", re.IGNORECASE)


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


def declared(
    file: File, options: ReadOptions, comment: str
) -> tuple[list[tuple[str, str]], pa.Array]:
    """A file in the manner of ARFF: its `@word rest` lines, and the lines below `@data`."""
    data, _ = as_utf8(file.read(), options.encoding)
    mark = _DATA_MARK.search(data)
    if not mark:
        raise InputError("it has no @data line")
    lines = filled_lines(data[mark.end() :], comment)
    if not len(lines):
        raise InputError("it has no series below @data")
    found = re.findall(
        r"^[ \t]*@(\w+)[ \t]*(.*)",
        "\n".join(data[: mark.start()].decode().splitlines()),
        re.MULTILINE,
    )
    return [(word.lower(), rest.strip()) for word, rest in found], lines


def lengths_of(fields: pa.Array) -> Ints:
    return pc.list_value_length(fields).to_numpy().astype(np.int64)


def check_counts(fields: pa.Array, expected: int, what: str) -> None:
    counts = lengths_of(fields)
    if len(wrong := np.flatnonzero(counts != expected)):
        raise InputError(f"series {wrong[0]} has {counts[wrong[0]]} {what}, not {expected}")


def listed_series(channels: list[pa.Array], layout: str) -> Raw:
    """Series from one array for each channel, which holds a list of numerals for each series."""
    lengths = lengths_of(channels[0])
    offsets = offsets_of(lengths)
    faults: dict[int, str] = {}
    data = np.empty((len(channels), offsets[-1]))
    for values, channel in zip(data, channels, strict=True):
        if len(unequal := np.flatnonzero(lengths_of(channel) != lengths)):
            raise InputError(f"series {unequal[0]} has channels of different lengths")
        texts = channel.flatten()
        values[:], text_rows = cells.numbers(texts)
        faults |= {one: not_a_number(texts[row]) for one, row in first_in_each(offsets, text_rows)}
    series = Collection(data, offsets, np.arange(len(lengths)), channels=channel_names(len(data)))
    return Raw(series, layout, faults)


def labelled(raw: Raw, labels: pa.Array, allowed: list[str] | None = None) -> Raw:
    """With its labels. One that the header does not list is the sign of a line cut short."""
    labels = pc.utf8_trim(labels, " \t'\"")
    faults: dict[int, str] = {}
    if allowed:
        listed = pc.utf8_trim(pa.array(allowed, labels.type), " \t'\"")
        is_listed = cells.mask(pc.is_in(pc.utf8_lower(labels), pc.utf8_lower(listed)))
        is_listed |= np.isin(cells.numbers(labels)[0], cells.numbers(listed)[0])
        for index in np.flatnonzero(~is_listed).tolist():
            faults[index] = (
                f"its label {str(labels[index])[:40]!r} is not one that the header lists"
            )
    series = replace(raw.series, labels=cells.class_names(labels))
    return replace(raw, series=series, faults=faults | raw.faults)

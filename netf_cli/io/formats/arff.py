"""Weka's ARFF: a table whose header declares each column's type.

A relational attribute holds a small table, called a bag, in each cell. The multivariate archive
writes one channel in each row of a bag; Weka itself writes one point there.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.formats import arff_rows, lines
from netf_cli.io.formats.arff_rows import QUOTED, Fields
from netf_cli.io.formats.arrays import names_columns
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw, Table
from netf_cli.io.table import cells, columns

_ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]*)\s*(?:\{{(.*)\}}|(\w*)\s*({QUOTED}|[^%]*))")
_KINDS = dict.fromkeys(("numeric", "real", "integer"), "number") | {
    kind: kind for kind in ("string", "date", "relational")
}
_DATE_PART = re.compile(r"'[^']*'|([A-Za-z])\1*")
_DATE_CODES = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d",
    "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "ss": "%S", "SSS": "%f",
    "a": "%p", "EEE": "%a", "EEEE": "%A",
}  # fmt: skip
_FEW_CHANNELS = 12
_MANY_POINTS = 200


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: str
    """number, nominal, string, date or relational."""
    detail: str = ""
    """A date's pattern, or the list of a nominal attribute's values."""
    inner: list["_Attribute"] = field(default_factory=list)

    @property
    def key(self) -> str:
        return columns.key(self.name)

    @property
    def is_point(self) -> bool:
        return self.kind == "number" and self.name[-1:].isdigit()


def read(file: File, options: ReadOptions) -> Table | Iterator[Raw]:
    declarations, body = lines.declared(file, options)
    attributes = _attributes(declarations)
    fields = arff_rows.split(body, len(attributes))
    label = _class_of(attributes)
    if _is_long_archive(attributes, label, options):
        raw = _channels(fields, 1, options, fields.width - 1)
        labels = _labels(attributes[-1], fields.column(fields.width - 1))
        return iter([replace(raw, series=replace(raw.series, labels=lines.label_names(labels)))])
    found = _columns(attributes, fields)
    if label is not None:
        found[label] = _labels(attributes[label], fields.column(label))
    if any(one.kind == "relational" for one in attributes):
        return _bagged(attributes, found, label, options)
    in_rows = file.split or _is_in_rows(attributes, found, label)
    has_times = any(one.kind == "date" or one.key in columns.TIMES for one in attributes)
    return _table(attributes, found, label, "rows" if in_rows and not has_times else None)


def _attributes(declarations: list[tuple[str, str]]) -> list[_Attribute]:
    outer: list[_Attribute] = []
    current = outer
    for word, rest in declarations:
        if word == "end":
            current = outer
        elif word == "attribute" and (found := _ATTRIBUTE.match(rest)):
            name, listed, kind, detail = found.groups()
            kind = "nominal" if listed is not None else _KINDS.get(kind.lower())
            if not kind or (kind == "relational" and current is not outer):
                raise InputError(f"the type of @attribute {rest!r} is not one that is read")
            detail = arff_rows.unquoted(detail.strip()) if listed is None else listed
            current.append(_Attribute(arff_rows.unquoted(name), kind, detail))
            current = current[-1].inner if kind == "relational" else current
    if not outer or any(one.kind == "relational" and not one.inner for one in outer):
        raise InputError("it has no @attribute line for its values")
    return outer


def _is_long_archive(attributes: list[_Attribute], label: int | None, options: ReadOptions) -> bool:
    """Thousands of numbered points and then the class leave no role to find, and need no table."""
    if len(attributes) < _MANY_POINTS or label != len(attributes) - 1 or names_columns(options):
        return False
    return options.layout in (None, "rows") and all(one.is_point for one in attributes[:-1])


def _columns(attributes: list[_Attribute], fields: Fields) -> list[pa.Array]:
    """Numbered attributes, which can be thousands, are converted in one call."""
    is_point = np.array([one.is_point for one in attributes])
    values, texts = cells.numbers(fields.cells.filter(np.tile(is_point, fields.height)))
    by_column = np.ascontiguousarray(values.reshape(fields.height, -1).T)
    has_text = np.isin(np.arange(len(by_column)), texts % max(1, len(by_column)))
    places = np.cumsum(is_point) - 1
    return [
        pa.array(by_column[places[index]], from_pandas=True)
        if is_point[index] and not has_text[places[index]]
        else _typed(one, fields.column(index))
        for index, one in enumerate(attributes)
    ]


def _typed(attribute: _Attribute, texts: pa.Array) -> pa.Array:
    """Where a cell does not fit its type, the column stays text, and that cell is named later."""
    if attribute.kind == "number":
        for kind in (pa.int64(), pa.float64()):
            with suppress(pa.ArrowInvalid):
                return texts.cast(kind)
    if attribute.kind == "date" and attribute.detail:
        with suppress(KeyError, ValueError, re.error):
            pattern = _DATE_PART.sub(_date_code, attribute.detail.replace("%", "%%"))
            return pa.array(pd.to_datetime(texts.to_pandas(), format=pattern))
    return texts


def _date_code(part: re.Match[str]) -> str:
    """Java's spelling as Python's. Zones have none here, since times with a zone say all."""
    return _DATE_CODES[part[0]] if part[1] else part[0][1:-1] or "'"


def _class_of(attributes: list[_Attribute]) -> int | None:
    """ARFF marks no attribute as the class: it has a class's name, or by custom it comes last."""
    keys, kinds = (
        ["" if one.is_point else one.key for one in attributes],
        [one.kind for one in attributes],
    )
    if named := [keys.index(name) for name in columns.LABELS if name in keys]:
        return named[0]
    if "date" in kinds or set(keys) & {*columns.TIMES}:
        return None  # Here `target` is a value, and a nominal attribute may tell series apart.
    if "target" in keys and (kinds.count("number") > 2 or "relational" in kinds):
        return keys.index("target")
    free = [index for index, name in enumerate(keys) if name not in columns.IDS]
    if free and kinds[free[-1]] in ("nominal", "string") and free[-1] > 0:
        return free[-1]
    nominal = [index for index in free if kinds[index] == "nominal"]
    is_alone = len(nominal) == 1 and not attributes[-1].inner and kinds.count("number") > 2
    return nominal[0] if is_alone and attributes[-1].is_point else None


def _labels(attribute: _Attribute, texts: pa.Array) -> pa.Array:
    listed = []
    if attribute.kind == "nominal" and attribute.detail.strip(" \t,"):
        listed = arff_rows.split(attribute.detail.encode()).cells.drop_null().to_pylist()
        spaced = len(listed) == 1  # Weka also takes {a b c}.
        for row, cause in lines.unlisted(texts, listed, spaced).items():
            raise InputError(f"row {row}: {cause}")
    return lines.classes(texts, listed)


def _is_in_rows(attributes: list[_Attribute], found: list[pa.Array], label: int | None) -> bool:
    """As the archives write it: with a class, and with no id that goes on over several rows."""
    rest = [index for index in range(len(attributes)) if index != label]
    ids = [one for one in rest if attributes[one].key in columns.IDS]
    numbers = [one for one in rest if attributes[one].kind == "number" and one not in ids]
    is_numbered = all(attributes[one].is_point for one in numbers)
    ids += [] if is_numbered else [one for one in rest if attributes[one].kind != "number"]
    repeats = any(len(found[one].unique()) < len(found[one]) for one in ids)
    return label is not None and len(numbers) > 1 and not repeats


def _table(
    attributes: list[_Attribute], found: list[pa.Array], label: int | None, layout: str | None
) -> Table:
    dates = [index for index, one in enumerate(attributes) if one.kind == "date"]
    roles = {dates[0]: "time"} if len(dates) == 1 else {}
    for index, one in enumerate(attributes):
        if index == label:
            roles[index] = "label"
        elif one.kind == "nominal" and layout == "rows" and one.key not in columns.IDS:
            roles[index] = "attribute"
    table = cells.plain_types(pa.table(found, [one.name for one in attributes]))
    return Table.of(table, declared=roles, layout=layout)


def _bagged(
    attributes: list[_Attribute], found: list[pa.Array], label: int | None, options: ReadOptions
) -> Table | Iterator[Raw]:
    place, *more = [index for index, one in enumerate(attributes) if one.kind == "relational"]
    if more or found[place].null_count or label == place:
        raise InputError("each row must have exactly one relational value, beside its class")
    inner, bags = attributes[place].inner, pc.utf8_trim_whitespace(found[place])
    heights = pc.count_substring(bags, "\n").to_numpy() + 1
    fields = arff_rows.split("\n".join(bags.to_pylist()).encode(), len(inner))
    if fields.height != heights.sum():
        raise InputError("a relational value has an empty row")
    others = [index for index in range(len(attributes)) if index not in (place, label)]
    named = next(
        (one for one in others if attributes[one].key in columns.IDS or not one),
        None,
    )
    ids = pa.array(np.arange(len(bags))) if named is None else found[named]
    labels = [] if label is None or options.label_column == columns.NONE else [found[label]]
    if len(ids.unique()) < len(ids):
        ids, named = pa.array(np.arange(len(bags))), None
    notes = tuple(f"left out {attributes[one].name!r}" for one in others if one != named)[:5]
    if _has_a_channel_a_row(inner, heights):
        raw = _channels(fields, heights[0], options, fields.width)
        classes = lines.label_names(labels[0]) if labels else None
        series = replace(raw.series, ids=cells.names(ids), labels=classes)
        return iter([replace(raw, series=series, has_ids=named is not None, notes=notes)])
    owners = np.repeat(np.arange(len(bags)), heights)
    outer = [_Attribute(name, "string") for name in ("id", "label")[: 1 + len(labels)]]
    points = [one.take(owners) for one in (ids, *labels)] + _columns(inner, fields)
    return replace(_table(outer + inner, points, 1 if labels else None, "long"), notes=notes)


def _has_a_channel_a_row(inner: list[_Attribute], heights: np.ndarray) -> bool:
    if len(inner) == 1 or np.ptp(heights) or any(one.kind != "number" for one in inner):
        return False
    are_points = len(inner) > _FEW_CHANNELS and all(one.is_point for one in inner)
    return bool(are_points or heights[0] <= len(inner))


def _channels(fields: Fields, n_channels: int, options: ReadOptions, length: int) -> Raw:
    offsets = np.arange(fields.height + 1) * fields.width
    rows = pa.LargeListArray.from_arrays(offsets, fields.cells)
    rows = rows if length == fields.width else pc.list_slice(rows, 0, length)
    channels = [rows.take(np.arange(one, len(rows), n_channels)) for one in range(n_channels)]
    return lines.listed_series(channels, "an .arff file", options)

"""JSON and JSON Lines as a table: records, columns, or any orientation that pandas writes."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.formats.file import File, as_utf8
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Table, left_out_note
from netf_cli.io.table import cells, columns

MAX_BYTES = 2**30
"""Parsed, JSON takes about six times its size in memory."""
MAX_CELLS_A_BYTE = 4
"""Records with keys of their own make a table that grows with the square of their number."""

Columns = dict[str, list[Any]]

_FREE_CELLS = 2**22
_SPACE = re.compile(r"[\s\x1e]*")
_INDEX_KEY = re.compile(r"-?\d[\d.:TZ +-]*")
_MILLISECONDS = (10**11, 10**13)  # of the years 1973 to 2286, which no count of seconds reaches


def read(file: File, options: ReadOptions) -> Table:
    data, notes = as_utf8(file.read(), options.encoding)
    if len(data) > MAX_BYTES:
        raise InputError(
            f"it holds more than {MAX_BYTES / 2**30:g} GiB, the limit for JSON; save it as Parquet"
        )
    shaper = _Shaper(max(_FREE_CELLS, MAX_CELLS_A_BYTE * len(data)))
    try:
        documents = _documents(data.decode())
        found = shaper.columns(documents[0] if len(documents) == 1 else documents)
        arrays = [_array(name, values) for name, values in found.items()]
    except RecursionError:
        raise InputError("its brackets are nested too deeply") from None
    if not arrays:
        raise InputError("it holds no values")
    table = cells.plain_types(pa.table(arrays, list(found)))
    return Table.of(table, has_header=shaper.has_names, notes=notes + shaper.notes)


def _documents(text: str) -> list[Any]:
    """All the values that follow each other, as those of JSON Lines do."""
    with suppress(ValueError):  # One call for all lines is several times faster.
        return json.loads("[" + text.strip().replace("}\n{", "},\n{") + "]")
    decoder = json.JSONDecoder()
    documents, end = [], 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            document, end = decoder.raw_decode(text, space.end())
            documents.append(document)
    except ValueError as problem:
        raise InputError(f"it is no valid JSON: {problem}") from None
    return documents


def _all_are(values: Any, kind: type) -> bool:
    return set(map(type, values)) == {kind}


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and _all_are(value, dict)


def _is_index(keys: Any) -> bool:
    return all(map(_INDEX_KEY.fullmatch, keys))


class _Shaper:
    """Finds the table in a document."""

    def __init__(self, most_cells: int) -> None:
        self.has_names = True
        self.notes: tuple[str, ...] = ()
        self._most_cells = most_cells

    def columns(self, document: Any) -> Columns:
        match document:
            case {"columns": list(names), "data": list(rows)} if _all_are(rows, list):
                found = self._rows(rows, [str(name) for name in names])
                return self._padded(self._index(document.get("index")) | found)
            case dict():
                return self._object(document)
            case list() if _are_records(document):
                return self._records(document)
            case list() if _all_are(document, list):
                self.has_names = False
                width = max(map(len, document))
                return self._rows(document, [str(number + 1) for number in range(width)])
            case list() if not {dict, list} & set(map(type, document)):
                return {"value": document}
        raise InputError("it holds neither a list of records, nor of rows, nor named columns")

    def _object(self, document: dict[str, Any]) -> Columns:
        tables = [name for name, value in document.items() if _are_records(value)]
        keys, values = list(document), list(document.values())
        if len(tables) == 1:
            self.notes += left_out_note([key for key in keys if key not in (*tables, "schema")])
            return self._records(document[tables[0]])
        if tables:
            return self._records([{"id": name, "": document[name]} for name in tables])
        if _all_are(values, list):
            return self._padded(document)
        if _all_are(values, dict):
            if _is_index(keys) and not _is_index(values[0]):
                return self._index(keys) | self._records(values)
            index = list(dict.fromkeys(chain.from_iterable(values)))
            self._check_size(len(index), len(keys))
            by_key = {name: [column.get(one) for one in index] for name, column in document.items()}
            return self._index(index) | by_key
        if _is_index(keys):
            return self._index(keys) | {"value": values}
        return self._records([document])

    def _records(self, records: list[dict[str, Any]]) -> Columns:
        names = dict.fromkeys(chain.from_iterable(records))
        self._check_size(len(records), len(names))
        nested = [name for name, value in records[0].items() if _are_records(value)]
        if len(nested) == 1:
            return self._records(list(self._unnested(records, nested[0])))
        found: Columns = {}
        for name in names:
            values = [record.get(name) for record in records]
            if set(map(type, values)) - {type(None)} == {dict}:
                inner = self._records([value or {} for value in values])
                found |= {f"{name}.{key}" if key in names or key in found else key: column
                          for key, column in inner.items()}  # fmt: skip
            else:
                found[name] = values
        if any(len(values) != len(records) for values in found.values()):
            raise InputError("its lists of records are nested too deeply")
        return found

    def _unnested(self, records: list[dict[str, Any]], name: str) -> Iterator[dict[str, Any]]:
        """A record for each point of records such as {"id": "a", "points": [{...}, {...}]}."""
        for number, record in enumerate(records):
            points = record.pop(name, None) or []
            if points and not _are_records(points):
                raise InputError(f"record {number} has no list of records under {name!r}")
            self._check_size(len(points) * len(records), len(record))
            yield from (record | point for point in points)

    def _rows(self, rows: list[list[Any]], names: list[str]) -> Columns:
        self._check_size(len(rows), len(names))
        if len(set(names)) < len(names) or max(map(len, rows)) > len(names):
            raise InputError("its rows do not have one name for each of their values")
        return {
            name: [row[place] if place < len(row) else None for row in rows]
            for place, name in enumerate(names)
        }

    def _padded(self, found: Columns) -> Columns:
        height = max(map(len, found.values()), default=0)
        self._check_size(height, len(found))
        return {name: values + [None] * (height - len(values)) for name, values in found.items()}

    def _index(self, keys: Any) -> Columns:
        """Under no name, as pandas writes an index to CSV. JSON's keys are text, even numbers."""
        if not isinstance(keys, list):
            return {}
        with suppress(TypeError, ValueError, OverflowError):
            if all(str(int(key)) == key for key in keys):
                return {"": [int(key) for key in keys]}
        return {"": keys}

    def _check_size(self, height: int, width: int) -> None:
        if height * width > self._most_cells:
            raise InputError(
                f"its table would have {height:,} rows and {width:,} columns, nearly all empty"
            )


def _array(name: str, values: list[Any]) -> pa.Array:
    try:
        array = pa.array(values)
    except (pa.ArrowException, OverflowError, TypeError):
        if _all_are(filter(None, values), list):
            return pa.array([_as_texts(one or []) for one in values], pa.list_(pa.string()))
        return pa.array(_as_texts(values), pa.string())
    if pa.types.is_integer(array.type) and columns.key(name) in ("", "index", *columns.DATES):
        # JavaScript and pandas write dates as milliseconds since 1970.
        furthest = max(abs(end) for end in pc.min_max(array).as_py().values())
        if _MILLISECONDS[0] <= furthest < _MILLISECONDS[1]:
            return array.cast(pa.timestamp("ms"))
    return array


def _as_texts(values: list[Any]) -> list[str | None]:
    """Values of mixed types, such as numbers with a "n/a" among them, as a CSV file has them."""
    return [one if one is None or isinstance(one, str) else json.dumps(one) for one in values]

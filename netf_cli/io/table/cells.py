"""Cells to numbers and to names, a whole column at a time."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.errors import InputError

Column: TypeAlias = pa.Array | pa.ChunkedArray
Mask = NDArray[np.bool_]

BLANKS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None", "<NA>")

_EXPONENT = r"([eE][+-]?\d+)?"
_PLAIN_NUMBER = rf"^[+-]?((\d+\.?\d*|\.\d+){_EXPONENT}|(?i:inf|infinity))$"
_SPACES = " '\u2019\u00a0\u202f"
_GROUP_MARKS = {".": f"[,{_SPACES}]", ",": f"[.{_SPACES}]"}
_WRITTEN_NUMBER = {
    mark: rf"^\s*[+-]?((\d+|[1-9]\d?\d?({group}\d\d\d)+)([{mark}]\d*)?|[{mark}]\d+){_EXPONENT}\s*$"
    for mark, group in _GROUP_MARKS.items()
}


def is_text(column: Column) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def is_numeric(column: Column) -> bool:
    kind = column.type
    return pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind)


def mask(flags: Column) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def matches(texts: Column, pattern: str) -> Mask:
    return mask(pc.match_substring_regex(texts, pattern))


def trimmed(column: Column) -> Column:
    return pc.utf8_trim_whitespace(column) if is_text(column) else column


def is_blank(column: Column, blanks: Iterable[str] = BLANKS) -> Mask:
    blank = mask(pc.is_null(column, nan_is_null=True))
    if is_text(column):
        return blank | mask(pc.is_in(trimmed(column), pa.array(blanks, column.type)))
    return blank


def looks_like_number(texts: Column) -> Mask:
    """Which cells are numbers, with either decimal mark."""
    return matches(texts, "|".join([_PLAIN_NUMBER, *_WRITTEN_NUMBER.values()]))


def numbers(column: Column) -> tuple[Floats, Ints]:
    """A column's values, with NaN for blanks and for text; and the rows that hold text."""
    try:
        values = pc.cast(column, pa.float64(), safe=False)
        return values.to_numpy(zero_copy_only=False), np.empty(0, np.int64)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        texts = trimmed(column.cast(pa.large_string()))
    is_number = matches(texts, _PLAIN_NUMBER)
    values = pc.if_else(is_number, texts, None).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False), np.flatnonzero(~is_number & ~is_blank(texts))


def evident_mark(texts: Column) -> str | None:
    """The decimal mark that most numbers call for. `12` and `1,234` call for neither."""
    point, comma = (matches(texts, _WRITTEN_NUMBER[mark]).sum() for mark in ".,")
    return None if point == comma else "." if point > comma else ","


def doubtful_numbers(texts: Column, customary: str) -> Column:
    """The numbers whose one mark is not the customary decimal mark, and may be either."""
    other = "," if customary == "." else "."
    return texts.filter(matches(texts, rf"^\s*[+-]?[1-9]\d?\d?[{other}]\d\d\d\s*$"))


def decimal_mark(texts: Column, customary: str) -> str:
    if mark := evident_mark(texts):
        return mark
    doubtful = doubtful_numbers(texts, customary)
    if len(doubtful):
        raise InputError(
            f"the mark in {doubtful[0].as_py()!r} may set off decimals or thousands;"
            " choose with --decimal , or --decimal ."
        )
    return customary


def respelled(texts: Column, mark: str) -> Column:
    """Numbers such as `1.234,5` as `1234.5`. Other text stays, and stays no number."""
    if not matches(texts, _GROUP_MARKS["."] if mark == "." else f"[.,{_SPACES}]").any():
        return texts
    ungrouped = pc.replace_substring_regex(texts, _GROUP_MARKS[mark], "")
    plain = pc.replace_substring(ungrouped, mark, ".")
    return pc.if_else(matches(texts, _WRITTEN_NUMBER[mark]), plain, texts)


def names(column: Column) -> NDArray[Any]:
    """Ids or labels as they were typed, but for the spaces around them. A blank is None."""
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    blank = is_blank(column, [""])
    if blank.any():
        return np.array(pc.if_else(blank, None, trimmed(column)).to_pylist(), object)
    return np.array(trimmed(column).to_numpy(zero_copy_only=False))


def class_names(texts: Column) -> NDArray[Any]:
    """An archive's labels, in which `1`, `1.0` and `1.0000000e+000` are one class."""
    values, _ = numbers(texts)
    if (np.abs(values) < 2**53).all():
        return values.astype(np.int64) if (values == np.round(values)).all() else values.copy()
    return names(texts)


def arrow_table(frame: pd.DataFrame) -> pa.Table:
    """A frame's columns in plain Arrow types; one of mixed objects becomes text."""
    columns = [arrow_column(column) for _, column in frame.items()]
    return plain_types(pa.table(columns, names=[str(name) for name in frame.columns]))


def arrow_column(column: pd.Series) -> Column:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array(column.astype("str"), from_pandas=True)


def plain_types(table: pa.Table) -> pa.Table:
    """The table with categories spelled out, and with one type for all text."""

    def plain(kind: pa.DataType) -> pa.DataType:
        return pa.string() if kind in (pa.large_string(), pa.string_view(), pa.null()) else kind

    for index, kind in enumerate(table.schema.types):
        column = table.column(index)
        if pa.types.is_dictionary(kind):
            column = column.cast(pa.dictionary(kind.index_type, plain(kind.value_type)))
            column = column.cast(plain(kind.value_type))
        elif plain(kind) != kind:
            column = column.cast(plain(kind))
        else:
            continue
        table = table.set_column(index, table.field(index).name, column)
    return table

"""Cells to numbers and to names, a whole column at a time."""

from collections.abc import Iterable
from typing import Any, TypeAlias
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints, Mask
from netf_cli.errors import InputError, option
from netf_cli.io.options import ReadOptions

Column: TypeAlias = pa.Array | pa.ChunkedArray

BLANKS = (
    *("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "null", "NULL", "None", "<NA>"),
    *("n.a.", "NaT", ".", "..", "...", "…", ":", "-", "--", "---", "–", "—"),
    *("*" * count for count in range(2, 9)),
)
SHEET_ERROR = r"^#[A-Z/0_]+[!?]$"
CENSORED = r"^[<>≤≥]=? ?-?[\d.,]+$"
FLAGGED = (
    r"^(?:[<>≤≥~]=?|[$€£¥])? ?(?P<number>[+-]?[\d.,]*\d(?:[eE][+-]?\d+)?|:)"
    r"(?: [A-Za-z]{1,3}|[a-jl-z]{1,3}|[AC-JLN-Z]| ?[*†‡#%$€£]+| ?[(\[]\w{1,3}[)\]])?$"
)
"""A number with a publisher's flag, a limit's sign or a currency. K, M and B would scale it."""

_FEW_CLASSES, _MOST_CLASSES = 10, 100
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


def is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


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
        texts = pc.replace_substring(trimmed(column.cast(pa.large_string())), "−", "-")
    is_number = matches(texts, _PLAIN_NUMBER)
    values = pc.if_else(is_number, texts, None).cast(pa.float64())
    return values.to_numpy(zero_copy_only=False), np.flatnonzero(~is_number & ~is_blank(texts))


def values(column: Column, options: ReadOptions) -> tuple[Floats, Ints]:
    """As `numbers`, with what the options say of marks and flags."""
    found, text_rows = numbers(column)
    if not len(text_rows) or not (options.missing_marks or options.flagged):
        return found, text_rows
    texts = trimmed(column.take(text_rows).cast(pa.string()))
    is_settled = is_blank(texts, options.missing_marks)
    if options.flagged:
        bare = pc.struct_field(pc.extract_regex(texts, FLAGGED), "number")
        kept, unread = numbers(respelled(bare, options.decimal or decimal_mark(bare, ".")))
        is_flagged = np.isin(np.arange(len(bare)), unread, invert=True) & mask(bare.is_valid())
        if options.flagged == "keep":
            found = found.copy()
            found[text_rows[~is_settled]] = kept[~is_settled]
        is_settled = is_settled | is_flagged
    return found, text_rows[~is_settled]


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
            f" choose with {option('decimal', ',')} or {option('decimal', '.')}"
        )
    return customary


def respelled(texts: Column, mark: str) -> Column:
    """Numbers such as `1.234,5` as `1234.5`. Other text stays, and stays no number."""
    if not matches(texts, _GROUP_MARKS["."] if mark == "." else f"[.,{_SPACES}]").any():
        return texts
    ungrouped = pc.replace_substring_regex(texts, _GROUP_MARKS[mark], "")
    plain = pc.replace_substring(ungrouped, mark, ".")
    return pc.if_else(matches(texts, _WRITTEN_NUMBER[mark]), plain, texts)


def normalised(column: Column) -> Column:
    """Text without the spaces around it, and with each accent and space spelled in one way."""
    if not is_text(column):
        return column
    return pc.replace_substring(pc.utf8_normalize(trimmed(column), "NFC"), "\u00a0", " ")


def names(column: Column) -> NDArray[Any]:
    """Ids or labels as they were typed, but for the spaces around them. A blank is None."""
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    blank = is_blank(column, [""])
    if blank.any():
        return np.array(pc.if_else(blank, None, normalised(column)).to_pylist(), object)
    return np.array(normalised(column).to_numpy(zero_copy_only=False))


def unmarked_labels(column: Column, options: ReadOptions, mark: str = ".") -> Column:
    """Labels with blanks for the missing marks and, if they are measured, without flags."""
    if not (options.missing_marks or options.flagged) or not (
        is_text(column) or is_numeric(column)
    ):
        return column
    plain = respelled(column, mark) if is_text(column) else column
    found, text_rows = values(plain, options)
    known = np.unique(found[np.isfinite(found)])
    is_measured = not len(text_rows) and (len(known) > _FEW_CLASSES or (known % 1).any())
    # What marks a sensor's gap may well be the code of a class.
    marks = [one for one in options.missing_marks if is_measured or one not in ("-1", "0", "1")]
    is_mark = is_blank(column, marks) | np.isin(found, sentinels(marks))
    if is_measured and is_text(column):
        bare = pa.array(found, from_pandas=True).cast(column.type)
        is_plain = ~np.isnan(numbers(plain)[0])
        column = pc.if_else(is_plain, column, pc.replace_substring(bare, ".", mark))
    return pc.if_else(is_mark, None, column)


def sentinels(marks: Iterable[str]) -> Floats:
    """The missing marks that are numbers, also as single precision has them."""
    found, _ = numbers(pa.array([mark.replace(",", ".") for mark in marks], pa.string()))
    return np.append(found, found.astype(np.float32))


def numeric_labels(texts: Column, mark: str) -> Column:
    """Labels that are measured numbers, as numbers: some have decimals, or there are very many.

    The codes of classes stay as they were typed, but `1.0` is `1`.
    """
    if not is_text(texts) or not looks_like_number(texts[:100]).any():
        return texts
    distinct = pc.unique(texts)
    whole = pc.replace_substring_regex(distinct, rf"^\s*(-?\d+)[{mark}]0+\s*$", r"\1")
    if not whole.equals(distinct):
        texts, distinct = whole.take(pc.index_in(texts, distinct)), pc.unique(whole)
    found, text_rows = numbers(respelled(distinct, mark))
    known = found[np.isfinite(found)]
    if len(text_rows) or len(np.unique(known)) < len(known) or matches(distinct, r"^0\d").any():
        return texts
    labels = pa.array(found, from_pandas=True).take(pc.index_in(texts, distinct))
    if (known != known.round()).any():
        return labels
    is_counted = len(known) > _MOST_CLASSES and not (np.abs(found) >= 2**53).any()
    return labels.cast(pa.int64()) if is_counted else texts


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
    if column.dtype == object and len(column) and isinstance(column.iloc[0], pd.Series):
        column = column.map(np.asarray)  # sktime's nested frames
    try:
        return pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        return pa.array(column.astype("str"), from_pandas=True)


def _spelled_out(column: Column) -> Column:
    """pandas' periods as their first moments, UUIDs as text, and other such types as stored."""
    kind = column.type
    if getattr(kind, "extension_name", "") == "pandas.period":
        return arrow_column(column.to_pandas())
    stored = column.cast(getattr(kind, "storage_type", kind))
    if stored.type != pa.binary(16):
        return stored
    distinct = pc.unique(stored)
    texts = [one and str(UUID(bytes=one)) for one in distinct.to_pylist()]
    return pa.array(texts, pa.string()).take(pc.index_in(stored, distinct))


def plain_types(table: pa.Table) -> pa.Table:
    """The table with categories spelled out, and with one type for all text."""

    def plain(kind: pa.DataType) -> pa.DataType:
        return pa.string() if kind in (pa.large_string(), pa.string_view(), pa.null()) else kind

    for index, kind in enumerate(table.schema.types):
        column = table.column(index)
        if pa.types.is_dictionary(kind):
            column = column.cast(pa.dictionary(kind.index_type, plain(kind.value_type)))
            column = column.cast(plain(kind.value_type))
        elif isinstance(kind, pa.BaseExtensionType) or kind == pa.binary(16):
            column = _spelled_out(column)
        elif plain(kind) != kind:
            column = column.cast(plain(kind))
        else:
            continue
        table = table.set_column(index, table.field(index).name, column)
    return table

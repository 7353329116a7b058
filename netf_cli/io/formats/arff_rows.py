"""The fields of ARFF's rows, cut as Weka cuts them.

Quoted fields are few, so they are taken out and numbered. Arrow then cuts all the rest at once.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.formats import lines
from netf_cli.io.table import cells

QUOTED = r"""'(?:[^'\\\r\n]++|\\.)*+'|"(?:[^"\\\r\n]++|\\.)*+["]"""

# A quote or a comment starts only where a field can, so `o'clock` and `50%` are plain words.
_QUOTED_OR_COMMENT = re.compile(rf"(?=['\"%])(?<![^\s,])(?:({QUOTED})|%[^\r\n]*)".encode())
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_TAKEN_OUT = "\x00"
_WEIGHT = r"[\s,]+\{[^{},]*\}$"


class Fields(NamedTuple):
    """The fields of rows of one width, row after row. A missing value is null."""

    cells: pa.Array
    width: int

    @property
    def height(self) -> int:
        return len(self.cells) // self.width

    def column(self, index: int) -> pa.Array:
        return self.cells.take(np.arange(index, len(self.cells), self.width))


def unquoted(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), word[1:-1])


def split(text: bytes, width: int | None = None) -> Fields:
    """Without a `width`, the text is one row."""
    if _TAKEN_OUT.encode() in text:
        raise InputError("it is damaged: there are zero bytes in its text")
    text, quoted = _without_quoted(text)
    rows = lines.data_lines(text)
    if b"{" in text:
        if pc.any(pc.starts_with(rows, "{")).as_py():
            raise InputError("sparse ARFF is not read; save it in the dense form")
        rows = pc.replace_substring_regex(rows, _WEIGHT, "")
    fields = pc.split_pattern(rows, ",")
    if width and (lines.lengths_of(fields) != width).any():
        # Weka also cuts at tabs and spaces, but other programs leave those unquoted in a label.
        spaced = pc.split_pattern_regex(pc.ascii_rtrim(rows, ","), r"\s*,\s*|\s+")
        fields = fields if len(fields[0]) == width != len(spaced[0]) else spaced
        lines.check_counts(fields, width, "fields", of="row")
    flat = fields.flatten()
    if b" " in text or b"\t" in text:
        flat = pc.ascii_trim_whitespace(flat)
    if b"?" in text:
        flat = lines.blanked(flat, ["?"])
    return Fields(_with_quoted(flat, quoted) if quoted else flat, width or len(flat))


def _without_quoted(text: bytes) -> tuple[bytes, list[str]]:
    quoted: list[str] = []

    def take_out(found: re.Match[bytes]) -> bytes:
        if not found[1]:
            return b""
        quoted.append(unquoted(found[1].decode()))
        return _TAKEN_OUT.encode()

    is_plain = not any(mark in text for mark in (b"'", b'"', b"%"))
    return text if is_plain else _QUOTED_OR_COMMENT.sub(take_out, text), quoted


def _with_quoted(flat: pa.Array, quoted: list[str]) -> pa.Array:
    is_place = cells.mask(pc.equal(flat, _TAKEN_OUT))
    if is_place.sum() != len(quoted):
        raise InputError("a field goes on after its closing quote; inside quotes, write \\' for '")
    return pc.replace_with_mask(flat, is_place, pa.array(quoted, flat.type))

"""Text stays text in CSV: what a spreadsheet would evaluate is written behind an apostrophe.

Such text gets one also when it already starts with apostrophes, so that reading can take one away.
"""

from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

Texts: TypeAlias = pa.Array | pa.ChunkedArray

# Spreadsheets in East Asian locales also take the full-width forms.
_FORMULA = r"^'*([\t\r\n]|\s*[=+\-@\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}])"
_NUMBER = r"^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def added(texts: Texts) -> Texts:
    """The cells as they are written.

    >>> added(pa.array(["=1+1", "'=1+1", "-5", "'s-Gravenhage"])).to_pylist()
    ["'=1+1", "''=1+1", '-5', "'s-Gravenhage"]
    """
    if not pc.any(_would_be_evaluated(texts.unique())).as_py():
        return texts
    return pc.if_else(_would_be_evaluated(texts), pc.utf8_replace_slice(texts, 0, 0, "'"), texts)


def removed(texts: Texts) -> Texts:
    """The cells as they were before `added`."""
    starts_with_one = pc.starts_with(texts, "'")
    if not pc.any(starts_with_one).as_py():
        return texts
    rest = pc.utf8_slice_codeunits(texts, 1)
    return pc.if_else(pc.and_(starts_with_one, _would_be_evaluated(rest)), rest, texts)


def _would_be_evaluated(texts: Texts) -> Texts:
    return pc.and_not(
        pc.match_substring_regex(texts, _FORMULA), pc.match_substring_regex(texts, _NUMBER)
    )

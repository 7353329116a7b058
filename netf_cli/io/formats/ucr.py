"""The UCR archive's text, of every generation: a label, then values, on lines of any length."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.io.formats import lines
from netf_cli.io.options import DEFAULTS, ReadOptions
from netf_cli.io.raw import Raw
from netf_cli.io.table import cells
from netf_cli.io.table.layout import LAYOUTS


def read_lines(
    data: bytes,
    separator: str,
    has_labels: bool,
    mark: str | None,
    customary_mark: str,
    options: ReadOptions = DEFAULTS,
) -> Iterator[Raw]:
    """Also for lines without a label, which is the fast way to read any table of bare rows."""
    rows = lines.filled_lines(data, separator=separator)
    fields = (
        pc.ascii_split_whitespace(rows) if separator == " " else pc.split_pattern(rows, separator)
    )
    if separator == ";" or mark == "," or (separator != "," and b"," in data):
        texts = fields.flatten()
        texts = cells.respelled(texts, mark or cells.decimal_mark(texts, customary_mark))
        fields = pa.ListArray.from_arrays(fields.offsets, texts)
    if not has_labels:
        yield lines.listed_series([fields], LAYOUTS["rows"], options)
        return
    raw = lines.listed_series([pc.list_slice(fields, 1)], "one series a row, label first", options)
    yield lines.labelled(raw, pc.list_element(fields, 0))

"""Weka's ARFF as the archives use it: one series a row, with the class last.

In the multivariate archive, one relational attribute holds the channels: `'1,2\\n3,4',class`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.errors import InputError
from netf_cli.io.formats import lines
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw
from netf_cli.io.table import cells, columns

_LAYOUT = "an .arff file"
_ATTRIBUTE = re.compile(r"""('[^']*'|"[^"]*"|[^\s{]*)\s*(.*)""")
_NUMERIC = ("numeric", "real", "integer")


def read(file: File, options: ReadOptions) -> Iterator[Raw]:
    declarations, rows = lines.declared(file, options, comment="%")
    found = [_ATTRIBUTE.findall(rest)[0] for word, rest in declarations if word == "attribute"]
    if not found:
        raise InputError("it has no @attribute line")
    names, kinds = [name.strip("'\"") for name, _ in found], [kind for _, kind in found]
    if cells.matches(rows, r"^\{").any():
        raise InputError("sparse ARFF is not read; save it in the dense form")
    is_number = [kind.lower().startswith(_NUMERIC) for kind in kinds]
    has_label = not is_number[-1] or columns.key(names[-1]) in (*columns.LABELS, "target")
    classes = kinds[-1].strip("{} ").split(",") if kinds[-1].startswith("{") else None
    if kinds[0].lower() == "relational":
        raw, labels = _relational(rows)
        yield lines.labelled(raw, labels, classes)
        return
    fields = pc.split_pattern(rows, ",")
    lines.check_counts(fields, len(names), "fields")
    has_id = not is_number[0] or columns.key(names[0]) in columns.IDS
    raw = lines.listed_series([pc.list_slice(fields, int(has_id), len(names) - has_label)], _LAYOUT)
    if has_id:
        ids = cells.names(pc.utf8_trim(pc.list_element(fields, 0), " '\""))
        raw = replace(raw, series=replace(raw.series, ids=ids), has_ids=True)
    yield (
        lines.labelled(raw, pc.list_element(fields, len(names) - 1), classes) if has_label else raw
    )


def _relational(rows: pa.Array) -> tuple[Raw, pa.Array]:
    halves = pc.split_pattern(rows, ",", max_splits=1, reverse=True)
    lines.check_counts(halves, 2, "parts")
    bags = pc.split_pattern(pc.utf8_trim(pc.list_element(halves, 0), "'\" "), "\\n")
    n_channels = len(bags[0])
    lines.check_counts(bags, n_channels, "channels")
    channels = [pc.split_pattern(pc.list_element(bags, one), ",") for one in range(n_channels)]
    return lines.listed_series(channels, _LAYOUT), pc.list_element(halves, 1)

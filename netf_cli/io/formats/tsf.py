"""The `.tsf` format of the Monash forecasting archive: attributes, then the values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netf_cli.io.formats import lines
from netf_cli.io.formats.file import File
from netf_cli.io.options import ReadOptions
from netf_cli.io.raw import Raw
from netf_cli.io.table import cells, columns

_FREQUENCIES = {
    "yearly": 1,
    "quarterly": 4,
    "monthly": 12,
    "weekly": 52,
    "daily": 7,
    "hourly": 24,
    "half_hourly": 48,
    "15_minutes": 96,
    "10_minutes": 144,
    "minutely": 1440,
}


def read(file: File, options: ReadOptions) -> Iterator[Raw]:
    declarations, body = lines.declared(file, options)
    rows = lines.data_lines(body, comment="#")
    names = [
        rest.rsplit(maxsplit=1)[0] for word, rest in declarations if word == "attribute" and rest
    ]
    parts = pc.split_pattern(rows, ":")
    lines.check_counts(parts, len(names) + 1, "parts between colons")
    values = pc.split_pattern(pc.list_element(parts, len(names)), ",")
    raw = lines.listed_series([values], "a .tsf file", options)

    def attribute(asked: Sequence[str], known: tuple[str, ...]) -> np.ndarray | None:
        chosen = asked or [name for name in names if columns.key(name) in known][:1]
        found = [pc.list_element(parts, columns.find(names, name)) for name in chosen]
        joint = pa.scalar("/", rows.type)
        return cells.names(pc.binary_join_element_wise(*found, joint)) if found else None

    ids = attribute(options.id_column or (), columns.IDS)
    label = options.label_column
    labels = None if label == columns.NONE else attribute([label] if label else (), columns.LABELS)
    group = None if options.pinned or options.group_column == columns.NONE else options.group_column
    frequency = _FREQUENCIES.get(dict(declarations).get("frequency", "").lower())
    series = replace(
        raw.series,
        ids=raw.series.ids if ids is None else ids,
        labels=labels,
        group=attribute([group] if group else (), ()),
        frequency=np.full(len(rows), frequency) if frequency else None,
    )
    yield replace(raw, series=series, has_ids=ids is not None)

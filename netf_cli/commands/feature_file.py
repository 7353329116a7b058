"""Tables that `netf features` wrote. Read as series, their rows would give nonsense in silence."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from netf_cli.collection import Collection, Windows
from netf_cli.errors import InputError
from netf_cli.features import SETS
from netf_cli.features.columns import meanings
from netf_cli.features.matrix import min_max
from netf_cli.io.groups import grouped
from netf_cli.io.raw import Table, equal_lengths, not_a_number
from netf_cli.io.table import cells, columns

TABLE_KEYS = ("decimal", "separator", "encoding", "sheet")
"""The options for reading that apply to such a table."""

_PLACE = ("series", "start", "end")


class FeatureFile(NamedTuple):
    features: pd.DataFrame
    meanings: dict[str, str]
    profiles: Collection
    """The scaled rows as series, which is what a report can draw."""


class HoldsFeatures(InputError):
    def __init__(self, table: FeatureFile) -> None:
        name = table.profiles.source
        super().__init__(f"{name} holds features, not series; only cluster and compare take those")
        self.table = table


def refuse_features(group_column: str | None, table: Table, source: str) -> None:
    """Raise `HoldsFeatures` if the header has features, and only ids or labels beside them."""
    names = table.head.column_names
    is_ungrouped = group_column == columns.NONE
    group = "group" if is_ungrouped else group_column or "group"
    beside = ("id", "label", group, *_PLACE)
    others = [name for name in names if name not in beside and not columns.is_index(name)]
    # The first tests spare most files of series the loading of every feature set.
    if "id" not in names or "_" not in "".join(others) or columns.key(others[0]) in columns.TIMES:
        return
    features = {name: _feature(name) for name in others}
    if not all(features.values()) or "_" not in "".join(features.values()):
        return  # "water_level" alone is no feature, though a set has a "level".
    if not table.n_rows or len(set(names)) < len(names):
        raise InputError(f"{source}: a table of features needs rows, and distinct names")
    words = {name: _known()[feature] for name, feature in features.items()}
    rows = pa.concat_tables(table.chunks(list(range(len(names)))))
    if group_column and not is_ungrouped and group not in names:
        raise InputError(f"{source}: there is no column {group!r}")
    found = _parsed(rows, words, group, source)
    profiles = replace(found.profiles, group=None) if is_ungrouped else found.profiles
    if not is_ungrouped and profiles.labels is not None and pd.Series(profiles.group).nunique() < 2:
        profiles, _ = grouped(profiles, None)
    raise HoldsFeatures(found._replace(profiles=profiles))


def _parsed(table: pa.Table, words: dict[str, str], group: str, source: str) -> FeatureFile:
    ids, values = cells.names(table["id"]), {}
    for name in words:
        values[name], text_rows = cells.numbers(table[name])
        for row in text_rows:
            cause = not_a_number(table[name][row], name)
            raise InputError(f"{source}: series {str(ids[row])!r}: {cause}")
    features = pd.DataFrame(values, ids)
    if len(repeated := ids[features.index.duplicated()]):
        raise InputError(f"{source}: two series have the id {str(repeated[0])!r}")
    labelled = "label" in table.column_names and not cells.is_blank(table["label"], [""]).all()
    scaled = min_max(features).reindex(columns=features.columns).fillna(0).to_numpy()
    profiles = equal_lengths(
        np.ascontiguousarray(scaled)[np.newaxis],
        ids=ids,
        labels=cells.names(table["label"]) if labelled else None,
        group=cells.names(table[group]) if group in table.column_names else None,
        windows=_windows(table) if {*_PLACE} <= {*table.column_names} else None,
        source=source,
    )
    return FeatureFile(features, words, profiles)


def _windows(table: pa.Table) -> Windows:
    """The table has no positions, so its rows count as following each other."""
    rows = np.arange(len(table))
    series, start, end = (cells.names(table[name]) for name in _PLACE)
    return Windows(series, start, end, rows, rows + 1)


@cache
def _known() -> dict[str, str]:
    return {column: words for name in SETS for column, words in meanings(name).items()}


def _feature(column: str) -> str:
    parts = column.split("_")  # A channel's or a set's name may stand in front.
    endings = ("_".join(parts[start:]) for start in range(len(parts)))
    return next((ending for ending in endings if ending in _known()), "")

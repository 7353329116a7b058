"""The page of `netf reproduce`: a summary, then each table beside the paper's, with its figures."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from netf_cli.report.page import write_page

_PAPERS = {
    "netf": "Silva et al. (2022): Novel features for time series analysis",
    "fuad": "Fuad (2016): An experimental evaluation of the adaptive sampling method",
    None: "Beside the papers",
}
SCORE_NAMES = {"ari": "ARI", "nmi": "NMI", "silhouette": "Silhouette"}
_GROUPS = SCORE_NAMES | {"k": "Best k"}
_COUNTS = ("series", "length", "classes", "k")
_THREE_DECIMALS = ("feature_profiles", "classification", "kmeans")


class Finding(NamedTuple):
    title: str
    text: str
    grid: pd.DataFrame | None = None


class Section(NamedTuple):
    name: str
    paper: str | None
    kind: str
    title: str
    headline: str
    notes: Sequence[str]
    tables: Mapping[str, pd.DataFrame]
    """Rows under their keys, with a last column of notes. The one called `name` is the paper's."""
    compared: pd.DataFrame
    """`published`, `agrees`, `impossible` by `row` (its keys joined by slashes) and `column`."""
    pictures: Sequence[tuple[str, bytes]]
    """Caption and PNG."""
    missing: Sequence[str]


class _Cell(NamedTuple):
    ours: str
    published: str
    differs: bool
    best: bool
    shade: float
    is_text: bool


def write_papers_report(
    path: Path, findings: Sequence[Finding], sections: Sequence[Section], quick: bool
) -> None:
    write_page(
        "papers.html",
        path,
        title="A quick run of the papers' experiments"
        if quick
        else "Our results beside the papers'",
        quick=quick,
        findings=findings,
        sections=sections,
        papers=_PAPERS,
        heads=_heads,
        rows=_rows,
        data_uri=lambda png: "data:image/png;base64," + base64.b64encode(png).decode(),
    )


def _heads(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Each column's group and its name within that: ari_netf is netf under ARI."""
    parts = [(column, *column.partition("_")) for column in table.columns[:-1]]
    return [
        (_GROUPS[first], SCORE_NAMES.get(rest, rest))
        if first in _GROUPS and rest
        else ("", SCORE_NAMES.get(column, column.replace("_", " ")))
        for column, first, _, rest in parts
    ]


def _rows(section: Section, name: str) -> Iterator[tuple[Sequence[str], list[_Cell], str]]:
    """Each row's keys, cells and note. A row without data has no cells."""
    table = section.tables[name]
    values, notes = table.iloc[:, :-1], table.iloc[:, -1]
    compared = section.compared if name == section.name else section.compared.iloc[:0]
    beside = {(line.row, line.column): line for line in compared.itertuples()}
    best = _best(values, section.kind)
    for place, keys in enumerate(table.index.to_frame().to_numpy()):
        cells = []
        for column, value in values.iloc[place].items():
            line: Any = beside.get(("/".join(keys), column))
            spec = _format(section.kind, keys[0], column, name.endswith("_inertia"))
            cells.append(
                _Cell(
                    ours=_shown(value, spec),
                    published=_shown(line.published, spec) + "†" * line.impossible if line else "",
                    differs=bool(line) and pd.notna(line.agrees) and not line.agrees,
                    best=best[column].iloc[place],
                    shade=value if section.kind == "feature_profiles" and "mean" in keys else 0,
                    is_text=column == "source",
                )
            )
        yield keys, cells if any(cell.ours for cell in cells) else [], notes.iloc[place]


def _best(values: pd.DataFrame, kind: str) -> pd.DataFrame:
    """Where the paper prints bold: the best feature set by each score, at two decimals."""
    best = pd.DataFrame(False, values.index, values.columns)
    across = kind != "feature_scores"
    for score in SCORE_NAMES:
        rivals = values.filter(regex=f"^{score}").astype(float).round(2)
        best[rivals.columns] = rivals.eq(rivals.max(axis=int(across)), axis=int(not across))
    return best


def _format(kind: str, row: str, column: str, large: bool) -> str:
    if row == "Win" or column.partition("_")[0] in _COUNTS:
        return ".0f"
    if large:
        return ",.1f"
    if kind == "feature_levels":
        return ".4g"
    return "z.3f" if kind in _THREE_DECIMALS else "z.2f"


def _shown(value: Any, spec: str) -> str:
    if pd.isna(value):
        return ""
    return value if isinstance(value, str) else format(value, spec)

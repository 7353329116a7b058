"""The page that `netf compare` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats
from netf_cli.compare.differences import FINDING, Differences
from netf_cli.holdout.labels import numeric_labels
from netf_cli.report import sketches
from netf_cli.report.axes import Axis
from netf_cli.report.page import write_page
from netf_cli.report.tallies import bands, label_texts
from netf_cli.report.timeline import Timelines, timelines

_LEADERS = 8
_LISTED = 200
_DOTS = 600
_CLASSES_DRAWN = 12


class Strip(NamedTuple):
    """One class's values of a feature, as places on its axis."""

    group: int
    dots: Floats
    quartiles: Floats


class Leader(NamedTuple):
    row: Any
    twins: list[str]
    axis: Axis
    dots: pd.Series
    """Values, indexed by their target."""
    strips: list[Strip]
    examples: list[tuple[float, sketches.Thumbnail]]
    """A series with a low value of the feature, and one with a high value."""


def write_differences_report(
    path: Path,
    source: str,
    found: Differences,
    classes: list[str] | None,
    described: tuple[Collection, pd.DataFrame] | None,
    settings: Mapping[str, Any],
) -> None:
    """`described` has the series and their features, unless the input held features alone."""
    table = found.table
    distinct = table[table.same_as.isna()]
    findings = distinct[distinct.q < FINDING]
    values = found.values

    def leader(row: Any) -> Leader:
        own = values[row.feature].dropna()
        low, high = own.quantile([0.1, 0.9])
        axis = Axis.around(own.clip(2 * low - high, 2 * high - low) if high > low else own)
        dots = own.sample(min(len(own), _DOTS), random_state=0)
        strips = _strips(own, dots, axis, classes.index(row.label)) if classes else []
        twins = table.feature[table.same_as == row.feature].tolist()
        examples = _examples(described[0], described[1][row.feature]) if described else []
        return Leader(row, twins, axis, dots, strips, examples)

    write_page(
        "differences.html",
        path,
        title=f"What differs in {Path(source).name or 'the series'}",
        found=found,
        classes=classes,
        collection=described[0] if described else None,
        n_findings=int((table.q < FINDING).sum()),
        n_distinct=len(findings),
        level=FINDING,
        leaders=[leader(row) for row in findings.head(_LEADERS).itertuples()],
        target_axis=Axis.around(values.index),
        listed=table.head(_LISTED),
        settings=settings,
        timelines=described and described[0].windows and _timelines(described[0], classes),
    )


def _timelines(series: Collection, classes: list[str] | None) -> Timelines:
    if classes:
        return timelines(series, pd.Index(classes).get_indexer(label_texts(series)), classes)
    return timelines(series, *bands(numeric_labels(series)))


def _strips(own: pd.Series, dots: pd.Series, axis: Axis, notable: int) -> list[Strip]:
    largest = own.index.value_counts().index[:_CLASSES_DRAWN]
    return [
        Strip(
            int(group),
            axis.place(dots[dots.index == group]),
            axis.place(own[own.index == group].quantile([0.25, 0.5, 0.75])),
        )
        for group in sorted({*largest, notable})
    ]


def _examples(series: Collection, values: pd.Series) -> list[tuple[float, sketches.Thumbnail]]:
    order = np.argsort(values.to_numpy(), kind="stable")[: values.count()]
    ends = order[[len(order) // 10, -1 - len(order) // 10]]
    return [(values.iloc[index], sketches.thumbnail(series, index)) for index in ends]

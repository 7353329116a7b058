"""The page that `netf regress` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from netf_cli.collection import Collection
from netf_cli.report import sketches
from netf_cli.report.axes import Axis
from netf_cli.report.page import write_page
from netf_cli.report.tallies import bands
from netf_cli.report.timeline import timelines
from netf_cli.report.trials import Verdict

_DOTS = 2_000
_SHOWN = 18


def write_regression_report(
    path: Path, collection: Collection, verdict: Verdict, settings: Mapping[str, Any]
) -> None:
    answers = verdict.answers.assign(label=verdict.answers.get("label", np.nan))
    answers["miss"] = (answers.predicted - answers.label).abs()
    worst = answers.dropna(subset="miss").nlargest(_SHOWN, "miss")
    dots = answers.dropna(subset="miss") if verdict.scores else answers
    if len(dots) > _DOTS:
        dots = dots.loc[worst.index.union(dots.sample(_DOTS, random_state=0).index)]

    def drawn(rows: Any) -> list[tuple[Any, sketches.Thumbnail]]:
        return [(row, sketches.thumbnail(collection, row.Index)) for row in rows.itertuples()]

    write_page(
        "regression.html",
        path,
        title=f"Predictions for {Path(collection.source).name or 'the series'}",
        collection=collection,
        verdict=verdict,
        dots=dots if verdict.scores else dots.sort_values("predicted"),
        axis=Axis.around(dots[["label", "predicted"] if verdict.scores else ["lower", "upper"]]),
        order=Axis.around([1, len(dots)]),
        worst=drawn(worst),
        unfamiliar=drawn(answers[answers.unfamiliar].head(_SHOWN)),
        view_weights=verdict.view_weights,
        timelines=collection.windows and timelines(collection, *bands(answers.predicted)),
        settings=settings,
    )

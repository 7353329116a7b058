"""The page that `netf classify` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.features.matrix import min_max, protocol_points
from netf_cli.report.axes import Axis
from netf_cli.report.groups import Grouping
from netf_cli.report.page import write_page
from netf_cli.report.tallies import cross_table, in_reading_order, label_texts
from netf_cli.report.trials import Verdict

_MISTAKES_SHOWN = 36
_SHARES = Axis(0, 1)


def write_class_report(
    path: Path,
    collection: Collection,
    verdict: Verdict,
    features: pd.DataFrame,
    meanings: Mapping[str, str],
    settings: Mapping[str, Any],
    roc: pd.DataFrame | None = None,
) -> None:
    """Write one self-contained HTML file on the classified series. Their labels are the truth.

    `features`, (series, features), describe the classes and need not be what told them apart.
    """
    labels, answers = label_texts(collection), verdict.answers.predicted.map(str).tolist()
    confidence = verdict.answers.filter(regex="^p_").to_numpy().max(axis=1)
    names = in_reading_order([*labels, *answers])
    groups = pd.Index(names).get_indexer(answers)
    # Ranks keep a few outlying series from squeezing all others into one corner of the map.
    points = protocol_points(min_max(features).rank())[0].to_numpy()
    grouping = Grouping(collection, groups, names, points, confidence)
    wrong = np.array([one not in (None, other) for one, other in zip(labels, answers, strict=True)])
    mistakes = np.flatnonzero(wrong)
    mistakes = mistakes[np.argsort(-confidence[mistakes], kind="stable")]
    write_page(
        "classes.html",
        path,
        title=f"Classes of {Path(collection.source).name or 'the series'}",
        table=cross_table(labels, groups, names),
        wrong=wrong,
        mistakes=grouping.exhibits(mistakes[:_MISTAKES_SHOWN]),
        verdict=verdict,
        unfamiliar=grouping.exhibits(np.flatnonzero(verdict.answers.unfamiliar)[:_MISTAKES_SHOWN]),
        roc=None if roc is None else _corners(roc),
        shares=_SHARES,
        view_weights=verdict.view_weights,
        settings=settings,
        **grouping.context(features, meanings),
    )


def _corners(roc: pd.DataFrame) -> str:
    places = _SHARES.place(roc[["false_positive_rate", "true_positive_rate"]])
    return " ".join(dict.fromkeys(f"{across},{up}" for across, up in places))

"""The page that `netf outliers` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Collection
from netf_cli.io.time.clock import written
from netf_cli.outliers.ranking import Ranking
from netf_cli.outliers.reasons import Explanation, explained
from netf_cli.report import sketches
from netf_cli.report.page import write_page
from netf_cli.report.timeline import timelines

_FEWEST_CARDS, _MOST_CARDS = 3, 20
_CHANNELS_SHOWN = 2
_SCORES_SHOWN = 15


class _Card(NamedTuple):
    name: str
    period: list[str]
    window: str
    """The one that is drawn, if the stretch has several."""
    score: float
    reasons: list[str]
    charts: list[sketches.Chart]


def write_outlier_report(
    path: Path, ranking: Ranking, normal: Ranking, settings: Mapping[str, Any]
) -> None:
    """`normal` ranks the series that were fitted, which may be the same ones."""
    series, is_odd = ranking.series, ranking.scores > ranking.limit
    peaks = ranking.peaks[: np.clip(ranking.n_odd, _FEWEST_CARDS, _MOST_CARDS)]
    ordinary = np.flatnonzero(normal.scores <= np.quantile(normal.scores, 0.75))
    explanations = explained(series.take(peaks), normal.series, ordinary)
    write_page(
        "outliers.html",
        path,
        title=f"Outliers of {Path(series.source).name or 'the series'}",
        collection=series,
        ranking=ranking,
        normal=None if normal.series is series else normal.series,
        cards=[_card(ranking, *ranked, normal.series) for ranked in enumerate(explanations)],
        top_scores=dict(enumerate(ranking.scores[ranking.peaks[:_SCORES_SHOWN]].tolist(), 1)),
        timelines=series.windows and timelines(series, np.where(is_odd, 0, -1), ["odd"]),
        settings=settings,
    )


def _card(ranking: Ranking, place: int, explanation: Explanation, normal: Collection) -> _Card:
    series, typical, channels = ranking.series, explanation.typical, explanation.channels
    row, first, last = ranking.peaks[place], ranking.firsts[place], ranking.lasts[place]
    name, period = str(series.ids[row]), []
    if windows := series.windows:
        name = str(windows.series[row])
        period = written(np.concatenate((windows.start[[first]], windows.end[[last]]))).tolist()
    drawn, main = series, row
    if normal is not series:
        drawn = Collection.from_series(
            [one.data for one in (series.take([row]), *normal.take(typical).runs(1))],
            channels=series.channels,
        )
        main, typical = 0, np.arange(1, len(drawn))
    others = typical[typical != main]
    charts = sketches.charts(drawn, main, others, channels[:_CHANNELS_SHOWN], every_other=True)
    window = str(series.ids[row]) if first != last else ""
    return _Card(name, period, window, ranking.scores[row], explanation.reasons, charts)

"""The page that `netf search` writes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.io.time.clock import written
from netf_cli.matching.matches import Matches, Origin
from netf_cli.report import sketches
from netf_cli.report.page import write_page
from netf_cli.report.timeline import Timelines, timelines
from netf_cli.scaling import standardised

_QUERIES_SHOWN, _MATCHES_SHOWN = 8, 12


class _Match(NamedTuple):
    name: str
    period: list[str]
    distance: float
    charts: list[sketches.Chart]


class _Query(NamedTuple):
    name: str
    charts: list[sketches.Chart]
    matches: list[_Match]
    n_matches: int


def write_match_report(
    path: Path, matches: Matches, inside: bool, origin: Origin | None, settings: Mapping[str, Any]
) -> None:
    series, queries = matches.series, []
    for index, name in enumerate(matches.queries.ids[:_QUERIES_SHOWN]):
        own = np.flatnonzero(matches.query == index)
        found = [_match(matches, one, inside) for one in own[:_MATCHES_SHOWN]]
        charts = sketches.charts(matches.queries, index, [], every_other=True)
        queries.append(_Query(str(name), charts, found, len(own)))
    write_page(
        "matches.html",
        path,
        title=f"Matches in {Path(series.source).name or 'the series'}",
        collection=series,
        matches=matches,
        inside=inside,
        queries=queries,
        timelines=_timelines(matches, inside, origin),
        settings=settings,
    )


def _match(matches: Matches, index: int, inside: bool) -> _Match:
    series, row = matches.series, matches.row[index]
    ends = np.array([matches.first[index], matches.stop[index] - 1])
    first, last = series.offsets[row] + ends
    query: Floats = matches.queries.take([matches.query[index]]).data
    pair = Collection.from_series(
        [series.data[:, first : last + 1], query], channels=series.channels
    )
    charts = sketches.charts(standardised(pair) if inside else pair, 0, [1], every_other=True)
    period = written(ends if series.stamps is None else series.stamps[[first, last]]).tolist()
    return _Match(str(series.ids[row]), period * inside, matches.distance[index], charts)


def _timelines(matches: Matches, inside: bool, origin: Origin | None) -> Timelines | None:
    """The matches of each query in a colour, and the query's own place in another."""
    series, ids = matches.series, matches.queries.ids
    if not (inside or series.windows):
        return None
    names = [f"like {name}" for name in ids] if len(ids) > 1 else ["matches", "the query"]
    marks = np.array([matches.query, matches.row, matches.first, matches.stop])
    if origin:
        marks = np.column_stack([marks, (1, origin.row, origin.points.start, origin.points.stop)])
    groups, rows, first, stop = marks
    if inside:
        return timelines(series, groups, names, (rows, first, stop))
    of_windows = np.full(len(series), -1)
    of_windows[rows] = groups
    return timelines(series, of_windows, names)

"""Queries against series: whole ones, or the stretches within them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError, option
from netf_cli.io.channels import with_channels
from netf_cli.matching.stretches import nearest_stretches
from netf_cli.transform.overlap import best_apart, most_met, places_by_overlap
from netf_cli.transform.spaces import Space

_LONGEST_WARPED = 2_000_000  # Each point takes a few hundred bytes of workspace.


class Origin(NamedTuple):
    """Where in the searched series a query was taken from. That is no match for it."""

    row: int
    points: range


class Matches(NamedTuple):
    """The matches of each query in turn, nearest first. The arrays are (matches,)."""

    queries: Collection
    series: Collection
    query: Ints
    row: Ints
    first: Ints
    stop: Ints
    """A match is the points `first:stop` of the series in that row."""
    distance: Floats

    def table(self) -> pd.DataFrame:
        series = self.series
        table = series.id_table().take(self.row).reset_index(drop=True)
        table.insert(0, "query", self.queries.ids[self.query])
        if series.windows is None:
            for name, point in (("start", self.first), ("end", self.stop - 1)):
                at = series.offsets[self.row] + point
                table[name] = point if series.stamps is None else series.stamps[at]
        if series.labels is not None:
            table["label"] = series.labels[self.row]
        return table.assign(distance=self.distance)


def find_matches(
    queries: Collection,
    series: Collection,
    space: Space,
    top: int,
    inside: bool,
    origin: Origin | None = None,
) -> Matches:
    try:
        queries = with_channels(queries, series.channels)
    except InputError as error:
        raise queries.error(f"in the query, {error}") from None
    found = (_stretches if inside else _whole_series)(queries, series, space, top, origin)
    query = np.repeat(np.arange(len(queries)), [len(rows) for rows, _, _ in found])
    row, first, distance = map(np.concatenate, zip(*found, strict=True))
    lengths = queries.lengths[query] if inside else series.lengths[row]
    return Matches(queries, series, query, row, first, first + lengths, distance)


def _stretches(
    queries: Collection, series: Collection, space: Space, top: int, origin: Origin | None
) -> list[tuple[Ints, Ints, Floats]]:
    if series.windows:
        raise series.error(
            "stretches are sought in whole series, and are as long as the query;"
            f" leave out {option('window')}"
        )
    if queries.lengths.max() > (longest := series.lengths.max()):
        index = int(queries.lengths.argmax())
        raise queries.error(
            f"the query has {queries.lengths[index]:,} points, but the longest series to look"
            f" inside has {longest:,}",
            index,
        )
    barred = range(0)
    if origin:
        shift = int(series.offsets[origin.row])
        barred = range(shift + origin.points.start, shift + origin.points.stop)
    found = []
    for query in queries.runs(1):
        starts, distances = nearest_stretches(query, series, space, top, barred)
        rows = np.searchsorted(series.offsets, starts, "right") - 1
        found.append((rows, starts - series.offsets[rows], distances))
    return found


def _whole_series(
    queries: Collection, series: Collection, space: Space, top: int, origin: Origin | None
) -> list[tuple[Ints, Ints, Floats]]:
    """Of windows that overlap each other, or the query, only the nearest counts."""
    if space.distance.takes_window and series.lengths.max() > _LONGEST_WARPED:
        raise series.error(
            f"DTW takes whole series of up to {_LONGEST_WARPED:,} points;"
            f" {option('inside', True)} finds the query within longer ones",
            int(series.lengths.argmax()),
        )
    known = space.compress(series)
    first, stop = places_by_overlap(series)
    own = np.array([origin.row] if origin else [], np.int64)
    count = min((top + len(own)) * most_met(first, stop), len(series))
    asked = space.compress(replace(queries, windows=None), int(series.lengths[0]))
    found = []
    for distances, rows in zip(*space.nearest(asked, known, count), strict=True):
        rows = np.concatenate((own, rows))
        taken = best_apart(first[rows], stop[rows], np.arange(len(rows)), top + len(own))
        taken = taken[len(own) :]
        found.append((rows[taken], np.zeros_like(taken), distances[taken - len(own)]))
    return found

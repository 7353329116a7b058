"""From scores to a ranking. Odd windows that touch or overlap become one stretch."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.transform.overlap import best_apart, places_by_overlap


class Ranking(NamedTuple):
    """Series or stretches, the oddest first. The arrays hold rows of the collection."""

    series: Collection
    scores: Floats
    """Of every row."""
    limit: float
    """The score above which a row is odd."""
    peaks: Ints
    """The oddest window of each stretch."""
    firsts: Ints
    lasts: Ints

    @property
    def n_odd(self) -> int:
        return int((self.scores[self.peaks] > self.limit).sum())

    def table(self) -> pd.DataFrame:
        table = self.series.id_table().take(self.peaks).reset_index(drop=True)
        if windows := self.series.windows:
            table = table.assign(start=windows.start[self.firsts], end=windows.end[self.lasts])
        if self.series.labels is not None:
            table["label"] = self.series.labels[self.peaks]
        scores = self.scores[self.peaks]
        return table.assign(score=scores, rank=np.arange(len(table)) + 1, odd=scores > self.limit)


def ranked(series: Collection, scores: Floats, limit: float) -> Ranking:
    """Ordinary windows follow the odd stretches, less those that overlap something odder."""
    if series.windows is None:
        order = np.argsort(-scores, kind="stable")
        return Ranking(series, scores, limit, order, order, order)
    first, stop = places_by_overlap(series)
    along = np.argsort(first, kind="stable")
    odd, plain = along[scores[along] > limit], along[scores[along] <= limit]
    runs = np.split(odd, np.flatnonzero(first[odd[1:]] > stop[odd[:-1]]) + 1) if len(odd) else []
    ends = np.array([(run[scores[run].argmax()], run[0], run[-1]) for run in runs], np.int64)
    peaks, firsts, lasts = (np.concatenate((rows, plain)) for rows in ends.reshape(-1, 3).T)
    order = np.lexsort((peaks, -scores[peaks]))
    kept = best_apart(first[firsts], stop[lasts], order, len(order))
    return Ranking(series, scores, limit, peaks[kept], firsts[kept], lasts[kept])

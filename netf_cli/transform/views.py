"""A feature set as the default clusterer and classifier see it: every column on one scale."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, partial
from itertools import zip_longest
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from netf_cli.collection import Collection, Floats
from netf_cli.features import SETS
from netf_cli.features.columns import fit_states, parts_of
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.features.pipeline import Job, run_step
from netf_cli.parallel import spread

MAX_COLUMNS = 16_384
"""With many channels a view keeps this many columns, drawn at random, which bounds its memory."""

_RANKS = 32
_MOST_DEVIATIONS = 5
_NOISE = 1e-7
_CHUNK_CELLS = 1 << 20
_CHUNK_POINTS = 1 << 18


class View:
    """The columns of a feature set, centred and scaled as they are on the series first seen."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self._settings = FeatureSettings(seed=seed)

    def fit_transform(self, series: Collection, n_jobs: int | None) -> Floats:
        """(series, columns), with a mean squared norm of 1 unless all series look alike."""
        chosen = SETS[self.name]
        self._states = list(fit_states(series, self.name, self._settings).values())
        self._kept: Any = slice(None)
        self._width = len(chosen.columns)
        if (share := MAX_COLUMNS // len(series.channels)) < self._width:
            random = np.random.default_rng(self._settings.seed)
            self._kept = np.sort(random.choice(self._width, max(1, share), replace=False))
        table = np.concatenate(list(spread(self._features, self._chunks(series), n_jobs)))
        if chosen.keeps_unit:
            places = (np.arange(_RANKS) + 0.5) * len(table) / _RANKS
            self._quantiles = np.sort(table, axis=0)[places.astype(np.int64)]
            table = self._ranks(table)
        self._mean = table.mean(axis=0)
        table -= self._mean
        deviation = np.sqrt(np.einsum("ij,ij->j", table, table) / len(table))
        varies = deviation > _NOISE
        self._unit = 1 / np.sqrt(max(1, varies.sum()))
        self._factor = self._unit / np.where(varies, deviation, np.inf)
        return self._scaled(table)

    def map(
        self, function: Callable[[Floats], Floats], series: Collection, n_jobs: int | None
    ) -> Floats:
        """`function` of the columns of any series. The wide table is never whole in memory.

        `function` must pickle: a command keeps its results, so that a stopped run can resume.
        """
        job = Job(f"View: {self.name}", self._chunks, n_jobs)
        return run_step(partial(self._mapped, function), series, job)

    def _mapped(self, function: Callable[[Floats], Floats], series: Collection) -> Floats:
        table = self._features(series)
        table = self._ranks(table) if SETS[self.name].keeps_unit else table
        table -= self._mean
        return function(self._scaled(table))

    def _chunks(self, series: Collection) -> Iterator[Collection]:
        for run in series.runs(_CHUNK_CELLS // self._width):
            yield from run.chunks(_CHUNK_POINTS)

    def _features(self, series: Collection) -> Floats:
        # Not through the cache: thousands of columns are computed faster than they are stored.
        parts = parts_of(self.name, len(series.channels), self._settings, {})
        fitted = [replace(part, state=state) for part, state in zip_longest(parts, self._states)]
        tables = [part(series)[:, self._kept] for part in fitted]
        table = tables[0] if len(tables) == 1 else np.hstack(tables)
        table[np.isnan(table)] = 0  # series that lack a feature are alike in that
        return table

    def _ranks(self, table: Floats) -> Floats:
        """Ties take the middle of their ranks."""
        ranks = np.zeros(table.shape, np.uint8)
        for quantile in self._quantiles:
            ranks += table > quantile
            ranks += table >= quantile
        return ranks.astype(np.float64)

    def _scaled(self, centred: Floats) -> Floats:
        centred *= self._factor
        limit = _MOST_DEVIATIONS * self._unit
        return np.clip(centred, -limit, limit, out=centred)


def repeatable_algebra() -> AbstractContextManager[Any]:
    """LAPACK's rounding depends on its number of threads, so inside this block it has one."""
    limited: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limited


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()

"""A feature set as the default estimators see it: every column on one scale.

Neither the order of the series nor the unit of a channel changes a view of kernels or intervals.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats
from netf_cli.features import SETS
from netf_cli.features.columns import Part, fit_states, parts_of
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.features.intervals import CoarseIntervals
from netf_cli.features.pipeline import Job, run_step
from netf_cli.features.random_kernels import MixedKernels, common_scale
from netf_cli.jit import kernel
from netf_cli.parallel import spread
from netf_cli.settings import values_of
from netf_cli.transform.taming import Fences, Ranks

Table = NDArray[Any]
"""(series, columns), in single or double precision."""

MAX_COLUMNS = 16_384
"""With many channels a view keeps this many columns, drawn at random, which bounds its memory."""

_MOST_DEVIATIONS = 5
_NOISE = 1e-7
_DIGITS_IN_FILES = 1e-6
_ROUNDING = 1e-13
_CHUNK_CELLS = 1 << 20
_CHUNK_POINTS = 1 << 18


class View:
    """The columns of a feature set, centred and scaled as they are on the series first seen.

    Parameters
    ----------
    fenced
        Keep the distances within columns of any scale (see `Fences`). Otherwise columns in the
        series' own unit are ranked.
    single
        Give tables in single precision.
    settings
        Those of the feature set.
    smooth
        Let wide kernels read local means. Without it they see more fine detail, and more noise.
    reach
        The share of the kernels' dilations to use, from the finest.
    """

    def __init__(
        self,
        name: str,
        seed: int,
        fenced: bool = False,
        single: bool = False,
        settings: Mapping[str, Any] | None = None,
        smooth: bool = True,
        reach: float = 1,
    ) -> None:
        self.name, self._seed, self._fenced, self._single = name, seed, fenced, single
        self._smooth, self._reach = smooth, reach
        self._given = values_of(SETS[name].settings, settings or {})

    def fit_transform(self, series: Collection, n_jobs: int | None) -> Table:
        """(series, columns), with a mean squared norm of 1 unless all series look alike."""
        self._source = self._source_for(series)
        self._kept = None
        if (width := self._source.width) > MAX_COLUMNS:
            self._kept = np.sort(np.random.default_rng(self._seed).permutation(width)[:MAX_COLUMNS])
        table = np.concatenate(list(spread(self._features, self._chunks(series), n_jobs)))
        self._taming: Fences | Ranks | None = None
        if self._fenced or SETS[self.name].keeps_unit:
            self._taming = (Fences if self._fenced else Ranks.of)(table, self._noise(series, table))
            table = self._taming(table)
        self._mean = table.mean(axis=0)
        table -= self._mean
        deviation = np.sqrt(np.einsum("ij,ij->j", table, table) / len(table))
        varies = deviation > _NOISE
        self._unit = float(1 / np.sqrt(max(1, varies.sum())))
        self._factor = self._unit / np.where(varies, deviation, np.inf)
        return self._scaled(table, np.zeros_like(self._mean))

    def transform(self, series: Collection) -> Table:
        return np.concatenate([self._table(chunk) for chunk in self._chunks(series)])

    def map(
        self, function: Callable[[Any], Floats], series: Collection, n_jobs: int | None
    ) -> Floats:
        """`function` of the columns of any series. The wide table is never whole in memory.

        `function` must pickle: a command keeps its results, so that a stopped run can resume.
        """
        job = Job(f"View: {self.name}", self._chunks, n_jobs)
        return run_step(partial(self._mapped, function), series, job)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_states" in state:  # A view of the first release: the feature set on each channel.
            states, kept = state.pop("_states"), state.pop("_kept")
            source = _WholeSet(state["name"], len(states), states, {})
            columns = np.arange(source.width).reshape(len(states), -1)[:, kept].ravel()
            quantiles = state.pop("_quantiles", None)
            ranks = None if quantiles is None else Ranks(quantiles, np.zeros(len(columns)))
            state |= {"_source": source, "_kept": columns, "_taming": ranks}
            state |= {"_seed": state.pop("_settings").seed, "_fenced": False, "_single": False}
            state |= {"_given": {}, "_smooth": False, "_reach": 1}
        vars(self).update(state)

    def _source_for(self, series: Collection) -> Any:
        name, seed, given = self.name, self._seed, self._given
        if (view := SETS[name].view) and given == values_of(SETS[name].settings, {}):
            return view(series, seed, self._smooth, self._reach)
        states = fit_states(series, name, FeatureSettings(seed=seed, **given))
        return _WholeSet(name, len(series.channels), list(states.values()), given)

    def _mapped(self, function: Callable[[Any], Floats], series: Collection) -> Floats:
        return function(self._table(series))

    def _table(self, series: Collection) -> Table:
        table = self._features(series)
        return self._scaled(self._taming(table) if self._taming else table, self._mean)

    def _chunks(self, series: Collection) -> Iterator[Collection]:
        return series.chunks(_CHUNK_POINTS, max(1, _CHUNK_CELLS // self._source.width))

    def _features(self, series: Collection) -> Floats:
        # Not through the cache: thousands of columns are computed faster than they are stored.
        table = self._source(series)
        table = table if self._kept is None else table.take(self._kept, axis=1)
        if not (self._fenced or isinstance(self._source, MixedKernels)):
            table[np.isnan(table)] = 0  # series that lack a feature are alike in that
        return table

    def _noise(self, series: Collection, table: Floats) -> Floats:
        """For each column, the difference that rounding alone could make."""
        if not isinstance(self._source, CoarseIntervals):
            return _ROUNDING * np.quantile(np.nan_to_num(np.abs(table)), 0.5, 0, method="lower")
        level, deviation = common_scale(series)
        noise = _DIGITS_IN_FILES * deviation + _ROUNDING * np.abs(level)
        noise = noise.repeat(self._source.width // len(noise))
        return noise if self._kept is None else noise[self._kept]

    def _scaled(self, table: Floats, mean: Floats) -> Table:
        scaled = np.empty(table.shape, np.float32 if self._single else np.float64)
        table, limit = np.ascontiguousarray(table), _MOST_DEVIATIONS * self._unit
        _scale(table, mean.copy(), self._factor.copy(), limit, scaled)
        return scaled


@kernel
def _scale(table: Floats, mean: Floats, factor: Floats, limit: float, scaled: Table) -> None:
    for row in range(len(table)):
        for column in range(len(mean)):
            value = (table[row, column] - mean[column]) * factor[column]
            scaled[row, column] = min(max(value, -limit), limit)


def folded(table: Table, signs: Floats, width: int) -> Floats:
    """The columns, each times its sign, added up in turn into `width` sums (a count sketch)."""
    rows, columns = table.shape
    whole = columns - columns % width
    turns = table[:, :whole].reshape(rows, -1, width)
    sums = np.einsum("ijk,jk->ik", turns, signs[:whole].reshape(-1, width))
    sums[:, : columns - whole] += table[:, whole:] * signs[whole:]
    return sums


class _WholeSet:
    """A feature set's columns as `netf features` gives them."""

    def __init__(
        self, name: str, n_channels: int, states: list[Any], given: dict[str, Any]
    ) -> None:
        self._name, self._n_channels, self._states, self._given = name, n_channels, states, given
        self.width = len(self._parts()) * len(SETS[name].columns)

    def __call__(self, series: Collection) -> Floats:
        return np.hstack([part(series) for part in self._parts()])

    def _parts(self) -> list[Part]:
        parts = parts_of(self._name, self._n_channels, FeatureSettings(**self._given), {})
        return [replace(part, state=state) for part, state in zip_longest(parts, self._states)]

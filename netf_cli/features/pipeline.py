"""Work on a stream of collections: cut into chunks, spread, cached, and put together.

A step turns each series into a row of numbers: its features, a model's scores, its nearest
neighbours. Chunks depend on the series alone, not on the number of workers, so that any later run
on the same data asks the cache for the same chunks.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from netf_cli import progress
from netf_cli.collection import Collection, Floats
from netf_cli.errors import InputError
from netf_cli.features.cache import FeatureCache, active_cache, recipe, series_digest
from netf_cli.features.columns import Part
from netf_cli.parallel import spread

_FEW_POINTS = 20_000  # Below this, even counting the cores takes longer than threads would save.

Step = Callable[..., Floats]
"""series -> (series, columns). It must pickle, with all that its values depend on."""


class Job(NamedTuple):
    """How to run some steps."""

    stage: str
    """Its name in progress reports."""
    cut: Callable[[Collection], Iterable[Collection]]
    n_jobs: int | None
    total: int | None = None
    """The number of series, if it is known."""
    skip_bad: bool = False
    """Whether to go on past the series that a feature set refuses."""
    portable: bool = False
    """Whether even a single chunk goes to a Dask worker. Several always do."""
    threaded: bool = False
    """Whether the steps take `n_jobs` and use the threads themselves, on one chunk at a time."""


class Computed(NamedTuple):
    """What the steps made of some series."""

    values: Floats
    """(series, the columns of each step in turn)."""
    refused: dict[int, str]
    """Why, by row, where a series was refused."""


class _Task(NamedTuple):
    step: int
    """Its place among the steps, which can be large and travel to a Dask worker only once."""
    series: Collection
    skip_bad: bool


def run_step(step: Step, series: Collection, job: Job) -> Floats:
    if len(list(islice(job.cut(series), 2))) > 1:
        job = job._replace(portable=True)
    elif job.n_jobs and series.data.size < _FEW_POINTS and not job.threaded:
        job = job._replace(n_jobs=1)
    ((_, computed),) = run_steps([step], [series], job._replace(total=len(series)))
    return computed.values


def run_steps(
    steps: Sequence[Step], batches: Iterable[Collection], job: Job
) -> Iterator[tuple[Collection, Computed]]:
    """Each batch with its results, in order. Workers go on from one batch to the next unpaused."""
    cache = active_cache()
    memories = [_Memory(cache, step) if cache else None for step in steps]
    if job.threaded:
        steps = [partial(step, n_jobs=job.n_jobs) for step in steps]
    waiting: deque[tuple[Collection, Computed | None, bytes | None]] = deque()

    def tasks() -> Iterator[_Task | None]:
        for batch in batches:
            for chunk in job.cut(replace(batch, labels=None, stamps=None)):
                digest = series_digest(chunk) if cache else b""
                for place, memory in enumerate(memories):
                    known, key = memory.recall(digest, len(chunk)) if memory else (None, None)
                    waiting.append((batch, known, key))
                    yield None if known else _Task(place, chunk, job.skip_bad)

    done = row = 0
    of_chunk: list[Floats] = []
    refused: dict[int, str] = {}
    n_jobs = 1 if job.threaded else job.n_jobs
    for fresh in spread(partial(_run, steps), tasks(), n_jobs, portable=job.portable):
        batch, known, key = waiting.popleft()
        result = fresh or known
        assert result
        if cache and key and not result.refused:
            cache.put(key, result.values)
        refused = {row + index: why for index, why in result.refused.items()} | refused
        of_chunk.append(result.values)
        if len(of_chunk) < len(steps):
            continue
        if not row:
            values = np.empty((len(batch), sum(part.shape[1] for part in of_chunk)))
        np.concatenate(of_chunk, axis=1, out=values[row : row + len(result.values)])
        row, done, of_chunk = row + len(result.values), done + len(result.values), []
        progress.report(job.stage, done, job.total)
        if row == len(batch):
            yield batch, Computed(values, refused)
            row, refused = 0, {}
    progress.report(job.stage, done, done)


def _run(steps: Sequence[Step], task: _Task | None) -> Computed | None:
    # A cached result holds its place among the tasks, which bounds the reading ahead.
    return task and _computed(steps[task.step], task.series, task.skip_bad)


def _computed(step: Step, series: Collection, skip_bad: bool) -> Computed:
    try:
        return Computed(step(series), {})
    except InputError as refusal:
        if not (skip_bad and isinstance(step, Part)):
            raise
        if len(series) == 1:
            return Computed(np.full((1, len(step.set.columns)), np.nan), {0: str(refusal)})
    singles = [_computed(step, one, skip_bad) for one in series.chunks(1)]
    refused = {row: single.refused[0] for row, single in enumerate(singles) if single.refused}
    return Computed(np.concatenate([single.values for single in singles]), refused)


class _Memory:
    """The cache as one step sees it."""

    def __init__(self, cache: FeatureCache, step: Step) -> None:
        self._cache = cache
        self._holders: list[tuple[bytes, Any]] = [(recipe(step), slice(None))]
        if isinstance(step, Part) and step.set.part_of:
            wider = Part.of(step.set.part_of, step.channel, step.settings)
            own = [column in step.set.columns for column in wider.set.columns]
            self._holders.append((recipe(wider), own))

    def recall(self, digest: bytes, n_series: int) -> tuple[Computed | None, bytes | None]:
        """The result if it is known, also as part of a wider set's; else the key to store it by."""
        for holder, columns in self._holders:
            if (stored := self._cache.get(holder + digest)) is not None:
                return Computed(stored.reshape(n_series, -1)[:, columns], {}), None
        return None, self._holders[0][0] + digest

"""From names, sizes and a seed to a collection, a batch at a time."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np

from netf_cli import progress
from netf_cli.collection import MIN_LENGTH, Collection, offsets_of
from netf_cli.errors import InputError
from netf_cli.parallel import spread
from netf_cli.simulate.model import Model
from netf_cli.simulate.processes import PROCESSES, process_name, process_names

MAX_LENGTH = 10_000_000
MAX_SERIES = 10_000_000
MAX_POINTS = 250_000_000
MAX_BURN_IN_POINTS = 4_000_000_000

_BATCH_POINTS = 500_000
_BATCH_SERIES = 5_000

Parameters = Mapping[str, Mapping[str, Any]]


def simulate(
    processes: str | Iterable[str] = "all",
    n: int = 100,
    length: int | None = None,
    seed: int = 0,
    parameters: Parameters | None = None,
    n_jobs: int | None = 1,
) -> Collection:
    """Draw `n` series of `length` points from each process, labelled by process or by class.

    Without a length, each process has its published one. `parameters` maps a process to the values
    that replace its defaults. A series depends on the seed, its process and its index, and not on
    `n`, `n_jobs` or the other processes.

    >>> series = simulate("wn,AR(2)", n=2, length=50, parameters={"wn": {"sigma": 3}})
    >>> series.ids.tolist(), series.labels.tolist()
    (['wn_0', 'wn_1', 'ar2_0', 'ar2_1'], ['WN', 'WN', 'AR(2)', 'AR(2)'])
    """
    return Collection.concatenate(simulated_batches(processes, n, length, seed, parameters, n_jobs))


def simulated_batches(
    processes: str | Iterable[str],
    n: int,
    length: int | None,
    seed: int,
    parameters: Parameters | None = None,
    n_jobs: int | None = 1,
) -> Iterator[Collection]:
    """The series of `simulate`, in the same order, in batches of bounded size."""
    models = _models(process_names(processes), parameters or {})
    lengths = {name: m.usual_length if length is None else length for name, m in models.items()}
    _check_sizes(n, list(lengths.values()), seed, _shared_channels(models))
    if n * sum(model.burn_in for model in models.values()) > MAX_BURN_IN_POINTS:
        raise InputError(f"{n:,} series of so persistent a process would take too long to burn in")
    done = 0
    # One process at a time: threads that imported different libraries at once could deadlock.
    for name, model in models.items():
        size = min(_BATCH_SERIES, max(1, _BATCH_POINTS // (model.burn_in + lengths[name])))
        tasks = [range(first, min(first + size, n)) for first in range(0, n, size)]
        for batch in spread(partial(_draw, name, model, lengths[name], seed), tasks, n_jobs):
            done += len(batch)
            progress.report("Simulating", done, n * len(models))
            yield batch


def generator_of(seed: int, name: str, index: int) -> np.random.Generator:
    """The random numbers of one series."""
    key = (zlib.crc32(name.encode()), index)
    return np.random.Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)))


def _models(names: list[str], parameters: Parameters) -> dict[str, Model]:
    models = {name: process.model for name, process in PROCESSES.items()}
    for text, changes in parameters.items():
        name = process_name(text)
        if name == "egarch" and name not in names and "egarch-logvar" in names:
            raise InputError(f"parameters of {text}: the paper's EGARCH is named 'egarch-logvar'")
        try:
            models[name] = models[name].with_parameters(changes)
        except InputError as problem:
            raise InputError(f"parameters of {text}: {problem}") from None
    return {name: models[name] for name in names}


def _shared_channels(models: dict[str, Model]) -> int:
    names = {len(model.channels): name for name, model in models.items()}
    if len(names) > 1:
        raise InputError(f"{names[2]} has two channels and {names[1]} has one; simulate them apart")
    return next(iter(names))


def _check_sizes(n: int, lengths: list[int], seed: int, n_channels: int) -> None:
    for name, value in [("n", n), ("seed", seed), *(("length", one) for one in lengths)]:
        if not isinstance(value, Integral):
            raise InputError(f"{name} must be a whole number, not {value!r}")
    if n < 1:
        raise InputError(f"the number of series must be at least 1, not {n}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    for length in lengths:
        if not MIN_LENGTH <= length <= MAX_LENGTH:
            raise InputError(
                f"the length must be from {MIN_LENGTH} to {MAX_LENGTH:,}, not {length}"
            )
    series, points = n * len(lengths), n * sum(lengths) * n_channels
    if series > MAX_SERIES or points > MAX_POINTS:
        raise InputError(
            f"{series:,} series with {points:,} points in all are too many;"
            f" one run makes at most {MAX_SERIES:,} series and {MAX_POINTS:,} points"
        )


def _draw(name: str, model: Model, length: int, seed: int, indices: range) -> Collection:
    with np.errstate(all="ignore"):
        values = model.draw({index: generator_of(seed, name, index) for index in indices}, length)
    if not np.isfinite(values).all():
        raise InputError(f"parameters of {name}: the values overflow; choose smaller ones")
    labels = model.classes or (PROCESSES[name].label,)
    return Collection(
        data=np.ascontiguousarray(values).reshape(len(model.channels), -1),
        offsets=offsets_of(np.full(len(indices), length)),
        ids=np.array([f"{name}_{index}" for index in indices], dtype=object),
        labels=np.array([labels[index % len(labels)] for index in indices], dtype=object),
        channels=model.channels,
        source="simulated series",
    )

"""What a task of the evaluation is, and what the tasks' ablations share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection
from netf_cli.experiments.evaluation.spec import Ablation
from netf_cli.experiments.protocol import Protocol


class Trial(NamedTuple):
    """A default with some of its views left out or added."""

    variant: str
    score: float
    seconds: float
    """Spent on the variant's views; for clustering, without their fusion."""


@dataclass(frozen=True)
class Task:
    """One default, and how it is scored on a labelled data set."""

    measure: str
    """What the score is called."""
    score: Callable[[Collection, Protocol], dict[str, float]]
    """The score as `netf`, and any further columns of the task's table."""
    peers: tuple[str, ...] = ()
    """Tables under `data/`, each with a row for a data set and a column for a peer."""
    trials: Callable[[Collection, Ablation, Protocol], Iterable[Trial]] | None = None
    needs_split: bool = False
    """Whether to pass over the sets that have no TRAIN and TEST."""
    is_error: bool = False
    """Whether less is better. Errors have each set's unit, so their mean is geometric."""
    rivals: tuple[str, ...] = ()
    """Columns of `score` that are summed up as peers are."""


def variants(views: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
    yield "all views", views
    yield from ((f"without {name}", [other for other in views if other != name]) for name in views)
    yield from ((f"only {name}", [name]) for name in views)


def sample(series: Collection, count: int, seed: int) -> Collection:
    """At most `count` of the series, drawn at random."""
    return series.take(np.sort(np.random.default_rng(seed).permutation(len(series))[:count]))

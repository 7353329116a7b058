"""A view of thousands of columns in a few hundred, with nearly the same distances."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats
from netf_cli.transform.views import View

_COLUMNS = 256


class Folded:
    """A view whose columns are summed, with random signs, into a few."""

    def __init__(self, name: str, seed: int) -> None:
        self._view, self._seed = View(name, seed), seed

    def fit_transform(self, series: Collection, n_jobs: int | None) -> Floats:
        table = self._view.fit_transform(series, n_jobs)
        self._signs = np.random.default_rng(self._seed).choice([-1.0, 1.0], table.shape[1])
        return self._folded(table)

    def __call__(self, series: Collection) -> Floats:
        return self._folded(self._view.transform(series))

    def _folded(self, table: NDArray[Any]) -> Floats:
        folded = np.zeros((len(table), _COLUMNS))
        for first in range(0, table.shape[1], _COLUMNS):
            part = table[:, first : first + _COLUMNS] * self._signs[first : first + _COLUMNS]
            folded[:, : part.shape[1]] += part
        return folded

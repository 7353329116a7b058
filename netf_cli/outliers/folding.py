"""A view of thousands of columns in a few hundred, with nearly the same distances."""

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.transform.views import View, folded

_COLUMNS = 256


class Folded:
    """A view whose columns are summed, with random signs, into a few."""

    def __init__(self, name: str, seed: int) -> None:
        self._view, self._seed = View(name, seed), seed

    def fit_transform(self, series: Collection, n_jobs: int | None) -> Floats:
        table = self._view.fit_transform(series, n_jobs)
        self._signs = np.random.default_rng(self._seed).choice([-1.0, 1.0], table.shape[1])
        return folded(table, self._signs, _COLUMNS)

    def __call__(self, series: Collection) -> Floats:
        return folded(self._view.transform(series), self._signs, _COLUMNS)

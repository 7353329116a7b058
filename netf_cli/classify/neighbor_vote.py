"""The vote of a series' nearest neighbours."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.intake import validated_series
from netf_cli.transform.overlap import most_met, places_by_group
from netf_cli.transform.predictor import Predictor
from netf_cli.transform.spaces import Space

_EDGE = 1e-6  # of a vote, which makes the winner of a tie the likeliest class


class NeighborVote(Predictor):
    """All of `NearestNeighborClassifier` but scikit-learn's part, which is slow to import."""

    _places: Ints | None = None
    """The `Places` that tell which fitted series are left out together; None if none are."""

    def __init__(
        self,
        dist: str = "dtw",
        rho: float = 0.0,
        n_neighbors: int = 1,
        window: int | None = None,
        band: bool = False,
        n_jobs: int = 1,
        missing: str | None = None,
    ) -> None:
        self.dist = dist
        self.rho = rho
        self.n_neighbors = n_neighbors
        self.window = window
        self.band = band
        self.n_jobs = n_jobs
        self.missing = missing

    def fit(self, X: Any, y: Any) -> Self:
        """Compress and keep the series, with one label each."""
        space = Space(self.dist, self.rho, self.window, self.band, self.n_jobs)
        series = validated_series(self, X, reset=True)
        labels = self._labels(y, series)
        _check_neighbours(self.n_neighbors, len(series))
        self.classes_, self._class_of = np.unique(labels, return_inverse=True)
        self._space, self._length = space, int(series.lengths[0])
        known = space.compress(series)  # A saved model should not tell whose series they were.
        self._known = Collection(
            known.data.copy(), known.offsets, np.arange(len(known)), channels=known.channels
        )
        self._places = None if series.groups() is None else np.array(places_by_group(series))
        # Familiarity costs more than a small search, so it waits if `_known` will do for it.
        can_wait = not self.rho and self._places is None
        self._familiarity = None if can_wait else Familiarity(0).fit(series, self.n_jobs)
        return self

    def kneighbors(self, X: Any, n_neighbors: int | None = None) -> tuple[Floats, Ints]:
        """Distances and indices of the nearest fitted series, each (series, n_neighbors)."""
        series = validated_series(self, X, reset=False)
        count = self.n_neighbors if n_neighbors is None else n_neighbors
        _check_neighbours(count, len(self._known))
        space = replace(self._space, n_jobs=self.n_jobs)
        return space.nearest(space.compress(series, self._length), self._known, count)

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each series, of the type that `fit` was given."""
        return self._vote(self.kneighbors(X)[1])["predicted"]

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the neighbours, (series, classes); a tie's winner has the edge."""
        return self._vote(self.kneighbors(X)[1])["probabilities"]

    def _labels(self, y: Any, series: Collection) -> NDArray[Any]:
        return np.asarray(y)

    def _strangeness(self, series: Collection) -> Floats:
        if self._familiarity is None and not self._space.rho:
            self._familiarity = Familiarity(0).fit(self._known, self.n_jobs)
        return super()._strangeness(series)

    def _answers(self, series: Collection) -> dict[str, Any]:
        return self._vote(self.kneighbors(series)[1])

    def _left_out_answers(self) -> dict[str, Any]:
        first, stop = places_by_group(self._known) if self._places is None else self._places
        barred = most_met(first, stop)
        _check_neighbours(self.n_neighbors, len(self._known) - barred)
        space = replace(self._space, n_jobs=self.n_jobs)
        _, nearest = space.nearest(self._known, self._known, self.n_neighbors + barred)
        meets = (first[nearest] < stop[:, np.newaxis]) & (first[:, np.newaxis] < stop[nearest])
        apart = np.argsort(meets, kind="stable")[:, : self.n_neighbors]
        return self._vote(np.take_along_axis(nearest, apart, axis=1))

    def _vote(self, neighbours: Ints) -> dict[str, Any]:
        voters, rows = self._class_of[neighbours], np.arange(len(neighbours))
        votes = np.zeros((len(voters), len(self.classes_)))
        np.add.at(votes, (rows[:, np.newaxis], voters), 1)
        winners = voters[rows, np.take_along_axis(votes, voters, axis=1).argmax(axis=1)]
        tied = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1
        votes[rows, winners] += _EDGE * tied
        shares = votes / votes.sum(axis=1, keepdims=True)
        return {"predicted": self.classes_[winners], "probabilities": shares}


def _check_neighbours(count: int, available: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= available):
        raise InputError(
            f"the number of neighbours is {count!r}, but must be a whole number"
            f" from 1 to the {available} labelled series to choose from"
        )

"""Classify a series by the labels of its nearest neighbours."""

from dataclasses import replace
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError
from netf_cli.transform.spaces import Space
from netf_cli.transform.validation import SeriesEstimator, validated_labels, validated_series


class NearestNeighborClassifier(ClassifierMixin, SeriesEstimator):
    """k-NN under DTW or another distance, on the series as they are or compressed.

    Of equally near series the first one fitted counts. A tied vote goes to the nearest voter.

    Parameters
    ----------
    dist : "dtw", "ed", "dft", "dft-pla" or "sbd"
    rho : float
        The share of each series to drop before comparing; 0 keeps all.
    n_neighbors : int
    window : int or None
        DTW's window, in points of the compressed series. Other distances ignore it.
    band : bool
        Sample with the band of Fuad (2016).
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Examples
    --------
    >>> model = NearestNeighborClassifier().fit([[0, 1, 0, 0], [0, -1, 0]], ["peak", "dip"])
    >>> model.predict([[0, 0, 0, 2, 0]]).tolist()
    ['peak']
    """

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
        labels = validated_labels(y, len(series))
        self._check_neighbours(len(series))
        self.classes_, self._class_of = np.unique(labels, return_inverse=True)
        self._space, self._length = space, int(series.lengths[0])
        self._known = space.compress(replace(series, data=series.data.copy()))
        return self

    def kneighbors(self, X: Any) -> tuple[Floats, Ints]:
        """Distances and indices of the nearest fitted series, each (series, n_neighbors)."""
        series = validated_series(self, X, reset=False)
        self._check_neighbours(len(self._known))
        space = replace(self._space, n_jobs=self.n_jobs)
        return self._nearest(space.compress(series, self._length), self.n_neighbors)

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each series, of the type that `fit` was given."""
        return self._winners(self.kneighbors(X)[1])

    def predict_proba(self, X: Any) -> Floats:
        """Each class's share of the neighbours: (series, classes)."""
        return self._shares(self.kneighbors(X)[1])

    def leave_one_out(self) -> NDArray[Any]:
        """The label of each fitted series, as predicted from all the others."""
        check_is_fitted(self)
        self._check_neighbours(len(self._known) - 1)
        _, indices = self._nearest(self._known, self.n_neighbors + 1)
        # A series need not come first, or at all: its earlier duplicates go before it.
        itself = indices == np.arange(len(indices))[:, np.newaxis]
        itself[:, -1] |= ~itself.any(axis=1)
        return self._winners(indices[~itself].reshape(len(indices), -1))

    def _nearest(self, queries: Collection, count: int) -> tuple[Floats, Ints]:
        return replace(self._space, n_jobs=self.n_jobs).nearest(queries, self._known, count)

    def _shares(self, neighbours: Ints) -> Floats:
        votes = np.zeros((len(neighbours), len(self.classes_)))
        np.add.at(votes, (np.arange(len(votes))[:, np.newaxis], self._class_of[neighbours]), 1)
        return votes / neighbours.shape[1]

    def _winners(self, neighbours: Ints) -> NDArray[Any]:
        voters = self._class_of[neighbours]
        support = np.take_along_axis(self._shares(neighbours), voters, axis=1)
        return self.classes_[voters[np.arange(len(voters)), support.argmax(axis=1)]]

    def _check_neighbours(self, available: int) -> None:
        if not (isinstance(self.n_neighbors, Integral) and 1 <= self.n_neighbors <= available):
            raise InputError(
                f"the number of neighbours is {self.n_neighbors!r}, but must be a whole number"
                f" from 1 to the {available} labelled series to choose from"
            )

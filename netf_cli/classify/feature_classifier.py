"""The default classifier: a ridge model on each of three views, weighed by how well each does."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from netf_cli.classify.ridge import RidgeVoter
from netf_cli.classify.stacking import fit_weights, probabilities
from netf_cli.collection import Floats
from netf_cli.parallel import spread
from netf_cli.transform.validation import (
    SeriesEstimator,
    seed_of,
    validated_labels,
    validated_series,
)
from netf_cli.transform.views import repeatable_algebra

VIEWS = ("kernels", "shape-kernels", "intervals")


class FeatureClassifier(ClassifierMixin, SeriesEstimator):
    """Classify series of any lengths and channels, with nothing to tune.

    Parameters
    ----------
    random_state : int, RandomState or None
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Attributes
    ----------
    classes_ : array of shape (classes,)
    view_weights_ : dict
        Each view's share of the vote, by name.

    Examples
    --------
    >>> series = [[0, 1, 2, 3], [1, 2, 4], [3, 2, 1, 0], [4, 2, 1]]
    >>> model = FeatureClassifier().fit(series, ["up", "up", "down", "down"])
    >>> model.predict([[0, 2, 3, 4, 5]]).tolist()
    ['up']
    """

    def __init__(
        self, random_state: Any = 0, n_jobs: int | None = 1, missing: str | None = None
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the series, with one label each."""
        series = validated_series(self, X, reset=True)
        labels = validated_labels(y, len(series))
        if len(series) < 2:
            raise series.error("one sample is too little to learn from; give 2 series or more")
        self.classes_, classes = np.unique(labels, return_inverse=True)
        seed = seed_of(self.random_state)

        def trained(view: str) -> RidgeVoter:
            return RidgeVoter(view, seed).fit(series, classes, self.n_jobs)

        with repeatable_algebra():
            self._voters = list(spread(trained, VIEWS, self.n_jobs, stage="Learning"))
            self._weights = fit_weights(self._left_out(), classes)
        shares = self._weights / self._weights.sum()
        self.view_weights_ = dict(zip(VIEWS, shares.tolist(), strict=True))
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, in the order of `classes_`: (series, classes)."""
        series = validated_series(self, X, reset=False)
        with repeatable_algebra():
            scores = [voter.scores(series, self.n_jobs) for voter in self._voters]
        return probabilities(np.dstack(scores), self._weights)

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each series, of the type that `fit` was given."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def leave_one_out(self) -> NDArray[Any]:
        """The label of each fitted series, as predicted by ridge models that leave it out.

        Each view's penalty and weight were chosen on all the series, which flatters a little.
        """
        check_is_fitted(self)
        return self.classes_[probabilities(self._left_out(), self._weights).argmax(axis=1)]

    def _left_out(self) -> Floats:
        return np.dstack([voter.left_out for voter in self._voters])

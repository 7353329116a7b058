"""The default classifier: a ridge model on each of three views, weighed by how well each does."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import ClassifierMixin

from netf_cli.classify.stacking import fit_weights
from netf_cli.collection import Floats
from netf_cli.learning.estimator import PLANE, Recipe, ViewEstimator
from netf_cli.learning.ridge import CurvedRidge
from netf_cli.transform.intake import validated_series
from netf_cli.transform.predictor import flattened
from netf_cli.transform.validation import Scored, validated_labels


class FeatureClassifier(Scored, ClassifierMixin, ViewEstimator):
    """Classify series of any lengths and channels, with nothing to tune.

    Parameters
    ----------
    random_state : int, RandomState or None
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.
    sets : str, sequence of str or None
        Feature sets to learn from in place of the default views, such as "netf,catch22".
    settings : dict or None
        The settings of those sets, by the keywords of `extract_features`.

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

    VIEWS: ClassVar = {
        # The other views see the long patterns, and views that err differently add the most.
        "kernels": PLANE._replace(reach=2 / 3),
        "shape-kernels": PLANE,
        # Classes take up ranges of these columns, which no plane cuts out.
        "intervals": Recipe((CurvedRidge,), fenced=False),
    }

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the series, with one label each."""
        series = validated_series(self, X, reset=True)
        self.classes_, classes = np.unique(validated_labels(y, series), return_inverse=True)
        self._learn(series, classes, fit_weights)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, in the order of `classes_`: (series, classes).

        Those of an `unfamiliar` series are moved toward equal.
        """
        series = validated_series(self, X, reset=False)
        return flattened(self._answers(series)["probabilities"], self._strangeness(series))

    def predict(self, X: Any) -> NDArray[Any]:
        """A label for each series, of the type that `fit` was given."""
        return self._answers(validated_series(self, X, reset=False))["predicted"]

    def leave_one_out_proba(self) -> Floats:
        """The probabilities of each fitted series, from models that leave it out.

        Series that belong together, as the windows of a recording do, are left out together. The
        views' scales, penalties and weights come from all the series, which flatters a little.
        """
        return self._left_out_answers()["probabilities"]

    def leave_one_out(self) -> NDArray[Any]:
        """The likeliest label of each fitted series by `leave_one_out_proba`."""
        return self._left_out_answers()["predicted"]

    def _answers_from(self, scores: Floats) -> dict[str, Any]:
        chances = softmax(scores, axis=1)
        return {"predicted": self.classes_[chances.argmax(axis=1)], "probabilities": chances}

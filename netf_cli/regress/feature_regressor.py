"""The default regressor: the weighted mean of several models on four views of the series."""

from math import ceil
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.optimize import nnls
from scipy.special import stdtrit
from sklearn.base import RegressorMixin
from sklearn.utils import column_or_1d

from netf_cli.collection import Collection, Floats
from netf_cli.errors import InputError
from netf_cli.learning.estimator import PLANE, Recipe, ViewEstimator
from netf_cli.learning.ridge import CurvedRidge
from netf_cli.learning.trees import Trees
from netf_cli.scaling import rescaled, safe_exponent
from netf_cli.transform.intake import validated_series
from netf_cli.transform.validation import Scored, check_order

COVERAGE = 0.9

_PULL_TO_EQUAL = 20  # as many series' worth of evidence
_FIRMLY = 1e3


class FeatureRegressor(Scored, RegressorMixin, ViewEstimator):
    """Predict a number from series of any lengths and channels, with nothing to tune.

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
    view_weights_ : dict
        Each view's share of the prediction, by name.

    Examples
    --------
    >>> slopes = np.linspace(1, 3, 40)
    >>> model = FeatureRegressor().fit(np.outer(slopes, range(20)), slopes)
    >>> model.predict([2 * np.arange(20)]).round(1).tolist()
    [2.0]
    """

    VIEWS: ClassVar = {
        "kernels": PLANE,
        "shape-kernels": PLANE,
        "intervals": Recipe((CurvedRidge, Trees)),
        # The number is often just a channel's level or spread, which a wide view only blurs.
        "plain": Recipe(),
    }

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the series, with one number each."""
        series = validated_series(self, X, reset=True)
        numbers = _validated_numbers(y, series)
        self._exponent = safe_exponent(numbers, top=0)
        numbers = rescaled(numbers, self._exponent)
        ordered = np.sort(numbers)  # so that not even rounding depends on the order of the rows
        self._centre, self._spread = float(ordered.mean()), float(ordered.std())
        targets = (numbers - self._centre) / (self._spread or 1)
        self._learn(series, targets, _mean_weights)
        self._errors = np.sort(np.abs(self._left_out()[:, 0] - targets))
        return self

    def predict(self, X: Any) -> Floats:
        """A number for each series."""
        return self._in_own_unit(self._scores(validated_series(self, X, reset=False))[:, 0])

    def predict_interval(self, X: Any, coverage: float = COVERAGE) -> Floats:
        """The ends of a range that holds the true number for that share of series: (series, 2).

        All ranges are equally wide. The width comes from the errors of `leave_one_out`, so it
        holds on average over series like those that were fitted.
        """
        if not (isinstance(coverage, Real) and 0 < coverage < 1):
            raise InputError(
                f"the coverage must lie between 0 and 1, as 0.9 does, not {coverage!r}"
            )
        return self._range(self._scores(validated_series(self, X, reset=False)), float(coverage))

    def leave_one_out(self) -> Floats:
        """The number of each fitted series, as predicted by models that leave it out.

        Series that belong together, as the windows of a recording do, are left out together. The
        views' scales, penalties and weights come from all the series, which flatters a little.
        """
        return self._in_own_unit(self._left_out()[:, 0])

    def _answers_from(self, scores: Floats) -> dict[str, Any]:
        lower, upper = self._range(scores, COVERAGE).T
        return {"predicted": self._in_own_unit(scores[:, 0]), "lower": lower, "upper": upper}

    def _range(self, scores: Floats, coverage: float) -> Floats:
        return self._in_own_unit(scores + _reach(self._errors, coverage) * np.array([-1, 1]))

    def _in_own_unit(self, targets: Floats) -> Floats:
        return rescaled(targets * self._spread + self._centre, -self._exponent)


def _validated_numbers(y: Any, series: Collection) -> Floats:
    column = column_or_1d(y, warn=True)
    check_order(y, series)
    if len(column) != len(series):
        raise InputError(f"there are {len(series)} series, but {len(column)} numbers to predict")
    if column.dtype.kind in "Mm":  # As numbers, they would be in a unit that the caller never saw.
        raise InputError("y holds dates or durations; give numbers, such as days, in their place")
    try:
        numbers: Floats = column.astype(np.float64)
    except (TypeError, ValueError) as problem:
        raise InputError(
            f"each series needs a number to predict ({problem}); for classes, use FeatureClassifier"
        ) from None
    for index in np.flatnonzero(~np.isfinite(numbers)):
        raise InputError(
            f"each series needs a number to predict, but position {index} holds NaN or infinity"
        )
    return numbers


def _mean_weights(left_out: Floats, targets: Floats) -> Floats:
    """The weights, positive and adding up to 1, of the least held-out error; nearly equal ones."""
    errors = left_out[:, 0] - targets
    count = errors.shape[1]
    equal, pull = np.full(count, 1 / count), np.sqrt(_PULL_TO_EQUAL)
    if not (errors @ equal).any():
        return equal
    errors /= np.sqrt(np.square(errors @ equal).mean())
    firmly = _FIRMLY * np.sqrt(len(errors))
    system = np.vstack([errors, pull * np.eye(count), np.full(count, firmly)])
    weights: Floats = nnls(system, np.r_[np.zeros(len(errors)), pull * equal, firmly])[0]
    return weights / weights.sum()


def _reach(errors: Floats, coverage: float) -> float:
    """The size that a new error stays within, given the sizes of earlier ones in rising order."""
    if (rank := ceil((len(errors) + 1) * coverage)) <= len(errors):
        return float(errors[rank - 1])
    # Too few to tell, so normal errors are assumed.
    normal = stdtrit(len(errors), (1 + coverage) / 2) * np.sqrt(np.square(errors).mean())
    return float(max(errors[-1], normal))

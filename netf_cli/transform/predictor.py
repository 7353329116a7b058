"""What the estimators that predict share: they say which series are unlike all that they saw."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats
from netf_cli.errors import InputError
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.intake import SeriesModel, validated_series

_FOLDS = 10
_LEAST_TRUST = 1e-4  # so that rounding never changes the likeliest class


class Predictor(SeriesModel):
    """A subclass sets `_familiarity` in `fit`. Without it, every series counts as familiar."""

    n_jobs: Any
    classes_: NDArray[Any]
    _familiarity: Familiarity | None = None

    def unfamiliar(self, X: Any) -> NDArray[np.bool_]:
        """Which series are unlike all that were fitted, so that their prediction is a guess."""
        return self._strangeness(validated_series(self, X, reset=False)) > 1

    def predictions(self, X: Any) -> pd.DataFrame:
        """The table that `netf predict` writes: `id`, `predicted`, `unfamiliar`, and how sure."""
        series = validated_series(self, X, reset=False)
        return self._table(series, self._strangeness(series), self._answers(series))

    def left_out_predictions(self, X: Any) -> pd.DataFrame:
        """As `predictions`, for the very series of `fit`, each as if it had been left out."""
        series = validated_series(self, X, reset=False)
        answers = self._left_out_answers()
        if len(series) != (fitted := len(answers["predicted"])):
            raise InputError(f"give the {fitted} series that were fitted, not {len(series)}")
        strangeness, folds = np.empty(len(series)), np.arange(len(series)) % _FOLDS
        for held in (folds == fold for fold in np.unique(folds)):
            others = Familiarity(0).fit(series.take(~held), self.n_jobs)
            strangeness[held] = others.strangeness(series.take(held), self.n_jobs)
        return self._table(series, strangeness, answers)

    def _answers(self, series: Collection) -> dict[str, Any]:
        """The column `predicted`, and any that say how sure it is."""
        return {"predicted": self.predict(series)}  # type: ignore[attr-defined]

    def _left_out_answers(self) -> dict[str, Any]:
        raise NotImplementedError(f"{type(self).__name__} cannot leave a series out")

    def _table(
        self, series: Collection, strangeness: Floats, answers: dict[str, Any]
    ) -> pd.DataFrame:
        columns = {"predicted": answers.pop("predicted"), "unfamiliar": strangeness > 1}
        if (chances := answers.pop("probabilities", None)) is not None:
            names = (f"p_{name}" for name in self.classes_)
            columns |= zip(names, flattened(chances, strangeness).T, strict=True)
        return series.id_table().join(pd.DataFrame(columns | answers))

    def _strangeness(self, series: Collection) -> Floats:
        if self._familiarity is None:
            return np.zeros(len(series))
        return self._familiarity.strangeness(series, self.n_jobs)


def flattened(probabilities: Floats, strangeness: Floats) -> Floats:
    """Unfamiliar series' probabilities, moved toward equal the more, the stranger they are.

    >>> flattened(np.array([[1.0, 0.0], [1.0, 0.0]]), np.array([0.9, 2.0])).tolist()
    [[1.0, 0.0], [0.53125, 0.46875]]
    """
    trust = np.maximum(np.maximum(strangeness, 1) ** -4.0, _LEAST_TRUST)[:, np.newaxis]
    return trust * probabilities + (1 - trust) / probabilities.shape[1]

"""What scikit-learn asks of all the estimators: tags, and checks of arrays, labels and seeds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils import (
    Tags,
    assert_all_finite,
    check_array,
    check_random_state,
    column_or_1d,
    get_tags,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from netf_cli.collection import MIN_LENGTH, Collection
from netf_cli.errors import InputError
from netf_cli.transform.intake import SeriesModel, validated_series

INAPPLICABLE_CHECKS = {
    "check_estimators_nan_inf": "it puts NaN at the start of a row, where it is padding",
}
"""The checks of scikit-learn that cannot hold for series, as `expected_failed_checks`."""


class SeriesEstimator(SeriesModel, BaseEstimator):
    """An estimator whose samples are series: of any lengths, with one channel or several."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        if not reset:
            check_is_fitted(self)
        if _is_plain_array(X):
            return _checked_array(self, X, reset)
        return X if reset else _in_fitted_order(self, X)

    def _note(self, X: Any, series: Collection) -> None:
        """`n_features_in_` is set only when all lengths are equal."""
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if np.ptp(series.lengths) == 0:
            self.n_features_in_ = int(series.lengths[0])
        names = list(getattr(X, "columns", ()))
        if names and (all(isinstance(name, str) for name in names) or _numbered(names)):
            self.feature_names_in_ = np.array([*map(str, names)], object)

    def _learns(self) -> bool:
        return bool(get_tags(self).requires_fit)


class Scored:
    """Goes before scikit-learn's mixin, whose `score` pairs series and targets by position."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of a classifier, or the R² of a regressor."""
        series = validated_series(self, X, reset=False)
        check_order(y, series)
        return float(super().score(series, y, sample_weight))  # type: ignore[misc]


def check_order(y: Any, series: Collection) -> None:
    """Refuse targets that are indexed by the series' ids in another order, as `groupby` gives."""
    if not isinstance(y, pd.Series | pd.DataFrame) or len(y) != len(series):
        return
    ids = [*map(str, series.ids)]
    index = ["/".join(map(str, key)) for key in y.index.to_frame().itertuples(index=False)]
    # Row numbers are no ids, on either side.
    is_counted = y.index.dtype.kind == "i" and y.index.name is None
    is_counted |= ids == [*map(str, range(len(ids)))]
    if index != ids and not is_counted and sorted(index) == sorted(ids):
        raise InputError(
            "y is indexed by the series' ids, but in another order; put it in that of"
            " netf.read(X).ids, as groupby(..., sort=False) does for a long table"
        )


def validated_labels(y: Any, series: Collection) -> NDArray[Any]:
    """One class for each series, text or number, as it was given."""
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    check_order(y, series)
    if len(labels) != len(series):
        raise InputError(f"there are {len(series)} series, but {len(labels)} labels")
    for index in np.flatnonzero(pd.isna(labels)):
        raise InputError(f"every series needs a label, but that at position {index} is NaN or None")
    if labels.dtype == object and infer_dtype(labels) in ("integer", "boolean"):
        labels = np.array(labels.tolist())
    if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
        raise InputError("the labels mix text and numbers; make them all text, as by astype(str)")
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return labels


def seed_of(random_state: Any) -> int:
    """A whole number for what scikit-learn takes as `random_state`."""
    return int(check_random_state(random_state).randint(2**31 - 1))


def wants_frame(transformer: Any) -> str:
    """The library of frames that `set_output` has chosen, if any."""
    wanted = getattr(transformer, "_sklearn_output_config", {}).get("transform")
    return str(wanted or get_config()["transform_output"]).removeprefix("default")


def as_output(transformer: Any, X: Any, table: pd.DataFrame) -> Any:
    """What `transform` returns for a table that has a row for each series of `X`: its values.

    But `set_output` would give those the index of `X`, and a long table has a row for each point.
    There it gets the table, whose index it keeps.
    """
    if (
        wants_frame(transformer) == "pandas"
        and isinstance(X, pd.DataFrame | pd.Series)
        and len(X) != len(table)
    ):
        return table
    return table.to_numpy(copy=True)


def _numbered(names: list[Any]) -> dict[float, Any]:
    """The names that are numbers, such as wavelengths. A frame's default 0, 1, ... are no names."""
    numbers = pd.to_numeric(pd.Series([*map(str, names)], dtype=object), errors="coerce")
    if np.array_equal(numbers, range(len(names))):
        return {}
    return {one: name for one, name in zip(numbers, names, strict=True) if np.isfinite(one)}


def _in_fitted_order(estimator: Any, X: Any) -> Any:
    """A frame with the fitted columns in another order would make other series."""
    fitted, given = (
        list(getattr(estimator, "feature_names_in_", ())),
        list(getattr(X, "columns", ())),
    )
    length = getattr(estimator, "n_features_in_", 0)
    if fitted == [*map(str, given)]:
        return X
    ours, theirs = _numbered(fitted), _numbered(given)
    if not fitted and theirs.keys() == {*range(length)}:
        ours = dict.fromkeys(range(length))
    if length and length == len(ours) == len(theirs):
        for number in sorted(ours.keys() - theirs.keys()):
            raise InputError(
                f"the model learned from a column {ours[number]}, which X lacks; if its other"
                " columns stand for the same points, pass X.to_numpy()"
            )
        points, numbered = iter(ours), {*theirs.values()}
        return X[[theirs[next(points)] if name in numbered else name for name in given]]
    is_shuffled = fitted != given and len({*given}) == len(given) and {*fitted} == {*given}
    return X[fitted] if is_shuffled and len(given) == length else X


def _is_plain_array(X: Any) -> bool:
    """Is it an array of numbers, not a table, a list or an array whose items are series?"""
    if issparse(X):
        return True
    is_table = hasattr(X, "columns") or isinstance(X, pd.Series)
    if is_table or not hasattr(X, "__array__") or np.ma.isMaskedArray(X):
        return False
    array = np.asarray(X)
    return not (array.dtype == object and array.ndim == 1)


def _checked_array(estimator: Any, X: Any, reset: bool) -> NDArray[Any]:
    """The refusals that scikit-learn asks for, in its words."""
    array: NDArray[Any] = check_array(
        X,
        dtype=np.float64,
        allow_nd=True,
        ensure_all_finite=False,
        ensure_min_features=MIN_LENGTH if reset else 1,
        estimator=estimator,
    )
    length = getattr(estimator, "n_features_in_", None)
    if not reset and length and array.ndim == 2 and array.shape[1] != length:
        transposed = array.shape == (length, estimator._n_series_in)
        if transposed or array.shape[1] < MIN_LENGTH:
            raise InputError(
                f"X has {array.shape[1]} features, but {type(estimator).__name__} is expecting"
                f" {length} features as input. X looks transposed: each row must be a series."
                " If it is right, pass list(X)"
            )
    return array

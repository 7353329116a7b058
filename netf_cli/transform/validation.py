"""What all the estimators share: their tags, and how they take series, labels and seeds."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, assert_all_finite, check_array, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from netf_cli.collection import MIN_LENGTH, Collection
from netf_cli.errors import InputError, as_keyword, spelled
from netf_cli.io.channels import with_channels
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection

INAPPLICABLE_CHECKS = {
    "check_estimators_nan_inf": "it puts NaN at the start of a row, where it is padding",
}
"""The checks of scikit-learn that cannot hold for series, as `expected_failed_checks`."""

_READING = ("missing", "frequency")


class SeriesEstimator(BaseEstimator):
    """An estimator whose samples are series: of any lengths, with one channel or several."""

    missing: str | None = None
    """What to do with gaps inside a series: "drop" or "interpolate"."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags


def validated_series(estimator: Any, X: Any, *, reset: bool) -> Collection:
    """`X` as a collection. `reset` is true in `fit`; otherwise `X` must suit what was fitted.

    Lengths may differ from those in `fit`. `n_features_in_` is set only when all were equal.
    """
    if not reset:
        check_is_fitted(estimator)
    if _is_plain_array(X):
        X = _checked_array(estimator, X, reset)
    taken = {key: getattr(estimator, key) for key in _READING if hasattr(estimator, key)}
    options = ReadOptions(**taken)

    def spelling(key: str, value: Any) -> str:
        keyword = as_keyword(key, value)
        return keyword if key in taken else f"netf.read(X, {keyword})"

    with spelled(spelling):
        series = as_collection(X, options)
    if reset:
        vars(estimator).pop("n_features_in_", None)
        lengths = series.lengths
        if lengths.min() == lengths.max():
            estimator.n_features_in_ = int(lengths[0])
        estimator.channels_ = series.channels
        estimator._n_series_in = len(series)
        return series
    return with_channels(series, getattr(estimator, "channels_", series.channels))


def validated_labels(y: Any, n_series: int) -> NDArray[Any]:
    """One class for each series, text or number, as it was given."""
    labels: NDArray[Any] = column_or_1d(y, warn=True)
    if len(labels) != n_series:
        raise InputError(f"there are {n_series} series, but {len(labels)} labels")
    for index in np.flatnonzero(pd.isna(labels)):
        raise InputError(f"every series needs a label, but that at position {index} is NaN or None")
    if labels.dtype == object and infer_dtype(labels) in ("integer", "boolean"):
        labels = np.array(labels.tolist())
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

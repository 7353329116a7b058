"""What all the estimators share: their tags, and how they take series, labels and seeds."""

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
from netf_cli.errors import InputError, as_keyword, option, spelled
from netf_cli.io.channels import with_channels
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.spacing import check_spacing
from netf_cli.io.python import as_collection

INAPPLICABLE_CHECKS = {
    "check_estimators_nan_inf": "it puts NaN at the start of a row, where it is padding",
}
"""The checks of scikit-learn that cannot hold for series, as `expected_failed_checks`."""

_READING = ("missing", "frequency")
_RESHAPING = {"resample", "transform", "window"}


class SeriesEstimator(BaseEstimator):
    """An estimator whose samples are series: of any lengths, with one channel or several."""

    missing: str | None = None
    """What to do with gaps inside a series: "drop" or "interpolate"."""

    _read_with: dict[str, Any] | None = None

    def reading_options(self) -> dict[str, Any]:
        """The keywords of `netf.read` under which new series are treated as the fitted ones."""
        return (self._read_with or {}) | _own_options(self)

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
    elif not reset:
        X = _in_fitted_order(estimator, X)
    steps = {} if reset else _steps_due(estimator._read_with, X)
    options = ReadOptions(**steps | _own_options(estimator))

    def spelling(key: str, value: Any) -> str:
        keyword = as_keyword(key, value)
        return (
            keyword if key in _READING and hasattr(estimator, key) else f"netf.read(X, {keyword})"
        )

    with spelled(spelling):
        series = as_collection(X, options)
    if reset:
        _note_columns(estimator, X, series)
        given = X.read_with if isinstance(X, Collection) else None
        estimator._read_with = (given or {}) | _spacing(series.read_with) or None
        estimator.channels_ = series.channels
        estimator._n_series_in = len(series)
        return series
    if get_tags(estimator).requires_fit:
        learned, found = (
            _spacing(one).get("spacing", ()) for one in (estimator._read_with, series.read_with)
        )
        check_spacing(learned, found)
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


def _own_options(estimator: Any) -> dict[str, Any]:
    return {key: value for key in _READING if (value := getattr(estimator, key, None)) is not None}


def _spacing(read_with: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (read_with or {}).items() if key == "spacing"}


def _steps_due(fitted: dict[str, Any] | None, X: Any) -> dict[str, Any]:
    """How the fitted series were prepared, unless `X` has been prepared already."""
    if fitted is None or fitted == _spacing(fitted):
        return {}
    is_dated = not isinstance(X, np.ndarray)
    if isinstance(X, Collection):
        done = X.read_with or {}
        grid = Preparing(resample=done.get("resample")).grid
        if "resample" not in fitted and [str(grid)] == fitted.get("spacing"):  # As was advised.
            done = {key: done[key] for key in done.keys() - {"resample", "aggregate"}}
        if _RESHAPING & done.keys():
            _check_alike(fitted, done)
            return {}
        if not _RESHAPING & fitted.keys():
            return {}
        is_dated = "spacing" in done or (X.stamps is not None and X.stamps.dtype.kind == "M")
    steps = {key: fitted[key] for key in (*Preparing.declarations(), "time_zone") if key in fitted}
    if not is_dated:  # Such series can only be meant as they are, with respect to the calendar.
        prepared = Preparing(**{key: steps[key] for key in steps.keys() - {"time_zone"}})
        calendar = ["resample", "aggregate"] * bool(prepared.grid) + ["window", "step"] * bool(
            prepared.period
        )
        steps = {key: steps[key] for key in steps.keys() - {*calendar}}
    return steps


def _check_alike(fitted: dict[str, Any], done: dict[str, Any]) -> None:
    for key in ("resample", "aggregate", "transform"):
        if fitted.get(key) != done.get(key):
            ours, theirs = (
                option(key, ",".join(value) if isinstance(value, list) else value)
                if value
                else f"no {key}"
                for value in (fitted.get(key), done.get(key))
            )
            raise InputError(
                f"the model learned from series prepared with {ours}, but these have {theirs};"
                " given raw series, it prepares them itself"
            )


def _note_columns(estimator: Any, X: Any, series: Collection) -> None:
    for name in ("n_features_in_", "feature_names_in_"):
        vars(estimator).pop(name, None)
    if np.ptp(series.lengths) == 0:
        estimator.n_features_in_ = int(series.lengths[0])
    names = list(getattr(X, "columns", ()))
    if names and (all(isinstance(name, str) for name in names) or _numbered(names)):
        estimator.feature_names_in_ = np.array([*map(str, names)], object)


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

"""How a model takes series: new ones are read and prepared as those that it learned from."""

from typing import Any

import numpy as np

from netf_cli.collection import Collection
from netf_cli.errors import InputError, as_keyword, option, spelled
from netf_cli.io.channels import with_channels
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.spacing import check_spacing, grid_of, shared_step
from netf_cli.io.python import as_collection

_READING = ("missing", "frequency")
_RESHAPING = {"resample", "transform", "window"}
_COLUMNS = ("id_column", "time_column", "value_columns")
_ROLES = (*_COLUMNS, "layout", "label_column", "group_column", "missing_marks", "pinned")


class SeriesModel:
    """The part of `SeriesEstimator` that needs no scikit-learn, which is slow to import."""

    missing: str | None = None
    """What to do with gaps inside a series: "drop" or "interpolate"."""

    _read_with: dict[str, Any] | None = None

    def reading_options(self) -> dict[str, Any]:
        """The keywords of `netf.read` under which new series are treated as the fitted ones."""
        return (self._read_with or {}) | _own_options(self)

    def _checked(self, X: Any, reset: bool) -> Any:
        """`X` as it is to be read."""
        return X

    def _note(self, X: Any, series: Collection) -> None:
        """Keep what `_checked` will need to know of the fitted series."""

    def _learns(self) -> bool:
        return True


def validated_series(estimator: Any, X: Any, *, reset: bool) -> Collection:
    """`X` as a collection. `reset` is true in `fit`; otherwise `X` must suit what was fitted.

    Lengths may differ from those in `fit`.
    """
    X = estimator._checked(X, reset)
    steps = {} if reset else _roles(estimator._read_with, X) | _steps_due(estimator._read_with, X)
    options = ReadOptions(**steps | _own_options(estimator))

    def spelling(key: str, value: Any) -> str:
        keyword = as_keyword(key, value)
        return (
            keyword if key in _READING and hasattr(estimator, key) else f"netf.read(X, {keyword})"
        )

    with spelled(spelling):
        series = as_collection(X, options)
    if reset:
        estimator._note(X, series)
        given = X.read_with if isinstance(X, Collection) else None
        estimator._read_with = (given or {}) | _spacing(series.read_with) or None
        estimator.channels_ = series.channels
        estimator._n_series_in = len(series)
        return series
    if estimator._learns():
        learned, found = (
            _spacing(one).get("spacing", ()) for one in (estimator._read_with, series.read_with)
        )
        check_spacing(learned, found)
    return with_channels(series, getattr(estimator, "channels_", series.channels))


def _own_options(estimator: Any) -> dict[str, Any]:
    return {key: value for key in _READING if (value := getattr(estimator, key, None)) is not None}


def _spacing(read_with: dict[str, Any] | None) -> dict[str, Any]:
    return {key: value for key, value in (read_with or {}).items() if key == "spacing"}


def _roles(fitted: dict[str, Any] | None, X: Any) -> dict[str, Any]:
    """The roles that the fitted table's columns had, if `X` is a table with those columns."""
    roles = {key: value for key, value in (fitted or {}).items() if key in _ROLES}
    # The channels of one series need no id. A lone column of values may be in any layout.
    needed = _COLUMNS[1:] if roles.get("value_columns", ())[1:] else _COLUMNS
    named = {name for key in needed for name in roles.get(key, ())}
    return roles if named and named <= {*map(str, getattr(X, "columns", ()))} else {}


def _steps_due(fitted: dict[str, Any] | None, X: Any) -> dict[str, Any]:
    """How the fitted series were prepared, unless `X` has been prepared already."""
    if fitted is None or fitted == _spacing(fitted):
        return {}
    is_dated = not isinstance(X, np.ndarray)
    if isinstance(X, Collection):
        done = X.read_with or {}
        grid = Preparing(resample=done.get("resample")).grid
        step = shared_step(fitted.get("spacing", ()))
        if "resample" not in fitted and step and str(grid) == grid_of(step):  # As was advised.
            done = {key: done[key] for key in done.keys() - {"resample", "aggregate"}}
        if _RESHAPING & done.keys():
            _check_alike(fitted, done)
            return {}
        if not _RESHAPING & fitted.keys():
            return {}
        is_dated = "spacing" in done or X.stamps is not None  # Numbers may be Unix times.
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

"""Cross-validation: each series is predicted by a model that learned nothing of its unit."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netf_cli import progress
from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.holdout.folds import SERIES, STRETCHES, Units, assign_folds, teachers, units_of

FOLDS = 5
REFITS_UP_TO = 50
"""To leave out each of more lone series, the estimator's own shortcut is taken."""

Learner = Callable[[Collection], Any]
"""Labelled series -> a fitted `Predictor`."""


class Untestable(InputError):
    """There are too few independent units for any honest score."""


class Validation(NamedTuple):
    answers: pd.DataFrame
    """The models' `predictions`, a row for each series."""
    units: Units
    held_out: str
    """In words."""
    view_weights: dict[str, float]


def cross_validate(
    learn: Learner, series: Collection, is_class: bool, n_folds: int | None, seed: int
) -> Validation:
    """With `n_folds` None, each unit is a fold."""
    labels = np.asarray(series.labels)
    classes = pd.factorize(labels, sort=True)[0] if is_class else None
    units = units_of(series, classes)
    _check(series, units, classes)
    count = n_folds or (max(units.size, FOLDS) if units.is_time else units.size)
    folds = assign_folds(units, labels if classes is None else classes, is_class, count, seed)
    tables, weights = [], []
    for fold, taught in enumerate(teachers(series, units, folds, classes)):
        progress.report("Folds", fold, folds.max() + 1)
        if taught.sum() < 2:
            raise Untestable(f"{series.source}: too few series are left when a fold is held out")
        model, held = learn(series.take(taught)), np.flatnonzero(folds == fold)
        tables.append(model.predictions(series.take(held)).set_axis(held).assign(fold=fold))
        weights.append(getattr(model, "view_weights_", {}))
    progress.report("Folds", len(tables), len(tables))
    answers = pd.concat(tables).sort_index()
    # A model that never saw a class gives it no chance.
    answers = answers.fillna(dict.fromkeys(answers.filter(regex="^p_"), 0.0))
    how = "leave-one-out" if len(tables) == units.size else f"{len(tables)}-fold cross-validation"
    return Validation(answers, units, _in_words(how, units), pd.DataFrame(weights).mean().to_dict())


def leave_one_out(
    learn: Learner, series: Collection, is_class: bool, seed: int, is_exact: bool
) -> Validation:
    """`is_exact` says that the estimator's shortcut equals fitting anew for each series."""
    if series.groups() is not None or not (is_exact or len(series) > REFITS_UP_TO):
        return cross_validate(learn, series, is_class, None, seed)
    units, model = units_of(series), learn(series)
    how = "leave-one-out" + ", by formula from one fit" * (not is_exact)
    answers = model.left_out_predictions(series)
    return Validation(answers, units, _in_words(how, units), getattr(model, "view_weights_", {}))


def _check(series: Collection, units: Units, classes: Any) -> None:
    if classes is None or units.is_time:
        return
    if len(set(zip(units.codes, classes, strict=True))) == classes.max() + 1:
        one = units.noun.removesuffix("s") if units.noun != SERIES else SERIES
        raise Untestable(
            f"{series.source}: each class has only one {one}, so none can be held out and still"
            " be learned; an honest error needs two or more of a class"
        )


def _in_words(how: str, units: Units) -> str:
    if units.is_time:
        return f"{how}, holding out {STRETCHES} and the windows that overlap them"
    whole = "" if units.noun == SERIES else "whole "
    return f"{how}, holding out {whole}{units.noun} ({units.size:,} in all)"

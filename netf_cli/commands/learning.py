"""What `netf classify` and `netf regress` share: which series teach, and which are predicted."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Ints
from netf_cli.commands.config import READING, Config
from netf_cli.commands.inputs import opened, opened_alike, understood
from netf_cli.commands.outputs import Result, check_folder, destination
from netf_cli.commands.running import computing
from netf_cli.commands.saving import check_save
from netf_cli.errors import InputError, option
from netf_cli.holdout.folds import units_of
from netf_cli.holdout.validation import FOLDS, Learner, Untestable, cross_validate, leave_one_out

KEYS = ("input", *READING, "predict", "folds", "leave_one_out", "save", "report")


class Task(NamedTuple):
    result: Result
    is_class: bool
    checked: Callable[[Collection], Collection]
    """Refuses labels that are not of the task's kind; may convert them."""
    learn: Learner
    leaves_out_exactly: bool = False


class Trial(NamedTuple):
    """Series that were predicted, by models that had not seen them."""

    asked: Collection
    answers: pd.DataFrame
    """The estimator's `predictions`, with `label` where any is known."""
    units: Ints
    held_out: str
    view_weights: dict[str, float]
    model: Any
    """Fitted to all the series that teach; None if there was no need."""

    @property
    def judged(self) -> tuple[pd.DataFrame, Ints]:
        """The answers that have a label, and their units."""
        known = self.answers.get("label", pd.Series(np.nan, self.answers.index)).notna()
        return self.answers[known], self.units[known]

    def unfamiliar_line(self) -> Iterator[str]:
        if count := self.answers.unfamiliar.sum():
            yield unfamiliar_line(count, len(self.answers))


def unfamiliar_line(count: int, total: int) -> str:
    return f"Unfamiliar: {count:,} of {total:,} series are unlike all that were learned from"


def trial(config: Config, task: Task) -> Generator[str, None, Trial]:
    """Read the inputs, learn and predict. Yields the lines on what was read."""
    _check_options(config)
    out, reading = destination(config, task.result.command), opened(config, needs_groups=True)
    rule = config.window_label or ("commonest" if task.is_class else "mean")
    reading.options = replace(reading.options, window_label=rule)
    check_folder(out, config, reading.paths, task.result)
    check_save(config, reading.paths)
    series = reading.collection()
    yield from understood(reading)
    if series.windows and series.labels is not None and pd.isna(series.labels).all():
        raise series.error(
            "most rows of every window have a blank label; if a label is written only where it"
            " changes, fill it down"
        )
    if series.labels is None or not (labelled := pd.notna(series.labels)).any():
        raise series.error("there are no labels to learn from; name them with --label-column")
    series = task.checked(series)

    validating = config.leave_one_out or config.folds
    teaching = (
        labelled
        if series.is_test is None or validating or config.predict
        else labelled & ~series.is_test
    )
    known, asked = series.take(teaching if teaching.any() else labelled), None
    if config.predict:
        reading = opened_alike(config.predict, series.read_with, config)
        reading.spell_labels_as(np.asarray(known.labels).tolist())
        check_folder(out, config, reading.paths, task.result)
        check_save(config, reading.paths)
        asked, held_out = reading.collection(), config.predict
        yield from understood(reading)
    elif teaching.any() and not teaching.all() and not validating:
        asked = series.take(~teaching)
        held_out = "those without a label" if series.is_test is None else "the TEST part"
        yield from _shared_groups(known, asked)
        if series.is_test is None:
            yield f"Some series have no label, and are predicted; --folds {FOLDS} scores the others"

    with computing(config):
        if asked is None:
            return _validated(config, task, known)
        model = task.learn(known)
        answers = _labelled(model.predictions(asked), asked)
    held_out = f"learned from {len(known):,} series and predicted {len(asked):,} ({held_out})"
    weights = getattr(model, "view_weights_", {})
    return Trial(asked, answers, units_of(asked).codes, held_out, weights, model)


def _check_options(config: Config) -> None:
    if config.input is None:
        raise InputError("there is nothing to learn from without INPUT")
    ways = [key for key in ("predict", "leave_one_out", "folds") if getattr(config, key)]
    if len(ways) > 1:
        first, second = map(option, ways[:2])
        raise InputError(f"{first} and {second} exclude each other")


def _validated(config: Config, task: Task, known: Collection) -> Trial:
    try:
        if config.leave_one_out:
            found = leave_one_out(
                task.learn, known, task.is_class, config.seed, task.leaves_out_exactly
            )
        else:
            found = cross_validate(
                task.learn, known, task.is_class, config.folds or FOLDS, config.seed
            )
    except Untestable as problem:
        raise InputError(f"{problem}. --predict FILE learns without a test") from None
    model = task.learn(known) if config.save else None
    held_out = f"predicted each of {len(known):,} series by {found.held_out}"
    answers = _labelled(found.answers, known)
    return Trial(known, answers, found.units.codes, held_out, found.view_weights, model)


def _labelled(answers: pd.DataFrame, series: Collection) -> pd.DataFrame:
    if series.labels is not None and pd.notna(series.labels).any():
        answers.insert(list(answers).index("predicted"), "label", series.labels)
    return answers


def _shared_groups(known: Collection, asked: Collection) -> Iterator[str]:
    if known.group is None or asked.is_test is None:
        return
    if count := len({*pd.Series(known.group).dropna()} & {*np.asarray(asked.group)}):
        yield (
            f"TRAIN and TEST share {count:,} group(s), so the score is not that of new groups;"
            f" --folds {FOLDS} holds out whole groups"
        )


def feature_model(kind: Any, config: Config) -> Any:
    """The default classifier or regressor, on the sets of `--set` if that is given."""
    sets = {"sets": config.set, "settings": dict(config.tuning)} if config.given("set") else {}
    return kind(random_state=config.seed, n_jobs=config.jobs, **sets)

"""`netf classify`: which series teach, which are predicted, and how well."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats
from netf_cli.commands import experiment
from netf_cli.commands.config import COMPUTING, DISTANCE, READING, Config
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import (
    CLASSIFY_FILES,
    check_folder,
    destination,
    result_folder,
)
from netf_cli.commands.running import computing, distance_keys, plain_features, using, view_line
from netf_cli.errors import InputError
from netf_cli.io.reading import Reading
from netf_cli.io.writing import write_table
from netf_cli.report.tallies import in_reading_order, label_texts

_SHARED = ("input", *READING, *COMPUTING, "predict", "leave_one_out", "report")
_NEIGHBORS = (*DISTANCE, "neighbors")
_MOST_CLASSES_PRINTED = 60


class _Answers(NamedTuple):
    labels: NDArray[Any]
    probabilities: pd.DataFrame | None = None
    """(series, classes)."""
    view_weights: dict[str, float] | None = None

    @property
    def confidence(self) -> Floats | None:
        return None if self.probabilities is None else self.probabilities.to_numpy().max(axis=1)


def run(config: Config) -> Iterator[str]:
    if config.experiment or config.evaluation:
        return experiment.run(config)
    if config.input is None and not config.predict:
        return experiment.classify_paper_sets(config, _NEIGHBORS)
    return _classify(config)


def _classify(config: Config) -> Iterator[str]:
    if config.input is None:
        raise InputError("--predict has nothing to learn from without INPUT")
    if config.leave_one_out and config.predict:
        raise InputError("--predict and --leave-one-out exclude each other")
    keys, what = [*_SHARED], "netf classify"
    if config.given(*_NEIGHBORS):
        keys, what = [*keys, *distance_keys(config), "neighbors"], f"{what} --dist {config.dist}"
    config = yield from using(config, keys, what)
    out = destination(config, "classify")
    reading = opened(config)
    check_folder(out, config, reading.paths)
    series = reading.collection()
    yield from understood(reading)

    known, asked, purpose = _split(series, config)
    if config.predict:
        reading, asked = _to_predict(config.predict, config, known)
        check_folder(out, config, reading.paths)
        yield from understood(reading)
    with computing(config):
        answers = _predict(known, asked, config)

    asked = known if asked is None else asked
    pairs = pd.DataFrame({"label": label_texts(asked), "predicted": answers.labels.astype(str)})
    pairs = pairs.dropna()
    with result_folder(out, config, CLASSIFY_FILES) as folder:
        for name, table in _tables(asked, answers, pairs):
            write_table(table, folder / name)
        if config.report:
            from netf_cli.report.classes import write_class_report

            write_class_report(
                folder / "report.html",
                asked,
                answers.labels,
                *plain_features(asked),
                config.settings(),
                answers.confidence,
                answers.view_weights,
            )
    method = (
        f"{config.neighbors}-NN with {config.dist}, rho {config.rho:g},"
        if config.given(*_NEIGHBORS)
        else "Feature classifier"
    )
    yield f"{method} learned from {len(known):,} series and predicted {len(asked):,} ({purpose})"
    if answers.view_weights:
        yield view_line(answers.view_weights)
    if len(pairs):
        yield from _marks(pairs)
    yield f"Wrote {out}"


def _split(series: Collection, config: Config) -> tuple[Collection, Collection | None, str]:
    """The series to learn from; those to predict, None for leave-one-out; and what they are."""
    if series.labels is None or not (labelled := pd.notna(series.labels)).any():
        raise series.error("there are no labels to learn from; name them with --label-column")
    if config.predict or config.leave_one_out:
        known = labelled
    else:
        known = labelled if series.is_test is None else labelled & ~series.is_test
        if known.any() and not known.all():
            purpose = "those without a label" if series.is_test is None else "the TEST part"
            return series.take(known), series.take(~known), purpose
    if labelled.sum() < 2 and not config.predict:
        raise series.error("leave-one-out needs two labelled series or more")
    return series.take(labelled), None, config.predict or "each from all the others"


def _to_predict(source: str, config: Config, known: Collection) -> tuple[Reading, Collection]:
    """Read `source` as INPUT was read, except that it may lack the column of labels."""
    reading, options = opened(config, source), config.reading
    if options.label_column is not None:
        with suppress(InputError):  # Any fault but the labels' comes up again below.
            asked = reading.collection()
            # A column chosen by its number is always there, but may hold each first value.
            if not options.label_column.isdigit() or set(asked.lengths + 1) != set(known.lengths):
                return reading, asked
    reading.options = replace(options, label_column=None)
    return reading, reading.collection()


def _predict(known: Collection, asked: Collection | None, config: Config) -> _Answers:
    # Numbered classes, since scikit-learn takes labels such as 0.5 for a regression's targets.
    numbers, classes = pd.factorize(known.labels, sort=True)
    if config.given(*_NEIGHBORS):
        from netf_cli.classify.neighbors import NearestNeighborClassifier

        nearest = NearestNeighborClassifier(
            config.dist, config.rho, config.neighbors, config.dtw_window, config.band, config.jobs
        ).fit(known, numbers)
        return _Answers(
            classes[nearest.leave_one_out() if asked is None else nearest.predict(asked)]
        )

    from netf_cli.classify.feature_classifier import FeatureClassifier

    model = FeatureClassifier(random_state=config.seed, n_jobs=config.jobs).fit(known, numbers)
    if asked is None:
        return _Answers(classes[model.leave_one_out()], None, model.view_weights_)
    chances = pd.DataFrame(model.predict_proba(asked), columns=[f"p_{name}" for name in classes])
    return _Answers(classes[chances.to_numpy().argmax(axis=1)], chances, model.view_weights_)


def _tables(
    asked: Collection, answers: _Answers, pairs: pd.DataFrame
) -> Iterator[tuple[str, pd.DataFrame]]:
    ids = pd.DataFrame({"id": asked.ids})
    truth = {"label": asked.labels} if len(pairs) else {}
    yield "predictions.csv", ids.assign(**truth, predicted=answers.labels)
    if answers.probabilities is not None:
        yield "probabilities.csv", ids.join(answers.probabilities)
    if len(pairs):
        yield "scores.csv", pd.DataFrame({"error": [(pairs.label != pairs.predicted).mean()]})
        yield "confusion.csv", pairs.value_counts().sort_index().reset_index()


def _marks(pairs: pd.DataFrame) -> Iterator[str]:
    wrong = pairs.label != pairs.predicted
    yield f"Error {wrong.mean():.3f} ({wrong.sum():,} of {len(pairs):,} wrong)"
    names = in_reading_order([*pairs.label.unique(), *pairs.predicted.unique()])
    if len(names) > _MOST_CLASSES_PRINTED:
        yield f"The confusion table of {len(names):,} classes is in confusion.csv"
        return
    table = pd.crosstab(pairs.label, pairs.predicted).reindex(names, columns=names, fill_value=0)
    yield "Confusion table (rows: labels, columns: predictions)"
    yield table.rename_axis(index=None, columns=None).to_string()

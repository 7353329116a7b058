"""`netf classify`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from netf_cli.collection import Collection
from netf_cli.commands import experiment
from netf_cli.commands.config import DISTANCE, Config
from netf_cli.commands.learning import KEYS, Task, Trial, feature_model, trial
from netf_cli.commands.outputs import Result, destination, result_folder
from netf_cli.commands.running import distance_keys, plain_features, using, view_line
from netf_cli.commands.saving import saving, wrote
from netf_cli.features.columns import settings_of
from netf_cli.holdout.labels import are_measurements
from netf_cli.holdout.scores import class_scores, recalls, roc
from netf_cli.io.writing import write_table
from netf_cli.report.tallies import in_reading_order

_NEIGHBORS = (*DISTANCE, "neighbors")
_TABLES = ("predictions", "probabilities", "scores", "confusion", "recall", "roc")
_RESULT = Result("classify", ("report.html", *(f"{name}.csv" for name in _TABLES)))
_MOST_CLASSES_PRINTED = 60


def run(config: Config) -> Iterator[str]:
    if config.experiment or config.evaluation:
        return experiment.run(config)
    if config.input is None and not (config.predict or config.save):
        return experiment.classify_paper_sets(config, _NEIGHBORS)
    return _classify(config)


def _classify(config: Config) -> Iterator[str]:
    if by_neighbors := bool(config.given(*_NEIGHBORS)):
        keys, what = [*distance_keys(config), "neighbors"], f"netf classify --dist {config.dist}"
        method = f"{config.neighbors}-NN with {config.dist}, rho {config.rho:g},"
    else:
        keys, what, method = config.given("set"), "netf classify", "Feature classifier"
    tuning = settings_of(config.set) if "set" in keys else ()
    config = yield from using(config, (*KEYS, "classes", *keys), what, tuning)
    task = Task(_RESULT, True, partial(_checked, config), partial(_learn, config), by_neighbors)
    found = yield from trial(config, task)

    out, (tables, scores) = destination(config, "classify"), _tables(found)
    with saving(found.model, config), result_folder(out, config, _RESULT) as folder:
        for name, table in tables.items():
            write_table(table, folder / f"{name}.csv")
        if config.report:
            from netf_cli.report.classes import write_class_report
            from netf_cli.report.trials import Verdict

            verdict = Verdict(
                found.answers, scores, f"{method} {found.held_out}", found.view_weights
            )
            described = plain_features(found.asked)
            path, curve = folder / "report.html", tables.get("roc")
            write_class_report(path, found.asked, verdict, *described, config.settings(), curve)
    yield f"{method} {found.held_out}"
    if found.view_weights:
        yield view_line(found.view_weights)
    yield from found.unfamiliar_line()
    if scores:
        yield from _marks(tables["confusion"], scores)
    yield wrote(out, config)


def _checked(config: Config, series: Collection) -> Collection:
    labels = pd.Series(series.labels).dropna()
    if labels.nunique() == 1:
        raise series.error(
            f"every label is {str(labels.iloc[0])!r}, so there is nothing to tell apart;"
            " netf outliers --normal finds series that are unlike these"
        )
    if not config.classes and are_measurements(series):
        raise series.error(
            f"the labels look like measurements, with {labels.nunique():,} different numbers;"
            " netf regress predicts those, or --classes takes each for a class"
        )
    return series


def _learn(config: Config, known: Collection) -> Any:
    if config.given(*_NEIGHBORS):
        # Only a public estimator can be saved. Its base predicts alike, and spares scikit-learn.
        if config.save:
            from netf_cli.classify.neighbors import NearestNeighborClassifier as Vote
        else:
            from netf_cli.classify.neighbor_vote import NeighborVote as Vote  # type: ignore[assignment]

        space = config.dist, config.rho, config.neighbors, config.dtw_window, config.band
        model: Any = Vote(*space, config.jobs)
    else:
        from netf_cli.classify.feature_classifier import FeatureClassifier

        model = feature_model(FeatureClassifier, config)
    # Numbered classes, since scikit-learn takes labels such as 0.5 for a regression's targets.
    numbers, classes = pd.factorize(known.labels, sort=True)
    model.fit(known, numbers).classes_ = classes
    return model


def _tables(found: Trial) -> tuple[dict[str, pd.DataFrame], dict[str, float]]:
    chances = found.answers.filter(regex="^p_")
    tables = {
        "predictions": found.answers.drop(columns=chances.columns),
        "probabilities": found.asked.id_table().join(chances),
    }
    judged, units = found.judged
    if judged.empty:
        return tables, {}
    pairs = pd.DataFrame({name: judged[name].map(str) for name in ("label", "predicted")})
    scores = class_scores(pairs, units)
    names = in_reading_order(pairs.label.unique())
    if len(names) == 2 and {*chances} == {f"p_{name}" for name in names}:
        tables["roc"], scores["auc"] = roc(pairs.label == names[1], judged[f"p_{names[1]}"])
    tables["scores"] = pd.DataFrame([scores])
    tables["recall"] = recalls(pairs)
    tables["confusion"] = pairs.value_counts().sort_index().reset_index()
    return tables, scores


def _marks(confusion: pd.DataFrame, scores: dict[str, float]) -> Iterator[str]:
    wrong, total = (
        confusion["count"][confusion.label != confusion.predicted].sum(),
        confusion["count"].sum(),
    )
    yield (
        "Error {error:.3f} ({0:,} of {1:,} wrong), 95% interval {error_low:.3f} to"
        " {error_high:.3f}; always guessing the largest class gives {guess_error:.3f}"
    ).format(wrong, total, **scores)
    area = f"; area under the ROC curve {scores['auc']:.3f}" if "auc" in scores else ""
    yield f"Balanced accuracy {scores['balanced_accuracy']:.3f}{area}"
    names = in_reading_order([*confusion.label, *confusion.predicted])
    if len(names) > _MOST_CLASSES_PRINTED:
        yield f"The {len(names):,} classes are in confusion.csv and recall.csv"
        return
    table = confusion.pivot(index="label", columns="predicted", values="count")
    table = table.reindex(names, columns=names).fillna(0).astype(int)
    shares = pd.Series(table.to_numpy().diagonal() / table.sum(axis=1))
    table.insert(len(names), "recall", shares, allow_duplicates=True)
    yield "Confusion table (rows: labels, columns: predictions)"
    yield table.rename_axis(index=None, columns=None).to_string(na_rep="", float_format="%.2f")

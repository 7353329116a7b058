"""Score the defaults on the data sets of a config, and write the tables."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from netf_cli import progress
from netf_cli.classify.feature_classifier import FeatureClassifier
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.series_clusterer import SeriesClusterer
from netf_cli.collection import Collection
from netf_cli.datasets import MissingData, load
from netf_cli.errors import InputError
from netf_cli.experiments.evaluation.ablation import classification_trials, clustering_trials
from netf_cli.experiments.evaluation.spec import Ablation, Evaluation
from netf_cli.experiments.evaluation.summary import ablation_means, against_peers
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.cache import caching
from netf_cli.files import shipped
from netf_cli.io.options import ReadOptions
from netf_cli.io.writing import write_table
from netf_cli.transform.views import repeatable_algebra

Row = dict[str, Any]

_PEERS = {
    "clustering": ("published", "peer_clustering_ari.csv"),
    "classification": ("peers", "classification_accuracy.csv"),
}
_DECIMALS = {"netf": 4, "netf_mean": 4, "peer_mean": 4, "score": 4, "seconds": 2}


@caching(enabled=False)  # The tables hold times.
def run_evaluation(evaluation: Evaluation, protocol: Protocol, folder: Path) -> list[str]:
    """Write the tables that docs/defaults.md describes. Returns the lines to print."""
    groups, ablation = evaluation.groups, evaluation.ablation
    wanted = [{"dataset": name, "group": group} for group in groups for name in groups[group]]
    scores: list[Row] = []
    trials: list[Row] = []
    missing = []
    _compile()
    for done, place in enumerate(wanted):
        progress.report("Data sets", done, len(wanted))
        try:
            series = load(place["dataset"], ReadOptions(missing="interpolate"))
        except MissingData as absence:
            missing.append(f"Missing: {absence}")
            continue
        if series.labels is None:
            raise series.error("there are no labels to score against")
        scores += [place | row for row in _scores(series, protocol)]
        trials += [place | row for row in _trials(series, ablation, protocol)] if ablation else []
    progress.report("Data sets", len(wanted), len(wanted))
    if not scores:
        raise InputError(f"none of the data sets could be had. {missing[0]}")
    tables, lines = _score_tables(pd.DataFrame(scores))
    if trials:
        tables["ablation_by_set"] = pd.DataFrame(trials)
        tables["ablation"] = ablation_means(tables["ablation_by_set"]).round(4)
    for name, table in tables.items():
        write_table(table.round(_DECIMALS), folder / f"{name}.csv")
    return missing + lines


def _compile() -> None:
    """So that the first data set's time does not include compilation."""
    SeriesClusterer(2).fit(np.random.default_rng(0).random((10, 20)))


def _scores(series: Collection, protocol: Protocol) -> Iterator[Row]:
    k = pd.Series(series.labels).nunique()
    size = {"series": len(series), "length": int(series.lengths.max()), "classes": k}
    start = perf_counter()
    clusters = SeriesClusterer(k, protocol.seed, protocol.jobs).fit_predict(series)
    seconds, ari = perf_counter() - start, agreement(series.labels, clusters)["ari"]
    yield size | {"task": "clustering", "seconds": seconds, "netf": ari}
    if series.is_test is not None:
        train, test = series.take(~series.is_test), series.take(series.is_test)
        start = perf_counter()
        model = FeatureClassifier(protocol.seed, protocol.jobs).fit(train, train.labels)
        accuracy = model.score(test, test.labels)
        yield size | {"task": "classification", "seconds": perf_counter() - start, "netf": accuracy}


def _trials(series: Collection, ablation: Ablation, protocol: Protocol) -> list[Row]:
    def sample(part: Collection) -> Collection:
        rows = np.random.default_rng(protocol.seed).permutation(len(part))[: ablation.series]
        return part.take(np.sort(rows))

    settings = protocol.seed, protocol.jobs
    tasks = {"clustering": clustering_trials(sample(series), ablation.candidates, *settings)}
    if series.is_test is not None:
        train, test = (sample(series.take(series.is_test == side)) for side in (False, True))
        tasks["classification"] = classification_trials(train, test, *settings)
    with repeatable_algebra():
        return [{"task": task, **trial._asdict()} for task in tasks for trial in tasks[task]]


def _score_tables(scores: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], list[str]]:
    tables, contests, lines = {}, {}, []
    for task, ours in scores.groupby("task", sort=False):
        peers = pd.read_csv(shipped("data", *_PEERS[task]), index_col="dataset")
        tables[task] = ours.drop(columns="task").join(peers, on="dataset")
        contests[task] = against_peers(tables[task], list(peers.columns))
        lines.append(
            f"{task.capitalize()} of {len(ours)} data set(s) in {ours['seconds'].sum():.0f} s:"
            f" mean {'ARI' if task == 'clustering' else 'accuracy'} {ours['netf'].mean():.3f}"
        )
        lines += [
            f"  {row.group}: {row.netf_mean:.3f} against {row.peer_mean:.3f} for {row.peer},"
            f" {row.wins} wins and {row.losses} losses, p = {row.p_value}"
            for row in contests[task].itertuples()
        ]
    tables["summary"] = pd.concat(contests, names=["task"]).reset_index("task")
    return tables, lines

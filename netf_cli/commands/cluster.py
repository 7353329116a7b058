"""`netf cluster`, by any of its three methods."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.cluster.result import Clustering, check_k
from netf_cli.collection import Collection
from netf_cli.commands import experiment
from netf_cli.commands.config import DISTANCE, READING, Config
from netf_cli.commands.feature_file import TABLE_KEYS, FeatureFile, HoldsFeatures
from netf_cli.commands.inputs import opened, understood
from netf_cli.commands.outputs import (
    Result,
    check_folder,
    destination,
    result_folder,
)
from netf_cli.commands.running import computing, distance_keys, plain_features, using, view_line
from netf_cli.commands.saving import check_save, saving, wrote
from netf_cli.errors import InputError, option
from netf_cli.features.columns import meanings, set_names, settings_of
from netf_cli.features.extract import feature_batches
from netf_cli.features.feature_set import ZSCORE
from netf_cli.io.reading import Reading
from netf_cli.io.writing import write_table

RESULT = Result(
    "cluster", ("report.html", "scores.csv", "assignments.csv", "confidence.csv", "k_scores.csv")
)

_SHARED = ("input", "method", "k", "report")
_SEARCH = ("starts", "repetitions")
_SCORES = {"ari": "ARI", "nmi": "NMI", "silhouette": "silhouette"}


def run(config: Config) -> Iterator[str]:
    if config.experiment or config.evaluation:
        return experiment.run(config)
    for_series = _with_method(config, "views")
    keys, reading = _method_keys(for_series), opened(config)
    check_folder(destination(config, "cluster"), config, reading.paths, RESULT)
    check_save(config, reading.paths)
    try:
        series = reading.collection()
    except HoldsFeatures as found:
        return _cluster_feature_file(_with_method(config, "paper"), found.table)
    return _cluster_series(for_series, keys, reading, series)


def _cluster_series(
    config: Config, keys: list[str], reading: Reading, series: Collection
) -> Iterator[str]:
    what = f"netf cluster --method {config.method}"
    tuning = settings_of(config.set) if config.method == "paper" else (ZSCORE,)
    config = yield from using(config, (*_SHARED, "save", *READING, *keys), what, tuning)
    yield from understood(reading)

    k, described = _wanted_k(config, series), None
    with computing(config):
        if config.method == "paper":
            sets = set_names(config.set)
            refused: list[str] = []
            series, features = _features(series, sets, config, refused)
            yield from (f"Skipped {reason}" for reason in refused)
            found = _by_features(series, features, config)
            if config.save:
                found = replace(found, model=_feature_model(series, found.k, config))
            described = features, meanings(sets, series.channels)
        elif config.method == "kmeans":
            found = _by_distance(series, k, config)
        else:
            from netf_cli.cluster.series_clusterer import cluster_series

            found = cluster_series(series, k, config.seed, config.jobs, config.tuning["zscore"])
    yield from _deliver(series, found, described, config)


def _cluster_feature_file(config: Config, table: FeatureFile) -> Iterator[str]:
    features, words, profiles = table
    name = profiles.source
    if config.method != "paper":
        raise InputError(f"{name} holds features, but --method {config.method} needs series")
    if config.save:
        raise InputError(
            f"{name} holds features, but {option('save')} needs the series that they came from:"
            f" cluster those with {option('set')}"
        )
    keys = (*_SHARED, *_SEARCH, *TABLE_KEYS)
    config = yield from using(config, keys, "a table of features")
    yield f"{name}: a table of {features.shape[1]:,} features of {len(features):,} series"
    found = _by_features(profiles, features, config)
    found.notes.append(
        "The input holds no series, so the report draws each row of scaled features."
    )
    yield from _deliver(profiles, found, (features, words), config, has_times=False)


def _deliver(
    series: Collection,
    found: Clustering,
    described: tuple[pd.DataFrame, dict[str, str]] | None,
    config: Config,
    has_times: bool = True,
) -> Iterator[str]:
    out = destination(config, "cluster")
    with saving(found.model, config), result_folder(out, config, RESULT) as folder:
        for name, table in _tables(series, found):
            write_table(table, folder / name)
        if config.report:
            from netf_cli.report.clusters import write_cluster_report

            features, words = described or plain_features(series)
            settings = config.settings()
            drawn = series if has_times else replace(series, windows=None)
            write_cluster_report(folder / "report.html", drawn, found, features, words, settings)
    yield from _lines(found, config, _wanted_k(config, series))
    yield wrote(out, config)


def _with_method(config: Config, default: str) -> Config:
    """The config with its method spelt out: the one asked for, or the one its options imply."""
    for_paper = config.given("set", *sorted(config.tuning.keys() - {"zscore"}), "repetitions")
    for_kmeans = config.given(*DISTANCE)
    if for_paper and for_kmeans and not config.method:
        paper, kmeans = option(for_paper[0]), option(for_kmeans[0])
        raise InputError(
            f"{paper} is for --method paper, but {kmeans} is for --method kmeans; choose a method"
        )
    method = config.method or ("paper" if for_paper else "kmeans" if for_kmeans else default)
    return replace(config, method=method)  # type: ignore[arg-type]


def _method_keys(config: Config) -> list[str]:
    if config.method == "paper":
        return ["set", *_SEARCH]
    return [*distance_keys(config), "starts"] if config.method == "kmeans" else []


def _wanted_k(config: Config, series: Collection) -> int | None:
    """None leaves the choice to the method."""
    if isinstance(config.k, int):
        check_k(config.k, len(series), series.source)
        return config.k
    if config.k == "auto" or series.labels is None:
        return None
    classes: int = pd.Series(series.labels).nunique()
    return classes if classes > 1 else None


def _features(
    series: Collection, sets: tuple[str, ...], config: Config, refused: list[str]
) -> tuple[Collection, pd.DataFrame]:
    """The series that have features, and those features."""
    numbered = replace(series, labels=np.arange(len(series)))
    settings, skipped = config.feature_settings, refused if config.skip_bad else None
    (table,) = feature_batches([numbered], sets, settings, config.jobs, skipped)
    if refused:
        series = replace(series.take(table["label"]), left_out=(*series.left_out, *refused))
    return series, table.set_index("id")[list(meanings(sets, series.channels))]


def _by_features(series: Collection, features: pd.DataFrame, config: Config) -> Clustering:
    from netf_cli.cluster.paper import cluster_features

    k, search = _wanted_k(config, series), _search(config)
    return cluster_features(
        features, k, series.labels, **search, seed=config.seed, n_jobs=config.jobs
    )


def _feature_model(series: Collection, k: int, config: Config) -> Any:
    """The same clusters once more, with what it takes to put new series into them."""
    from netf_cli.cluster.feature_kmeans import FeatureKMeans
    from netf_cli.transform.netf import NetF

    features = NetF(config.set, random_state=config.seed, settings=dict(config.tuning))
    model = FeatureKMeans(
        k, features, **_search(config), random_state=config.seed, n_jobs=config.jobs
    )
    return model.fit(series)


def _search(config: Config) -> dict[str, Any]:
    return {key: value for key in _SEARCH if (value := getattr(config, key))}


def _by_distance(series: Collection, k: int | None, config: Config) -> Clustering:
    from netf_cli.cluster.kmeans import STARTS, cluster_by_distance

    space = config.dist, config.rho, config.dtw_window, config.band
    starts = config.starts or STARTS
    return cluster_by_distance(
        series,
        k,
        *space,
        starts,
        random_state=config.seed,
        n_jobs=config.jobs,
        zscore=config.tuning["zscore"],
    )


def _tables(series: Collection, found: Clustering) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "assignments.csv", series.id_table().assign(cluster=found.clusters)
    yield "scores.csv", pd.DataFrame({name: [found.scores[name]] for name in _SCORES})
    if found.confidence is not None:
        yield "confidence.csv", series.id_table().assign(confidence=found.confidence)
    if found.k_scores:
        yield "k_scores.csv", pd.DataFrame(found.k_scores.items(), columns=["k", found.k_criterion])


def _lines(found: Clustering, config: Config, wanted_k: int | None) -> Iterator[str]:
    if found.k_scores:
        why = f"by {found.k_criterion}"
    elif found.k_reason:
        why = found.k_reason
    elif found.k != wanted_k:
        why = "all that the series allow"
    else:
        why = "as asked" if config.k else "as the labels have"
    sizes = ", ".join(map(str, np.bincount(found.clusters)))
    yield f"Method {config.method}, k = {found.k} ({why}); sizes {sizes}"
    yield from found.notes
    if found.view_weights:
        yield view_line(found.view_weights)
    scores = {name: found.scores[key] for key, name in _SCORES.items()}
    if known := [f"{name} {score:.3f}" for name, score in scores.items() if np.isfinite(score)]:
        yield f"Scores: {', '.join(known)}"

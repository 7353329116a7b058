"""The kinds of table in Silva et al. 2022: each function gives the rows of one data set."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from netf_cli.cluster.result import Clustering
from netf_cli.datasets import entry_of
from netf_cli.experiments.papers.data_set import DataSet
from netf_cli.experiments.papers.spec import Experiment
from netf_cli.experiments.papers.tables import DECIMALS, NOTE, SCORES, SOURCE, Row
from netf_cli.features.matrix import min_max

_SIZES = ("series", "length", "classes")


class Layout(NamedTuple):
    rows: Callable[[DataSet], Iterator[Row]]
    columns: Callable[[Experiment], list[str]]
    """Those that the table has even when no data set is present; rows may bring more."""


def _sizes(data: DataSet) -> Iterator[Row]:
    entry = entry_of(data.name)
    yield {"dataset": data.name, **data.sizes, SOURCE: entry and entry.credit, NOTE: data.note}


def _scores(data: DataSet) -> Iterator[Row]:
    found = {name: data.clustering(sets) for name, sets in data.experiment.features.items()}
    sizes = data.sizes if data.experiment.sizes else {}
    yield {"dataset": data.name, **sizes, **_side_by_side(found, SCORES), NOTE: data.note}


def _best_k(data: DataSet) -> Iterator[Row]:
    found = {
        name: _best(data.search(sets), "ari") for name, sets in data.experiment.features.items()
    }
    values = _side_by_side(found, ("k", *SCORES))
    yield {"dataset": data.name, "classes": data.classes, **values, NOTE: data.note}


def _feature_scores(data: DataSet) -> Iterator[Row]:
    shown = ("k", *SCORES) if data.experiment.auto_k else SCORES
    for name, sets in data.experiment.features.items():
        values = _values(data.clustering(sets))
        yield {"features": name, **{what: values[what] for what in shown}, NOTE: data.note}


def _k_search(data: DataSet) -> Iterator[Row]:
    for name, sets in data.experiment.features.items():
        tried = data.search(sets)
        yield {"features": name, **{f"k_{score}": _best(tried, score).k for score in SCORES}}


def _feature_profiles(data: DataSet) -> Iterator[Row]:
    for name, sets in data.experiment.features.items():
        features = data.features(sets)
        scaled = min_max(features).reindex(columns=features.columns)
        scaled.columns = scaled.columns.str.removeprefix(f"{name}_")
        for label in data.ordered_classes:
            members = scaled[data.labels == label]
            for statistic, values in (("mean", members.mean()), ("sd", members.std())):
                keys = {"graph": name, "dgp": str(label), "statistic": statistic}
                yield keys | values.round(DECIMALS).to_dict()


def _feature_levels(data: DataSet) -> Iterator[Row]:
    for name, sets in data.experiment.features.items():
        for feature, values in data.features(sets).items():
            yield {"features": name, "feature": feature, "mean_size": values.abs().mean()}


def _best(tried: list[Clustering], score: str) -> Clustering:
    """Of those that tie, the one with the fewest clusters."""
    return max(tried, key=lambda clustering: _values(clustering)[score])


def _values(clustering: Clustering) -> dict[str, float]:
    return {"k": clustering.k} | {s: round(clustering.scores[s], DECIMALS) for s in SCORES}


def _side_by_side(found: dict[str, Clustering], shown: tuple[str, ...]) -> dict[str, float]:
    return {f"{what}_{name}": _values(one)[what] for what in shown for name, one in found.items()}


def _per_features(experiment: Experiment, shown: tuple[str, ...]) -> list[str]:
    return [f"{what}_{name}" for what in shown for name in experiment.features]


LAYOUTS = {
    "sizes": Layout(_sizes, lambda _: ["dataset", *_SIZES, SOURCE]),
    "scores": Layout(
        _scores, lambda e: ["dataset", *(_SIZES if e.sizes else ()), *_per_features(e, SCORES)]
    ),
    "best_k": Layout(_best_k, lambda e: ["dataset", "classes", *_per_features(e, ("k", *SCORES))]),
    "feature_scores": Layout(
        _feature_scores, lambda e: ["features", *(["k"] if e.auto_k else []), *SCORES]
    ),
    "k_search": Layout(_k_search, lambda _: ["features", *(f"k_{score}" for score in SCORES)]),
    "feature_profiles": Layout(_feature_profiles, lambda _: ["graph", "dgp", "statistic"]),
    "feature_levels": Layout(_feature_levels, lambda _: ["features", "feature", "mean_size"]),
}

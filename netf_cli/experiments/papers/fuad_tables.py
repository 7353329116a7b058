"""The tables of Fuad 2016: each data set and method, by the share ρ of points dropped."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli import progress
from netf_cli.collection import Collection
from netf_cli.datasets.download import has_both_splits
from netf_cli.experiments.papers.claims import rho_column
from netf_cli.experiments.papers.data_set import DataSet
from netf_cli.experiments.papers.tables import DECIMALS, Row
from netf_cli.experiments.protocol import Protocol

SECONDS = "seconds"


class Task(NamedTuple):
    measure: Callable[[Collection, Protocol], dict[str, float]]
    names: tuple[str, ...]
    """What `measure` gives: first the paper's table, then those that go beside it."""
    label: str
    higher_is_better: bool


def predictions(series: Collection, protocol: Protocol) -> tuple[Collection, NDArray[Any]]:
    """The TEST series, and their labels by the nearest TRAIN series."""
    from netf_cli.classify.neighbors import NearestNeighborClassifier

    if not has_both_splits(series):
        raise series.error("the paper's classification needs a TRAIN and a TEST part")
    is_test = np.asarray(series.is_test)
    train, test = series.take(~is_test), series.take(is_test)
    classifier = NearestNeighborClassifier(n_neighbors=protocol.neighbors, **_distance(protocol))
    return test, classifier.fit(train, train.labels).predict(test)


def error_rate(test: Collection, predicted: NDArray[Any]) -> float:
    return round(float(np.mean(predicted != test.labels)), DECIMALS)


def _classification(series: Collection, protocol: Protocol) -> dict[str, float]:
    return {"error": error_rate(*predictions(series, protocol))}


def _kmeans(series: Collection, protocol: Protocol) -> dict[str, float]:
    from netf_cli.cluster.kmeans import STARTS, DistanceKMeans
    from netf_cli.cluster.scores import agreement, gavrilov

    labels = np.asarray(series.labels)
    model = DistanceKMeans(
        len(set(labels)),
        n_init=protocol.starts or STARTS,
        random_state=protocol.seed,
        **_distance(protocol),
    ).fit(series)
    return {
        "gavrilov": round(gavrilov(labels, model.labels_), DECIMALS),
        "ari": round(agreement(labels, model.labels_)["ari"], DECIMALS),
        "inertia": model.inertia_,
    }


def _distance(protocol: Protocol) -> dict[str, Any]:
    return {
        "dist": protocol.dist,
        "rho": protocol.rho,
        "band": protocol.band,
        "window": protocol.dtw_window,
        "n_jobs": protocol.jobs,
    }


TASKS = {
    "classification": Task(_classification, ("error",), "1-NN error", False),
    "kmeans": Task(_kmeans, ("gavrilov", "ari", "inertia"), "Gavrilov's similarity", True),
}


def measured_rows(data: DataSet) -> Iterator[tuple[str, Row]]:
    """For each method, a row of each measure and one of seconds, under that measure's name."""
    task, experiment, series = TASKS[data.experiment.kind], data.experiment, data.series
    for method, dist in experiment.methods.items():
        # Without sampling, DFT-PLA would only repeat DFT: the paper prints NA.
        rhos = [rho for rho in experiment.rhos if rho or dist != "dft-pla"]
        protocols = [replace(data.protocol, dist=dist, rho=rho) for rho in rhos]
        for protocol in protocols[-1:]:  # First on a few series, so that compiling is not timed.
            task.measure(_handful(series), replace(protocol, neighbors=1))
        cells = {}
        for done, protocol in enumerate(protocols, 1):
            start = time.perf_counter()
            values = task.measure(series, protocol)
            cells[rho_column(protocol.rho)] = values | {SECONDS: time.perf_counter() - start}
            progress.report(f"{data.name}, {method}", done, len(protocols))
        for name in (*task.names, SECONDS):
            row = {column: values[name] for column, values in cells.items()}
            yield name, {"dataset": data.name, "method": method, **row}


def _handful(series: Collection) -> Collection:
    """The first and last few series, which hold some of TRAIN and some of TEST."""
    places = np.arange(len(series))
    return series.take(np.union1d(places[:4], places[-4:]))

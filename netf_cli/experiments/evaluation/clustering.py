"""The default clusterer on TRAIN and TEST together."""

from collections.abc import Iterator, Sequence
from time import perf_counter

import pandas as pd

from netf_cli.cluster import landmarks
from netf_cli.cluster.fusion import fuse, neighbour_graph
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.series_clusterer import SeriesClusterer
from netf_cli.collection import Collection
from netf_cli.experiments.evaluation.spec import Ablation
from netf_cli.experiments.evaluation.task import Task, Trial, sample, variants
from netf_cli.experiments.protocol import Protocol


def _score(series: Collection, protocol: Protocol) -> dict[str, float]:
    k = pd.Series(series.labels).nunique()
    clusters = SeriesClusterer(k, protocol.seed, protocol.jobs).fit_predict(series)
    return {"classes": k, "netf": agreement(series.labels, clusters)["ari"]}


def _trials(series: Collection, ablation: Ablation, protocol: Protocol) -> Iterator[Trial]:
    """ARI with the true k, among the landmarks. The variants share the views' work."""
    seed, n_jobs, candidates = protocol.seed, protocol.jobs, ablation.candidates
    series = sample(series, ablation.series, seed)
    chosen = series.take(landmarks.landmark_rows(series, seed))
    k = pd.Series(chosen.labels).nunique()
    graphs, seconds = {}, {}
    for name in (*landmarks.VIEWS, *candidates):
        start = perf_counter()
        graphs[name] = neighbour_graph(landmarks.compare(name, chosen, seed, n_jobs).distances)
        seconds[name] = perf_counter() - start

    def trial(variant: str, views: Sequence[str], weigh: bool = True) -> Trial:
        fusion = fuse({name: graphs[name] for name in views}, k, seed, n_jobs, weigh)
        ari = agreement(chosen.labels, fusion.clusters)["ari"]
        return Trial(variant, ari, sum(seconds[name] for name in views))

    yield from (trial(*variant) for variant in variants(landmarks.VIEWS))
    yield from (trial(f"with {name}", (*landmarks.VIEWS, name)) for name in candidates)
    yield trial("equal weights", landmarks.VIEWS, weigh=False)


CLUSTERING = Task(
    "ARI",
    _score,
    ("published/peer_clustering_ari.csv", "published/peer_uea_clustering_ari.csv"),
    _trials,
)

"""The default clusterer on TRAIN and TEST together."""

from collections.abc import Iterator, Sequence
from time import process_time

import numpy as np
import pandas as pd

from netf_cli.cluster.landmarks import VIEWS, Projection, Seen, shape_distances, sketches_of
from netf_cli.cluster.scores import agreement
from netf_cli.cluster.series_clusterer import SeriesClusterer
from netf_cli.cluster.views.copies import distinct_series
from netf_cli.cluster.views.fusion import Walk, neighbour_graph, view_weights
from netf_cli.cluster.views.lone_view import outvoted_view
from netf_cli.collection import Collection
from netf_cli.distances import DISTANCES
from netf_cli.experiments.evaluation.spec import Ablation
from netf_cli.experiments.evaluation.task import Task, Trial, sample, variants
from netf_cli.experiments.protocol import Protocol

_SERIES_WITHOUT_K = 500


def _score(series: Collection, protocol: Protocol) -> dict[str, float]:
    k = pd.Series(series.labels).nunique()
    clusters = SeriesClusterer(k, protocol.seed, protocol.jobs).fit_predict(series)
    return {"classes": k, "netf": agreement(series.labels, clusters)["ari"]}


def _score_without_k(series: Collection, protocol: Protocol) -> dict[str, float]:
    series = sample(series, _SERIES_WITHOUT_K, protocol.seed)
    model = SeriesClusterer(None, protocol.seed, protocol.jobs).fit(series)
    return {
        "classes": pd.Series(series.labels).nunique(),
        "k": model.n_clusters_,
        "separation": model.separation_,
        "netf": agreement(series.labels, model.labels_)["ari"],
    }


def _trials(series: Collection, ablation: Ablation, protocol: Protocol) -> Iterator[Trial]:
    """ARI with the true k, every distinct series being a landmark. The variants share the views."""
    seed, n_jobs, candidates = protocol.seed, protocol.jobs, ablation.candidates
    series = sample(series, ablation.series, seed)
    chosen = series.take(distinct_series(series)[0])
    k, counts = pd.Series(chosen.labels).nunique(), np.ones(len(chosen), np.int64)
    seen: dict[str, Seen] = {}
    graphs, seconds = {}, {}
    for name in (*VIEWS, *candidates):
        start = process_time()
        if name in DISTANCES:
            graphs[name] = neighbour_graph(shape_distances(name, chosen, n_jobs))
        else:
            seen[name] = Projection(name, seed).fit_transform(chosen, n_jobs)
            graphs[name] = neighbour_graph(seen[name].distances())
        seconds[name] = process_time() - start

    def trial(variant: str, views: Sequence[str], weigh: bool = True, heed: bool = True) -> Trial:
        some, equal = {name: graphs[name] for name in views}, dict.fromkeys(views, 1 / len(views))
        weights = view_weights(some, k, seed, n_jobs) if weigh else equal
        clusters = Walk(some, weights, counts, k).split(k, seed, n_jobs).clusters
        sketches = {name: one for name, one in sketches_of(seen).items() if heed and name in views}
        lone = outvoted_view(sketches, clusters, k)
        ari = agreement(chosen.labels, lone.groups if lone else clusters)["ari"]
        return Trial(variant, ari, sum(seconds[name] for name in views))

    yield from (trial(*variant) for variant in variants(VIEWS))
    yield from (trial(f"with {name}", (*VIEWS, name)) for name in candidates)
    yield trial("equal weights", VIEWS, weigh=False)
    yield trial("no view decides alone", VIEWS, heed=False)


CLUSTERING = Task(
    "ARI",
    _score,
    ("published/peer_clustering_ari.csv", "published/peer_uea_clustering_ari.csv"),
    _trials,
)
CLUSTERING_WITHOUT_K = Task("ARI", _score_without_k)

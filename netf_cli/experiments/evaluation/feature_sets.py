"""Each feature set under the NetF paper's clustering protocol, with the true number of classes."""

import pandas as pd

from netf_cli.cluster.paper import cluster_features
from netf_cli.collection import Collection
from netf_cli.experiments.evaluation.task import Task, sample
from netf_cli.experiments.protocol import Protocol
from netf_cli.features import SETS
from netf_cli.features.extract import feature_table

_MOST_SERIES = 200
_PAPER_SETS = ("netf", "tsfeatures", "catch22-2021")
_FURTHER_SETS = ("visibility", "ordinal", "recurrence", "multiplex", "mnetf")
_CHOICES = {name: (name,) for name in (*_PAPER_SETS, *_FURTHER_SETS)} | {
    "further graphs": _FURTHER_SETS,
    "all graphs": ("netf", *_FURTHER_SETS),
}


def _score(series: Collection, protocol: Protocol) -> dict[str, float]:
    """The ARI of each choice. With one channel, the sets that compare channels are left out."""
    series = sample(series, _MOST_SERIES, protocol.seed)
    k = pd.Series(series.labels).nunique()
    tables = {
        name: feature_table(series, name, protocol.feature_settings, protocol.jobs)
        for name in (*_PAPER_SETS, *_FURTHER_SETS)
        if len(series.channels) > 1 or not SETS[name].together
    }

    def ari(names: tuple[str, ...]) -> float:
        if not (parts := [tables[name] for name in names if name in tables]):
            return float("nan")
        features, seed = pd.concat(parts, axis=1), protocol.seed
        found = cluster_features(features, k, series.labels, seed=seed, n_jobs=protocol.jobs)
        return found.scores["ari"]

    return {"classes": k} | {choice: ari(names) for choice, names in _CHOICES.items()}


FEATURE_SETS = Task("ARI", _score, rivals=tuple(_CHOICES)[1:])

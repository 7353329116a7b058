"""A data set as one config sees it. Whatever is computed from it is computed once in a run."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.cluster.paper import cluster_each_k, cluster_features
from netf_cli.cluster.result import Clustering
from netf_cli.collection import Collection, Ints
from netf_cli.datasets import MissingData, entry_of, open_source
from netf_cli.datasets.download import has_both_splits
from netf_cli.errors import InputError, unknown_name
from netf_cli.experiments.papers.spec import Experiment, Simulation
from netf_cli.experiments.protocol import Protocol
from netf_cli.features import SETS
from netf_cli.features.columns import meanings, set_names, settings_of
from netf_cli.features.extract import feature_table
from netf_cli.settings import values_of
from netf_cli.simulate import simulate

Result = TypeVar("Result")

Memo = dict[Hashable, Any]
"""What the tables of one run share: features and clusters, but not the bulky series."""


class _Outline(NamedTuple):
    labels: NDArray[Any]
    lengths: Ints


def simulated(simulation: Simulation, seed: int, n_jobs: int) -> Collection:
    series = simulate(
        simulation.processes, simulation.n, simulation.length, seed, simulation.parameters, n_jobs
    )
    if simulation.train is None:
        return series
    place_in_class = pd.Series(series.labels).groupby(series.labels).cumcount().to_numpy()
    return replace(series, is_test=place_in_class >= simulation.train)


def _widest(name: str) -> str:
    """One graph's features are cut from all of NetF, which the other tables need as well."""
    return SETS[name].part_of or name


class DataSet:
    def __init__(self, name: str, experiment: Experiment, protocol: Protocol, memo: Memo) -> None:
        self.name, self.protocol, self._memo = name, protocol, memo
        self.experiment = experiment
        self._simulation = self.experiment.simulated.get(name)
        self._entry = entry_of(name)
        self._drop = self.experiment.drop.get(name)
        self._settings = protocol.feature_settings
        self._source = (name, repr(self._simulation), protocol.seed, protocol.reading)

    @cached_property
    def whole(self) -> Collection:
        """Every series, also those that the config drops."""
        if self._simulation:
            series = simulated(self._simulation, self.protocol.seed, self.protocol.jobs)
        else:
            series = open_source(self.name, self.protocol.reading).collection()
            if self._entry and self._entry.record_url and not has_both_splits(series):
                raise series.error("a paper's table needs both the TRAIN and the TEST file")
        if series.labels is None:
            raise InputError(f"{self.name}: a paper's table needs series with labels")
        return replace(series, source=self.name)

    @property
    def absence(self) -> InputError | None:
        """Why the data set cannot be had, if so. A damaged copy must not stop the other sets."""

        def reason() -> InputError | None:
            try:
                self._outline()
            except InputError as problem:
                if self._simulation or not (self._entry or isinstance(problem, MissingData)):
                    raise  # The fault is in the user's config or in their own file.
                return type(problem)(str(problem))  # The traceback would hold on to the series.
            return None

        return self._once("absence", reason)

    @property
    def series(self) -> Collection:
        return self.whole.take(self._kept)

    @property
    def labels(self) -> NDArray[Any]:
        return self._outline().labels[self._kept]

    @property
    def classes(self) -> int:
        return len(self.ordered_classes)

    @property
    def ordered_classes(self) -> list[Any]:
        found = pd.Series(self.labels).dropna().unique().tolist()
        first = [label for label in self.experiment.class_order if label in found]
        return list(dict.fromkeys(first + found))

    @property
    def sizes(self) -> dict[str, int | str]:
        lengths = self._outline().lengths[self._kept]
        length = "-".join(map(str, sorted({lengths.min(), lengths.max()})))
        return {"series": len(lengths), "length": length, "classes": self.classes}

    @property
    def note(self) -> str:
        """What a reader of this data set's row should know: drops, and gaps that were filled."""
        notes = [f"{dropped} series dropped"] if (dropped := (~self._kept).sum()) else []
        for name, sets in self.experiment.features.items():
            if gappy := self.features(sets).isna().any(axis=1).sum():
                notes.append(f"undefined {name} of {gappy} series set to the median")
        return "; ".join(notes)

    def features(self, sets: Sequence[str]) -> pd.DataFrame:
        parts = [self._features_of_whole(name) for name in set_names(sets)]
        return pd.concat(parts, axis=1)[self._kept]

    def clustering(self, sets: Sequence[str]) -> Clustering:
        """With as many clusters as classes, or with the best silhouette if the config says so."""
        if self.name not in self.experiment.auto_k:
            return self._clusterings(sets, [self.classes])[0]
        return self._once(
            self._clustering_key(sets, None),
            lambda: cluster_features(self.features(sets), None, self.labels, **self._search),
        )

    def search(self, sets: Sequence[str]) -> list[Clustering]:
        """A clustering for each k of the config's search."""
        most = min(self.classes + (self.experiment.extra_k or 0), len(self.labels) - 1)
        return self._clusterings(sets, range(2, max(most, 2) + 1))

    def choices_of_k(self, sets: Sequence[str]) -> list[int]:
        """The k with the best silhouette in each single repetition."""
        features, seed = self.features(sets), self.protocol.seed
        return [
            cluster_features(features, None, **self._search | {"repetitions": 1, "seed": one}).k
            for one in range(seed, seed + self.protocol.repetitions)
        ]

    def _outline(self) -> _Outline:
        return self._once(
            "outline", lambda: _Outline(np.asarray(self.whole.labels), self.whole.lengths)
        )

    @cached_property
    def _kept(self) -> NDArray[np.bool_]:
        if not self._drop:
            return np.ones(len(self._outline().labels), dtype=bool)
        features = self._features_of_whole(self._drop.set)
        if self._drop.feature not in features:
            raise unknown_name("feature", self._drop.feature, features.columns)
        return features[self._drop.feature].notna().to_numpy()

    @property
    def _search(self) -> dict[str, Any]:
        given = {key: getattr(self.protocol, key) for key in ("starts", "repetitions", "seed")}
        search = {key: value for key, value in given.items() if value is not None}
        return search | {"n_jobs": self.protocol.jobs}

    def _settings_of(self, sets: str | Sequence[str]) -> Hashable:
        return frozenset(values_of(settings_of(sets), vars(self._settings)).items())

    def _features_of_whole(self, name: str) -> pd.DataFrame:
        widest = _widest(name)
        features = self._once(
            (widest, self._settings_of(widest)),
            lambda: feature_table(self.whole, [widest], self._settings, self.protocol.jobs),
        )
        return features if widest == name else features[list(meanings(name))]

    def _clusterings(self, sets: Sequence[str], ks: Sequence[int]) -> list[Clustering]:
        keys = {k: (self._source, self._clustering_key(sets, k)) for k in ks}
        if new := [k for k, key in keys.items() if key not in self._memo]:
            found = cluster_each_k(self.features(sets), new, self.labels, **self._search)
            self._memo.update({keys[k]: clustering for k, clustering in found.items()})
        return [self._memo[key] for key in keys.values()]

    def _clustering_key(self, sets: Sequence[str], k: int | None) -> Hashable:
        features = frozenset(map(_widest, sets)), tuple(meanings(sets))
        return features, self._settings_of(sets), self._drop, tuple(self._search.items()), k

    def _once(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        if (self._source, key) not in self._memo:
            self._memo[self._source, key] = compute()
        return self._memo[self._source, key]

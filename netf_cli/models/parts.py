"""A fitted estimator as an outline of plain JSON and a set of arrays, and back.

A file calls each part by its name in these tables and stores its attributes by name. So a class may
move freely, but a change of its attributes needs a `__setstate__` that takes the earlier ones.
"""

from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netf_cli.errors import InputError

ESTIMATORS = {
    "AdaptiveSampler": "transform.sampler:AdaptiveSampler",
    "DistanceKMeans": "cluster.kmeans:DistanceKMeans",
    "FeatureClassifier": "classify.feature_classifier:FeatureClassifier",
    "FeatureKMeans": "cluster.feature_kmeans:FeatureKMeans",
    "FeatureRegressor": "regress.feature_regressor:FeatureRegressor",
    "NearestNeighborClassifier": "classify.neighbors:NearestNeighborClassifier",
    "NetF": "transform.netf:NetF",
    "OutlierDetector": "outliers.detector:OutlierDetector",
    "SeriesClusterer": "cluster.series_clusterer:SeriesClusterer",
}
_PARTS = ESTIMATORS | {
    "series": "collection:Collection",
    "space": "transform.spaces:Space",
    "familiarity": "transform.familiarity:Familiarity",
    "outline": "transform.outline:Outline",
    "view": "transform.views:View",
    "whole set": "transform.views:_WholeSet",
    "fences": "transform.taming:Fences",
    "ranks": "transform.taming:Ranks",
    "coarse intervals": "features.intervals:CoarseIntervals",
    "mixed kernels": "features.random_kernels:MixedKernels",
    "kernel bank": "features.random_kernels:_Bank",
    "kernel scale": "features.random_kernels:_Scale",
    "voter": "learning.voter:Voter",
    "ridge": "learning.ridge:Ridge",
    "curved ridge": "learning.ridge:CurvedRidge",
    "trees": "learning.trees:Trees",
    "ridge voter": "classify.ridge:RidgeVoter",
    "folded view": "outliers.folding:Folded",
    "atlas": "cluster.views.placing:Atlas",
    "island": "cluster.views.islands:Island",
    "regression": "cluster.views.placing:Regression",
    "stand-ins": "cluster.views.latecomers:StandIns",
    "moves": "cluster.views.latecomers:_Moves",
    "value sketch": "cluster.views.sketch:ValueSketch",
    "projection": "cluster.landmarks:Projection",
}
_WITHOUT_SKLEARN = {"NearestNeighborClassifier": "classify.neighbor_vote:NeighborVote"}
_NAMES = {f"netf_cli.{home}": name for name, home in _PARTS.items()}
_CONTAINERS = {"list": list, "tuple": tuple}

Arrays = dict[str, NDArray[Any]]


def outline_of(value: Any, arrays: Arrays) -> Any:
    """Plain values stand as they are; all else is `[its kind, its content]`. Fills `arrays`."""

    def each(values: Any) -> list[Any]:
        return [outline_of(one, arrays) for one in values]

    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, np.ndarray) and value.dtype == object:
        return ["objects", [value.shape, each(value.flat)]]
    if isinstance(value, np.ndarray | np.generic):
        arrays[name := f"array_{len(arrays)}"] = np.asarray(value)
        return ["array" if isinstance(value, np.ndarray) else "scalar", name]
    if type(value) in _CONTAINERS.values():
        return [type(value).__name__, each(value)]
    if type(value) is dict:
        return ["dict", [each(value), each(value.values())]]
    if isinstance(value, np.random.RandomState):
        return ["random state", outline_of(value.get_state(), arrays)]
    if (name := _NAMES.get(f"{type(value).__module__}:{type(value).__qualname__}", "")) == "":
        raise InputError(f"the model holds a {type(value).__name__}, which a model file cannot")
    state = value._asdict() if hasattr(value, "_fields") else vars(value)
    return [name, dict(zip(state, each(state.values()), strict=True))]


def assembled(outline: Any, arrays: Arrays, only_to_predict: bool = False) -> Any:
    """The reverse of `outline_of`. It makes nothing but plain data and the parts in the tables.

    `only_to_predict` gives an estimator's base that needs no scikit-learn, if it has one.
    """

    def each(outlines: Any) -> list[Any]:
        return [assembled(one, arrays) for one in outlines]

    match outline:
        case ["objects", [shape, items]]:
            return np.fromiter(each(items), object).reshape(shape)
        case ["array", name]:
            return arrays[name]
        case ["scalar", name]:
            return arrays[name][()]
        case ["list" | "tuple" as kind, items]:
            return _CONTAINERS[kind](each(items))
        case ["dict", [keys, values]]:
            return dict(zip(each(keys), each(values), strict=True))
        case ["random state", state]:
            (random := np.random.RandomState()).set_state(assembled(state, arrays))
            return random
        case [name, state]:
            return _part(name, dict(zip(state, each(state.values()), strict=True)), only_to_predict)
    return outline


def _part(name: str, state: dict[str, Any], only_to_predict: bool) -> Any:
    if name not in _PARTS:
        raise InputError(f"the model has a part, {name!r}, that this netf lacks; upgrade netf")
    homes = _PARTS | _WITHOUT_SKLEARN if only_to_predict else _PARTS
    kind = resolve_name(f"netf_cli.{homes[name]}")
    if issubclass(kind, tuple):
        return kind(**state)
    part = kind.__new__(kind)
    getattr(part, "__setstate__", vars(part).update)(state)
    return part

"""Network features, adaptive sampling, clustering and classification for time series."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Each name loads its module on first use, so that importing netf is quick and changes nothing.
_HOMES = {
    "AdaptiveSampler": "transform.sampler",
    "Collection": "collection",
    "DistanceKMeans": "cluster.kmeans",
    "FeatureClassifier": "classify.feature_classifier",
    "FeatureRegressor": "regress.feature_regressor",
    "Graph": "graphs.graph",
    "InputError": "errors",
    "NearestNeighborClassifier": "classify.neighbors",
    "NetF": "transform.netf",
    "OutlierDetector": "outliers.detector",
    "SeriesClusterer": "cluster.series_clusterer",
    "adaptive_sample": "transform.one_sample",
    "dtw": "distances.warping",
    "extract_features": "features.extract",
    "horizontal_visibility_graph": "graphs.visibility_graphs",
    "load": "models.file",
    "multilayer_graph": "graphs.multilayer",
    "natural_visibility_graph": "graphs.visibility_graphs",
    "ordinal_graph": "graphs.ordinal",
    "quantile_graph": "graphs.quantile",
    "read": "datasets.read",
    "recurrence_graph": "graphs.recurrence",
    "save": "models.file",
    "search": "matching.search",
}

if TYPE_CHECKING:
    from netf_cli.classify.feature_classifier import FeatureClassifier as FeatureClassifier
    from netf_cli.classify.neighbors import NearestNeighborClassifier as NearestNeighborClassifier
    from netf_cli.cluster.kmeans import DistanceKMeans as DistanceKMeans
    from netf_cli.cluster.series_clusterer import SeriesClusterer as SeriesClusterer
    from netf_cli.collection import Collection as Collection
    from netf_cli.datasets.read import read as read
    from netf_cli.distances.warping import dtw as dtw
    from netf_cli.errors import InputError as InputError
    from netf_cli.features.extract import extract_features as extract_features
    from netf_cli.graphs.graph import Graph as Graph
    from netf_cli.graphs.multilayer import multilayer_graph as multilayer_graph
    from netf_cli.graphs.ordinal import ordinal_graph as ordinal_graph
    from netf_cli.graphs.quantile import quantile_graph as quantile_graph
    from netf_cli.graphs.recurrence import recurrence_graph as recurrence_graph
    from netf_cli.graphs.visibility_graphs import (
        horizontal_visibility_graph as horizontal_visibility_graph,
    )
    from netf_cli.graphs.visibility_graphs import (
        natural_visibility_graph as natural_visibility_graph,
    )
    from netf_cli.matching.search import search as search
    from netf_cli.models.file import load as load
    from netf_cli.models.file import save as save
    from netf_cli.outliers.detector import OutlierDetector as OutlierDetector
    from netf_cli.regress.feature_regressor import FeatureRegressor as FeatureRegressor
    from netf_cli.transform.netf import NetF as NetF
    from netf_cli.transform.one_sample import adaptive_sample as adaptive_sample
    from netf_cli.transform.sampler import AdaptiveSampler as AdaptiveSampler
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__

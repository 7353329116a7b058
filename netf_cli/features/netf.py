"""NetF (Silva et al. 2022): five measures of each of three graphs."""

from functools import partial

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import ZSCORE, FeatureSet
from netf_cli.graphs import KINDS, limits
from netf_cli.measures.network import NETF_NAMES, measure_series
from netf_cli.parallel import with_help

_MEANINGS = {
    "wnvg_degree": "small steps and open views between points",
    "wnvg_path_length": "hops between points along lines of sight",
    "wnvg_communities": "number of stretches that peaks and jumps set apart",
    "wnvg_clustering": "valleys whose points all see each other",
    "wnvg_modularity": "how sharply peaks and jumps divide the series",
    "whvg_degree": "closeness of neighbouring values",
    "whvg_path_length": "trend, or slow drift of the level",
    "whvg_communities": "number of stretches set apart at eye level",
    "whvg_clustering": "smooth rises and falls, without ties",
    "whvg_modularity": "how sharply the series divides at eye level",
    "qg_degree": "number of distinct levels",
    "qg_path_length": "steps needed to get from one level to another",
    "qg_communities": "number of separate or unused bands of values",
    "qg_clustering": "freedom to jump between levels",
    "qg_modularity": "tendency to move within a band of values",
}


def _compute(
    graphs: tuple[str, ...],
    series: Collection,
    zscore: bool = False,
    quantiles: int = limits.QUANTILES.default,
) -> Floats:
    limits.check_lengths(series)

    def measures(graph: str) -> Floats:
        settings = {"quantiles": quantiles} if graph == "qg" else {"zscore": zscore}
        return measure_series(KINDS[graph], series, NETF_NAMES, **settings)

    return np.hstack(with_help(measures, graphs))


def _feature_set(*graphs: str) -> FeatureSet:
    names = [f"{graph}_{measure}" for graph in graphs for measure in NETF_NAMES]
    columns = {name: _MEANINGS[name] for name in names}
    settings = (limits.QUANTILES,) * ("qg" in graphs) + (ZSCORE,)
    whole = "netf" if len(graphs) == 1 else ""
    return FeatureSet(columns, partial(_compute, graphs), settings, part_of=whole)


NETF = _feature_set("wnvg", "whvg", "qg")
WNVG, WHVG, QG = map(_feature_set, ("wnvg", "whvg", "qg"))

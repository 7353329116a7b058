"""NetF (Silva et al. 2022): five measures of each of three graphs."""

from functools import partial

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import ZSCORE, FeatureSet
from netf_cli.graphs import limits
from netf_cli.measures import network
from netf_cli.measures.walktrap.pages import pool_for
from netf_cli.scaling import deviations

_GRAPHS = {"wnvg": network.NATURAL, "whvg": network.HORIZONTAL, "qg": network.QUANTILE}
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
    longest = int(series.lengths.argmax())
    if series.lengths[longest] > limits.MAX_LENGTH:
        raise series.error(limits.TOO_LONG, longest)
    values = np.require(series.values, requirements=("C", "W"))
    times = np.require(series.steps(), requirements=("C", "W"))
    units = _zscore_units(series) if zscore else np.ones(len(series))
    blocks = []
    for graph in graphs:
        times_or_sorted = _each_sorted(series) if graph == "qg" else times
        with pool_for(quantiles if graph == "qg" else int(series.lengths[longest])) as pool:
            measures = network.measure_graphs(
                _GRAPHS[graph], values, series.offsets, times_or_sorted, units, quantiles, pool
            )
        past_limit = measures[:, network.COMMUNITIES] == 0
        if past_limit.any():
            index = int(past_limit.argmax())
            was_built = measures[index, network.DEGREE] > 0
            cause = limits.TOO_MUCH_WALKING if was_built else limits.TOO_MANY_EDGES
            raise series.error(cause, index)
        blocks.append(measures)
    return np.hstack(blocks)


def _each_sorted(series: Collection) -> Floats:
    if np.ptp(series.lengths) == 0:
        return np.sort(series.values.reshape(len(series), -1)).ravel()
    return np.concatenate([np.sort(values) for values in series])


def _zscore_units(series: Collection) -> Floats:
    """Z-scoring moves no edge, so it only sets the unit of the weights: the sample deviation."""
    with np.errstate(over="ignore"):
        units = deviations(series)[0] * np.sqrt(series.lengths / (series.lengths - 1))
    return np.where(units > 0, units, 1.0)


def _feature_set(*graphs: str) -> FeatureSet:
    columns = {name: meaning for name, meaning in _MEANINGS.items() if name.startswith(graphs)}
    settings = (limits.QUANTILES,) * ("qg" in graphs) + (ZSCORE,)
    whole = "netf" if len(graphs) == 1 else ""
    return FeatureSet(columns, partial(_compute, graphs), settings, part_of=whole)


NETF = _feature_set(*_GRAPHS)
WNVG, WHVG, QG = (_feature_set(graph) for graph in _GRAPHS)

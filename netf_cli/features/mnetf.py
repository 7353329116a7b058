"""MNetF (Silva et al., arXiv 2301.02333): measures of the multilayer graph of two channels.

With more channels, each column is the mean over their pairs.
"""

import math
from functools import partial
from itertools import combinations

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import FeatureSet
from netf_cli.graphs.batch import as_batch, summed_arcs
from netf_cli.graphs.limits import check_channels, check_lengths
from netf_cli.graphs.links import Links, Nodes
from netf_cli.graphs.multilayer import edge_ends
from netf_cli.graphs.visibility import horizontal_links
from netf_cli.jit import allocating, kernel
from netf_cli.measures.degrees import degrees_of, entropy, tally
from netf_cli.measures.louvain import louvain
from netf_cli.measures.network import PATHS
from netf_cli.measures.reach import path_measures

MAX_CHANNELS = 32
MAX_POINTS = 50_000
"""Of two channels. Paths take the square of the length, so more pairs get fewer points."""

_MEASURES = {
    "degree": "lines of sight at a point",
    "path_length": "hops between points",
    "communities": "number of stretches set apart",
    "modularity": "how sharply stretches are set apart",
}
_GRAPHS = {
    "intra1": "within the first channel",
    "intra2": "within the second channel",
    "inter": "from one channel to the other",
    "all": "within and between the channels",
}
_RELATIONS = {
    "mnetf_ratio1": "the first channel's views of the second, for each of its own",
    "mnetf_ratio2": "the second channel's views of the first, for each of its own",
    "mnetf_intra_divergence": "how unlike the channels are in the views within them",
    "mnetf_inter_divergence": "how unlike the channels are in their views of each other",
    "mnetf_all_divergence": "how unlike the channels are in all their views",
}
_MEANINGS = {
    f"mnetf_{graph}_{measure}": f"{meaning}, {where}"
    for graph, where in _GRAPHS.items()
    for measure, meaning in _MEASURES.items()
} | _RELATIONS


def _compute(columns: slice, series: Collection) -> Floats:
    n_pairs = check_channels(series, "mnetf", MAX_CHANNELS)
    purpose = f", the limit of mnetf for {len(series.channels)} channels"
    check_lengths(series, int(MAX_POINTS / math.sqrt(n_pairs)), purpose)
    parts = np.split(series.data, series.offsets[1:-1], axis=1)
    return np.array([_row(np.array(values, order="C")) for values in parts])[:, columns]


def _row(values: Floats) -> Floats:
    layers = [_measures(_layer(channel), is_layer=True) for channel in values]
    pairs = combinations(range(len(values)), 2)
    rows = [[*layers[a], *layers[b], *_between(values[[a, b]])] for a, b in pairs]
    mean: Floats = np.mean(rows, axis=0)
    return mean


def _layer(values: Floats) -> Links:
    start, target = horizontal_links(values)
    return Links(start, target, np.ones(len(target)))


def _between(pair: Floats) -> list[float]:
    """The measures of the cross edges and of all edges, and the relations of the two layers."""
    lower, higher = edge_ends(pair)
    is_cross = (lower < pair.shape[1]) & (higher >= pair.shape[1])
    cross = summed_arcs(higher[is_cross], lower[is_cross], np.ones(is_cross.sum()), pair.size)
    whole = summed_arcs(higher, lower, np.ones(len(lower)), pair.size)
    return [*_measures(cross), *_measures(whole), *_relations(cross, whole)]


def _measures(edges: Links, is_layer: bool = False) -> list[float]:
    batch, paths = as_batch(edges), np.zeros((1, 3))
    (PATHS["horizontal"] if is_layer else path_measures)(batch, paths)
    return [2 * len(edges.target) / (len(edges.start) - 1), paths[0, 0], *louvain(edges)]


@kernel
def _relations(cross: Links, whole: Links) -> tuple[float, float, float, float, float]:
    across, total = degrees_of(cross.start, cross.target), degrees_of(whole.start, whole.target)
    within, length = total.copy(), len(total) // 2
    ratios = np.zeros(2, np.float64)
    for node in range(len(total)):
        within[node] -= across[node]
        ratios[node // length] += across[node] / within[node] / length
    return ratios[0], ratios[1], _divergence(within), _divergence(across), _divergence(total)


@allocating
def _divergence(degree: Nodes) -> float:
    """Jensen and Shannon's, in bits, between the degrees of the two layers."""
    length = len(degree) // 2
    apart = (entropy(tally(degree[:length])) + entropy(tally(degree[length:]))) / 2
    return max(entropy(tally(degree)) - apart, 0.0) / math.log(2)


def _feature_set(columns: slice, part_of: str = "mnetf") -> FeatureSet:
    meanings = dict(list(_MEANINGS.items())[columns])
    compute = partial(_compute, columns)
    # Not for `netf compare` unasked: with many channels it takes longer than all other sets.
    return FeatureSet(meanings, compute, together=True, readable=False, part_of=part_of)


MNETF = _feature_set(slice(None), part_of="")
INTRA, INTER = _feature_set(slice(8)), _feature_set(slice(8, 12))
ALL, RELATIONAL = _feature_set(slice(12, 16)), _feature_set(slice(16, None))

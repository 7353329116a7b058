"""How alike the channels' visibility graphs are (Lacasa, Nicosia and Latora 2015)."""

import math

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import FeatureSet
from netf_cli.graphs.limits import MAX_EDGES, MAX_LENGTH, check_channels, check_lengths, too_dense
from netf_cli.graphs.links import Nodes, grouped, identity
from netf_cli.graphs.visibility import horizontal_links, natural_links
from netf_cli.jit import allocating, kernel, unsigned
from netf_cli.measures.degrees import degrees_of, entropy, tally

MAX_CHANNELS = 2_000
MAX_COMPARED = 10**9
"""Pairs of channels times points."""

_MEANINGS = {
    "nvg_edge_overlap": "lines of sight that the channels share",
    "nvg_mutual_information": "channels see far at the same times",
    "hvg_edge_overlap": "level lines of sight that the channels share",
    "hvg_mutual_information": "channels peak and dip at the same times",
}


def _compute(series: Collection) -> Floats:
    n_pairs = check_channels(series, "multiplex", MAX_CHANNELS)
    purpose = f", the limit of multiplex for {len(series.channels):,} channels"
    check_lengths(series, min(MAX_LENGTH, MAX_COMPARED // n_pairs), purpose)
    data, times = (np.require(one, None, ("C", "W")) for one in (series.data, series.steps()))
    rows = np.empty((len(series), len(_MEANINGS)))
    if (n_done := _fill(data, times, series.offsets, rows)) < len(rows):
        raise series.error(str(too_dense("multiplex graph")), n_done)
    return rows


MULTIPLEX = FeatureSet(_MEANINGS, _compute, together=True)


@kernel
def _fill(data: Floats, times: Floats, offsets: Ints, rows: Floats) -> int:
    """Returns how many series it finished before one whose layers are too dense."""
    for index in range(len(rows)):
        points = slice(offsets[index], offsets[index + 1])
        for column in (0, 2):
            layers, n_edges = [], 0
            for channel in range(len(data)):
                y = data[channel][points]
                layers.append(horizontal_links(y) if column else natural_links(y, times[points]))
                n_edges += len(layers[-1][1])
                if n_edges > MAX_EDGES:
                    return index
            rows[index, column] = n_edges / (len(layers) * _distinct_edges(layers))
            rows[index, column + 1] = _mutual_information(layers)
    return len(rows)


@allocating
def _distinct_edges(layers: list[tuple[Nodes, Nodes]]) -> int:
    n_nodes, n_distinct = len(layers[0][0]) - 1, 0
    last_seen_from = np.zeros(n_nodes, np.uint32)
    for node in range(1, n_nodes):
        for start, target in layers:
            for link in range(start[node], start[node + 1]):
                n_distinct += last_seen_from[target[link]] != node
                last_seen_from[target[link]] = node
    return n_distinct


@allocating
def _mutual_information(layers: list[tuple[Nodes, Nodes]]) -> float:
    """The mean over the pairs of layers, in bits, between a node's two degrees."""
    degrees = [degrees_of(start, target) for start, target in layers]
    n_nodes, summed = len(degrees[0]), 0.0
    tallies = [tally(degree) for degree in degrees]
    entropies = [entropy(counts) for counts in tallies]
    for one in range(1, len(layers)):
        nodes, start = grouped(identity(n_nodes), degrees[one], len(tallies[one]))
        for other in range(one):
            joint = _joint_entropy(nodes, start, degrees[other], len(tallies[other]))
            summed += max(entropies[one] + entropies[other] - joint, 0.0)
    return summed / (len(layers) * (len(layers) - 1) / 2) / math.log(2)


@allocating
def _joint_entropy(nodes: Nodes, start: Nodes, degree: Nodes, n_degrees: int) -> float:
    """Of a node's group and its degree. A table of all pairs of values could be huge."""
    counts, met = np.zeros(n_degrees, np.uint32), np.empty(n_degrees + 1, np.uint32)
    summed = 0.0
    for group in range(len(start) - 1):
        n_met = 0
        for place in range(start[group], start[group + 1]):
            own = degree[nodes[place]]
            met[unsigned(n_met)] = own
            n_met += counts[own] == 0
            counts[own] += 1
        for own in met[:n_met]:
            if counts[own] > 1:
                summed += counts[own] * math.log(counts[own])
            counts[own] = 0
    return math.log(len(nodes)) - summed / len(nodes)

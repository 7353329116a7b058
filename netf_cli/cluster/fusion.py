"""Clusters of the landmarks from several views, weighed without labels.

Each view becomes a graph of nearest neighbours, which makes views comparable whatever their units.
The sum of the graphs is clustered once as a pilot. A view then weighs in inverse proportion to the
share of its links that those clusters cut, and the weighted sum gives the result.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.cluster.silhouette import silhouettes
from netf_cli.collection import Floats, Ints

Graphs = Mapping[str, csr_array]
"""The landmarks' neighbour graph in each view, by its name."""

_NEIGHBOURS = 30
_LOCAL = 7  # the neighbours whose mean distance is a series' own unit of distance
_DECIMALS = 6  # distances that differ only past these are ties
_ONE_SIDED = 0.05  # what a link is worth when only one end counts the other as a neighbour
_BACKGROUND = 0.01  # the weight spread over all pairs, so that no outlier is an island
_DAMPING = 0.03  # modes that fade more slowly than this count about alike
_LEAST_CUT = 0.02  # so that no view takes all the weight
_CLEARLY_FEWER = 0.75
_STARTS = 20
_GAP_WEIGHT = 0.5


class Fusion(NamedTuple):
    clusters: Ints
    points: Floats
    """(landmarks, coordinates): the map that was clustered, on the unit sphere."""
    weights: dict[str, float]
    k_scores: dict[int, float]
    """Empty when k was given."""


def neighbour_graph(distances: Floats) -> csr_array:
    """Symmetric links that fall with rank and with distance; 1 in all for an average series."""
    count = len(distances)
    if count == 1:
        return csr_array([[1.0]])
    rounded = distances.round(_DECIMALS)
    np.fill_diagonal(rounded, np.inf)
    neighbours = min(_NEIGHBOURS, count // 2)
    nearest = np.sort(np.partition(rounded, neighbours - 1)[:, :neighbours])
    # Tied series are all taken and share a rank, so that the order of the input decides nothing.
    rows, columns = np.nonzero(rounded <= nearest[:, -1:])
    lengths = rounded[rows, columns]
    ranks = sum(nearer[rows] < lengths for nearer in nearest.T)
    units = nearest[:, :_LOCAL].mean(axis=1) + 10.0**-_DECIMALS
    strengths = np.exp(-0.5 * (lengths / units[rows]) ** 2) / (ranks + 2)
    links = normalize(csr_array((strengths, (rows, columns)), (count, count)), "l1")
    graph = (links * links.T).sqrt() + _ONE_SIDED * (links + links.T)
    return graph * (count / graph.sum())


def fuse(graphs: Graphs, k: int, seed: int, n_jobs: int | None, weigh: bool = True) -> Fusion:
    """Cluster into k groups."""
    weights = _weights(graphs, k, seed, n_jobs) if weigh else _equal_weights(graphs)
    return Fusion(*_Walk(graphs, weights, k).partition(k, seed, n_jobs), weights, {})


def fuse_choosing_k(
    graphs: Graphs, ks: Sequence[int], coordinates: Floats, seed: int, n_jobs: int | None
) -> Fusion:
    """Cluster into the one of `ks` whose groups stand apart best, in the graphs and in one view.

    The eigengap alone merges groups that are smaller than a neighbourhood. The silhouette in the
    view's `coordinates` alone splits a large group along a continuous trait, such as its phase.
    """
    weights = _weights(graphs, ks[(len(ks) - 1) // 2], seed, n_jobs)
    walk = _Walk(graphs, weights, max(ks))
    partitions = [walk.partition(k, seed, n_jobs) for k in ks]
    scores = silhouettes(coordinates, [clusters for clusters, _ in partitions], n_jobs)
    scores += [_GAP_WEIGHT * walk.eigengap(k) for k in ks]
    k_scores = dict(zip(ks, scores.tolist(), strict=True))
    return Fusion(*partitions[scores.argmax()], weights, k_scores)


def _equal_weights(graphs: Graphs) -> dict[str, float]:
    return dict.fromkeys(graphs, 1 / len(graphs))


def _weights(graphs: Graphs, k: int, seed: int, n_jobs: int | None) -> dict[str, float]:
    pilot, _ = _Walk(graphs, _equal_weights(graphs), k).partition(k, seed, n_jobs)
    trust = {name: 1 / (_LEAST_CUT + _cut(graph, pilot)) for name, graph in graphs.items()}
    return {name: value / sum(trust.values()) for name, value in trust.items()}


class _Walk:
    """A random walk on the weighted sum of the graphs, and its modes, the longest lasting first."""

    def __init__(self, graphs: Graphs, weights: Mapping[str, float], largest_k: int) -> None:
        self._graph = np.sum([weights[name] * graph for name, graph in graphs.items()])
        count = self._graph.shape[0]
        steps = self._graph.toarray() + _BACKGROUND / count
        roots = np.sqrt(steps.sum(axis=1))
        steps /= np.outer(roots, roots)
        wanted = (max(0, count - _many_modes(largest_k)), count - 1)
        found = eigh(steps.astype(np.float32), subset_by_index=wanted)
        self._eigenvalues, self._modes = (np.flip(part, -1).astype(np.float64) for part in found)

    def eigengap(self, k: int) -> float:
        """How much faster the mode after the first k fades than the last of them.

        Along a continuous family of series the rates grow as squares. Roots even out those gaps.
        """
        last, following = np.sqrt(1 - self._eigenvalues[k - 1 : k + 1])
        return float(following - last)

    def partition(self, k: int, seed: int, n_jobs: int | None) -> tuple[Ints, Floats]:
        """k-means on the modes: the clusters, and the map that they were found on.

        The textbook's first k modes fail when one is spent on a trend inside a cluster. More modes,
        each scaled by how long it lasts, mend that, but can overlook a small cluster. So the
        textbook's clusters are taken where they cut clearly fewer links.
        """

        def clustered(modes: Floats) -> tuple[float, Ints, Floats]:
            points = normalize(modes)
            clusters = kmeans(points, k, _STARTS, seed, n_jobs).labels
            return _cut(self._graph, clusters), clusters, points

        textbook = clustered(self._modes[:, :k])
        if k == 1:
            return textbook[1:]
        lasting = self._modes / (1 + _DAMPING - self._eigenvalues)
        wider = clustered(lasting[:, 1 : _many_modes(k)])  # without the resting state
        return textbook[1:] if textbook[0] < _CLEARLY_FEWER * wider[0] else wider[1:]


def _many_modes(k: int) -> int:
    return 2 * k + 10


def _cut(graph: csr_array, clusters: Ints) -> float:
    """The share of a cluster's links that leave it, on average over the clusters."""
    links = graph.tocoo()
    own = clusters[links.row]
    leaving = np.bincount(own, links.data * (own != clusters[links.col]))
    return float(np.mean(leaving / np.bincount(own, links.data)))

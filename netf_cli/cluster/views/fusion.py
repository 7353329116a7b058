"""Clusters of the landmarks from several views, weighed without labels.

Each view becomes a graph of nearest neighbours, which makes views comparable whatever their units.
The sum of the graphs is clustered once as a pilot. A view then weighs in inverse proportion to the
share of its links that those clusters cut, and the weighted sum gives the result.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.collection import Floats, Ints

Graphs = Mapping[str, csr_array]
"""The landmarks' neighbour graph in each view, by its name."""

NEIGHBOURS = 30

_LOCAL = 7  # the neighbours whose mean distance is a series' own unit of distance
_DECIMALS = 6  # distances that differ only past these are ties
_ONE_SIDED = 0.05  # what a link is worth when only one end counts the other as a neighbour
_BACKGROUND = 0.01  # the weight spread over all pairs, so that the graph is in one piece
_DAMPING = 0.03  # modes that fade more slowly than this count about alike
_LEAST_CUT = 0.02  # so that no view takes all the weight
_CLEARLY_FEWER = 0.75
_EVENNESS = 0.1
_STARTS = 20
_MOST_REPEATS = 2_000


class Split(NamedTuple):
    clusters: Ints
    points: Floats
    """(landmarks, coordinates): the map that was clustered, on the unit sphere."""


def neighbour_graph(distances: Floats) -> csr_array:
    """Symmetric links that fall with rank and with distance; 1 in all for an average series."""
    count = len(distances)
    if count == 1:
        return csr_array([[1.0]])
    rounded = distances.round(_DECIMALS)
    np.fill_diagonal(rounded, np.inf)
    neighbours = min(NEIGHBOURS, count // 2)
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


def view_weights(graphs: Graphs, k: int, seed: int, n_jobs: int | None) -> dict[str, float]:
    """Each view's share of the weight, from a pilot with k clusters."""
    count = next(iter(graphs.values())).shape[0]
    equal = dict.fromkeys(graphs, 1 / len(graphs))
    pilot = Walk(graphs, equal, np.ones(count, np.int64), k).split(k, seed, n_jobs).clusters
    trust = {name: 1 / (_LEAST_CUT + _cut(graph, pilot)) for name, graph in graphs.items()}
    return {name: value / sum(trust.values()) for name, value in trust.items()}


class Walk:
    """A random walk on the weighted sum of the graphs, and its modes, the longest lasting first.

    `counts` says how many series each landmark stands for.
    """

    def __init__(
        self, graphs: Graphs, weights: Mapping[str, float], counts: Ints, largest_k: int
    ) -> None:
        self._graph = np.sum([weights[name] * graph for name, graph in graphs.items()]).tocoo()
        count = len(counts)
        steps = self._graph.toarray() + _BACKGROUND / count
        roots = np.sqrt(steps.sum(axis=1))
        steps /= np.outer(roots, roots)
        wanted = (max(0, count - _many_modes(largest_k)), count - 1)
        found = eigh(steps.astype(np.float32), subset_by_index=wanted)
        self._eigenvalues, self._modes = (np.flip(part, -1).astype(np.float64) for part in found)
        repeats = np.ceil(counts / max(counts.min(), counts.sum() / _MOST_REPEATS))
        self._repeats = repeats.astype(np.int64)

    def eigengap(self, k: int) -> float:
        """How much faster the mode after the first k fades than the last of them.

        Along a continuous family of series the rates grow as squares. Roots even out those gaps.
        """
        rates = np.sqrt(np.maximum(1 - self._eigenvalues[k - 1 : k + 1], 0))
        return float(rates[-1] - rates[0])

    def modularity(self, clusters: Ints, resolution: float) -> float:
        """The share of links inside clusters, less `resolution` times what chance keeps there."""
        own, strengths = clusters[self._graph.row], self._graph.data / self._graph.data.sum()
        inside = strengths[own == clusters[self._graph.col]].sum()
        return float(inside - resolution * np.square(np.bincount(own, strengths)).sum())

    def split(self, k: int, seed: int, n_jobs: int | None, starts: int = _STARTS) -> Split:
        """k-means on the modes, in which copies count by their number.

        The textbook's first k modes fail when one is spent on a trend inside a cluster. More modes,
        each scaled by how long it lasts, mend that, but can overlook a small cluster. So the
        textbook's clusters are taken where they cut clearly fewer links, unless they owe that to
        leaving nearly all series in one cluster.
        """

        def clustered(modes: Floats) -> Split:
            points = normalize(modes)
            found = kmeans(points.repeat(self._repeats, axis=0), k, starts, seed, n_jobs)
            clusters = found.labels[self._repeats.cumsum() - 1]
            return Split(np.unique(clusters, return_inverse=True)[1], points)

        textbook = clustered(self._modes[:, :k])
        if len(self._modes) == 1:
            return textbook
        lasting = self._modes / (1 + _DAMPING - self._eigenvalues)
        wider = clustered(lasting[:, 1 : _many_modes(k)])  # without the resting state
        cuts = [_cut(self._graph, one.clusters) for one in (textbook, wider)]
        worth = [self.modularity(one.clusters, _EVENNESS) for one in (textbook, wider)]
        return textbook if cuts[0] < _CLEARLY_FEWER * cuts[1] and worth[0] > worth[1] else wider


def _many_modes(k: int) -> int:
    return 2 * k + 10


def _cut(graph: csr_array, clusters: Ints) -> float:
    """The share of a cluster's links that leave it, on average over the clusters."""
    links = graph.tocoo()
    own = clusters[links.row]
    leaving = np.bincount(own, links.data * (own != clusters[links.col]))
    return float(np.mean(leaving / np.bincount(own, links.data)))

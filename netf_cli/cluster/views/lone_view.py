"""Groups that one view sees clearly, and that the other views would outvote."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.metrics.cluster import contingency_matrix
from sklearn.metrics.pairwise import euclidean_distances

from netf_cli.cluster.scores import silhouette
from netf_cli.cluster.views.fusion import NEIGHBOURS
from netf_cli.cluster.views.islands import VALUES
from netf_cli.collection import Floats, Ints

_FEWEST_NEIGHBOURS = 5
_LEAST_COVERED = 0.8
_CLEAR = 0.35  # a silhouette
_CLEAR_IN_VALUES = 0.6  # higher, since a mere shift in time parts series there
_KEPT_TOGETHER = 0.75


class LoneView(NamedTuple):
    name: str
    groups: Ints
    silhouette: float


def outvoted_view(sketches: Mapping[str, Floats], clusters: Ints, k: int | None) -> LoneView | None:
    """The view with the clearest groups that `clusters` mix up, if any; given `k`, exactly k."""
    clear = []
    for name, points in sketches.items():
        groups = _pieces(points, min(NEIGHBOURS, len(points) // (2 * (k or 2))))
        if groups is not None and k in (None, groups.max() + 1) and _mixed(groups, clusters):
            width = silhouette(points, groups)
            if width >= (_CLEAR_IN_VALUES if name == VALUES else _CLEAR):
                clear.append(LoneView(name, groups, width))
    return max(clear, key=lambda view: view.silhouette, default=None)


def _pieces(points: Floats, most_neighbours: int) -> Ints | None:
    """The groups between which no two landmarks count each other as neighbours; None if just one.

    A group is larger than a neighbourhood, and stragglers join the nearest. One straggler can
    bridge two groups, so half as many neighbours are tried too.
    """
    distances = euclidean_distances(points)
    for neighbours in (most_neighbours, most_neighbours // 2):
        if neighbours < _FEWEST_NEIGHBOURS:
            break
        near = distances <= np.partition(distances, neighbours)[:, [neighbours]]
        _, pieces = connected_components(csr_array(near & near.T), directed=False)
        large = np.bincount(pieces) > most_neighbours
        if large.sum() > 1 and (covered := large[pieces]).mean() >= _LEAST_COVERED:
            nearest = distances[:, covered].argmin(axis=1)
            return np.unique(pieces[covered][nearest], return_inverse=True)[1]
    return None


def _mixed(groups: Ints, clusters: Ints) -> bool:
    """Is much of some group in clusters that belong mostly to other groups?"""
    owners = contingency_matrix(clusters, groups).argmax(axis=1)
    at_home = np.bincount(groups, owners[clusters] == groups) / np.bincount(groups)
    return bool(at_home.min() < _KEPT_TOGETHER)

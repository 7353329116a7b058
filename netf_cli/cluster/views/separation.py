"""How well clusters stand apart, in one number that compares any values of k.

It is 0 for a single cluster and below 0 for a split of noise. Three things add to it:

- The share of the links that stay inside clusters, less 0.4 times what chance would keep there:
  modularity at a low resolution, which alone merges small groups.
- The silhouette in the coordinates, which alone splits large groups into their tightest knots.
- What only plain groups have, and which then decides: a wide eigengap, or a high silhouette in true
  distances, which also shows groups that are smaller than a neighbourhood.
"""

from collections.abc import Mapping

from netf_cli.cluster.silhouette import silhouettes
from netf_cli.cluster.views.fusion import Split, Walk
from netf_cli.collection import Floats

WEAK = 0.3
"""A continuous family, such as sines of any phase, can be split with nearly this separation."""

_RESOLUTION = 0.4
_SILHOUETTE_WEIGHT = 1.5
_ORDINARY_GAP = 0.15
_ORDINARY_SILHOUETTE = 0.5
_PLAINNESS_WEIGHT = 2


def separations(
    walk: Walk,
    splits: Mapping[int, Split],
    coordinates: Floats,
    sketches: Floats,
    n_jobs: int | None,
) -> dict[int, float]:
    """That of each split of the landmarks, by its k."""
    partitions = [split.clusters for split in splits.values()]
    widths = [silhouettes(points, partitions, n_jobs) for points in (coordinates, sketches)]
    scores = dict.fromkeys(splits, 0.0)
    for k, clusters, width, true_width in zip(splits, partitions, *widths, strict=True):
        if clusters.any():
            gain = walk.modularity(clusters, _RESOLUTION) - (1 - _RESOLUTION)
            plainness = max(0, walk.eigengap(k) - _ORDINARY_GAP)
            plainness += max(0, true_width - _ORDINARY_SILHOUETTE)
            scores[k] = float(gain + _SILHOUETTE_WEIGHT * width + _PLAINNESS_WEIGHT * plainness)
    return scores

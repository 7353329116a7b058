"""A map of all series, as dots for an SVG: the linear projection that best keeps their distances.

The first two principal components alone pile up all but a few clusters when these lie in as many
directions, as in a spectral embedding. So they are only the start for metric scaling (SMACOF).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.features.matrix import principal_components

WIDTH, HEIGHT = 640, 440
NAMED_UP_TO = 1_500
"""Up to so many series, each is an element of the page and shows its id on hover."""

_CELL = 2  # beyond that, one dot stands for all the series in a square of this side
_COMPONENTS, _WIDE = 32, 256
_FITTED_ON, _SCALING_ROUNDS = 300, 60
_FAINTEST = 0.05  # of the main direction; to lean on fainter ones would fling unfitted series away


class SeriesMap(NamedTuple):
    places: Ints
    """(series, 2), within `WIDTH` by `HEIGHT`."""
    drawn: Ints
    """The series that get a dot, shuffled so that no group is always on top."""
    distortion: float
    """The root mean square error of distances on the map, over that of the distances themselves."""

    def by_group(self, groups: Ints) -> Iterator[tuple[int, list[list[int]]]]:
        """Each group, with the places of its dots."""
        for group in np.unique(groups[self.drawn]):
            yield group, self.places[self.drawn[groups[self.drawn] == group]].tolist()


def series_map(points: Floats) -> SeriesMap:
    """Lay out (series, coordinates), of which no square may overflow."""
    centred = points - points.mean(axis=0)
    drawn = np.random.default_rng(0).permutation(len(points))
    plane, distortion = _projected(centred, drawn[:_FITTED_ON])
    plane -= (plane.min(axis=0) + plane.max(axis=0)) / 2
    extent = np.ptp(plane, axis=0)
    # The lesser axis is stretched to fill the box, but not so far as to magnify rounding noise.
    plane /= np.maximum(extent, extent.max() / 3 or 1.0)
    places = ((0.5 + plane * [1, -1]) * [WIDTH, HEIGHT]).round().astype(np.int64)
    if len(places) > NAMED_UP_TO:
        cells = places[drawn] // _CELL @ [HEIGHT, 1]
        drawn = drawn[np.sort(np.unique(cells, return_index=True)[1])]
    return SeriesMap(places, drawn, distortion)


def _projected(centred: Floats, fitted: Ints) -> tuple[Floats, float]:
    """(series, 2) and the distortion, for the projection that suits the `fitted` series."""
    narrow = centred
    if centred.shape[1] > _WIDE:
        from sklearn.utils.extmath import randomized_svd  # Slow to load, and so not always.

        narrow = centred @ randomized_svd(centred, _COMPONENTS, n_iter=3, random_state=0)[2].T
    scores = np.pad(principal_components(narrow).scores[:, :_COMPONENTS], ((0, 0), (0, 2)))
    # R keeps the distances, in no more coordinates than there are series.
    points = np.transpose(np.linalg.qr(centred[fitted].T, mode="r"))
    wanted = np.array([np.linalg.norm(points - point, axis=1) for point in points])
    if not wanted.any():
        return scores[:, :2], 0.0
    sample = scores[fitted] - scores[fitted].mean(axis=0)
    inverse, projection = np.linalg.pinv(sample, rtol=_FAINTEST), np.eye(scores.shape[1], 2)
    for _ in range(_SCALING_ROUNDS):
        plane = sample @ projection
        pull = wanted / np.maximum(_apart(plane), 1e-6 * wanted.max())
        better = (pull.sum(axis=1)[:, None] * plane - pull @ plane) / len(sample)
        projection += inverse @ (better - plane)
    distortion = np.linalg.norm(_apart(sample @ projection) - wanted) / np.linalg.norm(wanted)
    return scores @ projection, float(distortion)


def _apart(plane: Floats) -> Floats:
    """Between each two places. SciPy's `pdist` takes longer to load than a small job to run."""
    places = plane @ [1, 1j]
    return np.abs(places[:, None] - places)

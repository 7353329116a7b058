"""Islands: single series, rare groups and piles of copies that lie far from all other series.

A neighbour graph cannot show them. It links every landmark to its nearest however far they are,
and a rare group may have no landmark at all. So every series is checked, in the sketches, which
keep true distances. A series' remoteness is its distance to its eighth nearest among some
landmarks. Islands lie beyond a wide gap in the remoteness of all series.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import pairwise_distances_chunked

from netf_cli.cluster.views.copies import Landmarks
from netf_cli.collection import Floats, Ints, Mask

Sketches = Mapping[str, Floats]
"""The series' sketches in each view, by its name, and under `VALUES` those of their values."""

VALUES = "values"

_REFERENCES = 400
_NEIGHBOURS = 8
_FEWEST_LANDMARKS = 4
_GAP = 1.5
_GAPS = {VALUES: 4}  # wider, since values have long tails, which the views clip
_ROUNDING = 1e-3
_WIDEST = 0.95  # of the way from an island's centre to the mainland
_PILE_SHARE = 0.05
_PILE_COPIES = 5  # times as many as most landmarks have
_MOST_ISLANDS = 50
_MEGABYTES = 16


@dataclass(frozen=True, eq=False)
class Island:
    """The series whose sketch in one view is within a radius of a centre."""

    view: str
    centre: Floats
    radius: float

    def holds(self, sketches: Sketches) -> Mask:
        return _distances(sketches[self.view], self.centre) <= self.radius


def find_islands(sketches: Sketches, landmarks: Landmarks) -> list[Island]:
    """The islands among all the series that were sketched."""
    if len(landmarks.rows) < _FEWEST_LANDMARKS:
        return []
    remoteness = {view: _remoteness(points, landmarks.rows) for view, points in sketches.items()}
    far = {
        view: _beyond_gap(remoteness[view], landmarks.rows, _GAPS.get(view, _GAP))
        for view in sketches
    }
    islands = list(_piles(sketches[VALUES], landmarks, remoteness, far))
    offshore = np.any(list(far.values()), axis=0)
    rows, ashore = np.flatnonzero(offshore), landmarks.rows[~offshore[landmarks.rows]]
    for view, points in sketches.items() if len(ashore) else ():
        rows = rows[island_of(islands, {name: one[rows] for name, one in sketches.items()}) < 0]
        rows = rows[np.argsort(-remoteness[view][rows], kind="stable")]
        islands += _gathered(view, points[rows], far[view][rows], points[ashore])
    return islands


def island_of(islands: Sequence[Island], sketches: Sketches) -> Ints:
    """For each series, the number of the first island that holds it, or -1."""
    numbers = np.full(len(next(iter(sketches.values()))), -1)
    for number, island in reversed(list(enumerate(islands))):
        numbers[island.holds(sketches)] = number
    return numbers


def _remoteness(points: Floats, landmark_rows: Ints) -> Floats:
    references = points[landmark_rows[:: -(-len(landmark_rows) // _REFERENCES)]]
    # A landmark is its own nearest, so all members of a group see equally many of its landmarks.
    rank = int(np.clip(len(references) // 8, 1, _NEIGHBOURS - 1))
    chunks = pairwise_distances_chunked(
        points,
        references,
        reduce_func=lambda distances, _: np.partition(distances, rank)[:, rank].copy(),
        working_memory=_MEGABYTES,
    )
    return np.maximum(np.concatenate(list(chunks)), _ROUNDING)


def _beyond_gap(remoteness: Floats, landmark_rows: Ints, gap: float) -> Mask:
    count = len(landmark_rows)
    # More are left to the graphs, which keep a loose group together where islands would not.
    most = max(min(_NEIGHBOURS, count // 4), count * _NEIGHBOURS // _REFERENCES)
    ordinary = np.sort(remoteness[landmark_rows])[-1 - most]
    steps = np.sort(remoteness[remoteness >= ordinary])
    shores = steps[:-1][steps[1:] > gap * steps[:-1]]
    return remoteness > shores.min(initial=np.inf)


def _piles(
    values: Floats, landmarks: Landmarks, remoteness: Mapping[str, Floats], far: Mapping[str, Mask]
) -> Iterator[Island]:
    """Many copies are a group already. They need no gap, only to be remoter than the mainland."""
    rows, counts = landmarks
    piled = counts >= max(_PILE_SHARE * counts.sum(), _PILE_COPIES * np.median(counts))
    for row in rows[piled]:
        if any(
            remote[row] > remote[rows[~piled & ~far[view][rows]]].max(initial=0)
            for view, remote in remoteness.items()
        ):
            nearest = _distances(values[rows[rows != row]], values[row]).min()
            yield Island(VALUES, values[row].copy(), float(nearest) / 2)


def _gathered(view: str, points: Floats, far: Mask, mainland: Floats) -> Iterator[Island]:
    """Each far point in turn, with those points that are nearer to it than the mainland is."""
    left = np.ones(len(points), bool)
    for _ in range(_MOST_ISLANDS):
        if not (far & left).any():
            return
        first = np.argmax(far & left)
        nearer = _distances(points, points[first]) <= _distances(mainland, points[first]).min()
        centre, edge = _ball(points[left & nearer])
        # A loose group's other members may be as far from the first as the mainland is.
        centre, edge = _ball(points[left & (nearer | (_distances(points, centre) <= 2 * edge))])
        shore = _distances(mainland, centre).min()
        island = Island(view, centre, float(shore + min(edge, _WIDEST * shore)) / 2)
        yield island
        left &= ~island.holds({view: points})
        left[first] = False


def _ball(points: Floats) -> tuple[Floats, float]:
    centre = points.mean(axis=0)
    return centre, _distances(points, centre).max()


def _distances(points: Floats, centre: Floats) -> Floats:
    return np.linalg.norm(points - centre, axis=1)

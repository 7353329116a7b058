"""How clusters split and join from one value of k to the next: a column for each, and ribbons."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.metrics.cluster import contingency_matrix

from netf_cli.collection import Floats, Ints

WIDTH, HEIGHT, BAR = 640, 300, 14

_GAPS = 60  # of the height, shared among the gaps of the fullest column
_WORTH_NAMING = 0.1  # of a cluster


class Block(NamedTuple):
    """One cluster at one k."""

    top: float
    height: float
    size: int
    source: int
    """The chosen cluster that most of its series are in."""


class Column(NamedTuple):
    k: int
    x: float
    blocks: list[Block]
    changes: list[str]
    """How it differs from the chosen clusters, in words."""


class Ribbon(NamedTuple):
    """The series that two clusters of neighbouring columns share."""

    path: str
    size: int
    source: int


class Flows(NamedTuple):
    columns: list[Column]
    ribbons: list[Ribbon]
    width: int = WIDTH
    height: int = HEIGHT
    bar: int = BAR


def flows(chosen: Ints, others: Mapping[int, Ints]) -> Flows | None:
    """The chosen clusters among those at `others`' values of k; None if there are no others."""
    if not others:
        return None
    by_k = {int(chosen.max()) + 1: chosen, **others}
    ordered = {k: _beside(by_k[k], chosen) for k in sorted(by_k)}
    gap, unit = min(6, _GAPS / max(by_k)), (HEIGHT - _GAPS) / len(chosen)
    columns = []
    for x, (k, clusters) in zip(
        np.linspace(0, WIDTH - BAR, len(by_k)), ordered.items(), strict=True
    ):
        shared = contingency_matrix(clusters, chosen)
        sizes = shared.sum(axis=1)
        tops = unit * _before(sizes) + gap * np.arange(k) + (_GAPS - gap * (k - 1)) / 2
        blocks = map(Block, tops.round(1), (unit * sizes).round(1), sizes, shared.argmax(axis=1))
        columns.append(Column(k, round(x, 1), list(blocks), list(_changes(shared))))
    ribbons = [
        ribbon
        for left, right in pairwise(columns)
        for ribbon in _ribbons(left, right, ordered, chosen, unit)
    ]
    return Flows(columns, ribbons)


def _beside(clusters: Ints, chosen: Ints) -> Ints:
    """The clusters renumbered in the order of the chosen ones, so that few ribbons cross."""
    middles = np.bincount(clusters, chosen) / np.bincount(clusters)
    return np.argsort(np.argsort(middles, kind="stable"))[clusters]


def _before(sizes: Ints, axis: int = 0) -> Ints:
    return sizes.cumsum(axis) - sizes


def _ribbons(
    left: Column, right: Column, clusters: Mapping[int, Ints], chosen: Ints, unit: float
) -> Iterator[Ribbon]:
    shared = contingency_matrix(clusters[left.k], clusters[right.k])
    starts, ends = unit * _before(shared, 1), unit * _before(shared, 0)
    for one, other in zip(*np.nonzero(shared), strict=True):
        members = (clusters[left.k] == one) & (clusters[right.k] == other)
        tops = [
            left.blocks[one].top + starts[one, other],
            right.blocks[other].top + ends[one, other],
        ]
        path = _band(left.x + BAR, right.x, np.array(tops), max(0.5, unit * shared[one, other]))
        yield Ribbon(path, shared[one, other], int(np.bincount(chosen[members]).argmax()))


def _band(left: float, right: float, tops: Floats, height: float) -> str:
    middle, (start, end), (low_start, low_end) = (left + right) / 2, tops, tops + height
    return (
        f"M{left:.0f} {start:.1f}C{middle:.0f} {start:.1f} {middle:.0f} {end:.1f} {right:.0f}"
        f" {end:.1f}V{low_end:.1f}C{middle:.0f} {low_end:.1f} {middle:.0f} {low_start:.1f}"
        f" {left:.0f} {low_start:.1f}Z"
    )


def _changes(shared: Ints) -> Iterator[str]:
    """`shared` counts the series of (other clusters, chosen clusters).

    >>> list(_changes(np.array([[30, 0, 0], [20, 0, 0], [1, 40, 9]])))
    ['cluster 0 splits into 30 + 20', 'clusters 1 and 2 join']
    """
    notable = shared >= _WORTH_NAMING * shared.sum(axis=0)
    for cluster in np.flatnonzero(notable.sum(axis=0) > 1):
        parts = sorted(shared[notable[:, cluster], cluster], reverse=True)
        yield f"cluster {cluster} splits into {' + '.join(f'{part:,}' for part in parts)}"
    for row in 2 * shared > shared.sum(axis=0):
        if row.sum() > 1:
            *some, last = np.flatnonzero(row)
            yield f"clusters {', '.join(map(str, some))} and {last} join"

"""Centres under a distance that has no mean: the member nearest to all the others."""

from dataclasses import replace

import numpy as np

from netf_cli.cluster.elastic.lloyd import State
from netf_cli.collection import Collection, Floats, Ints
from netf_cli.distances.bundle import Series
from netf_cli.distances.pairs import Pairs
from netf_cli.transform.spaces import Space

# Trying every member would take quadratic time; the best is seldom far from the present centre.
_MEMBERS_TRIED = 16


class Medoids:
    """The `Geometry` of any distance."""

    exponent = 0

    def __init__(self, collection: Collection, space: Space) -> None:
        self.series = Series(collection.data, collection.offsets)
        self._collection = collection
        self._space = replace(space, n_jobs=1)  # The threads go to the starts.

    def costs(self, centres: list[Floats], pairs: Pairs) -> Floats:
        for index in np.unique(pairs.queries):
            own = pairs.queries == index
            centre = Collection.from_series([centres[index]], channels=self._collection.channels)
            pairs.costs[own] = self._squares(centre, pairs.series[own])[0]
        return pairs.costs

    def improve(self, state: State, random: np.random.Generator) -> None:
        centres, labels, costs, unsettled = state
        for index in np.flatnonzero(unsettled):
            members = np.flatnonzero(labels == index)
            tried = members[np.argsort(costs[members], kind="stable")[:_MEMBERS_TRIED]]
            squares = self._squares(self._collection.take(tried), members)
            best = squares.sum(axis=1).argmin()
            unsettled[index] = squares[best].sum() < costs[members].sum()
            if unsettled[index]:
                centres[index], costs[members] = self.series.one(tried[best]), squares[best]

    def _squares(self, centres: Collection, members: Ints) -> Floats:
        return self._space.matrix(centres, self._collection.take(members)) ** 2

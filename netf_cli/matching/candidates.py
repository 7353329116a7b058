"""The best stretches that do not overlap: the best of all, then the best of those clear of it..."""

from collections.abc import Callable
from threading import Lock

import numpy as np

from netf_cli.collection import Floats, Ints
from netf_cli.transform.overlap import best_apart

_DECIMALS = 10  # Copies of a shape at other levels and scales differ by rounding, and should tie.


class Candidates:
    """The stretches seen so far that may be among the best. Threads may share it.

    No stretch overlaps two that are nearly twice its length apart. So once `count` such stretches
    are known, each will be taken or give way to a better one, and nothing worse is needed.

    A distance may come as a lower bound, typically `slack` too low. It is replaced by what
    `measure` gives for its start only if that could decide something.
    """

    def __init__(
        self, count: int, length: int, measure: Callable[[Ints], Floats], slack: float
    ) -> None:
        self._count, self._length, self._measure, self._slack = count, length, measure, slack
        self._starts, self._distances = np.empty(0, np.int64), np.empty(0)
        self._exact = np.empty(0, np.bool_)
        self._settled = 0
        self._lock = Lock()
        self.limit = np.inf
        """No stretch that is farther can be among the best."""

    def add(self, starts: Ints, distances: Floats, exact: bool) -> None:
        distances = distances.round(_DECIMALS)
        with self._lock:
            near = distances <= self.limit
            self._starts = np.concatenate((self._starts, starts[near]))
            self._distances = np.concatenate((self._distances, distances[near]))
            self._exact = np.concatenate((self._exact, np.full(near.sum(), exact)))
            if len(self._starts) > self._settled + self._settled // 8:
                if len(spaced := self._ranked_apart(2 * self._length - 1)) == self._count:
                    self._keep(slice(spaced[-1] + 1))
                    self.limit = self._distances[-1]
                self._settled = len(self._starts)

    def best(self) -> tuple[Ints, Floats]:
        """Starts and distances, from the nearest on. Of equally near ones the earlier is first."""
        taken = self._ranked_apart(self._length)
        return self._starts[taken], self._distances[taken]

    def _ranked_apart(self, length: int) -> Ints:
        """Sort the stretches, and choose some that are so far apart, by their exact distances."""
        while True:
            self._keep(np.lexsort((self._starts, self._distances)))
            starts, distances = self._starts, self._distances
            taken = best_apart(starts, starts + length, np.arange(len(starts)), self._count)
            if self._exact[taken].all():
                return taken
            rough = np.append(-np.inf, distances[taken[~self._exact[taken]]])
            next_below = rough[np.searchsorted(rough, distances, "right") - 1]
            rivals = ~self._exact & (distances <= next_below + 2 * self._slack)
            distances[rivals] = self._measure(starts[rivals]).round(_DECIMALS)
            self._exact[rivals] = True

    def _keep(self, rows: Ints | slice) -> None:
        self._starts, self._distances = self._starts[rows], self._distances[rows]
        self._exact = self._exact[rows]

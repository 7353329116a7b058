"""One view, and the learners that predict from it."""

from collections.abc import Sequence

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.learning.lesson import Lesson
from netf_cli.learning.ridge import CurvedRidge, Ridge
from netf_cli.learning.trees import Trees
from netf_cli.parallel import spread
from netf_cli.transform.views import Table, View

Kind = type[Ridge] | type[CurvedRidge] | type[Trees]

_RUN = 512


class Voter:
    """Fitted as it is made. Its scores are of shape (series, outputs, learners).

    `left_out` holds the scores that the lesson's series get when their folds are not seen.
    """

    def __init__(
        self, view: View, kinds: Sequence[Kind], lesson: Lesson, n_jobs: int | None
    ) -> None:
        self._view = view
        whole = len(lesson.basis) == len(lesson.series)
        first = lesson.series if whole else lesson.series.take(lesson.basis)
        basis = view.fit_transform(first, n_jobs)
        self._learners = [kind(basis) for kind in kinds]
        descriptions = self._described(basis) if whole else self._in_runs(lesson.series, n_jobs)
        held_out = [learner.fit(descriptions.pop(0), lesson) for learner in self._learners]
        self.left_out = lesson.as_given(lesson.unbiased(np.dstack(held_out)))

    def scores(self, series: Collection, n_jobs: int | None) -> Floats:
        scores = self._view.map(self._predicted, series, n_jobs)
        return scores.reshape(len(series), -1, len(self._learners))

    def _predicted(self, table: Table) -> Floats:
        scores = np.dstack([learner.predict(table) for learner in self._learners])
        return scores.reshape(len(table), -1)

    def _described(self, table: Table) -> list[Table]:
        return [learner.describe(table) for learner in self._learners]

    def _in_runs(self, series: Collection, n_jobs: int | None) -> list[Table]:
        """The descriptions of many series, whose table of columns is never whole in memory."""
        runs = spread(
            lambda run: self._described(self._view.transform(run)), series.runs(_RUN), n_jobs
        )
        wholes: list[Table] = []
        for number, parts in enumerate(runs):
            wholes = wholes or [np.empty((len(series), one.shape[1]), one.dtype) for one in parts]
            for whole, part in zip(wholes, parts, strict=True):
                whole[number * _RUN :][: len(part)] = part
        return wholes

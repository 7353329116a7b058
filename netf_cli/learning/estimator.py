"""The base of the default classifier and regressor: a weighted sum of their learners' scores."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from sklearn.utils.validation import check_is_fitted

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.columns import set_names
from netf_cli.features.extract import checked_settings
from netf_cli.learning.lesson import Lesson
from netf_cli.learning.ridge import CurvedRidge, Ridge
from netf_cli.learning.trees import Trees
from netf_cli.learning.voter import Kind, Voter
from netf_cli.parallel import repeatable_algebra, spread
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.predictor import Predictor
from netf_cli.transform.validation import SeriesEstimator, seed_of
from netf_cli.transform.views import View


class Recipe(NamedTuple):
    """How to learn from one view. The default suits any feature set."""

    learners: Sequence[Kind] = (Ridge, CurvedRidge, Trees)
    fenced: bool = True
    reach: float = 1


PLANE = Recipe((Ridge,), fenced=False)


class ViewEstimator(Predictor, SeriesEstimator):
    """Learns from the default views, or from the feature sets that `sets` names."""

    # For pickles that lack them.
    sets: str | Sequence[str] | None = None
    settings: dict[str, Any] | None = None

    VIEWS: ClassVar[Mapping[str, Recipe]]
    """Those that are used when `sets` is None."""

    def __init__(
        self,
        random_state: Any = 0,
        n_jobs: int | None = 1,
        missing: str | None = None,
        sets: str | Sequence[str] | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing
        self.sets = sets
        self.settings = settings

    def _learn(
        self,
        series: Collection,
        targets: Ints | Floats,
        weigh: Callable[[Floats, Floats], Floats],
    ) -> None:
        """`weigh` gives each learner's weight, from held-out scores and their targets."""
        if len(series) < 2:
            raise series.error("one sample is too little to learn from; give 2 series or more")
        names = set_names(list(self.VIEWS) if self.sets is None else self.sets)
        settings = vars(checked_settings(names, self.settings or {}))
        lesson = Lesson(series, targets, seed_of(self.random_state))

        def trained(name: str) -> Voter:
            learners, fenced, reach = self.VIEWS.get(name, Recipe())
            view = View(name, lesson.seed, fenced, single=True, settings=settings, reach=reach)
            return Voter(view, learners, lesson, self.n_jobs)

        with repeatable_algebra():
            self._voters = list(spread(trained, names, self.n_jobs, stage="Learning"))
            scores = self._stacked_left_out()[lesson.order[lesson.fair]]
            self._weights = weigh(scores, lesson.targets[lesson.fair])
        owners = np.repeat(range(len(names)), [voter.left_out.shape[2] for voter in self._voters])
        shares = np.bincount(owners, self._weights) / self._weights.sum()
        self.view_weights_ = dict(zip(names, shares.tolist(), strict=True))
        self._familiarity = Familiarity(lesson.seed).fit(lesson.series, self.n_jobs)

    def _answers_from(self, scores: Floats) -> dict[str, Any]:
        raise NotImplementedError

    def _answers(self, series: Collection) -> dict[str, Any]:
        return self._answers_from(self._scores(series))

    def _left_out_answers(self) -> dict[str, Any]:
        return self._answers_from(self._left_out())

    def _scores(self, series: Collection) -> Floats:
        """(series, outputs)."""
        with repeatable_algebra():
            scores = [voter.scores(series, self.n_jobs) for voter in self._voters]
        return (np.dstack(scores) * self._weights).sum(axis=2)

    def _left_out(self) -> Floats:
        check_is_fitted(self)
        return (self._stacked_left_out() * self._weights).sum(axis=2)

    def _stacked_left_out(self) -> Floats:
        return np.dstack([voter.left_out for voter in self._voters])

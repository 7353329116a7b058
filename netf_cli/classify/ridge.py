"""One view's vote in a `FeatureClassifier` that was pickled by the first release."""

from typing import Any

from sklearn.metrics.pairwise import rbf_kernel

from netf_cli.collection import Collection, Floats
from netf_cli.transform.views import View


class RidgeVoter:
    """Scores near 1 for a series' class and near 0 for the others. Only pickles make one."""

    left_out: Floats
    _view: View
    _basis: tuple[Floats, Floats] | None
    """Nyström's components, and the matrix that whitens the similarities to them."""
    _slopes: Floats
    _intercepts: Floats

    def __setstate__(self, state: dict[str, Any]) -> None:
        if hasattr(basis := state["_basis"], "components_"):  # scikit-learn's `Nystroem`
            state["_basis"] = basis.components_, basis.normalization_
        vars(self).update(state)

    def scores(self, series: Collection, n_jobs: int | None) -> Floats:
        """(series, classes)."""
        return self._view.map(self._scores, series, n_jobs)

    def _scores(self, table: Floats) -> Floats:
        if self._basis is not None:
            components, whitening = self._basis
            table = rbf_kernel(table, components, gamma=0.5) @ whitening.T
        return table @ self._slopes + self._intercepts

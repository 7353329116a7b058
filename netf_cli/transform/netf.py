"""Feature sets as a scikit-learn transformer."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags

from netf_cli.collection import Collection
from netf_cli.features import SETS
from netf_cli.features.columns import fit_states, meanings, set_names
from netf_cli.features.extract import checked_settings, feature_table
from netf_cli.features.feature_set import ZSCORE, FeatureSettings
from netf_cli.features.tsfeatures import SEASONAL_WINDOW
from netf_cli.graphs.limits import QUANTILES
from netf_cli.transform.intake import validated_series
from netf_cli.transform.validation import SeriesEstimator, as_output, check_order, seed_of


class NetF(TransformerMixin, SeriesEstimator):
    """Turn each series into its 15 NetF features, or into those of any other feature sets.

    Parameters
    ----------
    sets : str or sequence of str
        Feature sets, such as "netf" or "netf,catch22".
    quantiles : int
        Nodes of the quantile graph.
    zscore : bool
        Z-score each series first, so that NetF does not depend on the unit of the values.
    frequency : int or None
        Points per seasonal cycle, for tsfeatures. By default it comes from the dates, or is 1.
    seasonal_window : int
        Cycles over which tsfeatures smooths the seasonal pattern.
    random_state : int, RandomState or None
        Seed of the sets that draw at random.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.
    settings : dict or None
        Any other settings of the sets, by the keywords of `extract_features`.

    Examples
    --------
    >>> NetF().fit_transform([[1, 3, 2, 5, 4], [2, 1, 2]]).shape
    (2, 15)
    """

    settings: dict[str, Any] | None = None  # for pickles that lack it

    def __init__(
        self,
        sets: str | Sequence[str] = "netf",
        *,
        quantiles: int = QUANTILES.default,
        zscore: bool = ZSCORE.default,
        frequency: int | None = None,
        seasonal_window: int = SEASONAL_WINDOW.default,
        random_state: Any = FeatureSettings.seed,
        n_jobs: int | None = 1,
        missing: str | None = None,
        settings: dict[str, Any] | None = None,
    ) -> None:
        self.sets = sets
        self.quantiles = quantiles
        self.zscore = zscore
        self.frequency = frequency
        self.seasonal_window = seasonal_window
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.missing = missing
        self.settings = settings

    def fit(self, X: Any, y: Any = None) -> Self:
        """Let the sets that learn from series, such as "kernels", do so. NetF learns nothing."""
        self._fit(X, y)
        return self

    def transform(self, X: Any) -> Any:
        """The features, of shape (series, features). An undefined one is NaN."""
        return self._features(X, validated_series(self, X, reset=False))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """`fit` and `transform`, reading `X` once."""
        return self._features(X, self._fit(X, y))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        channels = getattr(self, "channels_", ("value",))
        return np.array(list(meanings(self.sets, channels)), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = any(SETS[name].fit for name in set_names(self.sets))
        return tags

    def _fit(self, X: Any, y: Any) -> Collection:
        series = validated_series(self, X, reset=True)
        check_order(y, series)  # The next step of a pipeline sees no ids.
        # A whole number is used as it is, so that it equals `seed` in `extract_features`.
        state = self.random_state
        seed = int(state) if isinstance(state, Integral) else seed_of(state)
        self.states_ = fit_states(series, self.sets, self._settings(seed))
        return series

    def _settings(self, seed: int = 0) -> FeatureSettings:
        named = {one.key: getattr(self, one.key) for one in (QUANTILES, ZSCORE, SEASONAL_WINDOW)}
        return checked_settings(self.sets, named | (self.settings or {}) | {"seed": seed})

    def _features(self, X: Any, series: Collection) -> Any:
        states = getattr(self, "states_", None)
        table = feature_table(series, self.sets, self._settings(), self.n_jobs, states)
        return as_output(self, X, table)

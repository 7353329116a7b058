"""Adaptive sampling as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from netf_cli.collection import Collection
from netf_cli.errors import unknown_name
from netf_cli.sampling.batch import check_request, lines_through, most_points, sample_collection
from netf_cli.transform.intake import validated_series
from netf_cli.transform.validation import SeriesEstimator, as_output, check_order, wants_frame

OUTPUTS = ("values", "curves")


class AdaptiveSampler(TransformerMixin, SeriesEstimator):
    """Keep the points of each series whose straight lines follow it best.

    Parameters
    ----------
    rho, points, error : float, int, float
        Give one: the share of points to drop (0.25 if none is given), the number to keep, or the
        root mean square error to reach with the fewest points.
    band : bool
        Limit the gaps between kept points, as Fuad (2016) does.
    output : "values" or "curves"
        The kept values, which suit DTW; or the lines through them at the original times, which
        suit whatever compares series position by position.
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Examples
    --------
    >>> AdaptiveSampler(points=3).fit_transform([[0, 1, 2, 1, 0], [5, 0, 1, 2]]).tolist()
    [[0.0, 2.0, 0.0], [5.0, 0.0, 2.0]]
    """

    def __init__(
        self,
        rho: float | None = None,
        *,
        points: int | None = None,
        error: float | None = None,
        band: bool = False,
        output: str = "values",
        n_jobs: int = 1,
        missing: str | None = None,
    ) -> None:
        self.rho = rho
        self.points = points
        self.error = error
        self.band = band
        self.output = output
        self.n_jobs = n_jobs
        self.missing = missing

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note how many columns the longest series can need. Nothing else is learnt."""
        series = validated_series(self, X, reset=True)
        check_order(y, series)  # The next step of a pipeline sees no ids.
        self.n_columns_ = self._columns_for(series)
        return self

    def transform(self, X: Any) -> Any:
        """A row for each series. Short rows end in NaN, which netf reads as padding.

        There are as many columns as in `fit`, unless a longer series needs more. A frame cannot
        grow so, since its columns were named in `fit`.
        """
        series = validated_series(self, X, reset=False)
        width = max(self._columns_for(series), getattr(self, "n_columns_", 0))
        if wants_frame(self) and width > getattr(self, "n_columns_", width):
            raise series.error(
                f"it needs {width} columns, but a frame has the {self.n_columns_} named in fit;"
                " fit on the longest series, or keep a fixed number with points=",
                int(series.lengths.argmax()),
            )
        request = {name: getattr(self, name) for name in ("rho", "points", "error", "band")}
        samples = sample_collection(series, **request, n_jobs=self.n_jobs)
        if self.output == "curves":
            rows = lines_through(samples, series)
        else:
            rows = [sample.values for sample in samples]
        table = np.full((len(rows), width), np.nan)
        for padded, row in zip(table, rows, strict=True):
            padded[: len(row)] = row
        return as_output(self, X, pd.DataFrame(table, pd.Index(series.ids, name="id"), copy=False))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        if not hasattr(self, "n_columns_"):
            raise NotFittedError("AdaptiveSampler names its columns only after fit")
        return np.array([f"point_{column}" for column in range(self.n_columns_)], dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

    def _columns_for(self, series: Collection) -> int:
        check_request(self.rho, self.points, self.error, self.band)
        if self.output not in OUTPUTS:
            raise unknown_name("output", str(self.output), OUTPUTS)
        if self.output == "curves":
            return int(series.lengths.max())
        return int(most_points(series.lengths, self.rho, self.points, self.error).max())

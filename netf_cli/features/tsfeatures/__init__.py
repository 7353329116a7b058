"""The 16 features that R's tsfeatures (Hyndman et al.) gives by default for any frequency."""

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import FeatureSet
from netf_cli.features.tsfeatures.measure import WORK_ROWS, measure_chunk
from netf_cli.scaling import near_zero
from netf_cli.settings import Setting

_CALENDAR = {
    "frequency": "points per seasonal cycle",
    "nperiods": "whether there is a seasonal cycle",
    "seasonal_period": "length of the seasonal cycle",
}
_MEASURED = {
    "trend": "strength of the trend",
    "spike": "spikiness of what trend and season leave",
    "linearity": "slope of the trend",
    "curvature": "upward bend of the trend",
    "e_acf1": "step-to-step memory of what trend and season leave",
    "e_acf10": "ten-step memory of what trend and season leave",
    "entropy": "unpredictability (evenness of the spectrum)",
    "x_acf1": "step-to-step memory",
    "x_acf10": "ten-step memory",
    "diff1_acf1": "step-to-step memory of the changes",
    "diff1_acf10": "ten-step memory of the changes",
    "diff2_acf1": "step-to-step memory of the changes' changes",
    "diff2_acf10": "ten-step memory of the changes' changes",
}


def _odd(window: int) -> int:
    if not window % 2:
        raise ValueError("input should be an odd number")
    return window


SEASONAL_WINDOW = Setting(
    "seasonal_window", int, 11, "STL's seasonal window in tsfeatures; odd.", least=3, tidy=_odd
)


def _compute(series: Collection, seasonal_window: int) -> Floats:
    periods = np.ones(len(series), np.int64)
    if series.frequency is not None:
        periods[:] = series.frequency
    values, _ = near_zero(series)
    work = np.empty((WORK_ROWS, 2 * series.lengths.max()))
    measured = np.full((len(series), len(_MEASURED)), np.nan)
    measure_chunk(values, series.offsets.copy(), periods, seasonal_window, work, measured)
    return np.column_stack((periods, periods > 1, periods, measured))


TSFEATURES = FeatureSet(_CALENDAR | _MEASURED, _compute, (SEASONAL_WINDOW,))

"""catch22 (Lubba et al. 2019): today's definitions, and those of 2021 that the NetF paper used.

Both libraries z-score a series naively: values near 1e-300 crash the process, and a constant 0.1
yields features of its rounding noise. So they see only series that are brought to a safe range.
"""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np
import pycatch22
import pycatch22_rs

from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import FeatureSet
from netf_cli.scaling import near_zero

_MIN_LENGTH_2021 = 4

# In the order, and by the names, of 2021.
_MEANINGS_2021 = {
    "DN_HistogramMode_5": "most common level (5 bins)",
    "DN_HistogramMode_10": "most common level (10 bins)",
    "CO_f1ecac": "steps until the autocorrelation fades",
    "CO_FirstMin_ac": "lag of the first dip in autocorrelation",
    "CO_HistogramAMI_even_2_5": "dependence on the value two steps back",
    "CO_trev_1_num": "rises steeper than falls",
    "MD_hrv_classic_pnn40": "share of steps that change noticeably",
    "SB_BinaryStats_mean_longstretch1": "longest stretch above the mean",
    "SB_TransitionMatrix_3ac_sumdiagcov": "unevenness of moves between low, middle and high",
    "PD_PeriodicityWang_th0_01": "length of the first cycle",
    "CO_Embed2_Dist_tau_d_expfit_meandiff": "how far step sizes are from exponential",
    "IN_AutoMutualInfoStats_40_gaussian_fmmi": "lag of the first dip in mutual information",
    "FC_LocalSimple_mean1_tauresrat": "memory that is left after differencing",
    "DN_OutlierInclude_p_001_mdrmd": "how late the high extremes come",
    "DN_OutlierInclude_n_001_mdrmd": "how late the low extremes come",
    "SP_Summaries_welch_rect_area_5_1": "power in slow oscillations",
    "SB_BinaryStats_diff_longstretch0": "longest falling stretch",
    "SB_MotifThree_quantile_hh": "unpredictability of successive levels",
    "SC_FluctAnal_2_rsrangefit_50_1_logi_prop_r1": "time scale at which the range's growth changes",
    "SC_FluctAnal_2_dfa_50_1_2_logi_prop_r1": "time scale at which fluctuations' growth changes",
    "SP_Summaries_welch_rect_centroid": "typical frequency",
    "FC_LocalSimple_mean3_stderr": "error of a forecast by the last three values",
}
_ORDER_2021 = [pycatch22_rs.FEATURE_NAMES.index(name) for name in _MEANINGS_2021]
_FIRST_CROSSING = list(_MEANINGS_2021).index("CO_f1ecac")
_MEANINGS = {
    feature["name"]: _MEANINGS_2021[feature["legacy_name"]] for feature in pycatch22.feature_table()
}


def _compute(series: Collection) -> Floats:
    features = np.full((len(series), len(_MEANINGS)), np.nan)
    for row, values in _varying(series):
        features[row] = pycatch22.catch22_all(values, mask_nans=False)["values"]
    features[np.isinf(features)] = np.nan
    return features


def _compute_2021(series: Collection) -> Floats:
    computed = np.full((len(series), pycatch22_rs.N_FEATURES), np.nan)
    for row, values in _varying(series):
        if len(values) >= _MIN_LENGTH_2021:
            # Only the batch call releases the GIL, and with more rows it would take every core.
            computed[row] = pycatch22_rs.compute_batch(values[np.newaxis])
    features = computed[:, _ORDER_2021]
    # In 2021 this was the first lag below 1/e; the library interpolates between lags.
    features[:, _FIRST_CROSSING] = np.ceil(features[:, _FIRST_CROSSING])
    features[np.isinf(features)] = np.nan
    return features


def _varying(series: Collection) -> Iterator[tuple[int, Floats]]:
    """Each series that is not constant, with its row."""
    values, varies = near_zero(series)
    bounds = series.offsets.tolist()
    for row in np.flatnonzero(varies).tolist():
        yield row, values[bounds[row] : bounds[row + 1]]


CATCH22 = FeatureSet(_MEANINGS, _compute, version=version("pycatch22"))
CATCH22_2021 = FeatureSet(_MEANINGS_2021, _compute_2021, readable=False)

import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, extract_features
from netf_cli.collection import Collection
from netf_cli.datasets import load
from netf_cli.features.extract import feature_table
from netf_cli.features.feature_set import FeatureSettings
from tests.features import naive_tsfeatures
from tests.features.against_r import expected_and_series

# R's values for the first three hang on rounding noise; the last two it leaves unscaled.
UNSTABLE_IN_R = ["line_int_50", "line_tenths_100", "sine_200", "offset_1e9_200", "tiny_1e-9_200"]


def features(y, **settings):
    return extract_features([y], "tsfeatures", **settings).iloc[0]


def seasonal_walk(length, period, seed=0):
    random = np.random.default_rng(seed)
    pattern = np.resize(random.normal(size=period), length)
    return 2 * pattern + random.normal(size=length).cumsum() / 3 + random.normal(size=length)


@pytest.mark.parametrize(
    ("length", "period", "window"),
    [
        *[(length, 1, 11) for length in (13, 20, 47, 150, 301)],
        *[(24, 12, 11), (25, 12, 11), (13, 2, 3), (61, 4, 13), (200, 12, 7), (500, 24, 35)],
        *[(400, 168, 11), (9000, 12, 11)],
    ],
)
def test_equals_the_definitions_and_statsmodels(length, period, window):
    y = seasonal_walk(length, period)
    found = features(y, frequency=period, seasonal_window=window)
    assert dict(found) == pytest.approx(naive_tsfeatures.features(y, period, window), rel=1e-7)


@pytest.mark.parametrize("period", [3, 7])
def test_an_odd_cycle_is_taken_out(period):
    y = np.resize(np.random.default_rng(0).normal(size=period), 140) + np.arange(140) / 20
    assert features(y, frequency=period)["trend"] > 0.9999 > features(y)["trend"]


@pytest.mark.parametrize(
    ("table", "window"),
    [
        ("cases_tsfeatures", 11),
        ("cases_tsfeatures_window13", 13),
        ("m3_tsfeatures", 11),
        ("brazil_tsfeatures", 11),
    ],
)
def test_equals_r(request, table, window):
    expected, series = expected_and_series(request, table)
    found = feature_table(series, "tsfeatures", FeatureSettings(seasonal_window=window))
    stable = ~expected.index.isin(UNSTABLE_IN_R)
    assert list(found.columns) == list(expected.columns)
    np.testing.assert_allclose(found[stable], expected[stable], rtol=1e-5, atol=1e-12)


def test_the_entropies_that_the_paper_misses(real_data):
    missing = feature_table(load("ElectricDevices"), "tsfeatures").isna().sum()
    assert missing["entropy"] == missing.sum() == 62


@pytest.mark.parametrize(("scale", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e9), (1, 2.0**50)])
@pytest.mark.parametrize("period", [1, 4])
def test_unit_and_level_do_not_matter(scale, offset, period):
    y = np.round(100 * seasonal_walk(90, 4))
    moved = features(y * scale + offset, frequency=period)
    np.testing.assert_allclose(moved, features(y, frequency=period), rtol=1e-9)


@pytest.mark.parametrize(
    ("length", "missing"),
    [
        (13, ""),
        (12, "diff2_acf10"),
        (11, "diff1_acf10 diff2_acf1 diff2_acf10"),
        (10, "e_acf10 x_acf10 diff1_acf1 diff1_acf10 diff2_acf1 diff2_acf10"),
    ],
)
def test_short_series_lack_the_long_lags(length, missing):
    found = features(seasonal_walk(length, 1))
    assert list(found.index[found.isna()]) == missing.split()


def test_two_points():
    measured = features([3, 5]).dropna().iloc[3:]
    assert dict(measured) == pytest.approx({"trend": 1, "linearity": 1, "x_acf1": -0.5})


@pytest.mark.parametrize("level", [0, 0.1, 1e300])
def test_a_constant_has_no_trend_and_no_correlations(level):
    measured = features(np.full(30, level)).dropna().iloc[3:]
    assert dict(measured) == {"trend": 0, "spike": 0, "linearity": 0, "curvature": 0}


@pytest.mark.parametrize("length", [13, 50, 1000, 100_000])
def test_a_line_has_no_correlations_of_its_rounding_noise(length):
    found = features(np.arange(length) * 0.1)
    assert found["trend"] == pytest.approx(1)
    assert found.filter(regex="^e_|^diff").isna().all()


def test_each_series_has_its_own_frequency():
    periods = [12, 1, 4]
    series = [seasonal_walk(40 * (3 - i), 12, i) for i in range(3)]
    together = feature_table(
        Collection.from_series(series, frequency=np.array(periods)), "tsfeatures"
    )
    alone = [features(y, frequency=period) for y, period in zip(series, periods, strict=True)]
    np.testing.assert_array_equal(together, pd.DataFrame(alone))


@pytest.mark.parametrize("window", [1, 12, -3, 7.5, "wide"])
def test_refuses_a_bad_seasonal_window(window):
    with pytest.raises(InputError, match="seasonal_window: input should be"):
        features(np.arange(30), seasonal_window=window)

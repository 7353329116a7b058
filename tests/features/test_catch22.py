import numpy as np
import pycatch22
import pytest

from netf_cli import extract_features
from netf_cli.features.extract import feature_table
from tests.features.against_r import expected_and_series

both = pytest.mark.parametrize("name", ["catch22", "catch22-2021"])


def walk(length, seed=0):
    return np.random.default_rng(seed).normal(size=length).cumsum()


def test_equals_pycatch22_and_leaves_the_undefined_missing():
    series = [walk(length) for length in (2, 5, 30, 200)]
    found = extract_features(series, "catch22")
    for y, (_, row) in zip(series, found.iterrows(), strict=True):
        expected = pycatch22.catch22_all(y, return_masked=True)
        assert list(row.index) == expected["names"]
        np.testing.assert_array_equal(row, np.where(expected["masked"], np.nan, expected["values"]))
    assert found.isna().any(axis=1).tolist() == [True, True, True, False]


@pytest.mark.parametrize("table", ["cases_catch22", "m3_catch22", "brazil_catch22"])
def test_2021_equals_r(request, table):
    expected, series = expected_and_series(request, table)
    found = feature_table(series, "catch22-2021")
    if "line_int_50" in found.index:
        # A line's differences are constant, so this is the autocorrelation of rounding noise.
        for frame in (found, expected):
            frame.loc["line_int_50", "FC_LocalSimple_mean1_tauresrat"] = np.nan
    assert list(found.columns) == list(expected.columns)
    np.testing.assert_allclose(found, expected, rtol=1e-6, atol=1e-9)


def test_2021_counts_whole_lags():
    # The autocorrelation of this sine, cos(2·pi·lag/40), falls to 1/e at lag 7.6.
    sine = np.sin(np.arange(4000) * 2 * np.pi / 40)
    assert extract_features([sine], "catch22-2021")["CO_f1ecac"].item() == 8


@both
@pytest.mark.parametrize(("scale", "offset"), [(2.0**-1000, 0), (2.0**1000, 0), (1, 2.0**50)])
def test_unit_and_level_do_not_matter(name, scale, offset):
    y = np.round(1000 * walk(150))
    found = extract_features([y, y * scale + offset], name)
    np.testing.assert_allclose(found.iloc[1], found.iloc[0], rtol=1e-9, equal_nan=False)


@both
def test_constants_have_no_features(name):
    found = extract_features([np.zeros(9), walk(100), np.full(30, 0.1), [1e300] * 5], name)
    assert found.count(axis=1).tolist() == [0, 22, 0, 0]


@both
def test_awkward_series_neither_crash_nor_print(name, capfd):
    series = []
    for length in range(2, 40):
        t = np.arange(length)
        spike = 1.0 * (t == length // 2)
        series += [t, t % 2, spike, 5e-324 * spike, 1 + 2e-16 * spike, 1.7e308 * (-1.0) ** t]
    found = extract_features(series, name).to_numpy()
    assert not np.isinf(found).any()
    assert np.isfinite(found[-6:]).sum(axis=1).min() >= 18
    assert capfd.readouterr() == ("", "")

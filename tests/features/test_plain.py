import numpy as np
import pytest
from scipy import stats

from netf_cli.collection import Collection
from netf_cli.commands.running import plain_features


@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_they_follow_their_definitions_at_any_scale(unit):
    rng = np.random.default_rng(0)
    series = [rng.normal(size=length).cumsum() for length in (5, 40, 17)]
    table, _ = plain_features(Collection.from_series([y * unit for y in series]))
    for y, (_, row) in zip(series, table.iterrows(), strict=True):
        assert row["level"] / unit == pytest.approx(y.mean())
        assert row["spread"] / unit == pytest.approx(y.std(), rel=1e-4)
        assert row["trend"] == pytest.approx(np.corrcoef(y, np.arange(len(y)))[0, 1])
        assert row["skew"] == pytest.approx(stats.skew(y))
        assert row["peak_time"] == pytest.approx(y.argmax() / (len(y) - 1))


def test_the_rounding_of_standardised_series_is_no_trait():
    rows = stats.zscore(np.random.default_rng(0).normal(size=(20, 50)), axis=1).round(7)
    table, _ = plain_features(Collection.from_series(rows))
    assert table[["level", "spread"]].drop_duplicates().to_numpy().tolist() == [[0, 1]]


def test_constant_series_and_channels():
    series = Collection.from_series([[[0, 0], [0.1, 0.1]]], channels=("a", "b"))
    table, meanings = plain_features(series)
    assert list(table) == list(meanings)
    assert table[["a_spread", "b_spread", "b_level"]].to_numpy().tolist() == [[0, 0, 0.1]]
    assert table[["a_trend", "b_peak_time"]].isna().all(axis=None)

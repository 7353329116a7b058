"""Resampling and transforms, against pandas."""

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli import InputError

pytestmark = pytest.mark.filterwarnings("error")


def meter(start="2024-03-28", count=960, step="15min", zone=None):
    times = pd.date_range(start, periods=count, freq=step, tz=zone)
    return pd.Series(np.random.default_rng(0).uniform(1, 2, count), times, name="y")


@pytest.mark.parametrize("how", ["mean", "sum", "min", "max", "last"])
@pytest.mark.parametrize(
    ("ours", "theirs"), [("1h", "h"), ("7h", "7h"), ("1D", "D"), ("1W", "W-MON"), ("1M", "MS")]
)
def test_events_resample_as_in_pandas(how, ours, theirs):
    rng = np.random.default_rng(1)
    times = pd.Timestamp("2024-01-03") + pd.to_timedelta(
        rng.integers(0, 10**7, (2, 2000)).ravel(), "s"
    )
    events = pd.DataFrame(
        {"id": np.repeat(["a", "b"], 2000), "time": times, "y": rng.normal(size=4000)}
    )
    found = netf.read(events, resample=ours, aggregate=how).to_frame()
    for name, rows in events.groupby("id"):
        bins = rows.set_index("time").y.sort_index().resample(theirs, closed="left", label="left")
        expected = bins.agg(how)[bins.count() > 0]
        assert list(found.t[found.id == name]) == list(expected.index)
        np.testing.assert_allclose(found.value[found.id == name], expected, atol=1e-12)


@pytest.mark.parametrize("start", ["2024-03-28", "2024-10-24"])
@pytest.mark.parametrize(("step", "frequency"), [("1h", 24), ("1D", 7)])
def test_sums_follow_a_clock_change(start, step, frequency):
    load = meter(start, zone="Europe/Berlin")[: f"{pd.Timestamp(start) + pd.Timedelta(days=6):%F}"]
    series = netf.read(load, resample=step, aggregate="sum")
    np.testing.assert_allclose(series.values, load.resample(step).sum())
    assert (series.times, series.frequency.tolist()) == (None, [frequency])


def test_a_sum_is_never_too_low_or_too_high_in_silence():
    load = meter("2024-01-01 00:30", 23) * 0 + 1
    holed = load.drop(load.index[7])
    hourly = {"resample": "1h", "aggregate": "sum"}
    assert netf.read(load, **hourly).values.tolist() == [4] * 5
    for lacking in (holed, holed.reindex(load.index)):
        with pytest.raises(InputError, match=r"a gap at time 2024-01-01 02:00:00.*sum lacks rows"):
            netf.read(lacking, **hourly)
        assert netf.read(lacking, missing="interpolate", **hourly).values.tolist() == [4] * 5
        assert netf.read(lacking, missing="drop", **hourly).values.tolist() == [4, 3, 4, 4, 4]
    with pytest.raises(InputError, match=r"two values.*duplicates="):
        netf.read(pd.concat([load, load[5:6]]), **hourly)


def test_an_idle_meter_stays_flat():
    idle = (meter() * 0 + 0.1).sample(frac=0.7, random_state=0)
    assert set(netf.read(idle, resample="3h").values) == {0.1}


def test_sparse_rows_go_on_a_grid():
    visits = pd.Series(
        [0.0, 2, 5, 9], pd.Timestamp("2024-01-01 10:00") + pd.to_timedelta([0, 2, 5, 9], "D")
    )
    series = netf.read(visits, resample="1D", missing="interpolate")
    np.testing.assert_allclose(series.values, range(10))
    assert series.frequency.tolist() == [7]


def test_numbers_resample_by_numbers():
    assert netf.read([1, 3, 5, 7, 9, 11], resample=2).values.tolist() == [2, 6, 10]
    tenths = pd.DataFrame({"t": np.arange(12) * 0.1, "y": range(12)})
    series = netf.read(tenths, resample=0.3, aggregate="min")
    assert (series.values.tolist(), series.stamps.tolist()) == ([0, 3, 6, 9], [0, 0.3, 0.6, 0.9])
    with pytest.raises(InputError, match="needs dates, but the times are plain numbers"):
        netf.read(tenths, resample="1s")
    with pytest.raises(InputError, match="needs a unit"):
        netf.read(meter(), resample=4)


def test_transforms_apply_in_order():
    price = meter(step="B", count=30)
    returns = price.pct_change().dropna()
    for steps, expected in {
        "log,diff": np.log(price).diff().dropna(),
        "diff,diff": price.diff().diff().dropna(),
        "returns,zscore": (returns - returns.mean()) / returns.std(ddof=0),
    }.items():
        series = netf.read({"a": price, "b": price * 1}, transform=steps).take([1])
        np.testing.assert_allclose(series.values, expected)
        assert list(pd.to_datetime(series.stamps)) == list(expected.index)
        assert (series.times, series.frequency.tolist()) == (None, [5])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"transform": "log"}, "the value at point 2 is not above 0"),
        ({"transform": "returns"}, "the value at point 3 follows a 0"),
        ({"transform": "diff,diff"}, "only 1 point after diff"),
        ({"transform": "return"}, "did you mean 'returns'"),
        ({"aggregate": "sum"}, "needs resample"),
        ({"resample": "5m"}, "15min.*a month"),
        ({"resample": "0h"}, "above 0"),
        ({"resample": 9}, "only 1 point after resampling"),
        ({"window": "1"}, "at least 2"),
        ({"window": "1D", "step": 6}, "both count points, or both be times"),
        ({"window": "1M", "step": "1D"}, "move by months"),
        ({"window": "1D", "duplicates": "keep"}, "drops the times"),
        ({"window": "1D"}, "needs dates, but there are no times"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(InputError, match=cause):
        netf.read([1, 0, 2], **options)


def test_what_was_read_before_is_prepared_alike():
    load = meter(zone="Europe/Berlin").iloc[np.arange(960) != 50]
    options = {"resample": "1h", "transform": ["log", "diff"], "window": "1D"}
    direct, again = netf.read(load, **options), netf.read(netf.read(load), **options)
    pd.testing.assert_frame_equal(direct.to_frame(), again.to_frame())
    assert options.items() <= direct.read_with.items()
    assert netf.read(direct).read_with == direct.read_with
    assert set(netf.read("CBF", resample=2, transform="diff").lengths) == {63}


@pytest.mark.parametrize("lacking", ["absent", "blank"])
def test_a_day_s_use_needs_the_readings_at_both_its_ends(lacking):
    hours = pd.date_range("2024-01-01", "2024-01-08 05:00", freq="h")
    total = pd.Series(np.arange(len(hours), dtype=float), hours)
    total["2024-01-04 06:00":"2024-01-04 23:00"] = np.nan
    total["2024-01-06 06:00":"2024-01-06 20:00"] = np.nan  # It is back before midnight.
    total["2024-01-02 23:00"] = np.nan
    total = total.dropna() if lacking == "absent" else total
    daily = {"resample": "1D", "aggregate": "last", "transform": "diff"}
    with pytest.raises(InputError, match=r"2024-01-02.*the reading at its end is lacking"):
        netf.read(total, **daily)
    for missing, days in (("drop", [6, 7]), ("interpolate", [2, 3, 6, 7])):
        use = netf.read(total, **daily, missing=missing).to_frame()
        assert (use.t.dt.day.tolist(), {*use.value}) == (days, {24})

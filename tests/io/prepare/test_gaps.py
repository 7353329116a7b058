"""Blank values, absent rows, repeated times, and series that are left out."""

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.survey import survey
from netf_cli.io.python import as_collection
from netf_cli.io.reading import open_input
from tests.io.naive import by_id

pytestmark = pytest.mark.filterwarnings("error")

GAPPED = "t,a,b\n0,,1\n1,1,2\n2,,NA\n4,7,4\n5,8,\n"


def test_gaps_are_counted_and_the_first_is_named(read):
    with pytest.raises(InputError, match=r"series 'a': a gap at time 2, the first of 2 .*missing="):
        read(GAPPED)


def test_dropping_is_leaving_the_rows_out(read):
    dropped = read(GAPPED, missing="drop")
    absent = read("id,t,value\na,1,1\na,4,7\na,5,8\nb,0,1\nb,1,2\nb,4,4\n")
    assert by_id(dropped) == by_id(absent)
    assert dropped.times.tolist() == absent.times.tolist()


def test_interpolation_is_linear_in_time(read):
    series = read(GAPPED, missing="interpolate")
    np.testing.assert_allclose(series.values, [1, 3, 7, 8, 1, 2, 8 / 3, 4])
    channels = [[[np.nan, 1, np.nan, 3], [5, 5, 6, 7]]]
    filled = as_collection(channels, ReadOptions(missing="interpolate"))
    assert filled.data.tolist() == [[1, 2, 3], [5, 6, 7]]


def test_skip_bad_lists_each_bad_series(tmp_path):
    rows = "good,1,2,3\ntext,1,x,3\ngap,1,,3\nshort,1,,\nhuge,1,inf,3\n,1,2,3\nfine,,2,3\n"
    (path := tmp_path / "a.csv").write_text("id,t1,t2,t3\n" + rows)
    reading = open_input(path, ReadOptions(skip_bad=True))
    assert by_id(reading.collection()) == {"good": [1, 2, 3], "fine": [2, 3]}
    assert [line.split("'")[1] for line in reading.skipped] == ["text", "huge", "", "gap", "short"]
    assert "5 skipped" in reading.summary()
    with pytest.raises(InputError, match="no series is left"):
        open_input(path, ReadOptions(skip_bad=True, window=4)).collection()


def opened(tmp_path, frame, **options):
    frame.to_csv(path := tmp_path / "a.csv")
    return open_input(path, ReadOptions(**options))


def ramp(step, absent, count=40, start="2024-03-29", zone=None):
    times = pd.date_range(start, periods=count, freq=step, tz=zone, name="time")
    whole = pd.Series(np.arange(count, dtype=float), times, name="y")
    return whole, whole.drop(times[absent])


@pytest.mark.parametrize("step", ["s", "15min", "h", "D", "W", "MS", "ME", "QE", "YS"])
def test_short_runs_of_absent_rows_are_filled(tmp_path, step):
    whole, holed = ramp(step, [3, 10, 11, 12, 20, 21, 22, 23])
    reading = opened(tmp_path, holed)
    assert len(reading.collection().values) == 32 and "8 rows absent" in reading.summary()
    reading = opened(tmp_path, holed, missing="interpolate")
    series, expected = reading.collection(), whole.drop(whole.index[20:24])
    np.testing.assert_allclose(series.values, expected)
    assert list(pd.to_datetime(series.stamps)) == list(expected.index)
    assert "4 absent rows filled; 4 rows absent" in reading.summary()
    assert netf.read(holed, missing="interpolate", max_gap=4).times is None


def test_filled_rows_keep_the_form_of_the_times(read):
    def times(*written):
        text = "t,y\n" + "".join(f"{time},1\n" for time in written)
        return read(text, missing="interpolate").stamps.tolist()

    assert times(20240130, 20240131, 20240202, 20240203)[2] == 20240201
    assert times("22:00", "23:00", "01:00", "02:00")[2] == "00:00:00"
    zoned = times(*(f"2024-01-01 0{hour}:00-03:30" for hour in (1, 2, 4, 5)))
    assert zoned[2] == "2024-01-01 03:00:00-03:30"
    elapsed = pd.Series(1.0, pd.to_timedelta([0, 2, 6, 8], "s").as_unit("s"))
    assert netf.read(elapsed, missing="interpolate").stamps[2] == np.timedelta64(4, "s")
    assert times(1, 2, 4, 5) == [1, 2, 4, 5]


def test_holidays_and_nights_are_not_absent(tmp_path):
    minutes = pd.date_range("2024-01-04", "2024-01-10", freq="30min", name="time")
    trading = pd.Series(1.0, minutes[minutes.day_of_week < 5], name="y").between_time(
        "9:30", "16:00"
    )
    for series in (ramp("B", [7, 20])[1], trading):
        reading = opened(tmp_path, series, missing="interpolate")
        assert len(reading.collection().values) == len(series)
        assert "absent" not in reading.summary()
    over_the_weekend = trading.drop(pd.to_datetime(["2024-01-05 16:00", "2024-01-08 09:30"]))
    filled = netf.read(over_the_weekend, missing="interpolate")
    assert list(pd.to_datetime(filled.stamps)) == list(trading.index)


REPEATED = "time,y\n2023-11-05 02:00,5\n" + "".join(
    f"2023-11-05 0{hour}:00,{value}\n" for hour, value in [(0, 1), (1, 2), (1, ""), (1, 4)]
)


@pytest.mark.parametrize(
    ("how", "values"),
    [("mean", [1, 3, 5]), ("first", [1, 2, 5]), ("last", [1, 4, 5]), ("keep", [5, 1, 2, 4])],
)
def test_repeated_times(read, how, values):
    with pytest.raises(
        InputError, match=f"two values for time 2023-11-05 01:00.*duplicates=.*{how}"
    ):
        read(REPEATED)
    series = read(REPEATED, duplicates=how, missing="drop")
    assert series.values.tolist() == values
    assert (series.stamps is None) == (how == "keep")


def test_a_series_without_values_is_left_out_unless_an_estimator_needs_it(read):
    series = read("id,t,y\na,0,1\na,1,2\nb,0,\nb,1,\nc,0,3\nc,1,4\n")
    assert by_id(series) == {"a": [1, 2], "c": [3, 4]}
    assert series.left_out[0].endswith("series 'b': it has no values")
    X = [[1, 2], [np.nan, np.nan]]
    with pytest.warns(UserWarning, match="left out series '1'"):
        assert len(netf.read(X)) == 1
    with pytest.raises(InputError, match="series '1': it has no values"):
        as_collection(X)


def test_the_survey_counts_what_reading_would_refuse(tmp_path):
    hourly = ramp("h", [3, 10, 11])[1]
    hourly.iloc[5] = np.nan
    parts = {
        "hourly": pd.concat([hourly, hourly[:2]]),
        "stock": ramp("B", [7])[1],
        "quarters": ramp("QS", [])[1],
        "one": hourly[:1],
        "none": hourly[:3] * np.nan,
    }
    reading = opened(tmp_path, pd.concat(parts, names=["id"]))
    (table,) = (survey(raw, reading.options).set_index("id") for raw in reading.raws())
    assert table.step.tolist() == ["1h", "1 business day", "1Q", "", ""]
    assert table.loc["hourly"].drop(["step", "fault"]).to_dict() == {
        "points": 38, "start": "2024-03-29", "end": "2024-03-30 15:00:00", "frequency": 24,
        "gaps": 1, "absent": 3, "longest_absent": 2, "repeats": 2, "lowest": 0, "highest": 39,
    }  # fmt: skip


@pytest.mark.parametrize("stride", [2, 6, 24])
def test_a_slower_channel_is_filled_or_named(stride):
    fast = ramp("h", [], count=241)[0]
    both = pd.DataFrame({"fast": fast, "slow": fast[::stride]})
    days = netf.read(both, layout="channels", missing="interpolate", window="1D")
    np.testing.assert_allclose(days.data, [range(240)] * 2)
    with pytest.raises(InputError, match="01:00:00 in channel 'slow'"):
        netf.read(both, layout="channels")
    for options in ({"missing": "drop"}, {"missing": "interpolate", "window": "1D", "max_gap": 0}):
        with pytest.raises(InputError, match="'slow' has a value in only one row of"):
            netf.read(both, layout="channels", **options)


@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize("max_gap", [None, 3])
def test_whole_days_are_not_made_up(how, max_gap):
    hourly = ramp("h", [], count=240)[0] * 0 + 1
    hourly.iloc[[5, *range(48, 120)]] = np.nan
    options = {"missing": "interpolate", "resample": "1D", "aggregate": how}
    day = 24 if how == "sum" else 1
    for rows in (hourly, hourly.dropna()):
        assert netf.read(rows, max_gap=max_gap, **options).values.tolist() == [day] * 7
        assert netf.read(rows, max_gap="3D", **options).values.tolist() == [day] * 10


def test_max_gap_bounds_blanks_and_those_filled_are_counted(tmp_path):
    hourly = ramp("h", [])[0]
    hourly.iloc[[5, 6, *range(20, 24)]] = np.nan
    reading = opened(tmp_path, hourly, missing="interpolate", max_gap=3)
    assert len(reading.collection().values) == 36
    assert "2 blanks filled; 4 rows absent" in reading.summary()
    undated = netf.read(hourly.to_numpy(), missing="interpolate", max_gap=3)
    assert undated.times.tolist() == undated.values.tolist() == [*range(20), *range(24, 40)]


def test_a_running_total_gives_its_use():
    total = ramp("h", range(30, 40), count=96)[1]
    assert set(netf.read(total, transform="diff", missing="interpolate").values) == {1}
    daily = {"transform": "diff", "resample": "1D"}
    assert netf.read(total, aggregate="last", **daily).values.tolist() == [24] * 3
    with pytest.raises(InputError, match=r"running total.*aggregate=.last"):
        netf.read(total, aggregate="sum", **daily)


def test_newest_first_keeps_the_passes_of_a_repeated_hour():
    local = ramp("h", [], start="2024-10-26", zone="Europe/Berlin")[0].tz_localize(None)
    series = netf.read({"up": local, "down": local[::-1]}, time_zone="Europe/Berlin")
    assert series.values.tolist() == [*range(40)] * 2


def test_times_that_are_coarser_than_the_rows_are_advised_to_be_kept(read):
    rows = "".join(f"2024-01-01 10:00:0{row // 5},{row}\n" for row in range(20))
    with pytest.raises(
        InputError, match=r"coarser than the rows, choose duplicates=.keep"
    ) as error:
        read("time,y\n" + rows)
    assert "time_zone" not in str(error.value)


def test_the_summary_tells_holidays_from_uneven_times_and_targets_from_classes(tmp_path):
    def summary(frame):
        (reading := opened(tmp_path, frame)).collection()
        return reading.summary()

    assert "uneven" not in summary(ramp("B", [7, 20])[1]) + summary(ramp("h", [7, 20])[1])
    assert "uneven" in summary(ramp("h", [])[0].iloc[[0, 2, 7, 10, 19]])
    rows = pd.DataFrame({"label": np.arange(20), "t1": 1, "t2": 2, "t3": 4}).rename_axis("id")
    assert "20 labels" in summary(rows)
    assert "numbers as labels" in summary(rows.assign(label=rows.label / 4))

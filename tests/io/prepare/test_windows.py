"""Windows by count and by the calendar, and their labels."""

import json
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netf_cli as netf
from netf_cli import InputError
from netf_cli.collection import Collection
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare import periods
from netf_cli.io.raw import Raw
from netf_cli.io.reading import Reading, open_input
from tests.io.naive import by_id

pytestmark = pytest.mark.filterwarnings("error", "ignore:left out")


def ramp(start, count, step="h", absent=(), zone=None):
    times = pd.date_range(start, periods=count, freq=step, tz=zone, name="time")
    return pd.Series(np.arange(count, dtype=float), times, name="x").drop(times[list(absent)])


def starts(series):
    return [name.split("@")[1] for name in series.ids]


def test_counted_windows(small_batches):
    values = np.arange(100.0)
    series = netf.read(values, window=10, step=7, frequency=4)
    assert by_id(series) == {f"0@{at}": values[at : at + 10].tolist() for at in range(0, 91, 7)}
    assert set(series.frequency) == {4}
    dated = ramp("2019-01-01", 5, "D")
    assert by_id(netf.read(dated, window=2)) == {"x@2019-01-01": [0, 1], "x@2019-01-03": [2, 3]}
    with pytest.raises(InputError, match="its 5 points are fewer than window=6"):
        netf.read(dated, window=6)


@given(
    st.lists(
        st.tuples(st.integers(0, 30), st.sets(st.integers(3, 140), max_size=9)),
        min_size=1,
        max_size=3,
    ),
    st.sampled_from([(24, 24), (24, 6), (6, 6), (4, 12), (48, 24)]),
    st.sampled_from([None, "drop", "interpolate"]),
)
def test_calendar_windows_are_those_of_a_slow_search(recordings, hours, missing):
    (width, step), origin = hours, pd.Timestamp("2024-01-01")
    loads, expected = {}, {}
    for name, (late, holes) in enumerate(recordings):
        absent = {one for hole in holes for one in range(hole, hole + hole % 6)}
        loads[name] = ramp(origin + pd.Timedelta(hours=late), 240, absent=absent)
        longest = 0 if missing is None else 3
        runs = np.split(rows := np.array(sorted(absent)), np.flatnonzero(np.diff(rows) > 1) + 1)
        lost = {row for run in runs if len(run) > longest for row in run}
        for first in range(-late, 241 - width, step):
            rows = range(first, first + width)
            held = [row for row in rows if missing == "interpolate" or row not in absent]
            if first >= 0 and lost.isdisjoint(rows) and len(held) > 1:
                expected[name, origin + pd.Timedelta(hours=late + first)] = held
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(periods, "BATCH_POINTS", 100)
        series = netf.read(loads, window=f"{width}h", step=f"{step}h", missing=missing)
    places = zip(series.windows.series, pd.to_datetime(series.windows.start), strict=True)
    assert dict(zip(places, (one.round(9).tolist() for one in series), strict=True)) == expected


def test_windows_over_absent_rows_are_listed_with_advice_that_works():
    load = ramp("2024-01-01 05:00", 240, absent=[30, *range(90, 120)])
    lines = netf.read(load, window="1D").left_out
    assert lines == (
        "series 'x': the window at 2024-01-02, as a row is absent after 2024-01-02 10:00:00;"
        ' missing="interpolate" bridges that',
        "series 'x': the windows at 2024-01-04, 2024-01-05, 2024-01-06, as 30 rows are absent after"
        ' 2024-01-04 22:00:00; missing="interpolate" with max_gap=30 bridges that',
    )
    blanks = load.asfreq("h")
    for source in (load, blanks):
        assert netf.read(source, window="1D", missing="interpolate").left_out[0].count("2024") == 4
        whole = netf.read(source, window="1D", missing="interpolate", max_gap="30h")
        assert starts(whole) == [f"2024-01-{day:02}" for day in range(2, 11)]
        assert (whole.left_out, whole.times, set(whole.lengths)) == ((), None, {24})
    with warnings.catch_warnings(record=True, action="always") as caught:
        netf.extract_features(load, "plain", window="1D")
    assert "left out" in str(caught[0].message)


@pytest.mark.parametrize(
    ("start", "changed"),
    [("2024-03-30", [24, 25, 25.5, 26]), ("2024-10-26", [24, 25, 26.5, 28])],
)
def test_every_day_has_24_hours(read, start, changed):
    load = ramp(start, 76, zone="Europe/Berlin")
    local, utc = load.tz_localize(None).to_csv(), load.tz_convert("UTC").to_csv()
    unix = load.set_axis(load.index.as_unit("s").asi8).rename_axis("time").to_csv()
    for series in (
        read(load.to_csv(), window="1D"),
        read(local, window="1D", duplicates="mean", missing="interpolate"),
        *(read(text, window="1D", time_zone="Europe/Berlin") for text in (local, utc, unix)),
    ):
        assert series.values.reshape(3, 24)[1, :4].tolist() == changed
        assert list(pd.to_datetime(series.windows.start)) == list(pd.date_range(start, periods=3))
        assert (series.times, set(series.frequency)) == (None, {24})


def test_short_windows_keep_a_repeated_hour_apart():
    series = netf.read(ramp("2024-10-27 01:00", 16, "15min", zone="Europe/Berlin"), window="1h")
    assert series.values.tolist() == list(range(16))
    assert starts(series)[1:3] == ["2024-10-27 02:00:00+02:00", "2024-10-27 02:00:00+01:00"]


@pytest.mark.parametrize(
    ("series", "window", "expected", "lengths"),
    [
        (ramp("2024-01-03", 20, "D"), "1W", ["2024-01-08", "2024-01-15"], [7, 7]),
        (ramp("2024-01-03", 20, "D"), "7D", ["2024-01-08", "2024-01-15"], [7, 7]),
        (ramp("2024-01-02", 90, "D"), "1M", ["2024-02-01", "2024-03-01"], [29, 31]),
        (ramp("2019-02-01", 35, "ME"), "1Y", ["2020-01-01", "2021-01-01"], [12, 12]),
        (ramp("2019-05-01", 7, "MS"), "1Q", ["2019-07-01"], [3]),
        (ramp("2024-01-02", 14, "B", [9]), "1W", ["2024-01-08", "2024-01-15"], [5, 4]),
        (ramp("2024-01-02", 50, "B"), "1M", ["2024-01-01", "2024-02-01"], [22, 21]),
        (ramp("2024-01-05 00:30", 48), "1D", ["2024-01-05", "2024-01-06"], [24, 24]),
        (ramp("2024-01-05", 24, "bh"), "1D", ["2024-01-05", "2024-01-08", "2024-01-09"], [8, 8, 8]),
    ],
)
def test_whole_periods_of_each_calendar(series, window, expected, lengths):
    windows = netf.read(series, window=window)
    assert (starts(windows), windows.lengths.tolist(), windows.left_out) == (expected, lengths, ())


def test_an_uneven_logger_loses_only_the_days_of_its_outage():
    load = ramp("2024-01-01", 6 * 144, "10min", absent=range(300, 400))
    load.index += pd.to_timedelta(np.random.default_rng(0).integers(0, 30, len(load)), "s")
    series = netf.read(load, window="1D")
    assert len(series) == 5 and "the window at 2024-01-03" in series.left_out[0]


def test_what_holds_no_window_is_told():
    loads = {"long": ramp("2024-01-01", 48), "short": ramp("2024-01-01 12:00", 30)}
    assert "'short': from 2024-01-01 12:00:00" in netf.read(loads, window="1D").left_out[0]
    with pytest.raises(InputError, match=r"no series is left.*a window needs 2 points"):
        netf.read(loads["long"], window="1h")
    stray = pd.concat([ramp("1970-01-01", 1), ramp("2024-01-01", 600, "s")])
    with pytest.raises(InputError, match=r"from 1970-01-01.* makes 28,401,130 windows"):
        netf.read(stray, window="1min")


def test_a_count_that_makes_days_is_questioned_where_rows_are_absent():
    load = ramp("2024-01-01", 120, absent=[30])
    with pytest.raises(InputError, match=r'window="1D" with step="12h" to.*window="24points" to'):
        netf.read(load, window=24, step=12)
    assert starts(netf.read(load, window="24points"))[2] == "2024-01-03T01:00:00"
    assert len(netf.read(load, window=24, missing="interpolate")) == 5
    assert len(netf.read(load, window=20)) == 5
    long_gap = netf.read(
        ramp("2024-01-01", 110, absent=range(30, 40)), window=20, missing="interpolate"
    )
    assert len(long_gap) == 4 and "10 rows are absent" in long_gap.left_out[0]


def test_a_change_over_absent_rows_is_no_spike():
    counter = ramp("2023-12-31 23:00", 97, absent=range(30, 49))
    series = netf.read(counter, transform="diff", window="1D")
    assert starts(series) == ["2024-01-01", "2024-01-04"] and set(series.values) == {1}


def labelled(labels, **options):
    stamps = np.arange(len(labels))[::-1]
    series = Collection.from_series([stamps], stamps=stamps, point_labels=np.array(labels)[::-1])
    reading = Reading.of_raw(lambda _: [Raw(series, "a test")], ReadOptions(**options))
    return reading.collection().labels.tolist(), reading.summary()


def test_windows_take_the_label_of_their_points():
    labels, summary = labelled([*"aaaa", *"abbb", *"bbcc"], window=4)
    assert labels == [*"abb"] and "2 windows with several labels, given the commonest" in summary
    assert labelled([*"aaaaabbbbbcc"], window=2, resample=2, window_label="last")[0] == [*"abc"]
    assert labelled([1, 1, 3, 3, 3, 3], window=3)[0] == [1, 3]
    assert labelled([1, 1, 4, 3, 3, 3], window=3, window_label="mean")[0] == [2, 3]
    assert labelled(["0.5", "", "1.5", "3", "3", "3"], window=3)[0] == ["1.0", "3"]
    assert labelled([*"aaa"])[0] == ["a"]
    with pytest.raises(InputError, match=r"both 'a' and 'b'.*window.*label_column"):
        labelled([*"aab"])
    with pytest.raises(InputError, match="have no mean"):
        labelled([*"aab"], window=3, window_label="mean")


def test_written_tables_place_their_windows(netf, tmp_path):
    ramp("2024-01-01 05:00", 72, absent=[30]).to_csv("load.csv")
    printed = netf("features load.csv --window 1D --missing interpolate --out f.csv")
    assert "1 absent row filled; 2 partial windows left out" in printed
    assert "15 features of 2" in printed
    netf("sample load.csv --window 1D --missing interpolate --points 2 --out s.csv")
    for table in (pd.read_csv("f.csv"), pd.read_csv("s.csv")):
        place = {"series": "x", "start": "2024-01-02", "end": "2024-01-02 23:00:00"}
        assert table.iloc[0, :4].to_dict() == {"id": "x@2024-01-02", **place}


def test_pinned_options_read_the_next_file_alike(tmp_path):
    ramp("2024-01-01", 72, absent=[30]).to_csv(path := tmp_path / "a.csv")
    options = ReadOptions(window="1D", missing="interpolate", transform="diff", skip_bad=True)
    first = (reading := open_input(path, options)).collection()
    pinned = json.loads(json.dumps(reading.pinned_options()))
    assert by_id(open_input(path, ReadOptions(**pinned)).collection()) == by_id(first)
    assert "skip_bad" not in pinned and first.read_with == pinned


def test_files_with_and_without_dates_share_a_table(netf, tmp_path):
    (folder := tmp_path / "logs").mkdir()
    ramp("2024-01-01", 20, "D").to_csv(folder / "a.csv")
    ramp("2024-01-01", 20).to_csv(folder / "b.csv", index=False)
    netf("features logs --window 10 --set plain --out f.parquet")
    assert pd.read_parquet("f.parquet").start.tolist() == ["2024-01-01", "2024-01-11", "0", "10"]


@pytest.mark.parametrize(("name", "step"), [("Time (s)", 0.04), ("time_ms", 40)])
def test_a_unit_in_the_name_of_the_times_allows_windows_of_time(netf, name, step):
    pd.DataFrame({name: np.arange(150) * step, "y": range(150)}).to_csv("a.csv", index=False)
    assert open_input("a.csv", ReadOptions(window="2s")).collection().lengths.tolist() == [50] * 3
    netf("features a.csv --window 2s --set plain --out f.csv")
    assert len(pd.read_csv("f.csv")) == 3

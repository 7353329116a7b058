from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli import InputError
from netf_cli.collection import Collection, checked_series, in_median_steps

TICKS = np.array([0, 1, 2, 4, 5, 6, 9])
DAYS = pd.Timestamp("2020-03-27") + pd.to_timedelta(TICKS, "D")


@pytest.mark.parametrize(
    "times",
    [
        TICKS.astype(np.uint8),
        TICKS + 1_700_000_000_000_000_000,
        TICKS * 0.001 + 1.7e9,
        TICKS / 12 + 2000,
        (TICKS * 0.1).astype(np.float32),
        DAYS,
        DAYS.tz_localize("UTC").tz_convert("Europe/Berlin"),
        list(DAYS.date),
        DAYS - DAYS[0],
    ],
)
def test_any_clock_gives_the_same_steps(times):
    assert in_median_steps(times).tolist() == TICKS.tolist()


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        ([1, 1, 2], "rise"),
        (np.array([3, 2, 1], np.uint8), "rise"),
        ([0, np.nan, 2], "finite"),
        (pd.to_datetime(["2020", None, "2022"]), "finite"),
        (["a", "b"], "numbers or dates"),
        ([-np.inf, 0, 1], "finite"),
        ([0, 1e-200, 1, 2], "differ too much"),
    ],
)
def test_bad_times_are_refused(times, cause):
    with pytest.raises(InputError, match=cause):
        in_median_steps(times)


@pytest.mark.parametrize("dtype", [np.int8, np.int32, np.int64])
def test_times_may_span_their_whole_type(dtype):
    top = np.iinfo(dtype).max
    assert in_median_steps(np.array([-top, 0, top], dtype)).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("unit", "origin"), [(0.1, 1.7e9), (0.001, 1.7e9), (1.0, 1.7e15)])
def test_no_step_need_be_one_tick(unit, origin):
    ticks = np.array([0, 2, 5, 7, 9, 12])
    assert np.array_equal(in_median_steps(ticks * unit + origin), ticks / 2)


@pytest.mark.parametrize("y", [np.ma.array([1, 2, 3], mask=[0, 1, 0]), np.array([1j, 2]), DAYS])
def test_masked_complex_and_date_values_are_refused(y):
    with pytest.raises(InputError, match="a series must"):
        checked_series(y)


@pytest.fixture
def series():
    values = [[0, 1], [2, 3, 4, 5, 6], [7, 8, 9]]
    times = np.array([0, 1, 0, 1, 2, 4, 5, 0, 0.5, 2])
    return Collection.from_series(values, labels=np.array(list("abc")), times=times)


@pytest.mark.parametrize("which", [[0, 2], [True, False, True]])
def test_take_keeps_values_labels_and_times_together(series, which):
    taken = series.take(which)
    assert [values.tolist() for values in taken] == [[0, 1], [7, 8, 9]]
    assert taken.labels.tolist() == ["a", "c"]
    assert taken.times.tolist() == [0, 1, 0, 0.5, 2]


@pytest.mark.parametrize(("points", "sizes"), [(1, [1, 1, 1]), (7, [2, 1]), (10, [3])])
def test_chunks_join_to_the_whole(series, points, sizes):
    chunks = list(series.chunks(points))
    assert [len(chunk) for chunk in chunks] == sizes
    joined = Collection.concatenate(chunks)
    for field in ("data", "offsets", "ids", "labels", "times"):
        assert np.array_equal(getattr(joined, field), getattr(series, field))


def test_windows_keep_their_place_when_taken_and_joined():
    windows = netf.read({"a": range(7), "b": range(4)}, window=3, step=2)
    again = Collection.concatenate([windows.take([3]), windows.take(slice(1, 3))])
    assert again.id_table().to_numpy().tolist() == [
        ["b@0", "b", 0, 2],
        ["a@2", "a", 2, 4],
        ["a@4", "a", 4, 6],
    ]
    assert (again.windows.first.tolist(), again.windows.stop.tolist()) == ([0, 2, 4], [3, 5, 7])
    assert again.groups().tolist() == [0, 1, 1]
    assert list(again.to_frame()) == ["id", "series", "start", "end", "t", "value"]


def test_series_without_a_group_stand_alone():
    series = Collection.from_series(np.ones((5, 2)))
    assert series.groups() is None
    grouped = replace(series, group=np.array(["x", None, "y", "", "x"], object))
    assert grouped.groups().tolist() == [0, 1, 2, 3, 0]
    assert grouped.take([2, 0, 4]).groups().tolist() == [0, 1, 1]


@pytest.mark.parametrize("part", [slice(1, 4), slice(0, 5, 2), slice(None, None, -1)])
def test_a_slice_takes_what_it_takes_of_a_list(part):
    series = [[row, row + 0.5] for row in range(5)]
    assert [one.tolist() for one in Collection.from_series(series).take(part)] == series[part]

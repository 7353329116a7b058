"""What cyclers, gauges, plate readers and web services write around their values."""

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.errors import InputError

RANDOM = np.random.default_rng(0)
NOISE, JITTERED = RANDOM.normal(size=40).round(2), (2 * np.arange(40) + RANDOM.random(40) / 20)
IDS = np.repeat(["a", "b"], 20)


def csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    "name", ["Test_Time(s)", "time/s", "Relative Time (s)", "Temps (s)", "Hours", "SampleTimeFine"]
)
def test_rising_numbers_under_a_word_for_time_are_no_channel(read, name):
    found = read(csv({"id": IDS, name: JITTERED, "Step Time": JITTERED % 40, "V": NOISE}))
    assert found.data.tolist() == [NOISE.tolist()]
    np.testing.assert_allclose(found.stamps, JITTERED)


def test_times_that_were_measured_stay_values(read):
    assert len(read(csv({"id": IDS, "reaction time": NOISE, "V": NOISE[::-1]})).channels) == 2
    days = pd.date_range("2024-01-01", periods=40)
    assert len(read(csv({"date": days, "Running hours": 24 * np.arange(40), "V": NOISE}))) == 2


def test_a_gauge_s_number_and_zone_are_no_series(read):
    hours = pd.date_range("2023-11-04", periods=40, freq="h", tz="America/New_York")
    table = {"site_no": "01646500", "datetime": hours.tz_localize(None), "flow": NOISE}
    found = read(csv(table | {"tz_cd": hours.strftime("%Z")}), time_zone="America/New_York")
    assert (found.ids.tolist(), found.lengths.tolist()) == (["flow"], [40])


def test_a_plate_reader_s_times_and_closing_line_are_no_wells(read):
    rows = [("Cycle Nr.", range(1, 41)), ("Time [s]", JITTERED), ("A1", NOISE), ("A2", -NOISE)]
    text = "".join(f"{name},{','.join(map(str, values))}\n" for name, values in rows)
    assert read(text + "\nEnd Time:,05.03.2024 08:00:01\n").ids.tolist() == ["A1", "A2"]


DAYS = "Day,A,B\n" + "".join(f"2024-01-0{day},{day},1\n" for day in range(1, 8))


@pytest.mark.parametrize("below", [",28,7\n", "\nResults\n,1,2\nA,0.5,0.7\n"])
def test_a_nameless_total_or_a_further_block_is_left_out(read, below):
    assert read(DAYS + below).values.tolist() == [*range(1, 8), *[1] * 7]


def test_a_row_without_a_time_is_placed_by_the_one_above(read):
    with pytest.raises(InputError, match=r"no time in column 'Day' \(below '2024-01-03"):
        read(DAYS.replace("2024-01-04", ""))


@pytest.mark.parametrize("pattern", ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"])
def test_other_files_settle_the_order_of_day_and_month(tmp_path, pattern):
    hours = pd.date_range("2024-01-01", periods=14 * 4, freq="6h")
    for day, own in pd.Series(hours).groupby(hours.day):
        table = {"time": own.dt.strftime(pattern), "level": NOISE[:4]}
        (tmp_path / f"{day:02}.csv").write_text(csv(table))
    np.testing.assert_array_equal(netf.read(tmp_path).stamps, hours)

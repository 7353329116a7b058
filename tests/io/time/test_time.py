"""Calendars and uneven times."""

import pandas as pd
import pytest

from netf_cli.errors import InputError
from netf_cli.io.python import as_collection

pytestmark = pytest.mark.filterwarnings("error")

CALENDARS = {
    "YS": 1, "YE": 1, "QS": 4, "BQE": 4, "MS": 12, "ME": 12, "BMS": 12, "BME": 12, "W": 52,
    "B": 5, "D": 7, "h": 24, "30min": 48, "min": 1440, "s": 1,
}  # fmt: skip


def table(times):
    return "t,value\n" + "".join(f'"{time}",{row}\n' for row, time in enumerate(times))


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_each_series_has_its_own_regular_calendar(read, zone):
    frame = pd.concat(
        pd.DataFrame(
            {"id": step, "ds": pd.date_range("2019-10-26", periods=70, freq=step, tz=zone)}
        )
        for step in CALENDARS
    ).assign(y=1.0)
    for series in (as_collection(frame), read(frame.to_csv(index=False))):
        assert series.times is None
        assert dict(zip(series.ids, series.frequency.tolist(), strict=True)) == CALENDARS


@pytest.mark.parametrize(
    ("pattern", "step", "frequency"),
    [
        ("%d.%m.%Y", "MS", 12), ("%d/%m/%Y", "ME", 12), ("%m/%d/%y", "D", 7), ("%d-%b-%y", "D", 7),
        ("%B %d, %Y", "W", 52), ("%Y/%m/%d %H:%M", "h", 24), ("%m/%d/%Y %I:%M %p", "12h", 2),
        ("%Y-%m", "MS", 12), ("%b %Y", "MS", 12), ("%b-%y", "MS", 12), ("%m/%Y", "MS", 12),
        ("%YM%m", "MS", 12), ("%Y%m", "MS", 12), ("%Y%m%d", "D", 7), ("%H:%M", "30min", 48),
        ("%Y-%m-%dT%H:%M:%SZ", "h", 24), ("%d/%m/%y", "D", 7), ("%G-W%V", "W", 52),
    ],
)  # fmt: skip
def test_ways_of_writing_dates(read, pattern, step, frequency):
    dates = pd.date_range("2019-01-01", periods=40, freq=step).strftime(pattern)
    series = read(table(dates))
    assert series.values.tolist() == list(range(40))
    assert (series.times, series.frequency.tolist()) == (None, [frequency])


@pytest.mark.parametrize(
    ("text", "frequency"),
    [
        (table(["2019Q3", "2019Q4", "2020Q1"]), 4),
        ("year,quarter,y\n2019,3,0\n2019,4,1\n2020,1,2\n", 4),
        ("Date,Time,y\n13/01/2019,23:00,0\n14/01/2019,00:00,1\n14/01/2019,01:00,2\n", 24),
        ("year,month,day,hour,y\n2019,1,31,23,0\n2019,2,1,0,1\n2019,2,1,1,2\n", 24),
        (table(["2019 Q3", "2019 Q4", "2020 Q1"]), 4),
        (table(["Q3 2019", "Q4 2019", "Q1 2020"]), 4),
        (table(["Nov-69", "Dec-69", "Jan-70"]), 12),
        (table(["Jan-30-2019", "Jan-31-2019", "Feb-01-2019"]), 7),
        (table(["Monday, May 6, 2019", "Tuesday, May 7, 2019", "Wednesday, May 8, 2019"]), 7),
        (table(["30.12.99 23:00", "31.12.99", "31.12.99 1:00:00"]), 24),
        (table(["23:00", "00:00", "01:00"]), 24),
        ("year,week,y\n2019,52,0\n2020,1,1\n2020,2,2\n", 52),
        ("date,hour,y\n2019-01-31,23,0\n2019-02-01,0,1\n2019-02-01,1,2\n", 24),
        ("date,hour,minute,y\n2019-01-31,0,0,0\n2019-01-31,0,5,1\n2019-01-31,0,10,2\n", 288),
        ("ds,y\n43496,0\n43524,1\n43555,2\n", 12),
        ("date,y\n43466,0\n43497,1\n43525,2\n", 12),
    ],
)
def test_other_forms_of_time(read, text, frequency):
    series = read(text)
    assert (series.values.tolist(), series.times) == ([0, 1, 2], None)
    assert series.frequency.tolist() == [frequency]


def test_the_date_order_decides(read):
    text = table(["01/02/2019", "01/03/2019", "01/04/2019"])
    assert read(text, date_order="dmy").frequency.tolist() == [12]
    assert read(text, date_order="mdy").frequency.tolist() == [7]
    with pytest.raises(InputError, match=r"'13/01/2019' .* is not a time"):
        read(table(["12/01/2019", "13/01/2019"]), date_order="mdy")


def test_local_hours_need_their_zone(read):
    text = table(f"2019-10-27 0{hour}:00" for hour in (1, 2, 2, 3))
    with pytest.raises(InputError, match=r"two values for time 2019-10-27 02:00:00.*time_zone"):
        read(text)
    series = read(text, time_zone="Europe/Berlin")
    assert (series.values.tolist(), series.times) == ([0, 1, 2, 3], None)
    with pytest.raises(InputError, match=r"zone.*Nowhere"):
        read(text, time_zone="Nowhere")


@pytest.mark.parametrize(
    ("times", "steps"),
    [
        ([0, 10, 30, 40, 45], [0, 1, 3, 4, 4.5]),
        ([10**18 + t for t in (0, 1, 2, 4)], [0, 1, 2, 4]),
        ([0.5, 1.0, 2.5, 3.0], [0, 1, 4, 5]),
        (["2019-01-01", "2019-01-03", "2019-01-04", "2019-01-14"], [0, 1, 1.5, 6.5]),
        (["2019-01-31", "2019-02-28", "2019-03-31", "2019-05-31"], [0, 1, 2, 4]),
        ([1e9 + 0.1 * t for t in range(9)], None),
    ],
)
def test_uneven_times_are_in_median_steps(read, times, steps):
    series = read(table(times))
    assert series.times is None if steps is None else series.times.tolist() == steps


def test_whole_times_too_far_apart_to_count_are_refused():
    table = pd.DataFrame({"t": [-(2**62), 0, 1, 2, 3, 4], "value": [0.5, 1, 2, 3, 0, 1]})
    with pytest.raises(InputError, match="differ too much in size"):
        as_collection(table)

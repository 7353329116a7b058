"""Times as the exports of meters have them."""

import numpy as np
import pandas as pd
import pytest

from netf_cli.errors import InputError


@pytest.mark.parametrize(
    ("header", "row"),
    [("Date,Hour", "{},{}"), ("Date,Hour", "{},{:02}:00"), ("time", "{} {:02}:00")],
)
def test_hours_1_to_24_belong_to_their_date(read, header, row):
    days = ("01/12/2024", "01/13/2024")
    rows = [f"{row.format(day, hour)},{hour}.5" for day in days for hour in range(1, 25)]
    series = read("\n".join([f"{header},kWh", *rows]))
    assert (series.stamps == pd.date_range(days[0], periods=48, freq="h")).all()


def test_names_of_zones_tell_a_repeated_hour_apart(read):
    times = ("03:00 CET", "02:00 CET", "02:00 CEST", "01:00 CEST")
    series = read("time,y\n" + "".join(f"2024-10-27 {t},{n}\n" for n, t in enumerate(times)))
    assert np.array_equal(series.data, [[3, 2, 1, 0]]) and series.times is None


def test_a_value_in_the_hour_that_clocks_skip_gets_advice(read):
    text = "time,y\n2024-03-31 01:00,1\n2024-03-31 02:00,2\n2024-03-31 03:00,3\n"
    with pytest.raises(InputError, match="skip 2024-03-31 02:00:00; go without it"):
        read(text, time_zone="Europe/Berlin")


def test_a_blank_row_in_the_hour_that_clocks_skip_goes(read):
    text = "time,y\n2024-03-31 01:00,1\n2024-03-31 02:00,\n2024-03-31 03:00,3\n"
    assert read(text, time_zone="Europe/Berlin").data.tolist() == [[1, 3]]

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

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netf_cli import read
from tests.waves import ODD_COLLECTIONS


def days(count, seed):
    hours = pd.date_range("2024-01-01", periods=24 * count, freq="h")
    noise = np.random.default_rng(seed).normal(0, 0.1, len(hours))
    return pd.DataFrame({"when": hours, "kwh": np.sin(hours.hour / 4) + noise})


def test_series_are_ranked_and_their_ids_stay_text(netf, series):
    odd = series.query("id == 'wave0'").assign(id="<b>dead", value=0.0)
    pd.concat([series, odd]).to_csv("all.csv", index=False)
    assert "1 of 17 series" in netf("outliers all.csv --out out")
    table, page = pd.read_csv("out/outliers.csv"), Path("out/report.html").read_text()
    assert table.id[0] == "<b>dead" and table["rank"].tolist() == list(range(1, 18))
    assert "is flat throughout" in page and "<b>dead" not in page
    assert not Path("out/windows.csv").exists()


def test_odd_days_in_a_row_are_one_stretch(netf):
    meter = days(60, 0)
    meter.loc[24 * 10 : 24 * 13 - 1, "kwh"] = 0.5
    meter.to_csv("meter.csv", index=False)
    netf("outliers meter.csv --window 1D --out out")
    top = pd.read_csv("out/outliers.csv", parse_dates=["start", "end"]).iloc[0]
    assert (top.start, top.end) == (meter.when[240], meter.when[311])
    assert len(pd.read_csv("out/windows.csv")) == 60
    assert 'class="calendar"' in Path("out/report.html").read_text()


def test_beside_normal_examples_even_the_majority_is_odd(netf):
    days(40, 0).to_csv("good.csv", index=False)
    meter = days(10, 1)
    meter.loc[48:, "kwh"] *= 2
    meter.to_csv("meter.csv", index=False)
    netf("outliers meter.csv --window 1D --normal good.csv --out out")
    assert pd.read_csv("out/windows.csv").odd.tolist() == [False] * 2 + [True] * 8
    assert "varies more" in Path("out/report.html").read_text()


def test_the_normal_examples_are_not_overwritten(netf, series):
    Path("out").mkdir()
    series.to_csv("out/outliers.csv", index=False)
    assert "is an input" in netf.refusal("outliers series.csv --normal out/outliers.csv --out out")


def test_a_saved_detector_scores_next_weeks_file(netf):
    days(40, 0).to_csv("good.csv", index=False)
    days(7, 1).assign(kwh=lambda week: week.kwh.where(week.index >= 24, 0)).to_csv(
        "week.csv", index=False
    )
    netf("outliers week.csv --window 1D --normal good.csv --save model.netf --out out")
    netf("predict model.netf week.csv --out again.csv")
    again = pd.read_csv("again.csv")
    assert again.score.tolist() == pd.read_csv("out/windows.csv").score.tolist()
    assert again.predicted[0] == -1


@pytest.mark.parametrize("name", ODD_COLLECTIONS)
def test_both_commands_report_on_any_collection(netf, name):
    read(list(ODD_COLLECTIONS[name])).to_frame().to_csv("all.csv", index=False)
    netf("outliers all.csv --out odd")
    netf("search all.csv --like 0 --dist sbd --out alike")
    netf("search all.csv --like 0 --span 0..1 --out within")
    assert np.isfinite(pd.read_csv("odd/outliers.csv").score).all()
    assert np.isfinite(pd.read_csv("within/matches.csv").distance).all()

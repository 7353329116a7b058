from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, read
from netf_cli.matching.spans import points_in

HOURS = pd.date_range("2024-03-20", periods=24 * 20, freq="h")


@pytest.fixture
def meter(tmp_path):
    """meter.csv: noise, with one shape on 22 March and again, larger, on 5 April."""
    values = np.random.default_rng(0).normal(size=len(HOURS))
    values[384:408] = 100 + 5 * values[48:72]
    pd.DataFrame({"when": HOURS, "kwh": values}).to_csv(tmp_path / "meter.csv", index=False)
    np.savetxt(tmp_path / "shape.txt", values[48:72])


def test_an_id_finds_its_like_and_not_itself(netf, series):
    netf("search series.csv --like wave3 --top 7 --out out")
    found = pd.read_csv("out/matches.csv")
    assert set(found.id) == {f"wave{i}" for i in range(8)} - {"wave3"}
    assert set(found["query"]) == {"wave3"} and found.distance.is_monotonic_increasing
    assert Path("out/report.html").read_text().count('class="behind"') == 7


def test_each_series_of_a_file_is_a_query(netf, series):
    netf("search series.csv --like series.csv --top 1 --dist ed --out out")
    found = pd.read_csv("out/matches.csv")
    assert len(found) == 16 and (found["query"] == found.id).all()


def test_a_span_finds_where_else_it_happens(netf, meter):
    netf("search meter.csv --span 2024-03-22..2024-03-22 --out out")
    best = pd.read_csv("out/matches.csv", parse_dates=["start", "end"]).iloc[0]
    assert (best.start, best.end, best.distance) == (HOURS[384], HOURS[407], 0)
    assert "Timeline" in Path("out/report.html").read_text()


def test_a_bare_query_file_needs_none_of_the_inputs_columns(netf, meter):
    netf("search meter.csv --value-column kwh --like shape.txt --inside --top 2 --out out")
    assert pd.to_datetime(pd.read_csv("out/matches.csv").start).tolist() == [HOURS[48], HOURS[384]]


def test_a_query_with_other_columns_keeps_the_other_reading_options(netf, meter):
    shape = np.loadtxt("shape.txt")
    shape[5] = 77
    pd.DataFrame({"x": shape}).to_csv("shape.csv", index=False)
    marks = "--missing-marks 77 --missing interpolate"
    netf(f"search meter.csv --value-column kwh {marks} --like shape.csv --inside --out out")
    assert pd.Timestamp(pd.read_csv("out/matches.csv").start[0]) == HOURS[48]


def test_a_window_finds_other_windows(netf, meter):
    netf("search meter.csv --window 1D --like kwh@2024-03-22 --dist sbd --out out")
    assert pd.read_csv("out/matches.csv").id[0] == "kwh@2024-04-05"
    assert 'class="calendar"' in Path("out/report.html").read_text()


def test_the_start_alone_names_a_window_of_one_recording(netf, meter):
    netf("search meter.csv --window 1D --like 2024-03-22 --dist sbd --no-report --out out")
    assert pd.read_csv("out/matches.csv").id[0] == "kwh@2024-04-05"
    assert "Wrote" in netf("graph meter.csv --window 1D --series 2024-03-22 --out g.csv")


def test_a_short_query_is_told_of_inside(netf, meter):
    assert "--inside" in netf("search meter.csv --like shape.txt --no-report")


@pytest.mark.parametrize(
    "options, words",
    [
        ("", "--like"),
        ("--like nothing", "neither a file nor the id"),
        ("--like kwh", "but the query itself"),
        ("--span 2024-03-22", "two times"),
        ("--span 5..90", "from 2024-03-20"),
        ("--span 2025-01-01..2025-02-01", "from 2024-03-20"),
        ("--like shape.txt --inside --window 24 --dist ed", "leave out --window"),
    ],
)
def test_refusals(netf, meter, options, words):
    assert words in netf.refusal(f"search meter.csv {options} --out out")
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "times, span, points",
    [
        (None, "-5..1.5", range(2)),
        (None, "470..", range(470, 480)),
        (np.arange(480) / 2, "1..2.5", range(2, 6)),
        (HOURS, "..2024-03", range(288)),
        (HOURS, "2024-04-01..2024-04-01", range(288, 312)),
        (HOURS, "21.03.2024 06:00..21.03.2024 08:00", range(30, 33)),
        (HOURS.tz_localize("UTC").tz_convert("CET"), "2024-03-21..2024-03-21", range(23, 47)),
        (HOURS.tz_localize("UTC").tz_convert("CET"), "..2024-03-20T05:00Z", range(6)),
    ],
)
def test_spans_go_by_the_series_own_times(times, span, points):
    values = np.arange(480.0)
    one = read(values if times is None else pd.DataFrame({"time": times, "value": values}))
    assert points_in(span, one, None) == points
    with pytest.raises(InputError, match="its times"):
        points_in("soon..later", one, None)

"""`netf inspect` shows what was understood, also where the other commands would stop."""

import pytest

from netf_cli.cli.main import run


@pytest.fixture
def inspect(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def lines(text, *options):
        (tmp_path / "a.csv").write_text(text)
        assert run(["inspect", "a.csv", *options]) == 0
        assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return lines


LOG = "#,Date,Clock,kWh\n" + "".join(
    f"{number},2023-03-14,{hour:02}:00,{'' if hour == 3 else hour}\n"
    for number, hour in enumerate([0, 1, 1, 2, 3, 4, 5, 8, 9])
)


def test_roles_steps_gaps_and_repeats(inspect):
    lines = inspect(LOG)
    assert lines[3:7] == [
        "1 # left out (row counter)",
        "2 Date part of the time (date)",
        "3 Clock part of the time (time)",
        "4 kWh value",
    ]
    assert lines[9].startswith("kWh 8 2023-03-14") and lines[9].endswith("09:00:00 1h 0 9 1 2 1")
    assert "would stop" in lines[-1] and "--duplicates" in lines[-1]


def test_with_the_options_that_settle_it_ends_in_the_summary(inspect):
    lines = inspect(LOG, "--duplicates", "mean", "--missing", "interpolate")
    assert lines[-1].startswith("a.csv: a single column; 1 series of 10 points")


def test_many_series_and_columns_take_few_lines(inspect):
    header = "id," + ",".join(f"t{point}" for point in range(50))
    rows = [f"s{row}" + ",1" * 25 + (",x" if row == 90 else ",2") + ",1" * 24 for row in range(99)]
    lines = inspect("\n".join([header, *rows]))
    assert "2-51 t0 ... t49 point" in lines and "... and 87 more series" in lines
    assert any(line.startswith("s90 ") and "'x'" in line for line in lines)
    assert len(lines) < 25


def test_the_places_of_windows_are_no_features(inspect):
    rows = "".join(f"a@{start},a,{start},{start + 9},1.5,2\n" for start in (0, 10))
    lines = inspect("id,series,start,end,wnvg_degree,qg_degree\n" + rows)
    assert lines == ["a.csv: a table of 2 features of 2 series"]


@pytest.mark.parametrize(("low", "is_hinted"), [(1.2, True), (-7000, False)])
def test_a_logger_s_mark_is_pointed_out_if_no_value_is_near(inspect, low, is_hinted):
    lines = inspect(f"level\n1.1\n{low}\n-7999\n1.3\n")
    assert any(" -7999 1.3 " in line for line in lines)
    assert ("--missing-marks -7999" in lines[-1]) == is_hinted

import pytest

from netf_cli.io.reading import open_input


@pytest.mark.parametrize(
    "times",
    [
        ["22:00", "23:00", "0:00", "1:00"],
        ["10:00 PM", "11:00 PM", "12:00 AM", "1:00 AM"],
        ["11:00:00am", "12:00:00pm", "1:00:00pm", "2:00:00pm"],
    ],
)
def test_times_of_day_run_on_past_noon_and_midnight(tmp_path, times):
    rows = [f"{time},{value}" for value, time in enumerate(times)]
    (tmp_path / "log.csv").write_text("\n".join(["time,value", *rows]))
    series = open_input(tmp_path / "log.csv").collection()
    assert series.values.tolist() == [0, 1, 2, 3]
    assert series.times is None

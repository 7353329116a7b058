"""What only a workbook has: error cells, hidden sheets, merged cells, and times that are floats."""

from io import BytesIO
from itertools import accumulate

import pandas as pd
import pytest
from xlsxwriter import Workbook

from netf_cli.errors import InputError
from tests.io.naive import by_id


def saved(write):
    with Workbook(content := BytesIO()) as book:
        write(book, book.add_worksheet())
    return content.getvalue()


def test_an_error_at_the_end_does_not_shorten_a_series(read):
    def write(book, sheet):
        sheet.write_column(0, 0, ["y", 1, 2])
        sheet.write_formula(3, 0, "=1/0", None, "#DIV/0!")

    with pytest.raises(InputError, match="'#DIV/0!' is not a number"):
        read(saved(write), "a.xlsx")


def test_hidden_sheets_are_read_only_by_name(read):
    def write(book, sheet):
        sheet.write_column(0, 0, ["y", 1, 2])
        hidden = book.add_worksheet("Old")
        hidden.write_column(0, 0, ["y", 3, 4])
        hidden.hide()

    assert by_id(read(saved(write), "a.xlsx")) == {"y": [1, 2]}
    assert by_id(read(saved(write), "a.xlsx", sheet="Old")) == {"y": [3, 4]}


@pytest.mark.parametrize(
    ("start", "style", "count"), [(45000, "yyyy-mm-dd hh:mm", 9000), (0, "hh:mm", 60)]
)
def test_times_summed_from_a_step_stay_regular(read, start, style, count):
    def write(book, sheet):
        sheet.write_row(0, 0, ["time", "y"])
        times = accumulate([start, *[1 / 24] * (count - 1)])
        sheet.write_column(1, 0, times, book.add_format({"num_format": style}))
        sheet.write_column(1, 1, range(count))

    series = read(saved(write), "a.xlsx")
    assert (series.times, series.frequency.tolist()) == (None, [24])
    assert series.values.tolist() == list(range(count))


def test_merged_ids_stand_for_all_their_rows(read):
    frame = pd.DataFrame({"id": list("aabb"), "t": [1, 2, 1, 2], "y": [1, 2, 3, 4]})
    frame.set_index(["id", "t"]).to_excel(content := BytesIO(), engine="xlsxwriter")
    assert by_id(read(content.getvalue(), "a.xlsx")) == {"a": [1, 2], "b": [3, 4]}


def test_a_stored_number_is_not_respelled(read):
    content = saved(lambda book, sheet: sheet.write_column(0, 0, ["y", 1.234, "2,5", "3,75"]))
    assert by_id(read(content, "a.xlsx")) == {"y": [1.234, 2.5, 3.75]}


def test_durations_that_rise_are_times_and_others_are_seconds(read):
    def write(book, sheet):
        elapsed = book.add_format({"num_format": "[h]:mm:ss"})
        sheet.write_row(0, 0, ["Time", "call"])
        sheet.write_column(1, 0, [hour / 24 for hour in range(0, 120, 6)], elapsed)
        sheet.write_column(1, 1, [60 / 86_400, 30 / 86_400] * 10, elapsed)

    assert read(saved(write), "a.xlsx", resample="1D").values.tolist() == [45] * 5

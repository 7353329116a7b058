import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netf_cli.errors import InputError
from netf_cli.io import apostrophes
from netf_cli.io.python import as_collection
from netf_cli.io.reading import open_input
from netf_cli.io.writing import check_format, write_batches, write_table

READERS = {"csv": pd.read_csv, "csv.gz": pd.read_csv, "parquet": pd.read_parquet}


@pytest.mark.parametrize("extension", READERS)
def test_batches_make_one_table(tmp_path, extension):
    frame = pd.DataFrame({"id": ["a", 'b,"c"', "d"], "x": [0.25, np.nan, 1e-300]}, index=[7, 8, 9])
    write_batches([frame[:1], frame[1:]], path := tmp_path / "new" / f"a.{extension}")
    pd.testing.assert_frame_equal(READERS[extension](path), frame.reset_index(drop=True))


@pytest.mark.parametrize("extension", ["csv", "parquet", "xlsx"])
def test_a_failure_leaves_the_earlier_file(tmp_path, extension):
    def failing():
        yield pd.DataFrame({"x": [1]})
        raise InputError("bad series")

    (path := tmp_path / f"a.{extension}").write_text("earlier")
    with pytest.raises(InputError, match="bad series"):
        write_batches(failing(), path)
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [(path.name, "earlier")]


def test_text_stays_text_in_a_workbook(tmp_path):
    ids = ["=1+1", "{=A1}", "http://a.example", "007"]
    write_table(as_collection({name: [1, 2] for name in ids}).to_frame(), tmp_path / "a.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet
    assert open_input(tmp_path / "a.xlsx").collection().ids.tolist() == ids


@pytest.mark.parametrize("extension", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_dates_read_back(tmp_path, extension, zone):
    days = pd.date_range("2019-03-08", periods=5, tz=zone)
    write_table(
        as_collection(pd.Series(range(5), days)).to_frame(), path := tmp_path / f"a.{extension}"
    )
    series = open_input(path).collection()
    assert (series.times, series.frequency.tolist(), series.labels) == (None, [7], None)


@pytest.mark.parametrize("extension", ["csv", "tsv.gz"])
def test_text_that_a_spreadsheet_would_evaluate_gets_an_apostrophe(tmp_path, extension):
    marked = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "'=1", "'-5", "-inf", "\uff1d1"]
    plain = ["-5", "+1.5e3", "'s-Gravenhage", "a=b", "007"]
    frame = pd.DataFrame({"=name": marked + plain, "-5": -1.5})
    write_table(frame, path := tmp_path / f"a.{extension}")
    written = pd.read_csv(path, sep="," if extension == "csv" else "\t", dtype=str)
    assert written.columns.tolist() == ["'=name", "-5"]
    assert written["'=name"].tolist() == [f"'{text}" for text in marked] + plain
    assert set(written["-5"]) == {"-1.5"}


@given(st.lists(st.text("'=+-@ \t1e.a"), min_size=1))
def test_reading_takes_away_just_the_apostrophes_that_writing_adds(texts):
    assert apostrophes.removed(apostrophes.added(pa.array(texts))).to_pylist() == texts


@pytest.mark.parametrize(
    ("start", "step"), [("1850-01-01", "MS"), ("1899-12-30", "D"), ("1900-02-28 22:00", "h")]
)
def test_early_dates_read_back_from_a_workbook(tmp_path, start, step):
    dates = pd.date_range(start, periods=70, freq=step)
    write_table(as_collection(pd.Series(range(70), dates)).to_frame(), tmp_path / "a.xlsx")
    assert (open_input(tmp_path / "a.xlsx").collection().stamps == dates.to_numpy()).all()


def test_text_too_long_for_a_cell_is_refused_and_not_cut(tmp_path):
    with pytest.raises(InputError, match="32,767 characters"):
        write_table(pd.DataFrame({"id": ["a" * 40_000]}), tmp_path / "a.xlsx")


def test_unknown_formats_are_refused():
    with pytest.raises(InputError, match=r"a\.json: .*\.parquet"):
        check_format("a.json")

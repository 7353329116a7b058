"""Files as people and programs really save them give the clean file's result."""

import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from netf_cli.errors import InputError
from netf_cli.io.formats import file
from netf_cli.io.options import ReadOptions
from netf_cli.io.reading import open_input
from tests.io.naive import by_id

HEADER = "id,date,value\n"
ROWS = ["007,2019-01-30,1234.5", "007,2019-01-31,-2.25", "São,2019-01-30,3", "São,2019-01-31,0.5"]
BODY = "\n".join(ROWS) + "\n"
CLEAN = HEADER + BODY
EXPECTED = {"007": [1234.5, -2.25], "São": [3, 0.5]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
for day in ("30", "31"):
    GERMAN = GERMAN.replace(f"2019-01-{day}", f"{day}.01.2019")

SAVED = {
    "german": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "thousands points": GERMAN.replace("1234", "1.234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "title": "Sales by shop, 2019\n\nExported:,1 March\n" + CLEAN,
    "padded title": "Sales,,\n,,\n" + CLEAN,
    "separator line": "sep=;\n" + GERMAN,
    "empty rows": CLEAN.replace("\nSão", "\n\n,,\n  \nSão") + ",,\n",
    "spaces": CLEAN.replace(",", ", "),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "pandas index": "," + HEADER + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS)),
    "write.csv": '"",' + HEADER + "".join(f'"{n}",{row}\n' for n, row in enumerate(ROWS, 1)),
    "write.table": (HEADER + "".join(f'"{n}",{row}\n' for n, row in enumerate(ROWS, 1))).replace(
        ",", " "
    ),
    "any order": HEADER + "\n".join(ROWS[n] for n in (3, 1, 2, 0)),
    "gzipped without saying so": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(read, way):
    series = read(SAVED[way])
    assert list(by_id(series).items()) == list(EXPECTED.items())
    assert series.frequency.tolist() == [7, 7]


def test_late_rows_are_read_like_the_first(read):
    rows = "".join(f"a;{t};{t}\n" for t in range(20_000))
    assert read(f"id;t;value\n{rows}a;20000;1.000,5\n").values[-2:].tolist() == [19_999, 1000.5]


def test_options_settle_what_cannot_be_seen(read):
    assert by_id(
        read("t;Щи\n1;1.234\n2;987\n".encode("cp1251"), encoding="cp1251", decimal=",")
    ) == {"Щи": [1234, 987]}
    with pytest.raises(InputError, match='encoding="utf-8" does not fit'):
        read(SAVED["german"], encoding="utf-8")


@pytest.mark.parametrize("as_parquet", [False, True])
def test_standard_input(monkeypatch, as_parquet):
    data = CLEAN.encode()
    if as_parquet:
        data = pd.read_csv(io.BytesIO(data), dtype={"id": str}).to_parquet()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    reading = open_input("-")
    assert by_id(reading.collection()) == by_id(reading.collection()) == EXPECTED
    assert reading.summary() == (
        "standard input: a long table; 2 series of 2 points; frequency 7; no labels"
    )


def test_workbook_sheets(tmp_path):
    frame = pd.DataFrame(
        {"id": [7, 7], "date": pd.to_datetime(["2019-01", "2019-02"]), "y": [1, 2]}
    )
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        pd.DataFrame(["About these data"]).to_excel(
            book, sheet_name="Notes", index=False, header=False
        )
        frame.to_excel(book, sheet_name="North", startrow=2, startcol=1)
        frame.assign(y=[3, 4]).to_excel(book, sheet_name="South")
    with pytest.raises(InputError, match="sheets 'North', 'South'; choose with sheet="):
        open_input(path).collection()
    north = open_input(path, ReadOptions(sheet="North")).collection()
    assert (by_id(north), north.frequency.tolist()) == ({"7": [1, 2]}, [12])


def test_a_folder_of_single_series_is_named_by_its_files(tmp_path):
    (tmp_path / "a.csv").write_text("date,price\n2019-01-01,1\n2019-01-02,2\n")
    (tmp_path / "b.txt").write_text("3\n4\n5\n")
    (tmp_path / "c.csv").write_text("t,x,y\n1,1,2\n2,3,4\n")
    (tmp_path / "README.txt").write_text("Three files")
    reading = open_input(tmp_path)
    assert by_id(reading.collection()) == {
        "a": [1, 2],
        "b": [3, 4, 5],
        "c/x": [1, 3],
        "c/y": [2, 4],
    }
    assert [path.name for path in reading.paths] == ["a.csv", "b.txt", "c.csv"]


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_parquet])
def test_a_long_table_may_go_on_in_the_next_file(tmp_path, save):
    for t, values in enumerate([[1, 5], [2.5, 6]]):
        frame = pd.DataFrame({"id": ["a", "b"], "t": t, "value": values})
        save(frame, tmp_path / f"{t}.{save.__name__[3:]}", index=False)
    assert by_id(open_input(tmp_path).collection()) == {"a": [1, 2.5], "b": [5, 6]}


def test_ids_are_distinct_across_train_and_test(tmp_path):
    for split in ("TRAIN", "TEST"):
        (tmp_path / f"A_{split}.csv").write_text("id,label,t,value\na,x,1,1\na,x,2,2\n")
    series = open_input(tmp_path).collection()
    assert (series.ids.tolist(), series.is_test.tolist()) == (["TRAIN/a", "TEST/a"], [False, True])


def test_archives_with_channels_and_times(read):
    ts = read("@classLabel true up\n@data\n1,2:3,4:up\n", "a.ts")
    arff = read(
        "@attribute bag relational\n@attribute a numeric\n@attribute b numeric\n@end bag\n"
        "@attribute class {up}\n@data\n'1,2\\n3,4',up\n",
        "a.arff",
    )
    for series in (ts, arff):
        assert (series.data.tolist(), series.labels.tolist()) == ([[1, 2], [3, 4]], ["up"])
    points = ",".join(f"(2019-01-01 0{hour}:00:00,{hour})" for hour in (0, 1, 2, 5))
    timed = read(f"@timeStamps true\n@classLabel true up\n@data\n{points}:up\n", "a.ts")
    assert timed.times.tolist() == timed.values.tolist() == [0, 1, 2, 5]


def test_a_line_cut_short_is_noticed(read):
    with pytest.raises(InputError, match="series 2 has 1 parts"):
        read("@classLabel true a\n@data\n1,2:a\n3,4:a\n5,6", "a.ts")


def test_pickles_are_not_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{}, {}]), allow_pickle=True)
    with pytest.raises(InputError, match="plain numbers"):
        open_input(tmp_path / "a.npy").collection()


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(file, "FREE_BYTES", 10_000)
    zeros = b"0\n" * 500_000
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("A_TRAIN.tsv", zeros)
    bombs = {
        "a.csv.gz": gzip.compress(zeros),
        "a.zip": packed.getvalue(),
        "a.xlsx": packed.getvalue(),
    }
    for name, content in bombs.items():
        with pytest.raises(InputError, match="200 times its size"):
            read(content, name)
    monkeypatch.setattr(file, "MAX_BYTES", 2**19)
    with pytest.raises(InputError, match="Parquet, which has no limit"):
        read(zeros)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file"):
        open_input(tmp_path / "gone.csv")

"""Parquet as pandas, Arrow and Spark write it."""

import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow.parquet import write_table

from netf_cli.errors import InputError
from netf_cli.io.python import as_collection
from netf_cli.io.reading import open_input
from tests.io import naive

pytestmark = pytest.mark.usefixtures("small_batches")

VALUES = np.random.default_rng(0).normal(size=(20, 6))
IDS = range(101, 121)
EXPECTED = dict(zip(map(str, IDS), VALUES.tolist(), strict=True))
MONTHS = pd.period_range("2019-01", periods=6, freq="M")
LONG = naive.long_frame(IDS, "x" * 20, VALUES.tolist()).drop(columns="label")

FRAMES = {
    "range of ids": pd.DataFrame(VALUES, pd.RangeIndex(101, 121, name="id")).add_prefix("t"),
    "nameless range": pd.DataFrame(VALUES, pd.RangeIndex(101, 121)).add_prefix("t"),
    "ids under any name": pd.DataFrame(VALUES, pd.Index([*IDS], name="meter")).add_prefix("t"),
    "panel": LONG.set_index(["id", "t"]).rename_axis(["case", "tick"]),
    "nameless panel": LONG.set_index(["id", "t"]).rename_axis([None, None]),
    "ids as index": LONG.set_index("id").rename_axis("meter"),
    "periods first": LONG.assign(t=MONTHS[LONG.t]).set_index(["t", "id"]).rename_axis(["p", "m"]),
    "periods": pd.DataFrame(VALUES.T, MONTHS, [*EXPECTED]),
    "range of times": pd.DataFrame(VALUES.T, pd.RangeIndex(5, 17, 2, name="t"), [*EXPECTED]),
    "lists": pd.DataFrame(
        {"item_id": IDS, "start": MONTHS[0], "target": [*VALUES], "static": [[1]] * 20}
    ),
    "lists by index": pd.DataFrame({"x": [*VALUES]}, [*EXPECTED]),
}


@pytest.mark.parametrize("form", FRAMES)
def test_a_frame_and_its_file_agree(read, form):
    for series in (read(FRAMES[form].to_parquet(), "a.parquet"), as_collection(FRAMES[form])):
        assert naive.by_id(series) == EXPECTED
        if "periods" in form:
            assert set(series.frequency) == {12}


def test_lists_of_times_and_channels(read):
    frame = pd.DataFrame(
        {"id": ["a"], "y": [2.5], "time": [[4, 1, 2]], "p": [[3, 1, 2]], "q": [[6, 4, 5]]}
    )
    series = read(frame.to_parquet(), "a.parquet")
    assert (series.channels, series.data.tolist()) == (("p", "q"), [[1, 2, 3], [4, 5, 6]])
    assert (series.stamps.tolist(), series.labels.tolist()) == ([1, 2, 4], [2.5])


@pytest.mark.parametrize(("key", "name"), [("id", "id"), ("id", "plant"), ("part", "id")])
def test_partitioned_folders(tmp_path, key, name):
    frame = LONG.assign(part=(LONG.t > 2).map({False: "a", True: "b c"})) if key == "part" else LONG
    frame = frame.rename(columns={"id": name})
    frame.to_parquet(tmp_path / "all", partition_cols=[name if key == "id" else key], index=False)
    assert naive.by_id(open_input(tmp_path / "all").collection()) == EXPECTED


@pytest.mark.parametrize("kind", [pa.uuid(), pa.binary(16)])
def test_uuids(tmp_path, kind):
    ids = [uuid.UUID(int=2**127 + number) for number in (1, 1, 2, 2)]
    table = pa.table({"id": pa.array([one.bytes for one in ids], kind), "y": [1, 2, 3, 4]})
    write_table(table, tmp_path / "a.parquet")
    series = open_input(tmp_path / "a.parquet").collection()
    assert naive.by_id(series) == {str(ids[0]): [1, 2], str(ids[2]): [3, 4]}


def test_a_page_that_fails_its_checksum_is_refused(tmp_path):
    style = {"write_page_checksum": True, "compression": None, "write_statistics": False}
    write_table(pa.table({"y": VALUES[0]}), path := tmp_path / "a.parquet", **style)
    path.write_bytes(path.read_bytes().replace(VALUES[0, 2].tobytes(), VALUES[1, 2].tobytes()))
    with pytest.raises(InputError, match="checksum"):
        open_input(path).collection()


def test_lists_count_towards_the_limit_on_expansion(read, monkeypatch):
    monkeypatch.setattr("netf_cli.io.formats.parquet._FREE_CELLS", 0)
    monkeypatch.setattr("netf_cli.io.formats.parquet.MAX_EXPANSION", 10)
    with pytest.raises(InputError, match="cells a byte"):
        read(pd.DataFrame({"y": [np.zeros(100_000)]}).to_parquet(), "a.parquet")

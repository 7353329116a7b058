import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.python import as_collection
from tests.io import naive

pytestmark = pytest.mark.filterwarnings("error")

SERIES = [[1.0, 2.0, 4.0], [5.0, 7.0]]
ROWS = naive.padded(SERIES)
LONG = naive.long_frame(["a", "b"], [1, 2], SERIES)
MONTHS = pd.period_range("2019-01", periods=3, freq="M")
BY_MONTH = pd.DataFrame(ROWS.T, MONTHS, ["a", "b"])

NUMBERED = {
    "lists": SERIES,
    "generator": (np.array(one, np.float32) for one in SERIES),
    "padded": ROWS,
    "fortran": np.asfortranarray(ROWS),
    "masked": np.ma.masked_equal([[1, 2, 4], [5, 7, 0]], 0),
    "none": [[1, 2, 4], [5, 7, None]],
    "objects": np.array(SERIES, object),
    "3-D": ROWS[:, None],
    "frame": pd.DataFrame(ROWS, columns=["p", "q", "r"]),
    "nullable": pd.DataFrame(ROWS).astype("Int64"),
    "polars": pl.DataFrame(ROWS),
}
NAMED = {
    "dict": dict(zip("ab", SERIES, strict=True)),
    "series of lists": pd.Series(SERIES, ["a", "b"]),
    "index": pd.DataFrame(ROWS, ["a", "b"]),
    "long": LONG,
    "categories": LONG.astype({"id": "category"}),
    "long by id": LONG.set_index("id"),
    "panel": LONG.set_index(["id", "t"]).rename_axis(["instance", "step_no"]),
    "panel series": LONG.set_index(["id", "t"])["value"],
    "polars long": pl.from_pandas(LONG).with_columns(pl.col("id").cast(pl.Categorical)),
    "periods": BY_MONTH,
    "dates": BY_MONTH.to_timestamp(),
    "date objects": BY_MONTH.set_axis(MONTHS.to_timestamp().date),
    "dates as columns": BY_MONTH.T,
}


@pytest.mark.parametrize("form", [*NUMBERED, *NAMED])
def test_forms(form):
    series = as_collection((NUMBERED | NAMED)[form])
    assert series.ids.tolist() == (["a", "b"] if form in NAMED else [0, 1])
    assert [one.tolist() for one in series] == SERIES
    assert series.data.flags.c_contiguous and series.data.flags.writeable


@pytest.mark.parametrize(
    "one", [[1, 2, 4], np.array([1, 2, 4]), pd.Series([1, 2, 4]), pl.Series([1, 2, 4])]
)
def test_one_dimension_is_one_series(one):
    assert [values.tolist() for values in as_collection(one)] == [[1, 2, 4]]


def test_channels():
    cube = np.arange(12).reshape(2, 2, 3)
    for X in (cube, list(cube)):
        assert as_collection(X).data.tolist() == [[0, 1, 2, 6, 7, 8], [3, 4, 5, 9, 10, 11]]


def test_labels_and_frequency_keep_their_types():
    assert as_collection(LONG).labels.tolist() == [1, 2]
    assert as_collection(BY_MONTH).frequency.tolist() == [12, 12]
    assert as_collection([BY_MONTH.to_timestamp()["a"]]).frequency.tolist() == [12]


def test_inputs_are_neither_changed_nor_shared():
    rows, frame = np.ones((2, 3)), LONG[::-1].copy()
    as_collection(rows).data[:] = 0
    as_collection(frame).data[:] = 0
    assert rows.min() == 1
    pd.testing.assert_frame_equal(frame, LONG[::-1])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "shape"),
        ({}, "no series"),
        (pd.DataFrame(), "no rows"),
        (None, "expected an array"),
        ("data.csv", "expected an array"),
        (np.ones((2, 1)), "series '0': it has only 1 point"),
        (np.ones((1, 2, 3, 4)), "shape"),
        (np.ones((2, 3), complex), "real numbers"),
        ([[1, 2], [1, "x"]], "series '1': .* numbers"),
        ([[1, 2], [[1, 2], [3, 4]]], "series '1': .* same channels"),
        ([[1, np.nan, 2]], "a gap at point 2"),
        (sparse.csr_array(np.ones((2, 3))), "sparse"),
    ],
)
def test_bad_input(X, message):
    with pytest.raises(InputError, match=message):
        as_collection(X)


def test_a_listed_table_has_one_channel_a_column():
    series = as_collection([pd.DataFrame({"x": [1, 2, 4], "y": [5, 7, 6]})])
    assert series.data.tolist() == [[1, 2, 4], [5, 7, 6]]


def test_listed_tables_are_matched_by_name():
    frame = pd.DataFrame({"x": [1, 2], "y": [5, 7]})
    timed = pl.DataFrame({"y": [7, 5], "t": [1, 0], "x": [2, 1]})
    series = as_collection([frame, frame[["y", "x"]]])
    assert (series.channels, series.data.tolist()) == (("x", "y"), [[1, 2] * 2, [5, 7] * 2])
    assert as_collection([timed]).data.tolist() == [[5, 7], [1, 2]]
    with pytest.raises(InputError, match=r"series '1': its columns \(x, z\) differ"):
        as_collection([frame, frame.rename(columns={"y": "z"})])


def test_nested_frames():
    cells = [pd.Series(one, MONTHS[: len(one)]) for one in SERIES]
    series = as_collection(pd.DataFrame({"p": cells, "q": [-one for one in cells]}, ["a", "b"]))
    assert (series.ids.tolist(), series.channels) == (["a", "b"], ("p", "q"))
    assert series.data.tolist() == [[1, 2, 4, 5, 7], [-1, -2, -4, -5, -7]]
    assert series.frequency.tolist() == [12, 12]


def test_columns_of_several_levels():
    prices = pd.concat({"Close": BY_MONTH}, axis=1)
    assert as_collection(prices).ids.tolist() == ["a", "b"]


@pytest.mark.parametrize("form", [np.asarray, list])
def test_the_axes_of_tslearn(form):
    cube = np.arange(120).reshape(2, 20, 3)
    with pytest.raises(InputError, match=r"axes .* X.transpose\(0, 2, 1\)"):
        as_collection(form(cube))
    turned = as_collection(form(cube), ReadOptions(layout="channels"))
    assert turned.data.tolist() == as_collection(cube.transpose(0, 2, 1)).data.tolist()

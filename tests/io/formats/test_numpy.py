import io

import numpy as np
import pytest

from netf_cli.errors import InputError
from tests.io.naive import by_id

X = np.array([[4.0, 1, 5], [9, 2, 6]])
MONTHS = np.arange("2020-01", "2020-04", dtype="M8[M]")


@pytest.fixture
def npz(read):
    def saved_and_read(arrays, **options):
        np.savez_compressed(packed := io.BytesIO(), **arrays)
        return read(packed.getvalue(), "a.npz", **options)

    return saved_and_read


@pytest.mark.parametrize(
    ("arrays", "labels"),
    [
        ({"arr_0": X}, None),
        ({"X": X, "rate": 50}, None),
        ({"arr_0": X, "arr_1": [7, 8]}, [7, 8]),
        ({"y": [["a"], ["b"]], "data": X[:, None]}, ["a", "b"]),
        ({"signals": X.astype(">i2"), "labels": [b"a", b"b"]}, ["a", "b"]),
    ],
)
def test_series_with_their_labels(npz, arrays, labels):
    series = npz(arrays)
    assert by_id(series) == {"0": [4, 1, 5], "1": [9, 2, 6]}
    assert labels == (series.labels if labels is None else series.labels.tolist())


@pytest.mark.parametrize("name", ["y", "values"])
@pytest.mark.parametrize("block", [X, X.T])
def test_the_times_tell_the_axes(npz, name, block):
    series = npz({name: block, "dates": MONTHS, "ids": ["a", "b"]})
    assert (by_id(series), series.frequency.tolist()) == (
        {"a": [4, 1, 5], "b": [9, 2, 6]},
        [12, 12],
    )


def test_train_and_test(npz):
    series = npz({"X_train": X, "y_train": [7, 8], "X_test": X[:1], "y_test": [7]})
    assert (series.ids.tolist(), series.labels.tolist()) == ([0, 1, 2], [7, 8, 7])
    assert series.is_test.tolist() == [False, False, True]


def test_single_arrays_are_the_columns_of_a_table(npz, read):
    expected = {"north": [4, 1, 5], "south": [9, 2]}
    assert by_id(npz({"date": MONTHS, "north": X[0], "south": X[1, :2]})) == expected
    records = np.rec.fromarrays([MONTHS, X[0], [9, 2, np.nan]], names="date,north,south")
    np.save(saved := io.BytesIO(), records)
    assert by_id(read(saved.getvalue(), "a.npy")) == expected


def test_options_choose_among_arrays(npz):
    arrays = {"raw": X, "smooth": -X, "kind": ["a", "b"]}
    with pytest.raises(InputError, match=r'value_columns="raw" or value_columns="smooth"'):
        npz(arrays)
    series = npz(arrays, value_columns=("raw", "smooth"), label_column="kind")
    assert (series.channels, series.labels.tolist()) == (("raw", "smooth"), ["a", "b"])
    assert series.data[:, :3].tolist() == [[4, 1, 5], [-4, -1, -5]]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"X": X, "y": np.array(["a", "b"], object)}, "'y' .*could run code"),
        ({"X": X, "y": [1, 2, 3, 4]}, r"'y' has the shape \(4,\), but 'X' has 2 series"),
        ({}, "no array"),
    ],
)
def test_refusals(npz, arrays, message):
    with pytest.raises(InputError, match=message):
        npz(arrays)

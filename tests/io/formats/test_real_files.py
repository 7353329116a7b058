"""Real files of the field agree with their other forms."""

import numpy as np
import pandas as pd
import pytest

from netf_cli.io.reading import open_input
from tests.io.naive import by_id


def collection(path):
    return open_input(path).collection()


@pytest.mark.parametrize(
    ("name", "data_set", "tolerance", "same_label_names"),
    [
        ("Adiac_TRAIN", "Adiac", 1e-4, True),
        ("CBF_TRAIN", "CBF", 1e-7, True),
        ("GunPoint_TRAIN.arff", "GunPoint", 1e-7, True),
        ("GunPoint_TRAIN.ts", "GunPoint", 1e-7, True),
        ("Gun_Point_TRAIN", "GunPoint", 1e-4, False),
        ("PickupGestureWiimoteZ_TRAIN.ts", "PickupGestureWiimoteZ", 1e-7, True),
    ],
)
def test_forms_of_one_set(formats, real_data, name, data_set, tolerance, same_label_names):
    form, whole = collection(formats / name), collection(real_data / "ucr" / data_set)
    train = whole.take(~whole.is_test)
    np.testing.assert_array_equal(form.offsets, train.offsets)
    np.testing.assert_allclose(form.values, train.values, rtol=tolerance, atol=tolerance)
    np.testing.assert_array_equal(pd.factorize(form.labels)[0], pd.factorize(train.labels)[0])
    assert (form.labels.tolist() == train.labels.tolist()) == same_label_names


def test_a_download_pools_train_then_test(formats):
    zipped, text = collection(formats / "Coffee.zip"), collection(formats / "Coffee_TRAIN.txt")
    assert zipped.is_test.tolist() == [False] * 28 + [True] * 28
    assert zipped.ids.tolist() == list(range(56))
    assert zipped.labels[:28].tolist() == text.labels.tolist()
    np.testing.assert_allclose(zipped.take(slice(0, 28)).values, text.values, rtol=1e-7)


@pytest.mark.parametrize("name", ["brazil_long.csv", "m3_long.csv.gz"])
def test_long_tables(formats, name):
    read = collection(formats / name)
    groups = pd.read_csv(formats / name).groupby("id", sort=False)
    assert by_id(read) == groups["value"].agg(list).to_dict()
    assert read.frequency.tolist() == groups["frequency"].first().tolist()
    assert read.labels.tolist() == groups["label"].first().tolist()
    assert read.times is None


def test_tsf(formats):
    path = formats / "m1_yearly_dataset.tsf"
    rows = [line.split(":") for line in path.read_text("cp1252").split("@data")[1].split("\n")[1:]]
    expected = {row[0]: [float(cell) for cell in row[2].split(",")] for row in rows if row[0]}
    assert by_id(collection(path)) == expected

"""The series of one person are a group, however the input tells who that is."""

import io

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.errors import InputError

PERSON, TAKE = np.divmod(np.arange(12), 3)
WHO, ILL = [f"P{one}" for one in PERSON], np.where(PERSON < 2, "ill", "well")
VALUES = np.random.default_rng(0).normal(size=(12, 20)).round(2)


def long(**columns):
    table = pd.DataFrame(columns).merge(pd.DataFrame({"time": range(20)}), "cross")
    return table.assign(value=VALUES.ravel()).to_csv(index=False)


def rows(**columns):
    return pd.DataFrame(columns).join(pd.DataFrame(VALUES).add_prefix("t")).to_csv(index=False)


@pytest.mark.parametrize(
    "text",
    [
        long(subject=WHO, trial=TAKE, label=ILL),
        long(cow=WHO, trial=TAKE, label=ILL),
        long(cow=WHO, trial=TAKE, label=PERSON + 0.5),
        long(subject=WHO, trial=TAKE, label=TAKE % 2),
        long(id=range(12), patient_id=PERSON, label=ILL),
        rows(id=range(12), Participant=WHO, label=ILL),
    ],
    ids=["named", "any name", "numbers", "own labels", "beside ids", "rows"],
)
def test_a_table_s_people_are_groups(read, text):
    assert read(text).groups().tolist() == PERSON.tolist()
    assert read(text, group_column="none").groups() is None


def test_a_part_of_the_id_that_tells_no_label_or_is_the_class_is_no_group(read):
    assert read(long(store=WHO, item=TAKE, label=(PERSON + TAKE) % 2)).groups() is None
    assert read(long(species=WHO, trial=TAKE, label=PERSON)).groups() is None


@pytest.mark.parametrize("middle", [WHO, ["csv"] * 12])
def test_several_folders_within_a_class_are_groups(tmp_path, middle):
    for number, (label, folder) in enumerate(zip(ILL, middle, strict=True)):
        (home := tmp_path / label / folder).mkdir(parents=True, exist_ok=True)
        pd.Series(VALUES[number], name="value").to_csv(home / f"{number}.csv", index=False)
    groups = netf.read(tmp_path).groups()
    assert groups.tolist() == PERSON.tolist() if middle is WHO else groups is None
    assert netf.read(tmp_path, group_column="none").groups() is None


@pytest.mark.parametrize(("name", "asked"), [("groups", None), ("subject", None), ("cow", "cow")])
def test_an_archive_s_array_names_the_groups(read, name, asked):
    np.savez(saved := io.BytesIO(), X=VALUES, y=ILL, **{name: WHO})
    assert read(saved.getvalue(), "a.npz", group_column=asked).groups().tolist() == PERSON.tolist()


def test_the_option_is_obeyed_or_refused(read):
    tsf = "@attribute series_name string\n@attribute cow string\n@data\na:x:1,2\nb:y:3,4\nc:x:5,6"
    assert read(tsf, "a.tsf", group_column="cow").groups().tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="no column 'cow'"):
        read("@classLabel true a b\n@data\n1,2:a\n3,4:b", "a.ts", group_column="cow")

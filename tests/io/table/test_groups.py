"""The series of one person are a group, however the input tells who that is."""

import io

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.errors import InputError
from netf_cli.io import reading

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
    assert read(long(store=PERSON, item=TAKE, label=(PERSON + TAKE) % 2)).groups() is None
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


FIRST_NAMES = np.array(["ann", "bob", "cy", "Zoë"])[PERSON]


def names(form):
    return [form.format(who=FIRST_NAMES[n], no=PERSON[n], take=TAKE[n], n=n) for n in range(12)]


def saved(root, paths, **columns):
    for number, path in enumerate(paths):
        (file := root / f"{path}.csv").parent.mkdir(parents=True, exist_ok=True)
        own = {name: column[number] for name, column in columns.items()}
        pd.DataFrame({"t": range(20), "value": VALUES[number], **own}).to_csv(file, index=False)
    return root


def are_people(series):
    """Whether the groups are the people, who are known by their first value."""
    people = PERSON[[VALUES[:, 0].tolist().index(one[0]) for one in series]]
    return series.groups().tolist() == pd.factorize(people)[0].tolist()


@pytest.mark.parametrize(
    ("form", "labels"),
    [
        ("{who}_trial{take}", ILL),
        ("{who}{take}", ILL),
        ("{who}_visit{take}_2024-01-0{take}", ILL),
        ("{no}-{take}", ILL),
        ("take{take}_S0{no}", TAKE % 2),
        ("s{take}_sub-0{no}", TAKE % 2),
        ("P{no}_{take}", PERSON + 0.5),
    ],
)
def test_the_names_tell_the_people(read, form, labels):
    text = long(id=names(form), label=labels)
    assert are_people(read(text))
    assert read(text, window=10).groups().tolist() == PERSON.repeat(2).tolist()
    assert netf.read(read(text, group_column="none")).groups() is None


@pytest.mark.parametrize(
    ("form", "labels"),
    [
        ("{who}_{take}", FIRST_NAMES),
        ("S{no}_{take}", FIRST_NAMES),
        ("{who}_{take}", PERSON + 0.5),
        ("{who}_{take}", np.where(PERSON, "fault", "normal")),
        ("{who}_{take}", TAKE % 2),
        ("S{n}", ILL),
    ],
    ids=["classes", "people as classes", "doses", "kinds of a class", "no label told", "lone"],
)
def test_other_names_tell_no_groups(read, form, labels):
    assert read(long(id=names(form), label=labels)).groups() is None


@pytest.mark.parametrize("layout", [None, "channels"])
@pytest.mark.parametrize("subject", [FIRST_NAMES, PERSON])
def test_each_file_may_name_its_subject(tmp_path, subject, layout):
    paths = [f"{label}/{number}" for number, label in enumerate(ILL)]
    assert are_people(netf.read(saved(tmp_path / "a", paths, subject=subject), layout=layout))
    flat = saved(tmp_path / "b", range(12), subject=subject, label=ILL)
    assert are_people(netf.read(flat, layout=layout))


def test_a_folder_for_each_person_with_labels_in_the_files(tmp_path):
    labels = np.array(["sit", "walk", "run"])[TAKE]
    numbered = netf.read(saved(tmp_path / "a", names("S{no}/{n}"), label=labels))
    named = netf.read(saved(tmp_path / "b", names("{who}/{n}"), label=labels), label_column="label")
    for series in (numbered, named):
        assert are_people(series)
        assert {*series.labels} == {*labels}


def test_a_person_who_is_the_class_is_no_group(tmp_path):
    assert (
        netf.read(saved(tmp_path / "a", names("{who}/{n}"), subject=FIRST_NAMES)).groups() is None
    )
    assert netf.read(saved(tmp_path / "b", names("S0{no}/{n}"), subject=PERSON)).groups() is None


def test_a_file_without_the_subject_s_column_stands_alone(tmp_path):
    paths = [f"{label}/{number:02}" for number, label in enumerate(ILL)]
    saved(saved(tmp_path, paths, subject=PERSON), paths[:1])
    assert netf.read(tmp_path).groups().tolist() == [0, *(PERSON[1:] + 1)]


def test_batches_agree_on_having_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_POINTS", 20)
    paths = [f"{label}/{number:02}" for number, label in enumerate(ILL)]
    saved(saved(tmp_path, paths, subject=PERSON), paths[-1:])
    assert all(batch.group is not None for batch in reading.open_input(tmp_path).batches())


def test_the_summary_names_the_ids_that_were_chosen(tmp_path):
    (path := tmp_path / "a.csv").write_text(long(cow=FIRST_NAMES, trial=TAKE))
    (opened := reading.open_input(path)).collection()
    assert opened.summary().endswith("; ids from 'cow', 'trial'")

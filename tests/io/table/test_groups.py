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
    assert read(text, window=10).groups().tolist() == PERSON.repeat(2).tolist()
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


def archive(**arrays):
    np.savez(file := io.BytesIO(), X=VALUES, **arrays)
    return file.getvalue()


def in_every_form(read, order, label, **columns):
    columns = dict([*columns.items()][::order])
    yield lambda: read(long(id=range(12), **columns, label=label))
    yield lambda: read(rows(id=range(12), **columns, label=label))
    yield lambda: read(rows(**columns, label=label))
    yield lambda: read(archive(**columns, y=label), "a.npz")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "other",
    [{"machine": TAKE % 2}, {"machine": PERSON % 2}, {"animal": np.arange(12) * 2 // 3}],
    ids=["a machine across", "a machine around", "finer"],
)
def test_the_order_of_the_columns_does_not_choose_the_group(read, order, other):
    for series in in_every_form(read, order, ILL, patient=WHO, **other):
        assert are_people(series())


@pytest.mark.parametrize("order", [1, -1])
def test_people_who_cross_are_asked_about(read, order):
    for series in in_every_form(read, order, ILL, patient=WHO, user=TAKE % 2):
        with pytest.raises(InputError, match=r'group_column="patient" or group_column="user"'):
            series()


def test_what_people_were_shown_is_not_taken_for_them(read):
    person, shown = np.divmod(np.arange(12), 4)
    who, rest = (
        FIRST_NAMES[::3][person],
        {"stimulus": [f"s{n}" for n in shown], "label": shown // 2},
    )
    assert read(long(volunteer=who, **rest)).groups().tolist() == person.tolist()
    with pytest.raises(InputError, match='"listener" or group_column="stimulus"'):
        read(long(listener=who, **rest))


def test_a_person_in_the_names_goes_before_a_machine_that_cuts_across(read):
    assert are_people(read(long(id=names("{who}_{take}"), machine=TAKE % 2, label=ILL)))
    around = read(long(id=names("{who}_{take}"), machine=PERSON % 2, label=ILL))
    assert around.groups().tolist() == (PERSON % 2).tolist()


def test_rows_of_one_recording_are_a_group_whatever_their_labels(read):
    for ids in ({"recording": WHO, "beat": TAKE}, {"beat": TAKE, "recording": WHO}):
        assert are_people(read(rows(**ids, label=TAKE % 2), id_column=tuple(ids)))


@pytest.mark.parametrize(
    "folders",
    [
        ["normal/all", "normal/all", "fault/inner", "fault/outer"],
        ["normal", "normal", "fault/inner", "fault/outer"],
        ["normal/train", "normal/test", "fault/train", "fault/test"],
    ],
)
def test_kinds_and_splits_within_a_class_are_no_groups(tmp_path, folders):
    paths = [f"{folders[person]}/{number}" for number, person in enumerate(PERSON)]
    assert netf.read(saved(tmp_path, paths)).groups() is None


@pytest.mark.parametrize(("name", "label"), [("subject", PERSON), ("machine", FIRST_NAMES)])
def test_a_column_that_is_the_class_is_no_group(read, name, label):
    for series in in_every_form(read, 1, label, **{name: WHO}):
        assert series().groups() is None


def test_a_class_of_one_person_does_not_leak(read):
    text = long(id=range(12), patient=WHO, label=np.where(PERSON, "well", "ill"))
    assert read(text, window_label="commonest").groups().tolist() == PERSON.tolist()


@pytest.mark.parametrize(
    "arrays", [{"y": ILL, "subjects": [*"abc"]}, {"user": ["a"]}, {"user": WHO}]
)
def test_an_array_is_no_group_without_labels_or_a_value_for_each_series(read, arrays):
    assert read(archive(**arrays), "a.npz").groups() is None


@pytest.mark.parametrize("target", [PERSON * 5 + 5, PERSON * 5 + 5.5])
def test_whole_targets_are_grouped_as_fractions_are(read, target):
    text = long(sample=WHO, trial=TAKE, label=target)
    assert are_people(read(text))
    assert are_people(read(text, window_label="mean"))
    assert read(text, window_label="commonest").groups() is None


def test_a_column_that_changes_along_the_series_is_no_group(read):
    table = pd.read_csv(io.StringIO(long(id=range(12), label=ILL)))
    assert read(table.assign(user=["a", "b"] * 120).to_csv(index=False)).groups() is None


@pytest.mark.parametrize(("label", "expected"), [(ILL, WHO), (FIRST_NAMES, [])])
def test_batches_have_the_groups_of_the_whole(tmp_path, small_batches, label, expected):
    table = pd.read_csv(io.StringIO(long(id=range(12), patient=WHO, label=label)))
    table.to_parquet(tmp_path / "a.parquet")
    opened = reading.open_input(tmp_path / "a.parquet")
    batches = [*opened.batches()]
    assert len(batches) > 4
    assert [one for batch in batches if batch.group is not None for one in batch.group] == expected
    assert ("'patient' are a group" in opened.summary()) == bool(expected)


def test_train_and_test_have_the_same_kind_of_group(tmp_path):
    for name, first in (("TRAIN", 0), ("TEST", 12)):
        text = long(id=range(first, first + 12), patient=WHO, label=ILL)
        (tmp_path / f"a_{name}.csv").write_text(text)
    assert netf.read(tmp_path).group.tolist() == WHO * 2

"""Folders of classes, and the archives' zips."""

import shutil
import zipfile

import pytest

from netf_cli.errors import InputError
from netf_cli.io.options import ReadOptions
from netf_cli.io.reading import open_input

CHANNELS = ReadOptions(layout="channels")


def filled(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_for_each_class(tmp_path, zipped):
    files = {
        "README.txt": "Two activities",
        "netf-out/features.csv": "1\n2\n",
        ".git/a.csv": "1\n2\n",
        "sit/1.csv": "t,x,y\n0,1,5\n1,2,6\n",
        "walk/ann/1.csv": "y,x,t\n7,3,0\n7,4,1\n",
    }
    path = filled(tmp_path / "data", files)
    if zipped:
        path = shutil.make_archive(tmp_path / "all", "zip", tmp_path, "data")
    series = open_input(path, CHANNELS).collection()
    assert (series.ids.tolist(), series.labels.tolist()) == (
        ["sit/1", "walk/ann/1"],
        ["sit", "walk"],
    )
    assert (series.channels, series.data.tolist()) == (("x", "y"), [[1, 2, 3, 4], [5, 6, 7, 7]])
    with pytest.raises(InputError, match='layout="channels" or layout="columns"'):
        open_input(path).collection()
    assert len(open_input(path, ReadOptions(layout="columns")).collection()) == 4


def test_train_and_test_are_no_classes(tmp_path):
    names = ("test/up/1.txt", "train/down/1.txt", "train/up/1.txt")
    series = open_input(filled(tmp_path, dict.fromkeys(names, "1\n2\n"))).collection()
    assert series.labels.tolist() == ["down", "up", "up"]
    assert series.is_test.tolist() == [False, False, True]


def test_subfolders_beside_data_are_passed_over(tmp_path):
    files = dict.fromkeys(("a.txt", "b.txt", "old/c.txt"), "1\n2\n")
    series = open_input(filled(tmp_path, files)).collection()
    assert (series.ids.tolist(), series.labels) == (["a", "b"], None)


def test_each_file_names_its_group(tmp_path):
    files = {
        f"{take}.csv": f"who,t,x,y\n{who},0,1,5\n{who},1,2,6\n" for take, who in enumerate("778")
    }
    options = ReadOptions(layout="channels", group_column="who")
    series = open_input(filled(tmp_path, files), options).collection()
    assert (series.ids.tolist(), series.group.tolist()) == (["0", "1", "2"], ["7", "7", "8"])


def test_the_test_part_has_the_channels_of_the_training_part(tmp_path):
    header = "id,age,t,y\n"
    files = {
        "A_TRAIN.csv": header + "a,3,0,1\na,3,1,2\nb,4,0,1\nb,4,1,2\n",
        "A_TEST.csv": header + "c,5,0,1\nc,5,1,2\n",
    }
    assert open_input(filled(tmp_path, files)).collection().values.tolist() == [1, 2] * 3


def test_the_archives_copies_are_passed_over(tmp_path):
    with zipfile.ZipFile(tmp_path / "A.zip", "w") as archive:
        for split in ("TRAIN", "TEST"):
            for copy, row in (
                ("", "1,1,2,4"),
                ("_eq", "1,9,9"),
                ("_nmv", "1,8,8"),
                ("_eq_nmv", "1,7,7"),
            ):
                archive.writestr(f"A{copy}_{split}.txt", row)
    assert open_input(tmp_path / "A.zip").collection().values.tolist() == [1, 2, 4] * 2

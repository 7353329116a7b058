"""New files, read with the roles that an earlier one's columns had."""

import numpy as np
import pytest

import netf_cli as netf
from netf_cli.errors import InputError
from tests.io.naive import by_id

LONG = "meter,day,kWh\na,2024-01-01,1\na,2024-01-02,2\nb,2024-01-01,3\nb,2024-01-02,5\n"
WIDE = "date,a,b\n2024-01-01,1,3\n2024-01-02,2,5\n"
ROWS = "name,2024-01-01,2024-01-02\na,1,2\nb,3,5\n"


@pytest.mark.parametrize("first", [LONG, WIDE, ROWS])
@pytest.mark.parametrize("later", [LONG, WIDE, ROWS])
def test_another_layout_is_read_by_its_own_roles(read, first, later):
    assert by_id(read(later, **read(first).read_with)) == {"a": [1, 2], "b": [3, 5]}


def test_a_file_without_the_id_is_one_series(read):
    first = read("who,t,x,y\na,0,1,2\na,1,3,4\nb,0,5,6\nb,1,7,9\n", group_column="who")
    series = read("y,t,x,note\n1,0,2,ok\n3,1,4,low\n", "ann.csv", **first.read_with)
    assert (series.ids.tolist(), series.data.tolist()) == (["ann"], [[2, 4], [1, 3]])


def test_another_quantity_in_the_same_layout_is_refused(read):
    with pytest.raises(InputError, match="unknown column 'kWh'"):
        read(LONG.replace("kWh", "volts"), **read(LONG).read_with)


@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.npy", "a.npz", "b.npz", "A_TEST.tsv"])
def test_bare_numbers_need_none_of_the_learned_names(read, tmp_path, name):
    learned = read("id,t,kW,label\na,1,4,x\na,2,5,x\nb,1,3,y\nb,2,1,y\n").read_with
    X = [[0.5, 2.5, 1.5], [4.5, 3.5, 7.5]]
    np.savetxt(tmp_path / "a.csv", X, delimiter=",")
    (tmp_path / "a.json").write_text(str(X))
    np.save(tmp_path / "a.npy", X)
    np.savez(tmp_path / "a.npz", X=X, y=[0, 1])
    np.savez(tmp_path / "b.npz", kW=X, other=np.zeros((2, 3)))
    np.savetxt(tmp_path / "A_TEST.tsv", np.c_[[1, 2], X], delimiter="\t")
    told = {"layout": "rows"} if name in ("a.csv", "a.json") else {}
    assert [one.tolist() for one in netf.read(tmp_path / name, **learned | told)] == X

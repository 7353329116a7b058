import pytest

import netf_cli as netf


def test_paths_names_and_objects_are_read(tmp_path):
    (path := tmp_path / "a.csv").write_text("t,north\n0,1\n1,2\n2,4\n")
    assert netf.read(path).values.tolist() == netf.read([1, 2, 4]).values.tolist()
    assert set(netf.read("CBF", window=64).lengths) == {64}


def test_what_is_left_out_is_told():
    with pytest.warns(UserWarning, match="left out series 'short'"):
        series = netf.read({"long": [1, 2, 3], "short": [1]}, skip_bad=True)
    assert series.ids.tolist() == ["long"] and "only 1 point" in series.left_out[0]


def test_a_misspelt_option_is_named():
    with pytest.raises(netf.InputError, match="did you mean 'window'"):
        netf.read([1, 2, 3], windows=2)

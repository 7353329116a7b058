"""A new feature set is one file and one line, as docs/development.md shows."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, NetF, extract_features
from netf_cli.features import SETS
from tests.cli.test_manual import blocks

X = np.array([[1.0, 2, 3], [2, 2, 2]])


@pytest.fixture(autouse=True)
def moments(tmp_path, monkeypatch):
    (text,) = [block for block in blocks("development.md", "python") if "FeatureSet(" in block]
    (tmp_path / "moments.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(SETS.homes, "moments", "moments:MOMENTS")
    np.save(tmp_path / "x.npy", X)


def test_from_python():
    assert extract_features(X, "moments").raw_moment.tolist() == [14 / 3, 4]
    assert extract_features(X, "moments", power=3).raw_moment.tolist() == [12, 8]
    assert NetF("moments", settings={"power": 3}).fit_transform(X).tolist() == [[12], [8]]
    with pytest.raises(InputError, match=r"^power: input should be at least 1, not 0"):
        extract_features(X, "moments", power=0)


def test_from_the_command_and_a_config(netf):
    assert re.search(r"--power N .*\[default: 2\]", netf("features --help"))
    Path("c.yaml").write_text("input: x.npy\nset: moments\npower: 1\n")
    for line, values in {
        "x.npy --set moments --power 3": [12, 8],
        "c.yaml": [2, 2],
        "c.yaml --power 4": [98 / 3, 16],
    }.items():
        netf(f"features {line} --layout rows --out f.csv")
        assert pd.read_csv("f.csv").raw_moment.tolist() == pytest.approx(values)
    netf("cluster c.yaml --layout rows --no-report --out r")
    assert json.loads(Path("r/run.json").read_text())["settings"]["power"] == 1
    assert "no use for it: power" in netf("features x.npy --layout rows --power 3")
    assert "--power: input should be at least 1" in netf.refusal("features c.yaml --power 0")

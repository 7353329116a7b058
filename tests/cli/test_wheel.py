"""The built wheel runs the main job from another folder, and writes nothing in its own."""

import os
import subprocess
import sys
import zipfile
from configparser import ConfigParser
from pathlib import Path

import numpy as np
import pandas as pd

import netf_cli

ROOT = Path(__file__).parents[2]


def test_a_read_only_install_runs_the_main_job(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site, elsewhere = tmp_path / "site", tmp_path / "elsewhere"
    elsewhere.mkdir()
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    # Permissions do not bind root, but a file in the place of each __pycache__ does.
    for folder in {source.parent for source in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    installed = set(site.rglob("*"))

    entries = ConfigParser()
    entries.read(next(site.glob("*.dist-info/entry_points.txt")))
    module, function = entries["console_scripts"]["netf"].split(":")
    script = f"import {module} as m; assert m.__file__.startswith({str(site)!r}); m.{function}()"
    environment = os.environ | {"PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)

    def netf(line):
        command = [sys.executable, "-c", script, *line.split()]
        ran = subprocess.run(
            command, cwd=elsewhere, env=environment, capture_output=True, text=True
        )
        assert (ran.returncode, ran.stderr) == (0, "")
        return ran.stdout

    assert "GunPoint" in netf("datasets list")
    netf("simulate configs/simulate.yaml")
    netf("cluster configs/cluster.yaml --k 4 --out r")
    assert pd.read_csv(elsewhere / "r/scores.csv").ari[0] > 0.8
    assert (elsewhere / "r/report.html").stat().st_size > 10_000

    X, new = np.random.default_rng(0).normal(size=(2, 20, 40))
    model = netf_cli.FeatureClassifier().fit(X, np.arange(20) % 2)
    netf_cli.save(model, elsewhere / "model.netf")
    np.save(elsewhere / "new.npy", new)
    netf("predict model.netf new.npy --out p.parquet")
    chances = pd.read_parquet(elsewhere / "p.parquet")[["p_0", "p_1"]]
    np.testing.assert_array_equal(chances, model.predict_proba(new))
    assert set(site.rglob("*")) == installed

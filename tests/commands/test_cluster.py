import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

SHAPES, LEVELS = np.arange(40) % 2, np.arange(40) // 20


@pytest.fixture
def waves(netf):
    """Two shapes, each at two far levels and scales."""
    times, random = np.arange(60), np.random.default_rng(0)
    values = np.sin(times / (2 + 3 * SHAPES[:, None])) + random.normal(0, 0.1, (40, 60))
    np.save("waves.npy", (values + 10 * LEVELS[:, None]) * 100.0 ** LEVELS[:, None])


def column(path, name):
    return pd.read_csv(path)[name]


@pytest.mark.parametrize(("options", "method"), [("", "views"), ("--dist ed", "kmeans")])
def test_zscore_keeps_the_method_and_leaves_the_shapes(netf, waves, options, method):
    netf(f"cluster waves.npy --zscore --out found --no-report {options}")
    settings = json.loads(Path("found/run.json").read_text())["settings"]
    assert (settings["method"], settings["zscore"]) == (method, True)
    assert adjusted_rand_score(SHAPES, column("found/assignments.csv", "cluster")) == 1


@pytest.mark.parametrize("options", ["", "--zscore", "--dist ed --zscore", "--set netf --zscore"])
def test_a_saved_model_gives_the_same_clusters(netf, waves, options):
    netf(f"cluster waves.npy --k 3 --save model.netf --out found --no-report {options}")
    netf("predict model.netf waves.npy --out again.csv")
    clusters = column("found/assignments.csv", "cluster")
    assert column("again.csv", "predicted").tolist() == clusters.tolist()
    assert not column("again.csv", "unfamiliar").any()


@pytest.mark.parametrize("method", ["views", "paper"])
def test_windows_keep_their_place_which_is_no_feature(netf, waves, method):
    netf(f"cluster waves.npy --window 30 --k 2 --method {method} --out found")
    assert list(pd.read_csv("found/assignments.csv")) == ["id", "series", "start", "end", "cluster"]

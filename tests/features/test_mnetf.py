from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

from netf_cli import InputError, extract_features
from netf_cli.files import shipped
from netf_cli.simulate import simulate
from tests.features import naive_graph_sets as naive
from tests.graphs.naive import SHAPES

# For each process, the authors' features of its sample series, and their mean and deviation.
AUTHORS = pd.read_csv(Path(__file__).with_name("mnetf_authors.csv"), index_col=["row", "process"])


@pytest.mark.parametrize("shape", ["noise", "walk", "counts", "plateaus"])
def test_it_equals_the_definitions(shape):
    random = np.random.default_rng(0)
    series = [np.array([SHAPES[shape](random, n) for _ in "ab"]) for n in (2, 3, 9, 40)]
    found, expected = extract_features(series, "mnetf"), np.array(list(map(naive.mnetf, series)))
    assert found.notna().all(axis=None)
    assert_allclose(found.mask(np.isnan(expected)), expected, atol=1e-12)


def test_more_channels_give_the_mean_over_their_pairs():
    X = np.random.default_rng(1).normal(size=(2, 4, 60))
    pairs = [extract_features(X[:, pair], "mnetf") for pair in combinations(range(4), 2)]
    assert_allclose(extract_features(X, "mnetf"), np.mean(pairs, axis=0))


def test_the_four_parts_make_up_the_whole():
    X = np.random.default_rng(2).normal(size=(2, 2, 60))
    parts = extract_features(X, "mnetf-intra,mnetf-inter,mnetf-all,mnetf-relational")
    assert_frame_equal(parts, extract_features(X, "mnetf"))


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((33, 40), "at most 32 channels"),
        ((2, 50_001), "50,000 points"),
        ((9, 8334), "8,333 points"),
    ],
)
def test_too_much_is_refused(shape, message):
    with pytest.raises(InputError, match=message):
        extract_features(np.zeros((1, *shape)), "mnetf")


@pytest.mark.parametrize("process", AUTHORS.loc["sample"].index)
def test_it_equals_the_authors_features_of_their_series(process, real_data):
    if not (path := real_data / "mnetf" / f"sim_{process}.csv.gz").exists():
        pytest.skip("needs the folder $NETF_DATA/mnetf")
    found = extract_features([pd.read_csv(path, index_col=0).to_numpy().T], "mnetf").iloc[0]
    for name, theirs in zip(found.index, AUTHORS.loc["sample", process], strict=True):
        within = {"communities": 5, "modularity": 1e-3}.get(name.split("_")[-1], 1e-6)
        assert found[name] == pytest.approx(theirs, abs=within), name


def test_our_processes_give_features_like_the_authors():
    series = simulate("mnetf", n=1)
    found = extract_features(series, "mnetf").to_numpy()
    mean, deviation = (AUTHORS.loc[row].loc[series.labels] for row in ("mean", "sd"))
    assert (abs(found - mean) < 5 * deviation).all(axis=None)


def test_the_config_shows_our_scores_beside_the_authors(netf):
    config = shipped("configs", "mnetf.yaml").read_text(encoding="utf-8")
    Path("small.yaml").write_text(config.replace("n: 100, length: 10000", "n: 3, length: 80"))
    assert "0.629" in netf("cluster small.yaml --out out")
    table = pd.read_csv("out/mnetf_clustering.csv", index_col="features")
    assert table.published_ari.tolist() == [0.522, 0.294, 0.667, 0.575, 0.629]
    assert table.ari.nunique() == 5

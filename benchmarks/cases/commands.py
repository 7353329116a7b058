"""Whole commands, start-up and reports included, beside the scripts that a user would write."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from textwrap import dedent

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchmarks.case import Case, Contest, run_netf
from netf_cli.simulate import simulate

ROOT = Path(__file__).parents[2]
CHANCE = 0.05
"""How much lower a score of a seeded method may be and still agree."""
_OUTPUTS = {"features": "ours.csv", "sample": "ours.csv", "graph": "ours.graphml"}

# Each script finds the series in X, their labels in y, and leaves its answer in `result`.
OPENING = """
import sys, numpy as np, pandas as pd
train, test = (pd.read_csv(f"{sys.argv[1]}/CBF_{part}.tsv", sep="\\t", header=None).to_numpy()
               for part in ("TRAIN", "TEST"))
pooled = np.vstack([train, test])
X, y, n = pooled[:, 1:].copy(), pooled[:, 0], len(train)
y = y.astype(int) if (y % 1 == 0).all() else y
"""
CLOSING = "pd.DataFrame(result).to_csv(sys.argv[2], index=False)"

NEAREST_LABEL = """
from dtaidistance.dtw import distance_fast
result = []
for query in X[n:]:
    best = (np.inf, 0)
    for row in range(n):
        best = min(best, (distance_fast(query, X[row], max_dist=best[0]), row))
    result.append(y[best[1]])
"""


def cases():
    yield Case("Start-up", "--help", "importing the peers", _start_up, via="command")

    script = """
    from pycatch22 import catch22_all
    result = [catch22_all(series, mask_nans=False)["values"] for series in X]
    """
    yield from case(
        "features --set catch22", "pycatch22", script, _same_ending, (30, 128), (6000, 128)
    )

    script = """
    from tsfeatures import acf_features, entropy, stl_features
    Z = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)
    rows = [stl_features(z, 1) | entropy(z, 1) | acf_features(z, 1) for z in Z]
    result = pd.DataFrame(rows)[["diff1_acf10", "diff2_acf1", "diff2_acf10"]]
    """
    yield from case(
        "features --set tsfeatures", "tsfeatures", script, _same_ending, (30, 128), (3000, 128)
    )

    script = """
    from benchmarks.assembled import netf
    result = [netf(series) for series in X]
    """
    yield from case("features", "ts2vg + igraph", script, _same_ending, (30, 128))

    script = """
    from benchmarks.assembled import netf
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.metrics import silhouette_score
    from sklearn.preprocessing import minmax_scale
    points = PCA().fit_transform(minmax_scale(np.round([netf(series) for series in X], 12)))
    runs = [KMeans(3, n_init=50, random_state=seed).fit(points) for seed in range(10)]
    silhouettes = [silhouette_score(points, run.labels_) for run in runs]
    result = min(runs, key=lambda run: run.inertia_).labels_
    """
    peer = "ts2vg + igraph + scikit-learn"
    yield from case(
        "cluster --method paper",
        peer,
        script,
        _clusters_as_well,
        (60, 128),
        (3000, 128),
        (300, 2000),
    )

    script = """
    from tslearn.clustering import TimeSeriesKMeans
    result = TimeSeriesKMeans(3, metric="dtw", n_init=10, random_state=0).fit_predict(X)
    """
    yield from case(
        "cluster --dist dtw", "tslearn", script, _clusters_as_well, (60, 128), (150, 128)
    )

    script = """
    from aeon.clustering import KShape
    result = KShape(3, n_init=10, random_state=0).fit_predict(X)
    """
    yield from case("cluster", "aeon's k-Shape", script, _clusters_as_well, (60, 128), (900, 128))

    yield from case(
        "classify --dist dtw",
        "dtaidistance",
        NEAREST_LABEL,
        _same_predictions,
        (60, 128),
        (1800, 128),
    )

    script = """
    from aeon.classification.convolution_based import MiniRocketClassifier
    result = MiniRocketClassifier(random_state=0).fit(X[:n], y[:n]).predict(X[n:])
    """
    yield from case(
        "classify", "aeon's MiniRocket", script, _classifies_as_well, (60, 128), (1800, 128)
    )

    # ruptures joins its lines one point early, so its samples are close to the optimum, not it.
    script = """
    import ruptures
    search = ruptures.Dynp("clinear", min_size=1, jump=1)
    result = []
    for series in X:
        kept = np.unique([0, *np.array(search.fit(series).predict(10)) - 1])
        lines = np.interp(np.arange(len(series)), kept, series[kept])
        result.append(np.sum((series - lines) ** 2))
    """
    yield from case("sample --points 12", "ruptures", script, _samples_as_well, (30, 128))

    script = """
    from benchmarks.assembled import NaturalVG, visibility_graph
    graph, weights = visibility_graph(NaturalVG, X[0])
    graph.es["weight"], graph.vs["value"] = weights.tolist(), X[0].tolist()
    graph.write_graphml(sys.argv[2] + ".graphml")
    result = [graph.ecount()]
    """
    yield from case("graph", "ts2vg + igraph", script, _same_edge_count, (6, 128), (6, 100_000))


def case(line, peer, script, agree, *sizes, contest=None):
    for count, length in sizes:
        prepare = partial(contest or command_contest, line, script, agree, count, length)
        yield Case(f"netf {line}", f"CBF, {count:,} × {length:,}", peer, prepare, "command")


def _start_up(seed, scratch):
    command = [sys.executable, "-c", "import igraph, pandas, ts2vg"]
    peer = partial(subprocess.run, command, check=True)
    return Contest(partial(run_netf, "--help"), peer, lambda _, ran: ran.returncode == 0)


def command_contest(line, script, agree, count, length, seed, scratch):
    """In `line`, TEST stands for the file of the second half of the series."""
    command, *options = line.split()
    series = simulate("cbf", count, length, seed)
    X, y = series.values.reshape(count, length), pd.factorize(series.labels)[0]
    if command == "regress":
        y = X[:, length // 3 : length // 2].mean(axis=1)
    source, theirs = scratch / "CBF", scratch / "theirs.csv"
    source.mkdir()
    table = pd.DataFrame(X, index=y)
    table[: count // 2].to_csv(source / "CBF_TRAIN.tsv", sep="\t", header=False)
    table[count // 2 :].to_csv(source / "CBF_TEST.tsv", sep="\t", header=False)

    ours = scratch / _OUTPUTS.get(command, "ours")
    options = [source / "CBF_TEST.tsv" if word == "TEST" else word for word in options]
    options += ["--jobs", 1, "--no-cache", *["--out", ours] * (command != "inspect")]
    return Contest(
        partial(run_netf, command, source, *options),
        partial(run_script, script, source, theirs),
        lambda *_: agree(ours, pd.read_csv(theirs).to_numpy(), X, y),
    )


def run_script(script, source, out):
    command = [sys.executable, "-c", OPENING + dedent(script) + CLOSING, source, out]
    subprocess.run(command, check=True, cwd=ROOT, capture_output=True)


def _same_ending(ours, theirs, X, y):
    return np.allclose(pd.read_csv(ours).iloc[:, -theirs.shape[1] :], theirs, equal_nan=True)


def _clusters_as_well(ours, theirs, X, y):
    clusters = pd.read_csv(ours / "assignments.csv").cluster
    return adjusted_rand_score(y, clusters) >= adjusted_rand_score(y, theirs[:, 0]) - CHANCE


def _same_predictions(ours, theirs, X, y):
    return np.array_equal(pd.read_csv(ours / "predictions.csv").predicted, theirs[:, 0])


def _classifies_as_well(ours, theirs, X, y):
    error = np.mean(theirs[:, 0] != y[-len(theirs) :])
    return pd.read_csv(ours / "scores.csv").error[0] <= error + CHANCE


def _samples_as_well(ours, theirs, X, y):
    t = np.arange(X.shape[1])
    lines = [np.interp(t, kept.t, kept.value) for _, kept in pd.read_csv(ours).groupby("id")]
    return (np.square(X - lines).sum(axis=1) <= theirs[:, 0] * (1 + 1e-9)).all()


def _same_edge_count(ours, theirs, X, y):
    return ours.read_text().count("<edge ") == theirs[0, 0]

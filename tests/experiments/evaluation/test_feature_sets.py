from pathlib import Path

import pandas as pd
import pytest

from netf_cli import extract_features
from netf_cli.cluster.paper import cluster_features
from netf_cli.experiments.evaluation import run
from netf_cli.simulate import simulate


def test_each_set_gets_a_row_beside_netf(netf, monkeypatch):
    data = {"one": simulate("wn,ar2,setar", 4, 100), "two": simulate("ibwn,svar", 4, 100)}
    monkeypatch.setattr(run, "load", lambda name, _: data[name])
    Path("sets.yaml").write_text(
        "evaluation: {tasks: {features: [a, b]}, groups: {a: [one], b: [two]}}"
    )
    netf("cluster sets.yaml --out out")
    summary = pd.read_csv("out/summary.csv").set_index(["group", "peer"])
    assert set(summary.loc["b"].index) - set(summary.loc["a"].index) == {"multiplex", "mnetf"}

    series = data["one"]
    features = extract_features(series, "visibility,ordinal,recurrence")
    ari = cluster_features(features, 3, series.labels).scores["ari"]
    assert summary.peer_mean["a", "further graphs"] == pytest.approx(ari, abs=1e-4)

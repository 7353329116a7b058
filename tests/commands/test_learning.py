"""classify, regress, predict and compare, as a user runs them."""

from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import netf_cli
from netf_cli.models.parts import ESTIMATORS
from tests.recordings import long_table, recordings


def memories(labels, length=100, seed=0):
    """Series that remember their last value as strongly as their label says."""
    noise = np.random.default_rng(seed).normal(size=(len(labels), length))
    return np.array(
        [lfilter([1], [1, -0.9 * one], row) for one, row in zip(labels, noise, strict=True)]
    )


def save(X, labels, name):
    long_table(X, labels).to_csv(name, index=False)


def test_windows_of_one_recording_do_not_test_each_other(netf):
    recordings(np.random.default_rng(0).permutation(30) % 2, 200).to_csv("coin.csv", index=False)
    said = netf("classify coin.csv --window 64 --step 16 --out r")
    assert "5-fold cross-validation, holding out whole recordings (30 in all)" in said
    scores = pd.read_csv("r/scores.csv").iloc[0]
    assert scores.error > 0.3 and scores.error_low < scores.guess_error == 0.5 < scores.error_high
    assert (pd.read_csv("r/predictions.csv").groupby("series").fold.nunique() == 1).all()
    assert "do not show that the model does better" in Path("r/report.html").read_text()


@pytest.mark.parametrize("how", ["", "--leave-one-out", "--folds 3"])
@pytest.mark.parametrize("method", ["--set plain", "--dist dtw"])
def test_every_mode_writes_probabilities_and_scores(netf, series, how, method):
    netf(f"classify series.csv {method} {how} --no-report --out r")
    chances = pd.read_csv("r/probabilities.csv", index_col="id")
    assert chances.idxmax(axis=1).tolist() == ["p_wave"] * 8 + ["p_spikes"] * 8
    assert pd.read_csv("r/scores.csv").loc[0, ["error", "auc"]].tolist() == [0, 1]
    assert pd.read_csv("r/recall.csv").recall.tolist() == [1, 1]


def test_a_dead_sensor_is_marked_and_its_probabilities_flatten(netf):
    y = np.arange(60) % 2
    new = memories(y, seed=1)
    new[0] = 0
    save(memories(y), y, "known.csv"), save(new, y, "new.csv")
    assert "Unfamiliar: " in netf("classify known.csv --predict new.csv --out r")
    unfamiliar = pd.read_csv("r/predictions.csv").unfamiliar
    assert unfamiliar[0] and unfamiliar.sum() <= 4
    assert 0.4 < pd.read_csv("r/probabilities.csv").p_0[0] < 0.6


def test_labels_of_the_wrong_kind_get_a_message(netf, series):
    X = memories(np.zeros(30), 20)
    save(X, np.linspace(0, 1, 30), "fat.csv"), save(X, ["ok"] * 30, "one.csv")
    assert "netf regress" in netf.refusal("classify fat.csv")
    assert "Wrote" in netf("classify fat.csv --classes --dist ed --predict fat.csv --no-report")
    sparse = recordings([0], 90).assign(label=["sit", *[None] * 44, "run", *[None] * 44])
    sparse.to_csv("marks.csv", index=False)
    assert "fill it down" in netf.refusal("classify marks.csv --window 10")
    assert "every label is 'ok'" in netf.refusal("classify one.csv")
    assert "'wave' is no finite number; netf classify" in netf.refusal("regress series.csv")


def test_regression_beats_a_guess_and_its_model_predicts_alike(netf):
    y = np.linspace(-1, 1, 60)
    save(memories(y), y, "known.csv"), save(memories(y, seed=1), y, "new.csv")
    netf("regress known.csv --out r --save m")
    scores = pd.read_csv("r/scores.csv").iloc[0]
    assert scores.rmse < scores.guess_rmse / 2 and scores.r2 > 0.75 < scores.coverage
    assert "The worst cases" in Path("r/report.html").read_text()
    netf("regress known.csv --predict new.csv --out r")
    netf("predict m new.csv --out p.csv")
    expected = pd.read_csv("r/predictions.csv").drop(columns="label")
    pd.testing.assert_frame_equal(pd.read_csv("p.csv"), expected, check_exact=True)


def test_next_week_s_raw_file_is_treated_alike(netf):
    def week(first, seed):
        hours = pd.date_range(first, periods=24 * 14, freq="h")
        busy = hours.day_of_week < 5
        noise = np.random.default_rng(seed).normal(size=len(hours)) / 50
        load = np.exp(noise + busy * (hours.hour // 8 == 1))
        return pd.DataFrame({"when": hours, "kW": load, "day": np.where(busy, "work", "rest")})

    week("2024-01-01", 0).to_csv("old.csv", index=False)
    (new := week("2024-02-05", 1)).drop(columns="day").drop(30).to_csv("new.csv", index=False)
    preparing = "--window 1D --transform log,diff --missing interpolate"
    netf(f"classify old.csv --label-column day {preparing} --dist ed --save m --no-report")
    netf("predict m new.csv --out p.csv")
    found = pd.read_csv("p.csv", parse_dates=["start"])
    assert (
        found.predicted.tolist()
        == np.where(found.start.dt.day_of_week < 5, "work", "rest").tolist()
    )
    assert len(found) >= 13
    raw = new.drop(columns="day")
    for given in (raw, netf_cli.read(raw)):
        assert netf_cli.load("m").predict(given).tolist() == found.predicted.tolist()


def test_a_saved_transformer_writes_its_table(netf, series):
    model = netf_cli.NetF("qg", quantiles=4).fit(series)
    netf_cli.save(model, "m")
    netf("predict m series.csv --out f.parquet")
    np.testing.assert_array_equal(pd.read_parquet("f.parquet").iloc[:, 1:], model.transform(series))
    assert "is an input" in netf.refusal("classify series.csv --save series.csv")
    assert "not a model file" in netf.refusal("predict series.csv series.csv")


@pytest.mark.parametrize("labels", [np.arange(40) % 2, np.linspace(-1, 1, 40)])
def test_compare_finds_what_differs_and_says_it_in_words(netf, labels):
    save(memories(labels), labels, "a.csv")
    netf("features a.csv --set plain --out f.csv")
    for source in ("a.csv", "f.csv"):
        netf(f"compare {source} --out r")
        table = pd.read_csv("r/differences.csv", index_col="feature")
        assert (
            table.effect.smoothness > 0.9 and table.q.smoothness < 1e-5 and table.q.peak_time > 0.05
        )
        assert table.p.is_monotonic_increasing
        assert "likeness of each value to the one before" in Path("r/report.html").read_text()


@pytest.mark.parametrize(
    ("options", "units"),
    [("--window 30 --group-column none", "16 recordings"), ("--group-column person", "8 groups")],
)
def test_a_table_of_features_keeps_its_windows_and_groups(netf, options, units):
    table = recordings(np.arange(16) // 8, 120).assign(person=lambda rows: rows.id // 2)
    table.to_csv("a.csv", index=False)
    netf(f"features a.csv --set plain --value-column value {options} --out f.csv")
    assert f"over {units}" in netf("compare f.csv --out r")
    netf("cluster f.csv --k 2 --out c")
    assert ("start" in pd.read_csv("c/assignments.csv")) == ("window" in options)


def test_pages_on_windows_have_a_timeline(netf):
    recordings(np.linspace(0, 1, 12), 120).to_csv("a.csv", index=False)
    for command in ("regress", "compare"):
        netf(f"{command} a.csv --set plain --window 30 --out {command}")
        assert 'class="timeline"' in Path(command, "report.html").read_text()


def test_a_model_refuses_series_that_were_prepared_otherwise(series):
    table = series.assign(value=np.exp(series.value))
    known = netf_cli.read(table, transform="log", window=24)
    model = netf_cli.NearestNeighborClassifier().fit(known, known.labels)
    assert model.score(netf_cli.read(table), known.labels) == 1
    with pytest.raises(netf_cli.InputError, match='transform="log", but these have no transform'):
        model.predict(netf_cli.read(table, window=24))


@pytest.mark.parametrize("path", ["r", "r/scores.csv"])
def test_a_model_does_not_take_the_place_of_a_result(netf, series, path):
    assert "--save" in netf.refusal(f"classify series.csv --out r --save {path}")


@pytest.mark.parametrize("name", ESTIMATORS)
def test_every_estimator_s_file_serves_netf_predict(netf, series, name):
    netf_cli.save(
        resolve_name(f"netf_cli.{ESTIMATORS[name]}")().fit(series, np.arange(16) // 8), "m"
    )
    netf("predict m series.csv --out p.csv")
    assert pd.read_csv("p.csv").id.tolist() == series.id.unique().tolist()


@pytest.mark.parametrize("name", ["bare.npy", "bare.npz", "Bare_TEST.tsv"])
def test_a_model_of_a_long_table_predicts_bare_numbers(netf, series, name):
    X = series.value.to_numpy().reshape(16, 48)
    np.save("bare.npy", X)
    np.savez("bare.npz", X=X)
    np.savetxt("Bare_TEST.tsv", np.c_[np.ones(16), X], delimiter="\t")
    netf("classify series.csv --predict series.csv --save m --no-report")
    netf(f"predict m {name} --out p.csv")
    assert pd.read_csv("p.csv").predicted.tolist() == ["wave"] * 8 + ["spikes"] * 8


def test_a_table_of_features_has_the_groups_of_its_names(netf, series):
    series.assign(
        id=series.id.str.replace(r"(\d)", lambda n: f"_S{int(n[0]) // 2}_{n[0]}", regex=True)
    ).to_csv("people.csv", index=False)
    netf("features people.csv --out features.csv")
    assert "4 groups" in netf("compare features.csv --no-report")
    assert "groups" not in netf("compare features.csv --no-report --group-column none --out each")


def test_only_commands_that_use_groups_ask_about_them(netf):
    table = recordings(np.arange(16) // 8, 60)
    table.assign(patient=table.id // 2, user=table.id % 2).to_csv("a.csv", index=False)
    for command in ("classify", "compare", "features"):
        assert "--group-column patient or" in netf.refusal(f"{command} a.csv")
    netf("sample a.csv")

import gzip
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from netf_cli.cluster.paper import cluster_features
from netf_cli.commands.selection import Selection
from netf_cli.datasets import load
from netf_cli.experiments.papers import data_set, tables
from netf_cli.experiments.papers.outcome import compute
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.extract import extract_features
from netf_cli.files import shipped

OUT = Path("netf-out/reproduce")


def test_table_3_keeps_its_twelve_rows_and_names_what_is_missing(netf, put_set):
    put_set("FordA")
    Path("small.yaml").write_text(
        shipped("configs", "ucr.yaml")
        .read_text(encoding="utf-8")
        .replace("n: 100, length: 10000", "n: 2, length: 60")
    )
    status, printed = netf("cluster small.yaml --out out")
    table = tables.read_table(Path("out/netf_table_3.csv"))
    published = tables.published_table("netf_table_3")
    assert status == 0
    assert (list(table.index), list(table)) == (list(published.index), list(published))
    assert list(tables.present(table).index) == ["FordA", "Synthetic"]
    assert table.loc["M3", "note"] == "missing"
    assert "Missing, and marked so: 18Pairs, M3," in printed

    series = load("FordA")
    expected = cluster_features(extract_features(series, "catch22-2021"), 3, series.labels).scores
    for score, value in expected.items():
        assert table.loc["FordA", f"{score}_catch22"] == pytest.approx(value, abs=5e-5)


def test_table_f_is_summed_up_over_the_sets_present_on_both_sides(netf, put_set):
    put_set("GunPoint")
    put_set("Trace", seed=1)
    assert netf("reproduce --only netf_table_f")[0] == 0
    table = tables.read_table(OUT / "netf_table_f.csv")
    cells = pd.read_csv(OUT / "comparison.csv", index_col="cell")
    ours = table.loc[["GunPoint", "Trace"], "ari_netf"]
    assert table.loc["Mean", "note"] == "over 2 of 119 sets"
    assert table.loc["Mean", "ari_netf"] == pytest.approx(ours.mean(), abs=1e-4)
    assert float(cells.loc["Mean/ari_netf", "published"]) == pytest.approx((0.19 + 0.63) / 2)
    assert float(cells.loc["Win (%)/ari_netf", "published"]) == 50
    assert cells.loc["Trace/ari_netf", "difference"] == pytest.approx(ours["Trace"] - 0.63)
    assert cells.loc["Wine/ari_netf", ["ours", "difference"]].isna().all()

    page = BeautifulSoup((OUT / "report.html").read_text(encoding="utf-8"), "html.parser")
    off = cells.filter(regex="^(GunPoint|Trace)/", axis=0)["difference"].abs() > 0.05
    assert len(page.select("td.differs")) == off.sum()
    assert f"{(~off).sum()} of 24 cells are within 0.05" in page.get_text()


def test_half_a_set_and_a_damaged_one_are_missing_and_the_rest_runs(netf, put_set):
    for name in ("GunPoint", "Trace", "ECG200", "CBF", "SyntheticControl"):
        put_set(name)
    Path("data/ucr/GunPoint/GunPoint_TEST.tsv").unlink()
    for name in ("CBF", "SyntheticControl"):
        Path(f"data/ucr/{name}/{name}_TEST.tsv").write_bytes(gzip.compress(b"1\t2\t3\n")[:-9])

    status, printed = netf("reproduce --only netf_table_f --datasets gun_point,trace,CBF,Wine,Yoga")
    table = tables.read_table(OUT / "netf_table_f.csv")
    assert (status, list(tables.present(table).index)) == (0, ["Trace"])
    assert "Missing, and marked so: CBF, GunPoint, Wine, Yoga." in printed
    for reason in ("both the TRAIN and the TEST file", "CBF_TEST.tsv", "Wine.zip", "fetch NAME"):
        assert reason in printed

    status, printed = netf("reproduce --only netf_table_f --check")
    assert (status, "CBF is here but cannot be read" in printed) == (1, True)

    assert netf("classify --dist ed --out out")[0] == 0
    data = pd.read_csv("out/scores.csv", index_col="dataset")["data"]
    assert data[data != "missing"].to_dict() == {"Trace": "real", "ECG200": "real"}


def test_only_the_configs_data_sets_lose_their_undefined_series(netf, put_set):
    for name in ("ElectricDevices", "FordA"):
        put_set(name, constant=2)
    assert netf("reproduce --only netf_table_f")[0] == 0
    table = tables.read_table(OUT / "netf_table_f.csv")
    assert table.loc["ElectricDevices", ["series", "note"]].tolist() == [16, "2 series dropped"]
    assert table.loc["FordA", "series"] == 18
    assert "undefined tsfeatures of 2 series" in table.loc["FordA", "note"]


def test_tables_share_features_and_clusterings(monkeypatch):
    made = Counter()

    def counted(name, keys):
        original = getattr(data_set, name)

        def call(*arguments, **options):
            made.update(keys(*arguments))
            return original(*arguments, **options)

        monkeypatch.setattr(data_set, name, call)

    counted("feature_table", lambda series, sets, *_: [(series.source, *sets)])
    counted("cluster_each_k", lambda f, ks, *_: [(f.index[0], *f.columns, k) for k in ks])
    memo = {}
    only = ("netf_table_3", "netf_table_c_k", "netf_table_f", "feature_levels")
    for config in Selection(only, quick=True).configs({"jobs": 1}):
        compute(config.experiment, config.group(Protocol), memo)
    assert ("small-processes", "netf") in made
    assert ("small-processes", "wnvg") not in made
    assert set(made.values()) == {1}


def test_fuads_tables_have_the_papers_shape(netf, put_set):
    put_set("Trace")
    assert netf("reproduce --only fuad")[0] == 0
    for name in ("fuad_table_1", "fuad_table_2"):
        table, published = tables.read_table(OUT / f"{name}.csv"), tables.published_table(name)
        assert (list(table.index), list(table)) == (list(published.index), list(published))
        assert table.loc["Trace"].isna().equals(published.loc["Trace"].isna())
        assert tables.is_missing(table).sum() == 28
    cells = pd.read_csv(OUT / "comparison.csv").dropna(subset="ours").set_index("table")
    assert cells["published"].notna().all()
    assert cells.loc["fuad_table_1", "difference"].notna().all()
    assert cells.loc["fuad_table_2", "difference"].isna().all()


def test_classify_without_data_generates_two_sets_and_compares_neither(netf):
    status, printed = netf("classify --rho 0.25 --dist ed --out out")
    scores = pd.read_csv("out/scores.csv", index_col="dataset")
    assert (status, len(scores)) == (0, 8)
    assert list(scores.index[scores["data"] == "generated"]) == ["SyntheticControl", "CBF"]
    assert scores["published"].isna().all()
    assert "generated from the published formulas" in printed
    rows = pd.read_csv("out/predictions.csv").query("dataset == 'CBF'")
    assert len(rows) == 900
    wrong = (rows["label"] != rows["predicted"]).mean()
    assert scores.loc["CBF", "error"] == pytest.approx(wrong, abs=5e-5)
    assert wrong < 0.3


@pytest.mark.parametrize(
    ("options", "published"),
    [
        ("--rho 0.25 --dist dtw", 0.133),
        ("--dist ed", 0.087),
        ("--rho 0.3 --dist ed", None),
        ("--dist ed --neighbors 3", None),
        ("--dist dft-pla", None),
    ],
)
def test_classify_compares_only_the_papers_settings(netf, put_set, options, published):
    for name in ("GunPoint", "CBF", "SyntheticControl"):
        put_set(name)
    assert netf(f"classify {options} --out out")[0] == 0
    row = pd.read_csv("out/scores.csv", index_col="dataset").loc["GunPoint"]
    assert row["data"] == "real"
    assert row["published"] == published if published else pd.isna(row["published"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--only table_e5", "did you mean 'netf_table_e5'"),
        ("--datasets GunPoit", "did you mean 'GunPoint'"),
        ("--only netf_table_4 --datasets GunPoint", "choose from Brazil"),
    ],
)
def test_unknown_names_are_refused_before_any_work(netf, options, message):
    status, printed = netf(f"reproduce {options}")
    assert (status, message in printed) == (2, True)
    assert not OUT.exists()


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("name: t, kind: scores, datasets: [FordA]", "needs the key 'features'"),
        ("name: ../t, kind: sizes, datasets: [FordA]", "experiment.name"),
        ("name: t, kind: sizes, dataset: [FordA]", "did you mean 'datasets'"),
        ("name: t, kind: scores, datasets: [FordA], features: {a: [nettf]}", "did you mean 'netf'"),
    ],
)
def test_a_bad_experiment_gets_one_line(netf, section, message):
    Path("bad.yaml").write_text(f"experiment: {{{section}}}")
    status, printed = netf("cluster bad.yaml")
    assert (status, message in printed, printed.count("\n")) == (2, True, 1)


def test_real_sets_are_the_baselines(real_data, netf, monkeypatch):
    monkeypatch.setenv("NETF_DATA", str(real_data))
    only = "netf_table_3,netf_table_f,fuad_table_1"
    status, printed = netf(f"reproduce --check --only {only} --datasets 18Pairs,Brazil,ECG200")
    assert status == 0, printed

from dataclasses import replace
from importlib import import_module

import pandas as pd
import pytest

from netf_cli.features import SETS

TABLE_F = "reproduce --only netf_table_f"


def change_feature(monkeypatch, name, column, change):
    module, attribute = SETS.homes[name].split(":")
    module = import_module(module)
    original = getattr(module, attribute)

    def compute(*arguments, **settings):
        values = original.compute(*arguments, **settings)
        place = list(original.columns).index(column)
        values[:, place] = change(values[:, place])
        return values

    monkeypatch.setattr(module, attribute, replace(original, compute=compute))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_changed_feature_fails_the_check(netf, monkeypatch):
    command = "reproduce --quick --check --only netf_table_3"
    assert netf(f"{command} --cache")[0] == 0  # What this keeps must not hide the change.
    change_feature(monkeypatch, "netf", "whvg_modularity", lambda values: values**30)
    status, printed = netf(command)
    assert status == 1
    assert "netf_table_3 small-processes/silhouette_netf:" in printed
    assert "_catch22:" not in printed


@pytest.mark.parametrize(("name", "column"), [("netf", "qg_path_length"), ("tsfeatures", "spike")])
def test_a_factor_that_scaling_would_hide_fails_it_too(netf, monkeypatch, name, column):
    change_feature(monkeypatch, name, column, lambda values: 1.01 * values)
    status, printed = netf("reproduce --quick --check --only feature_levels")
    assert status == 1
    assert f"feature_levels {name}/{column}/mean_size:" in printed
    assert "1 problem(s)" in printed


@pytest.fixture
def made(netf, put_set, baseline):
    """A baseline of Table F on two sets; returns a function that edits its file."""
    put_set("GunPoint")
    put_set("Trace", seed=1)
    assert netf(f"{TABLE_F} --out results")[0] == 0

    def edit(change):
        path = baseline / "netf_table_f.csv"
        change(pd.read_csv(path, index_col=0)).to_csv(path)

    return edit


@pytest.mark.parametrize(
    ("cell", "shift", "status"),
    [
        (("Trace", "nmi_netf"), 0.009, 0),
        (("Trace", "nmi_netf"), 0.011, 1),
        (("Trace", "nmi_netf"), float("nan"), 1),
        (("GunPoint", "series"), 1, 1),
        (("Win", "ari_netf"), 1, 1),
    ],
)
def test_the_tolerance_decides(netf, made, baseline, cell, shift, status):
    def move(table):
        table.loc[cell] += shift
        return table

    made(move)
    before = snapshot(baseline)
    ended, printed = netf(f"{TABLE_F} --check")
    assert ended == status
    assert (f"netf_table_f {'/'.join(cell)}:" in printed) == bool(status)
    assert snapshot(baseline) == before


def test_a_row_that_either_side_lacks_fails(netf, made):
    made(lambda table: table.rename(index={"Trace": "Gone"}))
    status, printed = netf(f"{TABLE_F} --check")
    assert status == 1
    assert "Gone/ari_netf: nothing, but" in printed
    assert "Trace/series: 18, but the baseline has nothing" in printed


def test_narrowing_checks_the_named_sets_and_insists_on_them(netf, made, put_set):
    put_set("Trace", seed=2)
    status, printed = netf(f"{TABLE_F} --check --datasets GunPoint")
    assert (status, "Check passed: 12 cells" in printed) == (0, True)
    assert netf(f"{TABLE_F} --check --datasets GunPoint,Trace")[0] == 1
    status, printed = netf(f"{TABLE_F} --check --datasets GunPoint --datasets Wine")
    assert (status, "not checked" in printed) == (1, True)


def test_more_data_than_the_baseline_had_is_named_and_passes(netf, made, put_set):
    put_set("Wine")
    status, printed = netf(f"{TABLE_F} --check")
    assert status == 0
    assert "in the baseline: Wine" in printed


@pytest.mark.parametrize("only", ["netf_table_f", "netf_table_4", "netf_figure_8", "fuad"])
def test_comparing_nothing_is_no_pass(netf, only):
    status, printed = netf(f"reproduce --check --only {only}")
    assert (status, "Check failed" in printed) == (1, True)


def test_no_baseline_is_no_pass(netf, baseline):
    status, printed = netf("reproduce --quick --check --only netf_table_2")
    assert (status, "there is no baseline" in printed) == (1, True)


@pytest.mark.parametrize(
    "options",
    [
        "--check --out results",
        "--quick --check --out results/quick",
        "--quick --out results",
        "--out results/quick",
        "--datasets GunPoint --out results",
    ],
)
def test_the_baseline_is_protected(netf, baseline, options):
    status, printed = netf(f"{TABLE_F} {options}")
    assert (status, printed.count("\n")) == (2, 1)
    assert not baseline.exists()

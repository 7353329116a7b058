"""The tables in results/ agree with the papers as closely as docs/reproduce.md promises."""

import pandas as pd
import pytest

from netf_cli.commands.reproduce import baseline_folder
from netf_cli.experiments.papers import tables


def both(name):
    ours = tables.present(tables.read_table(baseline_folder(quick=False) / f"{name}.csv"))
    return ours, tables.published_table(name).loc[ours.index]


def test_the_processes_means():
    ours, published = (
        table.xs("mean", level="statistic").drop(columns="note").unstack("graph")
        for table in both("netf_table_b")
    )
    assert ours.shape == (11, 15)
    assert (ours - published).abs().mean(axis=None) <= 0.025
    assert ours.corrwith(published).min() >= 0.97


@pytest.mark.parametrize("column", ["ari_netf", "ari_catch22"])
def test_the_clustering_scores(column):
    pairs = map(both, ["netf_table_3", "netf_table_f"])
    gaps = pd.concat(ours[column] - published[column] for ours, published in pairs)
    gaps = gaps[~gaps.index.duplicated()]
    assert len(gaps) >= 50
    assert (gaps.abs() <= 0.05).mean() >= 0.9


def test_synthetic_and_brazil():
    assert both("netf_table_3")[0].loc["Synthetic", "ari_netf"] >= 0.85
    assert both("netf_table_4")[0].loc["netf", "k"] == 4


def test_the_errors_without_sampling():
    ours, published = (
        table["0%"].unstack()[["DTW-PLA", "ED-PLA"]] for table in both("fuad_table_1")
    )
    assert ours.size == 16
    assert ((ours - published).abs() <= 0.00051).all(axis=None)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import netf_cli as netf
from netf_cli.cluster.series_clusterer import cluster_series
from netf_cli.cluster.views.latecomers import stand_ins_of


def returns(starts):
    """Six stocks of each of three sectors. Those in `starts` lack so many of the first days."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(index=pd.bdate_range("2023-01-02", periods=400, name="Date"))
    market = random.normal(0, 0.01, len(table))
    for sector in "ABC":
        shared = market + random.normal(0, 0.012, len(table))
        for number in range(6):
            table[f"{sector}{number}"] = shared + random.normal(0, 0.007, len(table))
    for name, start in starts.items():
        table.loc[table.index[:start], name] = np.nan
    return table


def stand_ins(table):
    series = netf.read(table)
    pairs = zip(series.ids, stand_ins_of(series).rows_for(series), strict=True)
    return {own: series.ids[row] for own, row in pairs if row >= 0}


LATE = {"A0": 100, "A1": 200, "B0": 200, "B1": 300, "C0": 250}


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_late_stock_is_stood_in_for_by_one_of_its_sector(zone):
    table = returns(LATE).tz_localize(zone)
    found = stand_ins(table)
    assert {own: other[0] for own, other in found.items()} == {own: own[0] for own in LATE}
    assert stand_ins(table.iloc[:, ::-1] * 1e100) == found


def test_what_is_unlike_all_whole_series_stays():
    table = returns({"A0": 200, "A1": 200, "A2": 200, "A3": 395, "B0": 200})
    table["A0"] *= 10
    table["A1"] += 1
    table["A2"] *= np.random.default_rng(1).choice([-1, 1], len(table))
    table["B0"] *= 0
    assert not stand_ins(table)


def test_a_sector_that_is_all_late_joins_no_other():
    assert not stand_ins(returns({f"C{number}": 200 for number in range(6)}))


def test_late_stocks_are_clustered_with_their_sectors():
    series = netf.read(returns(LATE))
    model = netf.SeriesClusterer().fit(series)
    assert len({*zip((name[0] for name in series.ids), model.labels_, strict=True)}) == 3
    assert model.n_clusters_ == 3 and (model.predict(series) == model.labels_).all()


@pytest.mark.parametrize("zone", [None, "America/New_York"])
def test_a_series_is_predicted_alone_as_in_any_batch(zone, tmp_path):
    table = returns(LATE | {"C1": 200}).tz_localize(zone)
    fitted = netf.SeriesClusterer(3).fit(netf.read(table.drop(columns="C1")))
    netf.save(fitted, tmp_path / "model")
    model, series = netf.load(tmp_path / "model"), netf.read(table)
    together = model.predictions(series).set_index("id")
    assert together.predicted.drop("C1").tolist() == fitted.labels_.tolist()
    assert together.predicted["C1"] == together.predicted["C2"]
    for name in (*LATE, "C1"):
        alone = model.predictions(series[series.ids == name]).set_index("id")
        pd.testing.assert_frame_equal(alone, together.loc[[name]])


def test_dates_that_the_model_has_not_seen_are_passed_over():
    table = returns(LATE)
    kept = stand_ins_of(netf.read(table[:-20]))
    assert table.columns[kept.rows_for(netf.read(table[["B0"]]))[0]][0] == "B"
    for unrelated in (table.shift(999, "D"), table.tz_localize("UTC"), table.to_numpy().T):
        assert (kept.rows_for(netf.read(unrelated)) == -1).all()


def test_an_earlier_model_compares_every_series_as_it_is():
    series = netf.read(returns(LATE))
    model = netf.SeriesClusterer(3).fit(series)
    del model._stand_ins
    undated = model.predictions(replace(series, stamps=None))
    pd.testing.assert_frame_equal(model.predictions(series), undated)


@pytest.mark.parametrize("k", [None, 3])
def test_a_few_complete_series_give_no_verdict_on_the_fit(k):
    starts = {f"{sector}{number}": 40 * number for sector in "ABC" for number in range(2, 6)}
    (note,) = cluster_series(netf.read(returns(starts)), k, 0, 1).notes
    assert note.startswith("12 series start late") and "leaves 6 to compare" in note

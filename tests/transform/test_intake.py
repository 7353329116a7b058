import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import netf_cli as netf

SUPERVISED = [netf.FeatureClassifier, netf.NearestNeighborClassifier, netf.FeatureRegressor]


def long_table(ids, length=20):
    values = np.random.default_rng(0).normal(size=len(ids) * length)
    kinds = np.arange(len(ids)).repeat(length) % 2
    return pd.DataFrame({"id": np.repeat(ids, length), "value": values + 5 * kinds, "kind": kinds})


@pytest.mark.parametrize("estimator", SUPERVISED)
@pytest.mark.parametrize("ids", [["S8", "S9", "S10", "S11"], [3, 0, 2, 1]])
def test_targets_indexed_by_the_ids_in_another_order_are_refused(estimator, ids):
    table = long_table(ids)
    X = table[["id", "value"]]
    by_id, in_order = (table.groupby("id", sort=sort).kind.first() for sort in (True, False))
    model = estimator().fit(X, in_order)
    assert model.score(X, in_order) == model.score(X, in_order.reset_index(drop=True)) > 0.9
    for method in (estimator().fit, model.score):
        with pytest.raises(netf.InputError, match="in another order"):
            method(X, by_id)


@pytest.mark.parametrize("first", [netf.NetF("plain"), netf.AdaptiveSampler()])
def test_a_pipeline_refuses_them_too(first):
    table = long_table(["S9", "S10"])
    with pytest.raises(netf.InputError, match="in another order"):
        make_pipeline(first, RidgeClassifier()).fit(
            table[["id", "value"]], table.groupby("id").kind.first()
        )


def test_the_rows_of_an_array_go_with_a_shuffled_index_by_position():
    X, y = np.eye(4), pd.Series([*"abcd"], pd.Index([2, 0, 3, 1], name="row"))
    assert netf.NearestNeighborClassifier("ed").fit(X, y).predict(X).tolist() == [*"abcd"]


def test_new_series_in_unix_time_are_cut_and_their_columns_keep_their_roles():
    table = long_table(["a", "b"], 100).rename(columns={"id": "Subject", "value": "ax"})
    table = table.assign(ay=-table.ax, timestamp=1_710_086_400_000 + 40 * np.arange(200))
    roles = {"id_column": "Subject", "label_column": "kind"}
    windows = netf.read(table, window="1s", **roles)
    model = netf.NearestNeighborClassifier().fit(windows, windows.labels)
    for new in (netf.read(table, **roles), table, table.drop(columns="kind")):
        assert model.predict(new).tolist() == windows.labels.tolist()


def takes(rate):
    seconds = np.arange(2 * rate) / rate
    return pd.concat(
        pd.DataFrame(
            {"id": name, "Time [s]": seconds, "ax": np.sin(pace * seconds), "ay": seconds**2}
        )
        for name, pace in {"slow": 3, "fast": 9}.items()
    )


def test_the_channels_of_one_new_series_need_no_id():
    model = netf.NearestNeighborClassifier().fit(netf.read(takes(50)), ["slow", "fast"])
    assert model.predict(takes(50)[100:][["ay", "ax", "Time [s]"]]).tolist() == ["fast"]


def test_seconds_at_another_rate_are_refused_until_resampled():
    model = netf.NearestNeighborClassifier().fit(netf.read(takes(50)), ["slow", "fast"])
    with pytest.raises(netf.InputError, match="step of 20ms, but these have a step of 10ms"):
        model.predict(takes(100))
    assert model.predict(netf.read(takes(100), resample="20ms")).tolist() == ["slow", "fast"]

from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from netf_cli import InputError, extract_features, progress
from netf_cli.collection import Collection
from netf_cli.features import SETS, extract
from netf_cli.features.columns import meanings, set_names
from netf_cli.features.extract import feature_batches, feature_table
from netf_cli.parallel import on_cluster
from tests.features.spying import spy_on_tsfeatures


@pytest.fixture
def walks():
    random = np.random.default_rng(0)
    series = [random.normal(size=(2, n)).cumsum(axis=1) for n in random.integers(2, 120, 40)]
    names = np.array([f"{i:03}" for i in range(40)], dtype=object)
    return Collection.from_series(
        series, ids=names, labels=np.arange(40) % 3, channels=("x", "y"), source="walks.csv"
    )


def streamed(batches, sets, **options):
    return pd.concat(feature_batches(batches, sets, **options), ignore_index=True)


@pytest.mark.parametrize("name", SETS)
def test_the_table_does_not_depend_on_how_the_work_is_cut(name, walks, monkeypatch):
    whole = feature_table(walks, name)
    monkeypatch.setattr(extract, "CHUNK_POINTS", 200)
    assert_frame_equal(feature_table(walks, name, n_jobs=3), whole, check_exact=True)
    rows = streamed(walks.chunks(700), name, n_jobs=2)
    assert rows["label"].tolist() == walks.labels.tolist()
    assert_frame_equal(rows.set_index("id").iloc[:, 1:], whole, check_exact=True)


def test_dask_gives_the_same_table_though_a_worker_dies(walks, monkeypatch):
    distributed = pytest.importorskip("distributed")
    expected = streamed([walks], "catch22-2021,intervals")
    monkeypatch.setattr(extract, "CHUNK_POINTS", 100)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:

        def batches():
            for number, batch in enumerate(walks.chunks(300)):
                if number == 4:
                    cluster.workers[0].process.process._process.kill()
                yield batch

        with on_cluster(cluster.scheduler_address):
            found = streamed(batches(), "catch22-2021,intervals")
    assert_frame_equal(found, expected, check_exact=True)


def test_each_channel_gets_its_features_under_its_name(walks):
    table = feature_table(walks, "qg,tsfeatures")
    assert list(table.columns) == list(meanings("qg,tsfeatures", walks.channels))
    for name, values in zip(walks.channels, walks.data, strict=True):
        channel = replace(walks, data=values[np.newaxis], channels=(name,))
        alone = feature_table(channel, "qg,tsfeatures").add_prefix(f"{name}_")
        assert_frame_equal(table[alone.columns], alone)


def test_a_set_inside_another_adds_nothing():
    assert set_names("wnvg,netf,qg,netf") == ("netf",)
    assert set_names(["qg", "catch22, wnvg"]) == ("qg", "catch22", "wnvg")


def test_both_catch22_sets_keep_all_their_columns_apart():
    X = np.random.default_rng(0).normal(size=(3, 100))
    both = extract_features(X, "catch22,catch22-2021")
    apart = [extract_features(X, name) for name in ("catch22", "catch22-2021")]
    assert both.columns.is_unique
    assert {"catch22_CO_trev_1_num", "catch22-2021_CO_trev_1_num", "CO_f1ecac"} < set(both.columns)
    np.testing.assert_array_equal(both, np.hstack(apart))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sets": "netf,cach22"}, "did you mean 'catch22'"),
        ({"sets": ""}, "no feature set"),
        ({"sets": None}, "unknown feature set 'None'"),
        ({"quantile": 5}, "did you mean 'quantiles'"),
        ({"quantiles": 0}, "quantiles"),
        ({"n_jobs": 0}, "cannot be 0"),
    ],
)
def test_refuses_bad_settings(options, message):
    with pytest.raises(InputError, match=message):
        extract_features([[1, 2, 3]], **options)


def test_takes_arrays_lists_and_long_tables_and_leaves_them_alone():
    X = np.random.default_rng(0).integers(0, 9, (4, 30))
    expected = extract_features(X.astype(float), "netf,tsfeatures")
    long = pd.DataFrame(
        {"id": np.repeat(list("abcd"), 30), "t": np.tile(range(30), 4), "value": X.ravel()}
    )
    frozen = X.astype(float)
    frozen.flags.writeable = False
    for form in (X, X.tolist(), np.asfortranarray(X), X[:, np.newaxis], frozen, long):
        np.testing.assert_array_equal(extract_features(form, "netf,tsfeatures"), expected)
    assert extract_features(long, "qg").index.tolist() == list("abcd")
    assert (frozen == X).all()


def test_reading_options_reach_the_input():
    y = np.random.default_rng(0).normal(size=100)
    windows = extract_features([y], "tsfeatures", window=40, step=30, frequency=4)
    cut = extract_features([y[:40], y[30:70], y[60:]], "tsfeatures", frequency=4)
    np.testing.assert_array_equal(windows, cut)
    assert (cut["frequency"] == 4).all()


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_endless_stream_is_read_only_a_little_ahead(walks, n_jobs):
    read = count()
    frames = feature_batches((walks for _ in read), "tsfeatures", n_jobs=n_jobs)
    for _ in range(3):
        next(frames)
    assert next(read) < 10


def test_series_without_labels_get_an_empty_column(walks):
    frame = streamed([replace(walks, labels=None)], "qg")
    assert list(frame.columns[:3]) == ["id", "label", "x_qg_degree"]
    assert frame["label"].isna().all()


def refusing(ids):
    def refuse(series):
        for index in np.flatnonzero(np.isin(series.ids, ids)):
            raise series.error("too many edges", index)

    return refuse


def test_a_refused_series_stops_the_run_unless_it_may_be_skipped(walks, monkeypatch):
    expected = streamed([walks], "qg,tsfeatures").drop(index=[0, 17, 18]).reset_index(drop=True)
    spy_on_tsfeatures(monkeypatch, refusing(["000", "017", "018"]))
    monkeypatch.setattr(extract, "CHUNK_POINTS", 300)
    with pytest.raises(InputError, match=r"walks\.csv: series '000': too many edges"):
        streamed([walks], "qg,tsfeatures", n_jobs=2)
    skipped = []
    found = streamed(walks.chunks(900), "qg,tsfeatures", n_jobs=2, skipped=skipped)
    assert_frame_equal(found, expected)
    assert skipped == [f"walks.csv: series '{i:03}': too many edges" for i in (0, 17, 18)]


def test_skipping_every_series_is_an_error(walks, monkeypatch):
    spy_on_tsfeatures(monkeypatch, refusing(walks.ids))
    with pytest.raises(InputError, match=r"every series was skipped.*too many edges"):
        streamed([walks], "tsfeatures", skipped=[])


@pytest.mark.parametrize(("form", "total"), [(list, 40), (iter, None)])
def test_progress_counts_series_and_ends(walks, form, total):
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        streamed(form([walks.take(slice(15)), walks.take(slice(15, 40))]), "catch22-2021")
    assert reports[0] == ("Features", 15, total)
    assert reports[-1] == ("Features", 40, 40)


def test_wide_tables_come_in_small_frames(walks, monkeypatch):
    monkeypatch.setattr("netf_cli.features.extract._CELLS_PER_FRAME", 150)
    assert [len(frame) for frame in feature_batches([walks], "qg")] == [15, 15, 10]


@pytest.mark.parametrize("seed", [-1, 1.5, None])
def test_a_seed_that_is_no_count_is_refused(seed):
    with pytest.raises(InputError, match="the seed must be a whole number"):
        extract_features([[1, 3, 2]], "kernels", seed=seed)

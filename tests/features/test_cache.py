import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from netf_cli import NetF, extract_features
from netf_cli.collection import Collection
from netf_cli.features import extract
from netf_cli.features.cache import FeatureCache, caching
from netf_cli.features.extract import feature_table
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.files import user_cache
from tests.features.spying import spy_on_tsfeatures

ALL = list(range(40))


@pytest.fixture
def noise(monkeypatch):
    """Four chunks of ten series."""
    monkeypatch.setattr(extract, "CHUNK_POINTS", 500)
    return Collection.from_series(np.random.default_rng(0).normal(size=(40, 50)))


@pytest.fixture
def computed(monkeypatch):
    return spy_on_tsfeatures(monkeypatch)


def cached(series, sets="tsfeatures", n_jobs=1, **settings):
    with caching():
        return feature_table(series, sets, FeatureSettings(**settings), n_jobs)


def entries():
    return sorted(path for path in user_cache().rglob("*") if path.is_file())


def test_a_second_run_computes_nothing(noise, computed):
    first = cached(noise)
    renamed = replace(noise, ids=noise.ids + 100, labels=noise.ids, source="other.csv")
    second = cached(renamed, n_jobs=2, seed=7)
    assert computed == ALL
    assert len(entries()) == 4
    assert_frame_equal(second, first.set_axis(first.index + 100), check_exact=True)


def test_sets_share_work_across_combinations(noise, computed):
    cached(noise)
    assert_frame_equal(cached(noise, "qg,tsfeatures").iloc[:, 5:], cached(noise))
    assert computed == ALL


def test_netf_serves_its_subsets(noise):
    cached(noise, "netf")
    assert_frame_equal(cached(noise, "qg,wnvg"), feature_table(noise, "qg,wnvg"), check_exact=True)
    assert len(entries()) == 4


def test_the_python_api_leaves_the_cache_alone(noise):
    extract_features(noise, "tsfeatures")
    NetF("tsfeatures").fit_transform(noise)
    assert not entries()


def test_a_changed_value_costs_its_chunk(noise, computed):
    cached(noise)
    noise.data[0, 777] = np.nextafter(noise.data[0, 777], 9)
    cached(noise)
    assert computed == ALL + ALL[10:20]


def test_times_frequency_lengths_and_settings_are_in_the_key(noise, computed):
    cached(noise)
    cached(replace(noise, times=noise.steps() ** 1.1))
    cached(replace(noise, frequency=np.full(40, 4)))
    cached(replace(noise, offsets=noise.offsets + noise.offsets % 100 // 50))
    cached(noise, seasonal_window=13)
    assert computed == 5 * ALL


def test_a_new_version_or_new_code_outdates_entries(noise, computed, monkeypatch):
    cached(noise)
    spy_on_tsfeatures(monkeypatch, version="next")
    cached(noise)
    monkeypatch.setattr("netf_cli.features.cache.code_digest", lambda: b"edited")
    cached(noise)
    assert computed == 3 * ALL


def test_a_fitted_state_is_in_the_key(noise):
    for seed in (0, 1, 0):
        expected = feature_table(noise, "kernels", FeatureSettings(seed=seed))
        assert_frame_equal(cached(noise, "kernels", seed=seed), expected, check_exact=True)
    assert len(entries()) == 8


def test_a_stopped_run_goes_on_where_it_was(noise, monkeypatch):
    def interrupt(series):
        if 30 in series.ids:
            raise KeyboardInterrupt

    expected = feature_table(noise, "tsfeatures")
    with monkeypatch.context() as stopping:
        spy_on_tsfeatures(stopping, interrupt)
        with pytest.raises(KeyboardInterrupt):
            cached(noise)
    computed = spy_on_tsfeatures(monkeypatch)
    assert_frame_equal(cached(noise), expected, check_exact=True)
    assert computed == ALL[30:]


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[:-8],
        lambda own, other: own[:100] + bytes([own[100] ^ 1]) + own[101:],
        lambda own, other: other,
    ],
    ids=["emptied", "cut", "flipped bit", "swapped"],
)
def test_a_damaged_entry_is_recomputed_and_mended(noise, computed, damage):
    expected = cached(noise)
    own, other = entries()[:2]
    own.write_bytes(damage(own.read_bytes(), other.read_bytes()))
    assert_frame_equal(cached(noise), expected, check_exact=True)
    cached(noise)
    assert len(computed) == 50


def test_works_without_a_folder_to_write_to(noise, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NETF_CACHE", str(tmp_path / "file"))
    assert_frame_equal(cached(noise), feature_table(noise, "tsfeatures"))


def test_runs_at_once_survive_each_other_and_the_removal_of_the_folder(noise):
    def run(number):
        if number % 5 == 4:
            shutil.rmtree(user_cache("features"), ignore_errors=True)
        return cached(noise)

    expected = feature_table(noise, "tsfeatures")
    with ThreadPoolExecutor(4) as pool:
        for table in pool.map(run, range(40)):
            assert_frame_equal(table, expected, check_exact=True)


def test_stays_within_its_size_and_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setattr("netf_cli.features.cache._SHELVES", 1)
    monkeypatch.setattr(FeatureCache, "_path", lambda _, key: user_cache("shelf", key.hex()))
    limit = 100_000
    cache = FeatureCache(user_cache(), limit)
    for number in range(100):
        key = bytes([number])
        cache.put(key, np.full(500, number))
        os.utime(user_cache("shelf", key.hex()), (number, number))
        assert cache.get(bytes([0])) is not None
        assert sum(path.stat().st_size for path in entries()) <= limit
    assert cache.get(bytes([1])) is None
    assert (cache.get(bytes([99])) == 99).all()
    cache.put(b"too large", np.zeros(limit))
    assert cache.get(b"too large") is None

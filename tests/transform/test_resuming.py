import numpy as np
import pytest
from numpy.testing import assert_array_equal

from netf_cli import FeatureClassifier, NearestNeighborClassifier, SeriesClusterer
from netf_cli.cluster.views import copies
from netf_cli.features.cache import FeatureCache, caching
from netf_cli.files import user_cache
from netf_cli.learning import lesson
from netf_cli.transform import spaces, views
from tests.waves import waves

X, Y = waves(36)


def placed(n_jobs=1, random_state=0):
    return SeriesClusterer(3, random_state, n_jobs).fit(X).embedding_


def scored(n_jobs=1, labels=Y):
    return FeatureClassifier(n_jobs=n_jobs).fit(X[:12], labels[:12]).predict_proba(X[12:])


def searched(n_jobs=1, known=X[:12], **settings):
    model = NearestNeighborClassifier(n_neighbors=2, n_jobs=n_jobs, **settings).fit(known, Y[:12])
    return np.hstack(model.kneighbors(X[12:]))


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(views, "_CHUNK_POINTS", 400)
    monkeypatch.setattr(spaces, "_QUERIES_AT_ONCE", (6, 6))
    monkeypatch.setattr(copies, "LANDMARKS", 12)


@pytest.fixture
def stored(monkeypatch):
    """The keys of the results that were computed. Ctrl-C strikes in place of the third."""
    keys, put = [], FeatureCache.put

    def watched(cache, key, values):
        keys.append(key)
        if len(keys) == 3:
            raise KeyboardInterrupt
        put(cache, key, values)

    monkeypatch.setattr(FeatureCache, "put", watched)
    return keys


def entries():
    return [path for path in user_cache().rglob("*") if path.is_file()]


@pytest.mark.parametrize(("run", "chunks"), [(placed, 12), (scored, 13), (searched, 4)])
def test_a_stopped_run_goes_on_where_it_was(run, chunks, stored):
    expected = run()
    assert not stored
    with caching():
        with pytest.raises(KeyboardInterrupt):
            run()
        assert_array_equal(run(), expected)
        assert_array_equal(run(n_jobs=2), expected)
    assert len(stored) == chunks + 1


@pytest.mark.parametrize(
    ("run", "change"),
    [
        (placed, {"random_state": 1}),
        (scored, {"labels": Y // 2}),
        (searched, {"window": 1}),
        (searched, {"dist": "sbd"}),
        (searched, {"rho": 0.5}),
        (searched, {"known": X[1:13]}),
    ],
)
def test_another_model_gets_its_own_results(run, change):
    expected = run(**change)
    with caching():
        assert not np.array_equal(run(), expected)
        assert_array_equal(run(**change), expected)


def test_new_code_outdates_entries(monkeypatch):
    with caching():
        searched()
        monkeypatch.setattr("netf_cli.features.cache.code_digest", lambda: b"edited")
        searched()
    assert len(entries()) == 8


def test_the_wide_tables_of_learning_are_not_stored(monkeypatch):
    monkeypatch.setattr(lesson, "ALL_IN_BASIS", 12)
    monkeypatch.setattr(lesson, "BASIS", 12)
    with caching():
        FeatureClassifier().fit(X, Y)
    assert not entries()

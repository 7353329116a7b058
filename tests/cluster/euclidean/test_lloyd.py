import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from netf_cli.cluster.euclidean import lloyd
from netf_cli.cluster.euclidean.lloyd import kmeans
from netf_cli.errors import InputError


def blobs(count=300, dimensions=5, centres=6):
    return make_blobs(count, dimensions, centers=centres, cluster_std=3, random_state=0)[0]


@given(st.integers(1, 400), st.integers(1, 20), st.integers(1, 30), st.integers(0, 1000))
def test_result_is_a_fixed_point_of_plain_lloyd(count, dimensions, k, seed):
    points, k = np.random.default_rng(seed).normal(size=(count, dimensions)), min(k, count)
    labels, centres, inertia, _ = kmeans(points, k, 2, seed)
    squares = cdist(points, centres, "sqeuclidean")
    np.testing.assert_array_equal(labels, squares.argmin(axis=1))
    means = [points[labels == cluster].mean(axis=0) for cluster in range(k)]
    np.testing.assert_allclose(centres, means, atol=1e-12)
    assert inertia == pytest.approx(squares.min(axis=1).sum())
    assert (np.diff(np.bincount(labels)) <= 0).all()


@pytest.mark.parametrize(("dimensions", "k"), [(2, 2), (15, 6), (22, 18), (300, 9)])
def test_inertia_is_as_low_as_scikit_learns(dimensions, k):
    points = blobs(500, dimensions, centres=12)
    peer = KMeans(k, n_init=30, random_state=0).fit(points)
    assert kmeans(points, k, 30, 0).inertia <= peer.inertia_ * 1.01


def test_a_run_that_is_cut_short_keeps_each_point_with_its_nearest_centre():
    points = np.random.default_rng(0).normal(size=(500, 3))
    cut, whole = kmeans(points, 7, 1, 0, max_iter=2), kmeans(points, 7, 1, 0)
    assert cut.iterations == 2 < whole.iterations
    assert cut.inertia > whole.inertia
    np.testing.assert_array_equal(cut.labels, cdist(points, cut.centres).argmin(axis=1))


def test_threads_and_chunks_change_nothing(monkeypatch):
    whole = kmeans(blobs(), 9, 20, 3)
    monkeypatch.setattr(lloyd, "_WORK_PER_CALL", 50_000)
    for ours, theirs in zip(kmeans(blobs(), 9, 20, 3, n_jobs=3), whole, strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize(("unit", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e9)])
def test_unit_and_offset_change_no_cluster(unit, offset):
    moved, plain = kmeans(blobs() * unit + offset, 6, 10, 0), kmeans(blobs(), 6, 10, 0)
    np.testing.assert_array_equal(moved.labels, plain.labels)
    np.testing.assert_allclose(moved.centres, plain.centres * unit + offset)


@pytest.mark.parametrize("distinct", [1, 2, 5])
@pytest.mark.parametrize("k", [5, 12, 20])
def test_duplicates_leave_no_cluster_empty(distinct, k):
    found = kmeans(np.resize(blobs(distinct), (20, 5)), k, 3, 0)
    assert set(found.labels) == set(range(k))
    assert found.inertia == pytest.approx(0, abs=1e-20)


def test_any_layout_is_read_and_left_unchanged():
    whole_numbers = np.asfortranarray(blobs().round().astype(int))
    whole_numbers.flags.writeable = False
    assert kmeans(whole_numbers, 4, 5, 0).inertia == kmeans(blobs().round(), 4, 5, 0).inertia


@pytest.mark.parametrize(
    ("points", "k", "cause"),
    [([[0], [1]], 3, "k is 3"), ([[0], [1]], 0, "k is 0"), ([[0], [np.nan]], 1, "finite")],
)
def test_bad_input_is_refused(points, k, cause):
    with pytest.raises(InputError, match=cause):
        kmeans(points, k, 1, 0)

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import check_estimator

from netf_cli import InputError, NearestNeighborClassifier, load, read, save
from netf_cli.distances import DISTANCES
from netf_cli.transform.familiarity import Familiarity
from netf_cli.transform.validation import INAPPLICABLE_CHECKS
from tests.distances import naive

# Table 1 of Fuad (2016) at ρ = 0: DTW, then Euclidean.
PUBLISHED = {
    "SyntheticControl": (0.007, 0.120),
    "GunPoint": (0.093, 0.087),
    "CBF": (0.003, 0.148),
    "Trace": (0.000, 0.240),
    "Lightning2": (0.131, 0.246),
    "Lightning7": (0.274, 0.425),
    "ECG200": (0.230, 0.120),
    "Adiac": (0.396, 0.389),
}


@pytest.mark.parametrize("dist", ["dtw", "ed"])
def test_estimator_contract(dist):
    model = NearestNeighborClassifier(dist)
    check_estimator(model, expected_failed_checks=INAPPLICABLE_CHECKS, on_skip=None)


def test_familiarity_that_waits_is_that_of_the_series_as_they_were_fitted():
    X, new = np.random.default_rng(0).normal(size=(2, 30, 40))
    new[:5] += 50
    expected = Familiarity(0).fit(read(X), 1).strangeness(read(new), 1) > 1
    model = NearestNeighborClassifier().fit(X, np.arange(30) % 2)
    X += 50
    assert expected[:5].all()
    assert model.unfamiliar(new).tolist() == expected.tolist()


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_errors(name, real_data):
    train, test = (
        np.loadtxt(real_data / "ucr" / name / f"{name}_{part}.tsv.gz") for part in ("TRAIN", "TEST")
    )
    for dist, error in zip(("dtw", "ed"), PUBLISHED[name], strict=True):
        model = NearestNeighborClassifier(dist).fit(train[:, 1:], train[:, 0])
        assert round(1 - model.score(test[:, 1:], test[:, 0]), 3) == error


@pytest.mark.parametrize(("dist", "window"), [("dtw", None), ("dtw", 1), ("ed", 0)])
def test_neighbours_are_those_of_a_full_search_ties_included(dist, window):
    X = np.random.default_rng(0).integers(0, 2, (70, 5))
    full = naive.dtw_matrix(X * 1.0, X * 1.0, window)
    for count in (1, 4):
        model = NearestNeighborClassifier(dist, n_neighbors=count, window=window, n_jobs=2)
        distances, indices = model.fit(X, np.arange(70) % 3).kneighbors(X)
        np.testing.assert_array_equal(indices, np.argsort(full, kind="stable")[:, :count])
        np.testing.assert_array_equal(distances, np.sort(full)[:, :count])
    labels = np.random.default_rng(1).integers(0, 20, 70)
    np.fill_diagonal(full, np.inf)
    model = NearestNeighborClassifier(dist, window=window).fit(X, labels)
    np.testing.assert_array_equal(model.leave_one_out(), labels[full.argmin(axis=1)])


def test_shares_equal_those_of_scikit_learn():
    X, y = np.random.default_rng(2).normal(size=(1200, 9)), np.arange(40) % 3
    ours = NearestNeighborClassifier("ed", n_neighbors=5).fit(X[:40], y)
    expected = KNeighborsClassifier(5).fit(X[:40], y).predict_proba(X)
    np.testing.assert_allclose(ours.predict_proba(X), expected, atol=1e-6)


def test_a_tied_vote_goes_to_the_nearest():
    model = NearestNeighborClassifier(n_neighbors=2).fit([[0, 0], [3, 3]], ["007", "NA"])
    assert model.predict([[1, 1], [2, 2]]).tolist() == ["007", "NA"]


@pytest.mark.parametrize("dist", DISTANCES)
@pytest.mark.parametrize("unit", [1e-300, 1, 1e300])
def test_every_distance_tells_shapes_apart_in_any_unit(dist, unit):
    t = np.arange(40)
    X = np.array([np.sin(t / 2), np.sin(t / 5), 1.1 * np.sin(t / 2), 0.9 * np.sin(t / 5)]) * unit
    before = X.copy()
    model = NearestNeighborClassifier(dist, rho=0.5).fit(X[:2], [7, 3])
    assert model.predict(X[2:]).tolist() == [7, 3]
    np.testing.assert_array_equal(X, before)


def test_refusals():
    X, y = [[1, 2, 3, 4], [4, 3, 2, 1]], [0, 1]
    with pytest.raises(InputError, match="neighbours is 3"):
        NearestNeighborClassifier(n_neighbors=3).fit(X, y)
    with pytest.raises(InputError, match="neighbours is 2"):
        NearestNeighborClassifier(n_neighbors=2).fit(X, y).leave_one_out()
    with pytest.raises(InputError, match="5 points where others have 4"):
        NearestNeighborClassifier("dft", rho=0.5).fit(X, y).predict([[1, 2, 3, 4, 5]])


def test_whole_numbers_held_as_objects_are_labels():
    model = NearestNeighborClassifier().fit([[0, 1], [5, 6]], np.array([3, 7], dtype=object))
    assert model.predict([[5, 5]]).tolist() == [7]


def test_a_tied_vote_s_winner_is_the_likeliest_class():
    X, new = np.random.default_rng(0).normal(size=(2, 100, 20))
    new[:10] *= 1e6
    model = NearestNeighborClassifier("ed", n_neighbors=2).fit(X, np.arange(100) % 2)
    table = model.predictions(new)
    assert table.unfamiliar[:10].all()
    for chances in (model.predict_proba(new), table[["p_0", "p_1"]].to_numpy()):
        assert (chances.argmax(axis=1) == model.predict(new)).all()


def test_kneighbors_takes_another_number():
    X = np.arange(5.0)[:, None] * [1, 1]
    model = NearestNeighborClassifier("ed").fit(X, [0, 1, 0, 1, 0])
    assert model.kneighbors(X[4:], n_neighbors=3)[1].tolist() == [[4, 3, 2]]


def test_no_window_vouches_for_its_own_recording(tmp_path):
    values, labels = np.random.default_rng(0).normal(size=(6, 30)), np.arange(6).repeat(11)
    model = NearestNeighborClassifier().fit(read(values, window=20, step=1), labels)
    save(model, tmp_path / "model.netf")
    assert (model.leave_one_out() != labels).all()
    assert (load(tmp_path / "model.netf").leave_one_out() == model.leave_one_out()).all()


def test_in_a_lone_recording_the_nearest_window_that_is_clear_votes():
    windows = read(np.random.default_rng(0).normal(size=60).cumsum(), window=10, step=1)
    rows, values = np.arange(len(windows)), np.array(list(windows))
    distances = np.linalg.norm(values[:, None] - values, axis=2)
    distances[abs(rows[:, None] - rows) < 10] = np.inf
    model = NearestNeighborClassifier("ed").fit(windows, rows // 3)
    assert model.leave_one_out().tolist() == (distances.argmin(axis=1) // 3).tolist()


def test_mixed_labels_and_other_series_than_the_fitted_are_refused():
    series = [[0, 1], [1, 0], [2, 2]]
    with pytest.raises(InputError, match="mix text and numbers"):
        NearestNeighborClassifier().fit(series, np.array(["a", 1, 1], object))
    with pytest.raises(InputError, match="the 3 series that were fitted, not 2"):
        NearestNeighborClassifier().fit(series, [0, 1, 1]).left_out_predictions(series[:2])

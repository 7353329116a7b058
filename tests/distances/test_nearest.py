import numpy as np
import pytest
from scipy.spatial.distance import cdist

from netf_cli.distances.nearest import Places, as_panels, nearest_points


@pytest.mark.parametrize("size", [1, 31, 32, 33, 300])
def test_distances_are_the_lowest_of_all_that_do_not_meet(size):
    random = np.random.default_rng(size)
    queries, points = random.normal(size=(270, 5)), random.normal(size=(size, 5))
    own, theirs = (Places(at, at + 3) for at in (random.integers(9, size=n) for n in (270, size)))
    all_pairs = cdist(queries, points)
    all_pairs[np.abs(own.first[:, None] - theirs.first) < 3] = np.inf
    expected = np.sort(np.pad(all_pairs, ((0, 0), (0, 4)), constant_values=np.inf))[:, :4]
    found, rows = nearest_points(queries, as_panels(points), 4, (own, theirs))
    np.testing.assert_allclose(found, expected, rtol=1e-14)
    real = np.isfinite(found)
    np.testing.assert_allclose(np.take_along_axis(all_pairs, rows, 1)[real], found[real])


def test_a_search_that_ends_early_is_exact_beyond_enough():
    random = np.random.default_rng(0)
    queries, points = random.normal(size=(200, 4)), random.normal(size=(500, 4))
    exact = nearest_points(queries, as_panels(points)).distances
    enough = np.median(exact)
    found = nearest_points(queries, as_panels(points), enough=enough).distances
    assert (found[exact > enough] == exact[exact > enough]).all()
    assert (found[exact <= enough] <= enough).all()

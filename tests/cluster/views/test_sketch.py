import numpy as np
from scipy.spatial.distance import pdist

from netf_cli import Collection
from netf_cli.cluster.views.sketch import ValueSketch, sketch_of_table


def test_a_narrow_table_keeps_its_distances_and_a_wide_one_nearly():
    table = np.random.default_rng(0).normal(1, size=(30, 1000))
    np.testing.assert_allclose(pdist(sketch_of_table(table[:, :15])), pdist(table[:, :15]))
    np.testing.assert_allclose(pdist(sketch_of_table(table)), pdist(table), rtol=0.35)


def test_value_sketches_are_as_far_apart_as_the_series_in_any_unit():
    values = np.random.default_rng(0).normal(size=(21, 2, 30))
    units = np.median(values.std(axis=2), axis=0)[:, None]
    expected = pdist((values / units).reshape(21, -1)) / np.sqrt(30)
    series = Collection.from_series(values * [[1e-200], [1e200]], channels=("a", "b"))
    np.testing.assert_allclose(pdist(ValueSketch(series).of_series(series)), expected)

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from netf_cli import Collection
from netf_cli.transform import views
from netf_cli.transform.taming import Fences, Ranks
from netf_cli.transform.views import View

NAMES = ["kernels", "shape-kernels", "intervals"]


def collection(X):
    return Collection.from_series(X, channels=tuple(map(str, range(X.shape[1]))))


def counts(n_channels=2):
    """Tenths with many ties, and some idle series: where rounding makes differences."""
    X = np.random.default_rng(0).poisson(1, (40, n_channels, 50)) / 10 + 20.3
    X[:5], X[5:10, :, 20:] = 20.3, 20.7
    return X


@pytest.mark.parametrize("fenced", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_order_and_units_decide_nothing(name, fenced):
    X, order = counts(), np.random.default_rng(0).permutation(40)
    table = View(name, 0, fenced).fit_transform(collection(X), 1)
    moved = View(name, 0, fenced).fit_transform(collection(X[order] * [[1e-7], [1e3 / 7]]), 1)
    assert_allclose(moved, table[order], atol=1e-9)


@pytest.mark.parametrize("name", [*NAMES, "catch22"])
def test_a_series_has_its_row_whatever_comes_with_it(name):
    series, view = collection(counts()), View(name, 0)
    table = view.fit_transform(series, 2)
    assert np.square(table).sum(axis=1).mean() == pytest.approx(1, abs=0.1)
    assert_array_equal(view.transform(series.take([17])), table[[17]])


def test_kernels_see_how_channels_move_together():
    random = np.random.default_rng(0)
    shared, together = random.normal(size=(60, 80)), np.arange(60) % 2 * 2 - 1
    X = np.stack([shared, shared * together[:, None]], axis=1) + random.normal(0, 0.3, (60, 2, 80))
    table = View("kernels", 0).fit_transform(collection(X), 1)
    leading = np.linalg.svd(table, full_matrices=False)[0][:, 0]
    assert abs(np.corrcoef(leading, together)[0, 1]) > 0.95


@pytest.mark.parametrize("name", NAMES)
def test_short_series_and_many_channels_get_few_columns(name, monkeypatch):
    assert View(name, 0).fit_transform(collection(counts(1)[..., :8]), 1).shape[1] < 2_100
    monkeypatch.setattr(views, "MAX_COLUMNS", 1_000)
    assert View(name, 0).fit_transform(collection(counts(200)[:12]), 1).shape[1] == 1_000


def test_smoothing_trades_fine_detail_for_less_noise():
    random = np.random.default_rng(0)
    slow = np.sin(np.arange(512) / 30 + random.uniform(0, 7, (20, 1, 1)))
    twins = collection(random.normal(np.concatenate([slow, slow]), 2))
    gaps = [
        np.linalg.norm(
            np.subtract(*np.split(View("shape-kernels", 0, smooth=flag).fit_transform(twins, 1), 2))
        )
        for flag in (True, False)
    ]
    assert gaps[0] < gaps[1]


def test_ranks_count_the_quantiles_below():
    table = np.random.default_rng(0).integers(9, size=(32, 70)).astype(float)
    expected = (table[:, None] > table).sum(axis=1) + (table[:, None] >= table).sum(axis=1)
    assert_array_equal(Ranks.of(table, np.full(70, 1e-9))(table + 1e-12), expected)


def test_fences_keep_distances_beside_a_wild_value_and_tell_gaps():
    table = np.column_stack([np.arange(40.0), np.arange(40.0), np.full(40, np.nan)])
    table[-1, 0], table[3, 1] = 1.7e308, np.nan
    tamed = Fences(table, np.zeros(3))(table)
    assert_allclose(np.diff(tamed[:-1, 0]), 1 / 35)
    assert tamed[-1, 0] == 3
    assert_array_equal(tamed[:, 3:], np.isnan(table[:, 1:]))
    assert np.isfinite(tamed).all()

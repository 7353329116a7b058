import numpy as np
import pytest

import netf_cli as netf
from netf_cli.collection import Collection, in_median_steps
from netf_cli.features.netf import NETF, QG
from netf_cli.parallel import scratch
from tests.graphs.naive import SHAPES, TIE_FREE
from tests.measures.naive import igraph_measures

DEGREE, PATH_LENGTH, COMMUNITIES, CLUSTERING, MODULARITY = range(5)
FREE_OF_MERGE_TIES = [DEGREE, PATH_LENGTH, CLUSTERING]


def measures(y, **settings):
    return NETF.compute(Collection.from_series([y]), **settings).reshape(3, 5)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("length", [2, 5, 33, 200, 700, 2100])
def test_measures_equal_igraphs(shape, length):
    y = SHAPES[shape](
        np.random.default_rng(length), min(length, 700 if shape == "smooth" else length)
    )
    builders = netf.natural_visibility_graph, netf.horizontal_visibility_graph, netf.quantile_graph
    for build, ours in zip(builders, measures(y), strict=True):
        expected = np.array(igraph_measures(build(y).to_igraph()))
        may_tie = shape not in TIE_FREE or (build is netf.quantile_graph and length < 700)
        may_tie |= build is netf.quantile_graph and shape in ("smooth", "trend")
        compared = FREE_OF_MERGE_TIES if may_tie else slice(None)
        assert ours[compared] == pytest.approx(expected[compared], rel=1e-10, abs=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("length", [32, 65, 101, 513])
def test_measures_at_uneven_times_equal_igraphs(shape, length):
    """Uneven times leave no ties, so the communities of integer series can be compared too."""
    rng = np.random.default_rng(length)
    y, t = SHAPES[shape](rng, length), rng.uniform(0.1, 2, size=length).cumsum()
    series = Collection.from_series([y], times=in_median_steps(t))
    ours = NETF.compute(series).reshape(3, 5)
    for row, build in enumerate((netf.natural_visibility_graph, netf.horizontal_visibility_graph)):
        assert ours[row] == pytest.approx(igraph_measures(build(y, t).to_igraph()), rel=1e-10)


def test_series_that_share_memory_do_not_affect_each_other():
    rng = np.random.default_rng(8)
    series = [make(rng, length) for make in SHAPES.values() for length in (600, 2, 70)]
    together = NETF.compute(Collection.from_series(series))
    for y, row in zip(series, together, strict=True):
        with scratch(1 << 20) as memory:
            memory[:] = 255
        assert np.array_equal(measures(y).ravel(), row)


@pytest.mark.parametrize(
    ("length", "quantiles"), [(200_000, 50), (20_000, 700), (300, 1), (300, 7)]
)
def test_any_number_of_quantiles(length, quantiles):
    y = np.random.default_rng(3).normal(size=length)
    ours = QG.compute(Collection.from_series([y]), quantiles=quantiles)[0]
    assert ours == pytest.approx(igraph_measures(netf.quantile_graph(y, quantiles).to_igraph()))


@pytest.mark.parametrize("shape", ["counts", "plateaus", "steps"])
@pytest.mark.parametrize("length", [12, 60, 400])
def test_rounding_noise_does_not_break_ties(shape, length):
    y = SHAPES[shape](np.random.default_rng(5), length) + 10
    assert measures(y * (1 + 2e-16)) == pytest.approx(measures(y), rel=1e-9)
    assert measures(y / 10 + 5) == pytest.approx(measures(y / 10), rel=1e-9)
    assert np.array_equal(measures(y + 1e9), measures(y))


@pytest.mark.parametrize(
    "y",
    [
        np.zeros(40),
        np.arange(3000.0),
        np.resize([1.7e308, -1.7e308, 0.0], 50),
        np.resize([5e-324, 0.0, 1e-320], 50),
        np.array([0, 1, 1e300, 2, 0, 1e-300, 3.0]),
    ],
)
def test_extreme_series_give_finite_measures(y):
    assert np.isfinite(measures(y)).all()
    assert np.isfinite(measures(y, zscore=True)).all()


def test_the_largest_jumps_have_the_communities_of_large_ones():
    y = np.resize([1.0, -1.0], 60)
    largest, large = measures(y * np.finfo(float).max), measures(y * 1e200)
    for measure in (COMMUNITIES, MODULARITY):
        assert largest[:, measure] == pytest.approx(large[:, measure])


def test_zscore_removes_even_a_unit_in_which_differences_overflow():
    y = np.random.default_rng(7).uniform(-1, 1, size=200)
    assert measures(y * 1.7e308, zscore=True) == pytest.approx(measures(y, zscore=True))


def test_a_ramp_has_the_path_length_of_a_path():
    assert measures(np.arange(50_000) * 0.1)[:2, PATH_LENGTH] == pytest.approx(50_001 / 3)


@pytest.mark.parametrize("shape", ["noise", "walk"])
@pytest.mark.parametrize("valley", [0, 5, 400])
def test_many_nested_cuts_give_the_path_length_of_a_full_search(shape, valley):
    y = SHAPES[shape](np.random.default_rng(valley), 20_000)
    graph = netf.natural_visibility_graph(y + valley * np.linspace(-1, 1, len(y)) ** 2)
    searched = graph.measures("path_length", "diameter")["path_length"]
    assert graph.measures("path_length")["path_length"] == pytest.approx(searched, rel=1e-13)


def test_zscore_equals_scaling_by_hand():
    y = 40 * SHAPES["walk"](np.random.default_rng(6), 300)
    assert measures(y, zscore=True) == pytest.approx(measures((y - y.mean()) / y.std(ddof=1)))

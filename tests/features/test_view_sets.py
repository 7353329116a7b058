import numpy as np
import pytest

from netf_cli import Collection, extract_features
from netf_cli.features import random_kernels
from tests.features.naive_kernels import statistics

SETS = ["kernels", "shape-kernels", "intervals"]


def walks(*lengths):
    random = np.random.default_rng(0)
    return [random.normal(size=length).cumsum() for length in lengths]


@pytest.mark.parametrize("chosen", [random_kernels.KERNELS, random_kernels.SHAPE_KERNELS])
@pytest.mark.parametrize("channels", ["x", "xyz"])
def test_kernels_equal_whole_convolutions(chosen, channels):
    random = np.random.default_rng(0)
    parts = [random.normal(size=(len(channels), size)).cumsum(axis=1) for size in (70, 2, 131)]
    series = Collection.from_series(parts, channels=tuple(channels))
    bank = chosen.fit(series, 0)
    found = chosen.compute(series, bank).reshape(3, len(bank.dilations), 84, -1)
    numbers = random_kernels._whole_numbers(series, bank.scale)
    for ours, values in zip(found, np.hsplit(numbers, series.offsets[1:-1]), strict=True):
        expected = statistics(values, bank, random_kernels.DEVIATION)
        np.testing.assert_allclose(ours, expected[..., : ours.shape[-1]], rtol=1e-12)


def test_each_threshold_is_an_answer_of_its_kernel():
    series = Collection.from_series([walks(40, 40, 40)], channels=tuple("xyz"))
    bank = random_kernels.KERNELS.fit(series, 0)
    lowered = bank._replace(thresholds=bank.thresholds - 1)
    at, below = (random_kernels.KERNELS.compute(series, one) for one in (bank, lowered))
    untrimmed = np.add.outer(range(32), range(84)) % 2 == 0
    assert (below > at).reshape(32, 84, 4)[untrimmed, :3].all()


@pytest.mark.parametrize("name", SETS)
def test_the_order_of_the_series_decides_nothing(name):
    values, *others = walks(30, 40, 50)
    series = [values, 3 * values, values + 1, np.zeros(9), np.ones(9), np.ones(8), *others]
    forward, backward = (extract_features(one, name).to_numpy() for one in (series, series[::-1]))
    np.testing.assert_array_equal(forward, backward[::-1])


def test_thresholds_are_spread_over_the_answers():
    shares = extract_features(walks(*[200] * 20), "kernels").filter(like="share").mean()
    np.testing.assert_allclose(shares.quantile([0.1, 0.5, 0.9]), [0.1, 0.5, 0.9], atol=0.04)


@pytest.mark.parametrize("name", ["kernels", "shape-kernels"])
@pytest.mark.parametrize(("unit", "origin"), [(2.0**-1000, 0), (2.0**1000, 0), (1, 1e9)])
def test_kernels_ignore_the_unit_and_origin(name, unit, origin):
    series = [np.round(10 * values) for values in walks(30, 40, 50)]
    moved = [values * unit + origin for values in series]
    assert extract_features(moved, name).equals(extract_features(series, name))


@pytest.mark.parametrize("name", SETS)
def test_level_and_scale_count_unless_standardised(name):
    (values,) = walks(60)
    pair = [values, 4 * values + 3]
    plain, scaled = (extract_features(pair, name, zscore=flag).to_numpy() for flag in (False, True))
    assert np.allclose(*plain) == (name == "shape-kernels")
    np.testing.assert_allclose(*scaled, atol=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SETS)
def test_odd_series_have_finite_features(name):
    odd = [[1, 2], [5, 5, 5], [1e300, -1e300, 0, 1], [1e-300, 0, 3e-300], *walks(40)]
    assert np.isfinite(extract_features(odd, name)).all(axis=None)


def test_intervals_are_the_percentiles_they_name():
    (values,) = walks(129)
    found = extract_features([values], "intervals").iloc[0]
    first_half, last_half = values[:65], values[-65:]
    spectrum = np.abs(np.fft.rfft(values))[1:] / np.sqrt(129)
    expected = {
        "value_1_0_p50": np.median(values) - values.mean(),
        "value_2_0_p12": np.quantile(first_half, 1 / 8),
        "value_2_2_p100": last_half.max() - last_half.mean(),
        "bend_1_0_p0": np.diff(values, 2).min() - np.diff(values, 2).mean(),
        "spectrum_1_0_p100": spectrum.max() - spectrum.mean(),
    }
    assert {name: found[f"interval_{name}"] for name in expected} == pytest.approx(expected)


def test_intervals_do_not_depend_on_the_other_series():
    series = walks(20, 33, 20, 2)
    alone = [extract_features([values], "intervals").to_numpy()[0] for values in series]
    np.testing.assert_allclose(extract_features(series, "intervals"), alone, atol=1e-12)

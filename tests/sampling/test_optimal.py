import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, adaptive_sample
from netf_cli.collection import Collection
from netf_cli.sampling.batch import lines_through, sample_collection
from tests.sampling import naive


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize("uneven", [False, True])
def test_equals_exhaustive_search(offset, uneven):
    random = np.random.default_rng(0)
    for length in range(2, 12):
        y = random.normal(size=length) + offset
        t = random.uniform(0.1, 3, length).cumsum() if uneven else np.arange(length) * 1.0
        for points in range(2, length + 1):
            sample = adaptive_sample(y, t, points=points)
            least = pytest.approx(naive.least_error(y, t, points), abs=1e-12)
            assert sample.exact
            assert sample.error == least == naive.error_of(y, t, sample.indices)
            assert len(set(sample.indices)) == points
            assert sample.values.tolist() == y[sample.indices].tolist()


@pytest.mark.parametrize("name", naive.characters(2, 0))
def test_every_count_and_error_equals_the_plain_recurrence(name):
    y, t = naive.characters(60, 1)[name], np.arange(60.0)
    least = naive.least_errors(y, t)
    found = [adaptive_sample(y, points=points).error for points in range(2, 61)]
    assert found == pytest.approx(least, abs=1e-12)
    for error in least[::5] + 1e-9:
        sample = adaptive_sample(y, error=error)
        assert len(sample.indices) == 2 + np.argmax(least <= error)
        assert sample.error <= error


def test_band_is_the_best_choice_with_short_gaps():
    y, t = np.r_[np.zeros(9), 5, -4, 6, -3, 2], np.arange(14.0)
    for points in range(2, 10):
        band = 2 * 14 / (points - 1)
        sample = adaptive_sample(y, points=points, band=True)
        assert (sample.method, sample.exact) == ("band", False)
        assert np.diff(sample.indices).max() <= band
        assert sample.error == pytest.approx(naive.least_error(y, t, points, band))
    assert adaptive_sample(y, points=7, band=True).error > adaptive_sample(y, points=7).error


@pytest.mark.parametrize(
    ("request_", "points"),
    [({}, 30), ({"rho": 0}, 40), ({"rho": 0.99}, 2), ({"points": 99}, 40), ({"error": np.inf}, 2)],
)
def test_number_of_points(request_, points):
    assert len(adaptive_sample(np.sin(np.arange(40)), **request_).indices) == points


@pytest.mark.parametrize("y", [np.arange(50) * 0.1, np.zeros(50), np.full(6000, 1e9), [1, 2]])
def test_a_line_needs_two_points(y):
    assert adaptive_sample(y, error=0).indices.tolist() == [0, len(y) - 1]


def test_unit_and_trend_do_not_change_the_choice():
    y = np.random.default_rng(2).normal(size=200)
    plain = adaptive_sample(y, rho=0.8)
    for unit, trend in [(1e-300, 0), (1e300, 0), (1, 1e7)]:
        sample = adaptive_sample(y * unit + trend * np.arange(200), rho=0.8)
        assert sample.indices.tolist() == plain.indices.tolist()
        assert sample.error / unit == pytest.approx(plain.error)


@pytest.mark.parametrize("request_", [{"rho": 0.6}, {"points": 9, "band": True}, {"error": 0.5}])
def test_a_collection_gives_what_its_series_give(request_):
    random = np.random.default_rng(3)
    series = [random.normal(size=n) for n in [*random.integers(2, 200, 60), 5001, 7]]
    collection = Collection.from_series(series)
    samples = sample_collection(collection, **request_, n_jobs=2)
    for y, sample, line in zip(series, samples, lines_through(samples, collection), strict=True):
        assert sample.indices.tolist() == adaptive_sample(y, **request_).indices.tolist()
        assert np.sqrt(np.mean((y - line) ** 2)) == pytest.approx(sample.error)


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"rho": 1}, "rho"),
        ({"rho": np.nan}, "rho"),
        ({"points": 1}, "points"),
        ({"points": 2.5}, "points"),
        ({"error": -1}, "error"),
        ({"rho": 0.5, "points": 3}, "only one"),
        ({"error": 1, "band": True}, "band"),
    ],
)
def test_bad_requests(request_, message):
    with pytest.raises(InputError, match=message):
        adaptive_sample([1, 2, 3, 4], **request_)


HOURS = np.array([0, 1, 2, 3, 20, 21, 40, 41])


@pytest.mark.parametrize(
    "index",
    [
        pd.to_datetime(HOURS, unit="h"),
        pd.to_datetime(HOURS, unit="h", utc=True).tz_convert("Europe/Berlin"),
        pd.to_timedelta(HOURS, unit="h"),
        pd.period_range("2020-01", periods=42, freq="M")[HOURS],
        pd.Index(pd.to_datetime(HOURS, unit="D").date),
    ],
)
def test_a_series_has_the_times_of_its_index(index):
    y = pd.Series(np.minimum(HOURS, 20.0), index)
    assert adaptive_sample(y, error=0).indices.tolist() == [0, 4, 7]
    assert adaptive_sample(y[::-1], error=0).indices.tolist() == [7, 3, 0]
    with pytest.raises(InputError, match="repeated time"):
        adaptive_sample(pd.concat([y, y]))


@pytest.mark.parametrize("step", ["MS", "B"])
def test_months_and_business_days_are_even_steps(step):
    y = pd.Series(range(30), pd.date_range("2020-01-01", periods=30, freq=step).to_numpy())
    assert adaptive_sample(y, error=0).indices.tolist() == [0, 29]

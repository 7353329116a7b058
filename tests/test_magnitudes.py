import numpy as np
import pytest

from netf_cli import DistanceKMeans, adaptive_sample
from netf_cli.cluster.kmeans import cluster_by_distance
from netf_cli.collection import Collection
from netf_cli.errors import InputError
from netf_cli.sampling.batch import lines_through

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

X = np.random.default_rng(0).uniform(-1, 1, (12, 20))
UNIT = 2.0**1006  # just under the limit


@pytest.mark.parametrize("dist", ["ed", "dtw", "dft", "sbd"])
@pytest.mark.parametrize("rho", [0, 0.5])
def test_k_means_is_right_up_to_the_limit(dist, rho):
    small, large = (
        cluster_by_distance(Collection.from_series(unit * X), None, dist, rho, n_init=1)
        for unit in (1, UNIT)
    )
    assert large.clusters.tolist() == small.clusters.tolist()
    assert large.scores["silhouette"] == pytest.approx(small.scores["silhouette"])


def test_sampling_is_right_up_to_the_limit():
    small, large = (adaptive_sample(unit * X[0], points=5) for unit in (1, UNIT))
    assert (large.indices.tolist(), large.error) == (small.indices.tolist(), UNIT * small.error)
    assert np.isfinite(lines_through([large], Collection.from_series([UNIT * X[0]]))).all()


@pytest.mark.parametrize("spike", [1e20, 9.97e36, 1e130])
@pytest.mark.parametrize("error", [0, 0.1])
def test_a_spike_does_not_hide_the_rest_of_a_series(spike, error):
    values = np.concatenate([X[0], [spike], X[1]])
    sample = adaptive_sample(values, error=error)
    line = np.interp(np.arange(len(values)), sample.indices, sample.values)
    assert sample.error == pytest.approx(np.sqrt(np.mean((line - values) ** 2)))
    assert sample.error <= error


@pytest.mark.parametrize(
    ("values", "message"),
    [(1.7e308 * X, "the limit for .* is 1e\\+303"), (np.where(X > 0.9, 1e200, X), "cannot tell")],
)
def test_values_past_the_limits_are_refused(values, message):
    fitted = DistanceKMeans(2, dist="ed").fit(X)
    for call in (DistanceKMeans(2).fit, fitted.predict, lambda _: adaptive_sample(values.ravel())):
        with pytest.raises(InputError, match=message):
            call(values)

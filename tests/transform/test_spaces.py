import numpy as np
import pytest
from scipy.spatial.distance import cdist

from netf_cli import InputError, adaptive_sample, dtw
from netf_cli.collection import Collection
from netf_cli.transform.spaces import Space


def distances(X, dist, rho):
    space = Space(dist, rho, window=None, band=False, n_jobs=1)
    series = space.compress(Collection.from_series(X))
    return space.matrix(series, series)


def curves(X, rho):
    samples = [adaptive_sample(y, rho=rho) for y in X]
    return np.array([np.interp(range(X.shape[1]), one.indices, one.values) for one in samples])


def low_passed(X, rho):
    spectra = np.fft.rfft(X)
    spectra[..., round((1 - rho) * spectra.shape[-1]) :] = 0
    return np.fft.irfft(spectra, X.shape[-1])


@pytest.mark.parametrize("length", [20, 21])
@pytest.mark.parametrize("rho", [0, 0.01, 0.5])
def test_the_four_rows_of_the_paper(length, rho):
    X = np.random.default_rng(0).normal(size=(37, length))
    lines = curves(X, rho)
    for dist, points in {
        "ed": lines,
        "dft": low_passed(X, rho),
        "dft-pla": low_passed(lines, rho),
    }.items():
        np.testing.assert_allclose(distances(X, dist, rho), cdist(points, points))
    kept = [adaptive_sample(y, rho=rho).values for y in X[:4]]
    assert distances(X[:4], "dtw", rho).tolist() == [[dtw(a, b) for b in kept] for a in kept]


def test_fourier_without_compression_is_euclidean_to_the_bit():
    X = np.random.default_rng(1).normal(size=(5, 9))
    np.testing.assert_array_equal(distances(X, "dft", 0), distances(X, "ed", 0))


def test_channels_add_up_but_cannot_be_sampled():
    X = np.random.default_rng(2).normal(size=(6, 3, 10))
    points = low_passed(X, 0.5).reshape(6, -1)
    np.testing.assert_allclose(distances(X, "dft", 0.5), cdist(points, points))
    series = Collection.from_series(X, channels=("x", "y", "z"))
    with pytest.raises(InputError, match="sampling by rho needs one channel"):
        Space("dtw", 0.5, None, False, 1).compress(series)


@pytest.mark.parametrize("dist", ["ed", "dft", "dft-pla"])
def test_unequal_lengths_are_refused_by_name(dist):
    with pytest.raises(InputError, match="series '1': it has 3 points where others have 2"):
        distances([[1, 2], [1, 2, 3]], dist, 0.2)


def test_an_unknown_distance_gets_a_hint():
    with pytest.raises(InputError, match="did you mean 'dtw'"):
        Space("DTW", 0, None, False, 1)


@pytest.mark.parametrize("dist", ["ed", "dft", "dft-pla"])
def test_values_that_overflow_when_compressed_are_refused(dist):
    with pytest.raises(InputError, match=r"scale the(m| values) down"):
        distances([np.linspace(-1, 1, 16) * 1.7e308] * 2, dist, 0.8)

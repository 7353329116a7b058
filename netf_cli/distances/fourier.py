"""Euclidean distance on the lowest 1 − ρ of the Fourier coefficients of a series or its curve."""

import numpy as np

from netf_cli.collection import Collection
from netf_cli.distances.compression import curves, with_series
from netf_cli.distances.distance import Distance
from netf_cli.distances.euclidean import as_points, euclidean_matrix


def low_frequencies(collection: Collection, rho: float, band: bool, n_jobs: int) -> Collection:
    """Real and imaginary parts in turn, weighted so that all of them would give the Euclidean
    distance. The series must have one length."""
    series = collection.data.reshape(len(collection.data), len(collection), -1).swapaxes(0, 1)
    spectra = np.fft.rfft(series, norm="ortho")
    spectra[..., 1 : (series.shape[-1] + 1) // 2] *= np.sqrt(2)  # Each stands for its mirror too.
    count = max(1, round((1 - rho) * spectra.shape[-1]))
    return with_series(collection, list(spectra[..., :count].copy().view(np.float64)))


def _of_curves(collection: Collection, rho: float, band: bool, n_jobs: int) -> Collection:
    return low_frequencies(curves(collection, rho, band, n_jobs), rho, band, n_jobs)


DFT = Distance(euclidean_matrix, low_frequencies, points=as_points, takes_band=False)
DFT_PLA = Distance(euclidean_matrix, _of_curves, points=as_points)

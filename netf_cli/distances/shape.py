"""Shape-based distance: one minus the best correlation of two series over all their shifts.

It is the distance of k-Shape (Paparrizos and Gravano 2015), from 0 for one shape to at most 2.
All shifts of a pair come from one inverse Fourier transform.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from netf_cli.collection import Collection, Floats
from netf_cli.distances.distance import Distance
from netf_cli.parallel import spread
from netf_cli.scaling import standardised

_BLOCK_POINTS = 1 << 15  # correlations in work at once: they should stay in the cache


def sbd_matrix(a: Collection, b: Collection, n_jobs: int = 1) -> Floats:
    """Distances (len(a), len(b)) between series of any lengths, whatever their level and scale.

    Channels shift together. A constant series is at 0 from another, and at 1 from the rest.

    >>> pulses = Collection.from_series([[0, 1, -1, 0, 0], [5, 5, 7, 3, 5], [4, 4, 4]])
    >>> sbd_matrix(pulses, pulses)[0].round(6).tolist()
    [0.0, 0.0, 1.0]
    """
    size = fft.next_fast_len(int(a.lengths.max() + b.lengths.max()) - 1, real=True)
    others = _unit_spectra(b, size).conj()
    constant = ~others.any(axis=(1, 2))
    step = max(1, _BLOCK_POINTS // size)

    def distances(chunk: Collection) -> Floats:
        best = np.empty((len(chunk), len(b)))
        for row, spectrum in zip(best, _unit_spectra(chunk, size), strict=True):
            for first in range(0, len(b), step):
                product = np.einsum("scf,cf->sf", others[first : first + step], spectrum)
                row[first : first + step] = fft.irfft(product, size).max(axis=1)
            if not spectrum.any():
                row[constant] = 1
        return np.maximum(1 - best, 0)

    return np.concatenate(list(spread(distances, list(a.runs(step)), n_jobs)))


def _unit_spectra(series: Collection, size: int) -> NDArray[np.complex128]:
    """(series, channels, frequencies) of the centred series, scaled to norm 1."""
    padded = np.zeros((len(series), len(series.channels), size))
    rows = np.repeat(np.arange(len(series)), series.lengths)
    padded[rows, :, series.positions()] = standardised(series).data.T
    norms = np.sqrt(np.square(padded).sum(axis=(1, 2), keepdims=True))
    spectra: NDArray[np.complex128] = fft.rfft(padded / np.where(norms > 0, norms, 1))
    return spectra


SBD = Distance(sbd_matrix)

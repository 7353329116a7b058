"""The two ways to compare sampled series: by the kept values, or by the curves through them."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, offsets_of
from netf_cli.errors import option
from netf_cli.sampling.batch import Sample, lines_through, sample_collection


def kept_values(collection: Collection, rho: float, band: bool, n_jobs: int) -> Collection:
    """Shorter series: the values that adaptive sampling keeps, without their times."""
    samples = _samples(collection, rho, band, n_jobs)
    return with_series(collection, [sample.values[np.newaxis] for sample in samples])


def curves(collection: Collection, rho: float, band: bool, n_jobs: int) -> Collection:
    """Series of the same lengths: the lines through the kept points, at the original times."""
    samples = _samples(collection, rho, band, n_jobs)
    return replace(collection, data=np.concatenate(lines_through(samples, collection))[np.newaxis])


def with_series(collection: Collection, series: list[np.ndarray]) -> Collection:
    """The collection's ids and labels on other series, each (channels, points), with no times."""
    offsets = offsets_of([one.shape[1] for one in series])
    return replace(collection, data=np.hstack(series), offsets=offsets, times=None, stamps=None)


def _samples(collection: Collection, rho: float, band: bool, n_jobs: int) -> list[Sample]:
    if len(collection.channels) > 1:
        raise collection.error(
            f"sampling by rho needs one channel, but there are {len(collection.channels)};"
            f" choose one, or give {option('rho', 0)} or {option('dist', 'dft')}"
        )
    return sample_collection(collection, rho=rho, band=band, n_jobs=n_jobs)

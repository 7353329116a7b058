"""Sampling for a whole collection: what was asked, which method runs, and the results."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from numbers import Integral, Real
from typing import Literal, NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.errors import InputError
from netf_cli.jit import kernel
from netf_cli.magnitudes import check_magnitudes
from netf_cli.parallel import spread
from netf_cli.sampling.chords import set_blocks, summed_error
from netf_cli.sampling.near_optimal import choose_near_best
from netf_cli.sampling.optimal import BY_COUNT, Workspace, choose_best, new_workspace
from netf_cli.sampling.thinning import Goal
from netf_cli.scaling import each_rescaled

DEFAULT_RHO = 0.25
MAX_EXACT_LENGTH = 5000

# A longer series is thus alone in its chunk.
_POINTS_PER_CHUNK = MAX_EXACT_LENGTH
# Each series is scaled by a power of two to about 2**200, far from both ends of the doubles' range.
_LARGEST_EXPONENT = 200
# An allowed error is met up to rounding: of the values themselves, and of the sum.
_VALUE_ROUNDING = 2.0**-52
_SPIKE_BITS = 10
_SUM_ROUNDING = 1 + 1e-12

Method = Literal["exact", "band", "near-optimal"]


@dataclass(frozen=True, eq=False)
class Sample:
    """The points kept of one series."""

    indices: Ints
    values: Floats
    error: float
    """The root mean square distance of all points to the lines through the kept ones."""
    method: Method

    @property
    def exact(self) -> bool:
        """Whether no other choice of points can be better."""
        return self.method == "exact"


class _Chunk(NamedTuple):
    times: Floats
    values: Floats
    offsets: Ints
    allowed: Floats
    bands: Ints
    points: Ints
    """Going in, the most to keep. Coming out, the number kept."""
    kept: Ints
    """Each series' indices, from its offset on."""
    errors: Floats


def sample_collection(
    collection: Collection,
    *,
    rho: float | None = None,
    points: int | None = None,
    error: float | None = None,
    band: bool = False,
    n_jobs: int = 1,
) -> list[Sample]:
    """Sample each series of a one-channel collection, as `adaptive_sample` does."""
    check_request(rho, points, error, band)
    check_magnitudes(collection, "sampling", together=False)
    sample = partial(_sample_chunk, rho=rho, points=points, error=error, band=band)
    chunks = list(collection.chunks(_POINTS_PER_CHUNK))
    return list(
        chain.from_iterable(spread(sample, chunks, n_jobs, stage="Sampling", portable=True))
    )


def check_request(rho: float | None, points: int | None, error: float | None, band: bool) -> None:
    if sum(given is not None for given in (rho, points, error)) > 1:
        raise InputError("give only one of rho, points and error")
    if rho is not None and not (isinstance(rho, Real) and 0 <= rho < 1):
        raise InputError(f"rho is the share of points to drop, from 0 to under 1, not {rho!r}")
    if points is not None and not (isinstance(points, Integral) and points >= 2):
        raise InputError(f"points must be a whole number, 2 or more for the ends, not {points!r}")
    if error is not None and not (isinstance(error, Real) and error >= 0):
        raise InputError(f"error must be a number, 0 or more, not {error!r}")
    if error is not None and band:
        raise InputError("the band depends on the number of points: use it with rho or points")


def most_points(lengths: Ints, rho: float | None, points: int | None, error: float | None) -> Ints:
    """How many points each series keeps; for an `error`, how many at most."""
    if error is not None:
        return lengths.copy()
    if points is not None:
        return np.minimum(lengths, min(int(points), int(lengths.max())))
    share = 1 - float(DEFAULT_RHO if rho is None else rho)
    return np.maximum(2, np.round(share * lengths)).astype(np.int64)


def lines_through(samples: list[Sample], collection: Collection) -> list[Floats]:
    """The lines through each series' kept points, at all of its times."""
    times = np.split(collection.steps(), collection.offsets[1:-1])
    return [
        np.interp(steps, steps[sample.indices], sample.values)
        for steps, sample in zip(times, samples, strict=True)
    ]


def _sample_chunk(
    series: Collection, rho: float | None, points: int | None, error: float | None, band: bool
) -> list[Sample]:
    values, starts, lengths = series.values, series.offsets[:-1], series.lengths
    (scaled,), (exponents,) = each_rescaled(series, _LARGEST_EXPONENT)
    counts = most_points(lengths, rho, points, error)
    chunk = _Chunk(
        times=np.array(series.steps()),
        values=scaled,
        offsets=series.offsets,
        allowed=_allowed(error, replace(series, data=scaled[np.newaxis]), exponents),
        bands=2 * lengths // (counts - 1) if band else lengths,
        points=counts,
        kept=series.positions(),
        errors=np.zeros(len(series)),
    )
    method: Method = "band" if band else "exact"
    if error is None and (counts == lengths).all():
        pass
    elif lengths[0] <= MAX_EXACT_LENGTH:
        work = new_workspace(lengths, counts, by_count=error is None)
        _choose_for_each(chunk, work, np.arange(lengths.max()))
    else:
        kept = choose_near_best(chunk.times, chunk.values, Goal(counts[0], chunk.allowed[0]))
        chunk.points[0], chunk.kept[: len(kept)] = len(kept), kept
        chunk.errors[0] = summed_error(chunk.times, chunk.values, kept)
        method = "near-optimal" if len(kept) > 2 else "exact"
    errors = np.ldexp(np.sqrt(chunk.errors / lengths), -exponents).tolist()
    samples = []
    for start, count, rms in zip(starts.tolist(), chunk.points.tolist(), errors, strict=True):
        indices = chunk.kept[start : start + count].copy()
        samples.append(Sample(indices, values[start:][indices], rms, method))
    return samples


def _allowed(error: float | None, scaled: Collection, exponents: Ints) -> Floats:
    """The summed squares that a root mean square `error` allows, in each series' scaled unit."""
    if error is None:
        return np.full(len(scaled), BY_COUNT)
    # A spike is kept as it is, so its rounding does not excuse an error among the other values.
    sizes = [np.sort(np.abs(values[values != 0])) for values in scaled]
    typical = np.frexp([one[len(one) // 2] if len(one) else 0 for one in sizes])[1]
    rounding = np.ldexp(_VALUE_ROUNDING, np.minimum(typical + _SPIKE_BITS, _LARGEST_EXPONENT))
    with np.errstate(over="ignore"):
        rms = np.maximum(np.ldexp(float(error), exponents), rounding)
        return rms**2 * scaled.lengths * _SUM_ROUNDING


@kernel
def _choose_for_each(chunk: _Chunk, work: Workspace, positions: Ints) -> None:
    for index in range(len(chunk.points)):
        start, stop = chunk.offsets[index], chunk.offsets[index + 1]
        times, values, kept = chunk.times[start:stop], chunk.values[start:stop], chunk.kept[start:]
        set_blocks(work.blocks, times, values, positions[: len(times)])
        chunk.points[index] = count = choose_best(
            work, len(times), chunk.points[index], chunk.allowed[index], chunk.bands[index], kept
        )
        chunk.errors[index] = summed_error(times, values, kept[:count])

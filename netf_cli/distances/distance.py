"""What a distance is: a way to compress series by the share ρ, and a way to compare the results."""

from collections.abc import Callable
from dataclasses import dataclass

from netf_cli.collection import Collection, Floats
from netf_cli.distances.compression import curves


@dataclass(frozen=True)
class Distance:
    matrix: Callable[..., Floats]
    """(a, b, n_jobs=) -> (len(a), len(b))."""
    compress: Callable[[Collection, float, bool, int], Collection] = curves
    """(collection, rho, band, n_jobs) -> what `matrix` compares. Not called at ρ = 0."""
    search: Callable[..., Floats] | None = None
    """A quicker `matrix` that takes `keep=`: only each row's `keep` lowest need be finite."""
    points: Callable[[Collection], Floats] | None = None
    """If the distance is Euclidean: compressed series, all of one length, as its points."""
    takes_window: bool = False
    """Whether it warps time, so that its cost is quadratic and `window=` can limit it."""
    takes_band: bool = True
    """Whether `compress` samples, and so heeds the band."""

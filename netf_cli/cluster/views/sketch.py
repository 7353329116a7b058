"""Long rows folded into a few numbers that keep their distances, to within about a tenth.

Columns are added up in turn into `WIDTH` sums, each with a fixed random sign (a count sketch).
Unlike principal components, a sketch also keeps the directions that no landmark has.
"""

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.features.random_kernels import common_scale
from netf_cli.transform.views import folded

WIDTH = 64

_FARTHEST = 1e100  # so that no square overflows
_CHUNK_POINTS = 1 << 18


def sketch_of_table(table: Floats) -> Floats:
    """(rows, WIDTH)."""
    return folded(table, _signs(table.shape[1]), WIDTH)


class ValueSketch:
    """Sketches of the values themselves, each channel in units of a typical series' deviation.

    The distance between two is near the root mean square of the series' difference.
    """

    def __init__(self, typical: Collection) -> None:
        self._levels, self._units = common_scale(typical)

    def of_series(self, series: Collection) -> Floats:
        """(series, WIDTH + channels): the sketch about the channels' means, then those means."""
        return np.concatenate([self._of_chunk(chunk) for chunk in series.chunks(_CHUNK_POINTS)])

    def _of_chunk(self, series: Collection) -> Floats:
        with np.errstate(over="ignore"):
            values = ((series.data - self._levels) / self._units).clip(-_FARTHEST, _FARTHEST)
        lengths, channels = series.lengths, len(series.channels)
        means = np.add.reduceat(values, series.offsets[:-1], axis=1) / lengths
        values -= np.repeat(means, lengths, axis=1)
        columns = series.positions() * channels + np.arange(channels)[:, None]
        values *= _signs(lengths.max() * channels)[columns]
        cells = np.repeat(np.arange(len(series)) * WIDTH, lengths) + columns % WIDTH
        sums = np.bincount(cells.ravel(), values.ravel(), len(series) * WIDTH).reshape(-1, WIDTH)
        return np.hstack([sums / np.sqrt(lengths)[:, None], means.T])


def _signs(count: int) -> Floats:
    """Patternless, and fixed for good, which NumPy's generators are not: this is SplitMix64."""
    bits = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.where(bits >> np.uint64(63), 1.0, -1.0)

"""Series put on one length, as methods that compare shapes need them."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection, offsets_of


def resampled(series: Collection, length: int) -> Collection:
    """Every series at `length` points: the means of equal spans of it. Times are left out."""
    data = np.empty((len(series.channels), len(series), length))
    for row, (start, size) in enumerate(zip(series.offsets[:-1], series.lengths, strict=True)):
        edges, bounds = np.linspace(0, size, length + 1), np.arange(size + 1)
        for channel, values in enumerate(series.data[:, start : start + size]):
            area = np.concatenate(([0], np.cumsum((values - values[0]) / size)))
            data[channel, row] = np.diff(np.interp(edges, bounds, area)) * length + values[0]
    offsets = offsets_of(np.full(len(series), length))
    flat = data.reshape(len(data), -1)
    return replace(series, data=flat, offsets=offsets, times=None, stamps=None)

"""An axis of a small SVG plot, for the macros of `plots.html`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from netf_cli.collection import Floats

_TICKS = 5


class Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, values: ArrayLike) -> "Axis":
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        margin = (high / 32 - low / 32) or abs(low) / 8 or 1.0
        return cls(low - margin, high + margin)

    def place(self, values: ArrayLike) -> Floats:
        """In percent of the axis, with what lies beyond it at its ends."""
        halves = np.asarray(values, np.float64) / 2  # so that no range overflows
        shares = (halves - self.low / 2) / (self.high / 2 - self.low / 2)
        return (100 * shares.clip(0, 1)).round(1)

    def ticks(self) -> list[tuple[float, str]]:
        """Round values, each with its place.

        >>> Axis(-1, 9).ticks()
        [(10.0, '0'), (30.0, '2'), (50.0, '4'), (70.0, '6'), (90.0, '8')]
        """
        rough = self.high / _TICKS - self.low / _TICKS
        decade = 10.0 ** np.floor(np.log10(rough))
        step = next(factor * decade for factor in (1, 2, 5, 10) if factor * decade >= 0.8 * rough)
        values = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step + 0.0
        return list(zip(self.place(values).tolist(), map("{:.10g}".format, values), strict=True))

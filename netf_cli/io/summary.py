"""What was understood of an input, what was done to it, and what was left out."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats
from netf_cli.errors import one_line, option
from netf_cli.io.prepare.labels import guessed_rule
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.spacing import is_even
from netf_cli.io.raw import Faults, Raw

_FEW_LABELS = 10
_LOGGERS_MARKS = (-999, -999.9, -999.25, -6999, -7999, -9999, -99999)


@dataclass
class Summary:
    """Counts that grow as the batches pass."""

    layouts: dict[str, None] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    channels: tuple[str, ...] = ()
    n_series: int = 0
    n_test: int = 0
    lengths: set[int] = field(default_factory=set)
    frequencies: set[int] = field(default_factory=set)
    labels: set[object] = field(default_factory=set)
    uneven: bool = False
    spacing: set[str] = field(default_factory=set)
    skipped: list[str] = field(default_factory=list)
    """A line for each series, or run of windows, that was left out."""
    n_skipped: int = 0
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By a thing and what became of it: ("absent row", "filled")."""

    def describe(self, raw: Raw) -> None:
        self.layouts[raw.layout] = None
        self.notes |= dict.fromkeys(raw.notes)
        if raw.series.source:
            self.notes |= dict.fromkeys(_likely_marks(raw.series.data))

    def skip(self, series: Collection, index: int, cause: str) -> None:
        self.skipped.append(str(series.error(cause, index)))
        self.n_skipped += 1

    def sifted(self, series: Collection, faults: Faults, options: Preparing) -> Collection:
        """Raise the first fault or, with `skip_bad`, list them all and give the good series."""
        if not faults:
            return series
        if not options.skip_bad:
            raise series.error(faults[min(faults)], min(faults))
        for index in sorted(faults):
            self.skip(series, index, faults[index])
        return series.take(~np.isin(np.arange(len(series)), list(faults)))

    def add(self, batch: Collection) -> None:
        self.channels = batch.channels
        self.n_series += len(batch)
        self.lengths |= {int(batch.lengths.min()), int(batch.lengths.max())}
        self.uneven |= batch.times is not None
        if batch.is_test is not None:
            self.n_test += int(batch.is_test.sum())
        if batch.frequency is not None:
            self.frequencies.update(np.unique(batch.frequency).tolist())
        if batch.labels is not None:
            self.labels.update(pd.Series(batch.labels).dropna().unique().tolist())

    def line(self, source: str, windowed: bool) -> str:
        counted = f"{self.n_series:,} {'windows' if windowed else 'series'}"
        if 0 < self.n_test < self.n_series:
            counted += f" ({self.n_series - self.n_test:,} TRAIN, {self.n_test:,} TEST)"
        extremes = sorted({min(self.lengths, default=0), max(self.lengths, default=0)})
        frequencies = "/".join(map(str, sorted(self.frequencies)))
        n_labels = len(self.labels)
        labels = f"{n_labels:,} label{'s' * (n_labels > 1)}" if n_labels else "no labels"
        if n_labels > _FEW_LABELS and guessed_rule(np.array([*self.labels], object)) == "mean":
            labels = "numbers as labels"
        # Holidays and absent rows leave a calendar as regular as it was.
        is_uneven = self.uneven and not (self.spacing and all(map(is_even, self.spacing)))
        parts = [
            " and ".join(self.layouts),
            f"{counted} of {' to '.join(f'{length:,}' for length in extremes)} points",
            one_line(f"channels {', '.join(map(repr, self.channels))}") * (len(self.channels) > 1),
            "uneven times" * is_uneven,
            f"frequency {frequencies}" if frequencies else "no frequency",
            labels,
            *(
                f"{n:,} {thing}{'s' * (n > 1)} {fate}"
                for (thing, fate), n in (+self.counts).items()
            ),
            f"{self.n_skipped:,} skipped" * (self.n_skipped > 0),
            *map(one_line, self.notes),
        ]
        return f"{source}: " * bool(source) + "; ".join(filter(None, parts))


def _likely_marks(data: Floats) -> list[str]:
    """A note on a value that loggers write for none, if no other comes near it."""
    lowest = np.fmin.reduce(data, axis=None, initial=0)
    if lowest not in _LOGGERS_MARKS or (data[data > lowest] < lowest / 2).any():
        return []
    advice = option("missing_marks", f"{lowest:g}")
    return [f"{lowest:g} lies far below the other values, and {advice} would take it as missing"]

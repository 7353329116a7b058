"""Windows along long series, each a series of its own, named `id@start`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Ints, Windows, offsets_of
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.cleaning import sift
from netf_cli.io.raw import BATCH_POINTS
from netf_cli.io.time.dates import Stamps


def windows(series: Collection, options: ReadOptions, skipped: list[str]) -> Iterator[Collection]:
    """Whole windows only, a batch at a time: overlapping ones can far outgrow their series."""
    if not (width := options.window):
        yield series
        return
    step, lengths = options.step or width, series.lengths
    too_short = {
        index: f"its {lengths[index]} points are fewer than --window {width}"
        for index in np.flatnonzero(lengths < width).tolist()
    }
    good = sift(series, too_short, options, skipped)
    first_window = offsets_of(np.where(good, (lengths - width) // step + 1, 0))
    unit = _date_unit(series.stamps)
    per_batch = max(1, BATCH_POINTS // width)
    for first in range(0, first_window[-1], per_batch):
        numbers = np.arange(first, min(first + per_batch, first_window[-1]))
        owners = np.searchsorted(first_window, numbers, "right") - 1
        starts = (numbers - first_window[owners]) * step
        yield _cut(series, owners, starts, width, unit)


def _date_unit(stamps: Stamps | None) -> Any:
    """The coarsest unit that tells dates apart; None for other times."""
    if stamps is None or stamps.dtype.kind != "M":
        return None
    return next(
        (unit for unit in ("D", "s") if (stamps.astype(f"M8[{unit}]") == stamps).all()), "ns"
    )


def _cut(series: Collection, owners: Ints, starts: Ints, width: int, unit: Any) -> Collection:
    points = (series.offsets[owners] + starts)[:, None] + np.arange(width)
    when: Stamps = starts if series.stamps is None else series.stamps[points[:, 0]]
    until: Stamps = starts + width - 1 if series.stamps is None else series.stamps[points[:, -1]]
    written = pd.Series(np.datetime_as_string(when, unit) if unit else when).astype(str)
    ids = pd.Series(series.ids[owners]).astype(str) + "@" + written
    times = series.times
    return replace(
        series,
        data=series.data.take(points.ravel(), axis=1),
        offsets=offsets_of(np.full(len(owners), width)),
        ids=ids.to_numpy(),
        labels=None if series.labels is None else series.labels[owners],
        times=None if times is None else (times[points] - times[points[:, :1]]).ravel(),
        stamps=None if series.stamps is None else series.stamps[points.ravel()],
        frequency=None if series.frequency is None else series.frequency[owners],
        is_test=None if series.is_test is None else series.is_test[owners],
        group=None if series.group is None else series.group[owners],
        point_labels=None,
        windows=Windows(series.ids[owners], when, until, starts, starts + width),
    )

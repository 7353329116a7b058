"""The steps, gaps and repeats of raw series, also of those that reading would refuse."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netf_cli.collection import MIN_LENGTH, Collection
from netf_cli.io.options import ReadOptions
from netf_cli.io.prepare.gaps import gaps_in, within
from netf_cli.io.prepare.ordering import in_order
from netf_cli.io.prepare.points import count_each, has_value, kept, merged, owners
from netf_cli.io.raw import Raw
from netf_cli.io.time.calendars import Calendar
from netf_cli.io.time.clock import written
from netf_cli.io.time.spans import Span
from netf_cli.io.time.steps import Ticks


def survey(raw: Raw, options: ReadOptions) -> pd.DataFrame:
    """One row a series. `points` have a value, and `gaps` lack one between those.

    `absent` counts the rows that a regular calendar lacks, and `repeats` the rows whose time came
    before. `start`, `end` and `step` are text, and empty where they are unknown.
    """
    series, is_new = in_order(replace(raw.series, point_labels=None), options)
    table = pd.DataFrame({"id": series.ids, "points": count_each(series, has_value(series))})
    table = table.assign(start="", end="", step="", frequency=1, gaps=0, absent=0, longest_absent=0)
    by_series = pd.DataFrame(series.data.T).groupby(owners(series))
    table["lowest"], table["highest"] = by_series.min().min(axis=1), by_series.max().max(axis=1)
    table["repeats"] = 0 if is_new is None else count_each(series, ~is_new)
    table["fault"] = [raw.faults.get(index, "") for index in range(len(series))]
    if is_new is not None:
        series = merged(series, is_new, "first", None)
    table["gaps"] = count_each(series, gaps_in(series))
    series = kept(series, within(series, has_value(series)))
    timed = (series.lengths >= MIN_LENGTH) & (table["fault"] == "").to_numpy()
    if timed.any() and series.stamps is not None:
        for name, values in _times(series.take(timed)).items():
            table.loc[timed, name] = values
    if options.frequency or series.frequency is not None:
        given = options.frequency or series.frequency
        table["frequency"] = np.where(np.asarray(given) > 0, given, table["frequency"])
    return table


def _times(series: Collection) -> dict[str, np.ndarray]:
    calendar, offsets = Calendar(series), series.offsets
    assert series.stamps is not None and calendar.timing is not None
    runs, (absent, longest) = calendar.absent, np.zeros((2, len(series)), np.int64)
    np.add.at(absent, calendar.owners(runs.after), runs.counts)
    np.maximum.at(longest, calendar.owners(runs.after), runs.counts)
    frequency = calendar.timing.frequency
    return {
        "start": written(series.stamps[offsets[:-1]]),
        "end": written(series.stamps[offsets[1:] - 1]),
        "step": np.array(_steps(calendar), object),
        "frequency": np.ones(len(series), np.int64) if frequency is None else frequency,
        "absent": absent,
        "longest_absent": longest,
    }


def _steps(calendar: Calendar) -> list[str]:
    series, timing = calendar.series, calendar.timing
    assert timing is not None
    if not calendar.is_dated:
        is_even = count_each(series, series.steps() != series.positions()) == 0
        return [
            f"{step:g}" if even else "uneven"
            for step, even in zip(timing.step, is_even, strict=True)
        ]
    words = {Ticks.NONE: "uneven", Ticks.BUSINESS_DAYS: "1 business day"}
    lengths = (calendar.step // np.timedelta64(1, "us")).tolist()
    return [
        words.get(kind) or str(Span(length, int(step) * (kind == Ticks.MONTHS)))
        for kind, length, step in zip(calendar.ticks.tolist(), lengths, timing.step, strict=True)
    ]

"""The steps of dated series, which a model keeps: at another rate, every shape is another."""

from collections.abc import Collection as Several

import numpy as np

from netf_cli.collection import Ints, Mask
from netf_cli.errors import InputError, option
from netf_cli.io.prepare.gaps import SHORT_RUN
from netf_cli.io.time.calendars import Calendar
from netf_cli.io.time.spans import MONTH, Span, roughly, span_of
from netf_cli.io.time.steps import Ticks

UNEVEN, _ABOUT = "uneven", "about "
_FEWEST_STEPS = 20  # Fewer may be steady by chance.
_STEADY_SHARE, _STEADY_WITHIN = 0.8, 0.55  # Random arrivals have two fifths so near their median.
_SAME_RATE = 1.15


def spacing_of(calendar: Calendar) -> set[str]:
    """The steps of these series: "15min", "about 33ms" or `UNEVEN`. Undated ones have none."""
    if not calendar.is_dated:
        return set()
    lengths = calendar.step // np.timedelta64(1, "us")
    # Any two points are evenly spaced.
    on_grid = (calendar.ticks != Ticks.NONE) & (calendar.series.lengths > 2) & (lengths > 0)
    in_months = calendar.ticks == Ticks.MONTHS
    return {
        *(str(Span(length)) for length in np.unique(lengths[on_grid & ~in_months]).tolist()),
        *(str(Span(one, one // MONTH)) for one in np.unique(lengths[on_grid & in_months]).tolist()),
        *_rough_steps(calendar, lengths, ~on_grid),
    }


def _rough_steps(calendar: Calendar, medians: Ints, chosen: Mask) -> set[str]:
    """A clock that jitters, or whose times were rounded, still has a rate."""
    if not chosen.any():
        return set()
    if calendar.times is None:
        return {UNEVEN}
    steps, starts = np.diff(calendar.times, append=0), calendar.series.offsets[:-1]
    is_near = np.abs(steps - 1) <= _STEADY_WITHIN
    n_near, summed = (
        np.add.reduceat(one, starts, dtype=float) for one in (is_near, steps * is_near)
    )
    least = np.maximum(_STEADY_SHARE * (calendar.series.lengths - 1), _FEWEST_STEPS)
    is_steady = chosen & (n_near >= least) & (medians > 0)
    means = medians[is_steady] * summed[is_steady] / n_near[is_steady]
    found = {f"{_ABOUT}{roughly(mean)}" for mean in np.unique(means).tolist()}
    return found | ({UNEVEN} if (chosen & ~is_steady).any() else set())


def is_even(step: str) -> bool:
    return step != UNEVEN and not step.startswith(_ABOUT)


def shared_step(steps: Several[str]) -> str | None:
    """The one step that all of these are, or are about."""
    if not steps or UNEVEN in steps:
        return None
    ordered = sorted(steps, key=_length)
    middle = next(filter(is_even, ordered), ordered[len(ordered) // 2])
    return middle if all(_agree(middle, one) for one in ordered) else None


def grid_of(step: str) -> str:
    return step.removeprefix(_ABOUT)


def _length(step: str) -> int:
    return span_of(grid_of(step)).microseconds


def _agree(one: str, other: str) -> bool:
    if is_even(one) and is_even(other):
        return one == other
    return 1 / _SAME_RATE <= _length(one) / _length(other) <= _SAME_RATE


def check_spacing(learned: Several[str], found: Several[str]) -> None:
    """A model that learned from one step takes no other."""
    ours = shared_step(learned)
    others = [one for one in found if ours and one != UNEVEN and not _agree(ours, one)]
    if not (ours and others):
        return
    theirs = max(others, key=_length)
    advice, ratio = option("resample", grid_of(ours)), _length(theirs) / _length(ours)
    if ratio < 1:
        advice += f" (and {option('aggregate', 'sum')}, if the values are amounts that add up)"
    else:
        advice += f" and {option('missing', 'interpolate')}"
        advice += f" and {option('max_gap', grid_of(theirs))}" * (ratio > SHORT_RUN + 1)
    raise InputError(
        f"the model learned from series with a step of {ours}, but these have a step of {theirs};"
        f" read them with {advice}"
    )

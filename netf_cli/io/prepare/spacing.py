"""The steps of dated series, which a model keeps: at another rate, every shape is another."""

from collections.abc import Collection as Several

import numpy as np

from netf_cli.errors import InputError, option
from netf_cli.io.prepare.gaps import SHORT_RUN
from netf_cli.io.time.calendars import Calendar
from netf_cli.io.time.spans import MONTH, Span, span_of
from netf_cli.io.time.steps import Ticks

UNEVEN = "uneven"


def spacing_of(calendar: Calendar) -> set[str]:
    """The steps of these series, such as 15min, or `UNEVEN`. Undated ones have none."""
    if not calendar.is_dated:
        return set()
    lengths = calendar.step // np.timedelta64(1, "us")
    # Any two points are evenly spaced.
    is_even = (calendar.ticks != Ticks.NONE) & (calendar.series.lengths > 2) & (lengths > 0)
    in_months = calendar.ticks == Ticks.MONTHS
    return {
        *(str(Span(length)) for length in np.unique(lengths[is_even & ~in_months]).tolist()),
        *(str(Span(one, one // MONTH)) for one in np.unique(lengths[is_even & in_months]).tolist()),
        *[UNEVEN] * (not is_even.all()),
    }


def check_spacing(learned: Several[str], found: Several[str]) -> None:
    """A model that learned from one step takes no other."""
    if len(learned) != 1 or UNEVEN in learned or not (others := {*found} - {*learned, UNEVEN}):
        return
    (ours,), theirs = learned, max(others, key=span_of)
    advice, ratio = option("resample", ours), span_of(theirs)[0] / span_of(ours)[0]
    if ratio < 1:
        advice += f" (and {option('aggregate', 'sum')}, if the values are amounts that add up)"
    else:
        advice += f" and {option('missing', 'interpolate')}"
        advice += f" and {option('max_gap', theirs)}" * (ratio > SHORT_RUN + 1)
    raise InputError(
        f"the model learned from series with a step of {ours}, but these have a step of {theirs};"
        f" read them with {advice}"
    )

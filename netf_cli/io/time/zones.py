"""Times that have been read, put in their zone or on their day."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from netf_cli.collection import Mask
from netf_cli.errors import InputError, option
from netf_cli.io.time.dates import Stamps, read_times, zoned


def in_zone(local: Stamps, owners: NDArray[Any], zone: str) -> Stamps:
    """Local times as zoned ones. Of an hour that a series has twice, the first is summer time."""
    is_first = ~pd.MultiIndex.from_arrays([owners, local]).duplicated()
    try:
        aware = pd.DatetimeIndex(local).tz_localize(zone, ambiguous=is_first)
    except (KeyError, ValueError, OSError) as problem:
        cause = str(problem).split(". ")[0]
        if "nonexistent" in cause:
            skipped = pd.Timestamp(local[skipped_by_clocks(local, zone)][0])
            cause = f"its clocks skip {skipped}; go without it if these times ignore summer time"
        raise InputError(f"{option('time_zone', zone)} does not fit: {cause}") from None
    return read_times(pa.array(aware), None)[0]


def skipped_by_clocks(local: Stamps, zone: str) -> Mask:
    """The times that a zone lacks as summer time starts."""
    with suppress(KeyError, ValueError, OSError):  # `in_zone` reports an unknown zone.
        dates = pd.DatetimeIndex(local)
        return dates.tz_localize(zone, np.ones(len(local), bool), "NaT").isna() & dates.notna()
    return np.zeros(len(local), bool)


def seen_from(zone: str, instants: Stamps) -> Stamps:
    try:
        aware = pd.DatetimeIndex(instants, tz="UTC").tz_convert(zone)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{option('time_zone', zone)} is no zone such as Europe/Berlin") from None
    return read_times(pa.array(aware), None)[0]


def past_midnight(stamps: Stamps, starts: NDArray[Any]) -> Stamps:
    """Times of day that go back only by more than 12 hours, as going on into the next day."""
    elapsed = stamps["instant"]
    steps = np.diff(elapsed, prepend=elapsed[:1])
    steps[starts] = 0
    goes_back = steps < np.timedelta64(0)
    if (steps[goes_back] > np.timedelta64(-12, "h")).any():
        return stamps
    elapsed = elapsed + np.cumsum(goes_back).astype("m8[D]")
    return zoned(elapsed, elapsed, stamps["shown"])

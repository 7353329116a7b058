"""Steps that change a whole series' values: `--transform log,diff,returns,zscore`."""

from dataclasses import replace

import numpy as np

from netf_cli.collection import Collection
from netf_cli.io.prepare.options import Preparing
from netf_cli.io.prepare.points import faults_at, kept
from netf_cli.io.raw import Faults
from netf_cli.io.time.calendars import Calendar
from netf_cli.scaling import standardised


def transformed(series: Collection, name: str, options: Preparing) -> tuple[Collection, Faults]:
    """The series after one step, and those that it does not suit."""
    data = series.data
    if name == "zscore":
        return standardised(series), {}
    if name == "log":
        faults = faults_at(series, data <= 0, "the value at", " is not above 0, so it has no log")
        return replace(series, data=np.log(data)), faults
    before = np.roll(data, 1, axis=1)
    changes = data - before if name == "diff" else data / before - 1
    has_change = series.positions() > 0
    # The change over absent rows would be a spike.
    has_change[Calendar(series, options.grid).absent.after + 1] = False
    faults = {}
    if name == "returns":
        after_zero = has_change & (before == 0)
        faults = faults_at(series, after_zero, "the value at", " follows a 0, so it has no return")
    return kept(replace(series, data=changes), has_change), faults

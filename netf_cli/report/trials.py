"""What the reports on classes and on numbers are told of a trial."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd


class Verdict(NamedTuple):
    answers: pd.DataFrame
    """A row for each series: `predicted`, `unfamiliar`, and how sure."""
    scores: Mapping[str, float]
    """Empty when no label is known."""
    held_out: str
    """A sentence on what the model learned from, and what it predicted."""
    view_weights: Mapping[str, float]

"""Whether labels name classes or measure something."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats

_FEW = 10
_USUAL_MEMBERS = 5


def as_numbers(labels: NDArray[Any]) -> Floats:
    """NaN for a label that is missing, or is no number."""
    return pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float, na_value=np.nan)


def are_measurements(series: Collection) -> bool:
    """Numbers that seldom repeat or have many fractions, and are not simply 1, 2, 3, ..."""
    assert series.labels is not None
    known = series.take(pd.notna(series.labels))
    numbers, groups = as_numbers(np.asarray(known.labels)), known.groups()
    values = np.unique(numbers)
    if len(values) <= 2 or not np.isfinite(numbers).all():
        return False
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return False
    # The windows of a recording repeat its label, which says nothing.
    shared = groups is not None and len(set(zip(groups, numbers, strict=True))) == groups.max() + 1
    members = (groups.max() + 1 if groups is not None and shared else len(numbers)) / len(values)
    if (values != values.round()).any():
        return len(values) > 2 * _FEW or members < 2
    return len(values) > _FEW and members < _USUAL_MEMBERS

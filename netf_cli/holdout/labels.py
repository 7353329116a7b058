"""Whether labels name classes or measure something."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection, Floats

_FEW = 10
_USUAL_MEMBERS = 5


def _as_numbers(labels: NDArray[Any]) -> Floats:
    """NaN for a label that is missing, or is no number."""
    return pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float, na_value=np.nan)


def numeric_labels(series: Collection) -> Floats:
    """NaN where a label is missing. Any other that is no finite number is refused."""
    labels = np.asarray(series.labels)
    numbers = _as_numbers(labels)
    for index in np.flatnonzero(pd.notna(labels) & ~np.isfinite(numbers)).tolist():
        cause = f"its label {str(labels[index])!r} is no finite number; netf classify takes classes"
        raise series.error(cause, index)
    return numbers


def are_measurements(series: Collection) -> bool:
    """Numbers that seldom repeat or have many fractions. Classes 1, 2, 3, ... may be rare."""
    assert series.labels is not None
    known = series.take(pd.notna(series.labels))
    numbers, groups = _as_numbers(np.asarray(known.labels)), known.groups()
    values = np.unique(numbers)
    if len(values) <= 2 or not np.isfinite(numbers).all():
        return False
    # The windows of a recording repeat its label, which says nothing.
    shared = groups is not None and len(set(zip(groups, numbers, strict=True))) == groups.max() + 1
    members = (groups.max() + 1 if groups is not None and shared else len(numbers)) / len(values)
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return len(values) > 2 * _FEW and members < 2
    if (values != values.round()).any():
        return len(values) > 2 * _FEW or members < 2
    return len(values) > _FEW and members < _USUAL_MEMBERS

"""Known labels as text, and counted against the groups that the series were put in."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from netf_cli.collection import Collection, Ints
from netf_cli.report.page import number

LARGEST_TABLE = 30
"""With more rows or columns than this, a page lists the fullest cells in place of the table."""

_BANDS = 4


class CrossTable(NamedTuple):
    rows: list[str]
    columns: Sequence[str]
    counts: Counter[tuple[str, str]]
    row_totals: Counter[str]

    @property
    def fits(self) -> bool:
        return max(len(self.rows), len(self.columns)) <= LARGEST_TABLE


def label_texts(collection: Collection, which: Ints | slice = slice(None)) -> list[str | None]:
    """The labels of the chosen series; None where there is none."""
    if collection.labels is None:
        return [None] * len(collection.ids[which])
    return [None if pd.isna(label) else str(label) for label in collection.labels[which]]


def in_reading_order(names: Iterable[str | None]) -> list[str]:
    """The distinct names, sorted with their numbers by value.

    >>> in_reading_order(["b", "a10", None, "a9", "b"])
    ['a9', 'a10', 'b']
    """

    def key(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name

    return sorted((name for name in set(names) if name is not None), key=key)


def cross_table(
    labels: Sequence[str | None], groups: Ints, names: Sequence[str]
) -> CrossTable | None:
    """Labels in rows against groups in columns; None when no series has a label."""
    pairs = [
        (label, names[group])
        for label, group in zip(labels, groups.tolist(), strict=True)
        if label is not None
    ]
    totals = Counter(label for label, _ in pairs)
    return CrossTable(in_reading_order(totals), names, Counter(pairs), totals) if pairs else None


def bands(values: ArrayLike) -> tuple[Ints, list[str]]:
    """Numbers in up to four equally full ranges, and the ranges' names.

    >>> bands([1, 1, 1, 1, 9])[1]
    ['1', '9']
    """
    numbers = pd.Series(np.asarray(values))
    codes = pd.factorize(numbers.rank(method="min").sub(1) * _BANDS // len(numbers), sort=True)[0]
    ends = numbers.groupby(codes).agg(["min", "max"]).map(number).to_numpy()
    return codes, [" to ".join(dict.fromkeys(pair)) for pair in ends]

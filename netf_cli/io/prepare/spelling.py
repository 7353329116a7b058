"""Labels that differ only in letter case: one word typed in two ways, or two codes."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.errors import option

_WORD_LETTERS = 3
_ALPHABET = 6  # with so many labels in both cases, the case is meant


class Spellings:
    """One spelling for each word, through all the parts of an input.

    `run` and `Run` are one class. `m` and `M` may be, and `AA` and `Aa` may not: those stay.
    """

    def __init__(self, rule: str | None) -> None:
        self._rule = rule
        self._chosen: dict[str, str] = {}
        self._codes: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._changed: dict[str, str] = {}

    def unified(self, series: Collection) -> Collection:
        if self._rule == "keep":
            return series
        labels, point_labels = map(self._respelled, (series.labels, series.point_labels))
        return replace(series, labels=labels, point_labels=point_labels)

    def notes(self) -> Iterator[str]:
        if pairs := [f"{typed!r} for {chosen!r}" for typed, chosen in self._changed.items()]:
            yield f"took the label {', '.join(pairs[:3])}" + " and so on" * (len(pairs) > 3)
        if doubt := self.doubt():
            yield doubt

    def doubt(self) -> str | None:
        """What to ask, if some labels that stayed apart may be one."""
        clashes = [[*typed] for typed in self._codes.values() if len(typed) > 1]
        if not 0 < len(clashes) < _ALPHABET:
            return None
        return (
            f"the labels {' and '.join(map(repr, clashes[0]))} differ only in letter case; choose"
            f" {option('label_case', 'ignore')} for one class, or {option('label_case', 'keep')}"
        )

    def _respelled(self, labels: NDArray[Any] | None) -> NDArray[Any] | None:
        if labels is None or labels.dtype.kind not in "OU":
            return labels
        counts = Counter(labels.tolist())
        changed = {}
        for typed, _ in counts.most_common():
            if not isinstance(typed, str):
                continue
            if self._rule == "ignore" or _is_word(typed):
                if (chosen := self._chosen.setdefault(typed.lower(), typed)) != typed:
                    changed[typed] = chosen
                typed = chosen
            self._codes[typed.lower()][typed] = None
        self._changed |= changed
        if not changed:
            return labels
        chosen_ones = pd.Series(labels).map(changed).to_numpy(object)
        return np.where(pd.isna(chosen_ones), labels, chosen_ones)


def _is_word(label: str) -> bool:
    """Whether it is long enough for a word, and has its capitals where words have them."""
    is_usual = label in (label.lower(), label.upper(), label.capitalize(), label.title())
    return is_usual and len({*filter(str.isalpha, label.lower())}) >= _WORD_LETTERS

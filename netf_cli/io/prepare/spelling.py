"""Labels that differ only in letter case: one word typed in two ways, or two codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.errors import option

_WORD_LETTERS = 3
_ALPHABET = 6  # with so many short labels in both cases, the case is meant
# A digit beside a letter; Latin letters without a vowel; a genotype's pairs.
_CODE = re.compile(r"[^\W\d_]\d|\d[^\W\d_]|^[^aeiouy\x80-\U0010ffff]*$|^(?:(\w)\1\W*)+$")


class Spellings:
    """One spelling for each word, through all the parts of an input.

    `run` and `Run` are one class. `m` and `M` may be, and `AA` and `Aa` may not: those stay.
    """

    def __init__(self, rule: str | None, known: Iterable[Any] = ()) -> None:
        """The `known` labels are another input's: they stay, and their spelling comes first."""
        self._rule = rule
        self._known = dict.fromkeys(label for label in known if isinstance(label, str))
        self._chosen = {label.casefold(): label for label in self._known}
        self._typed: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._changed: dict[str, str] = {}
        for label in self._known:
            self._typed[label.casefold()][label] = None
        self._known_words, self._stayed = {*self._typed}, {*self._known}

    def unified(self, series: Collection, are_exact: bool = False) -> Collection:
        """Labels that `are_exact` are compared with the known ones only, unless a rule is given."""
        are_exact = are_exact and not self._rule
        if self._rule == "keep" or (are_exact and not self._known):
            return series
        labels, point_labels = (
            self._respelled(one, are_exact) for one in (series.labels, series.point_labels)
        )
        return replace(series, labels=labels, point_labels=point_labels)

    def notes(self) -> Iterator[str]:
        if pairs := [f"{typed!r} as {chosen!r}" for typed, chosen in self._changed.items()]:
            yield f"read {', '.join(pairs[:3])}" + " and so on" * (len(pairs) > 3)
        if doubt := self.doubt():
            yield doubt

    def doubt(self) -> str | None:
        """What to ask, if some labels that stayed apart may be one."""
        kept = ([one for one in all_ if one in self._stayed] for all_ in self._typed.values())
        clashes = [typed for typed in kept if len(typed) > 1]
        longer = [typed for typed in clashes if len(typed[0]) >= _WORD_LETTERS]
        if len(clashes) - len(longer) >= _ALPHABET:
            clashes = longer
        if not (new := [typed for typed in clashes if typed[-1] not in self._known]):
            return None
        return (
            f"the labels {' and '.join(map(repr, new[0]))} differ only in letter case; choose"
            f" {option('label_case', 'ignore')} for one class, or {option('label_case', 'keep')}"
        )

    def _respelled(self, labels: NDArray[Any] | None, are_exact: bool) -> NDArray[Any] | None:
        if labels is None or labels.dtype.kind not in "OU":
            return labels
        new = [
            typed
            for typed, _ in Counter(labels.tolist()).most_common()
            if isinstance(typed, str) and typed not in self._known
            if not are_exact or typed.casefold() in self._known_words
        ]
        for typed in new:
            self._typed[typed.casefold()][typed] = None
        changed = {}
        for typed in new:
            chosen = self._chosen.setdefault(typed.casefold(), typed)
            if chosen != typed and self._are_one([*self._typed[typed.casefold()]]):
                changed[typed] = chosen
        self._changed |= changed
        self._stayed |= {*new} - {*changed}
        if not changed:
            return labels
        chosen_ones = pd.Series(labels).map(changed).to_numpy(object)
        return np.where(pd.isna(chosen_ones), labels, chosen_ones)

    def _are_one(self, spellings: list[str]) -> bool:
        known_apart = sum(one in self._known for one in spellings) > 1
        return self._rule == "ignore" or (not known_apart and _are_one_word(spellings))


def _are_one_word(spellings: list[str]) -> bool:
    """Whether the letters look like a word's, and every spelling has its capitals as words do."""
    small = min(map(str.lower, spellings), key=len)  # `STRASSE` has lost its `ß`.
    usual = {small, small.capitalize(), small.title()}
    if small in spellings:  # Without that, `KRAS` and `Kras` are as likely two symbols.
        usual.add(small.upper())
    return (
        usual.issuperset(spellings)
        and len({*filter(str.isalpha, small)}) >= _WORD_LETTERS
        and not (_CODE.search(small) or small in ascii_lowercase)
    )

"""Which labelled series belong together, where no option says so.

Readers only offer candidates, in `Collection.candidates`. The names of the series give more, and
`grouped` judges them all by the same rules.
"""

from collections.abc import Iterator
from dataclasses import replace
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.errors import InputError, option
from netf_cli.io.prepare.labels import guessed_rule
from netf_cli.io.table import columns

SPLITS = "train|training|test|testing|val|valid|validation"
_FEWEST_LEVELS = 5  # Fewer names, each with a number of its own, are the doses of a trial.
_LAST_PART = r"[^\pL\pM\d]*(\d{4}-\d\d-\d\d|\d+\.\d+|\d+|[\pL\pM]+)?[^\pL\pM\d]*$"


class Clue(IntEnum):
    """Why something may be the group, the strongest reason first."""

    STATED = auto()  # an array `groups`
    PERSON = auto()  # a column or array `patient`
    REPLICATE = auto()  # an id that several rows share
    ID_PART = auto()  # `cow` of `cow, trial`
    FOLDER = auto()  # `ann` in `walk/ann/3`
    NUMBERED = auto()  # `S01` in `S01_walk`
    TOP_FOLDER = auto()  # `ann` in `ann/3`
    STEM = auto()  # `ann` in `ann_3`
    MACHINE = auto()  # a column or array `machine`


_COLUMNS = {Clue.STATED, Clue.PERSON, Clue.REPLICATE, Clue.ID_PART, Clue.MACHINE}
_GUESSES = {Clue.ID_PART, Clue.FOLDER, Clue.TOP_FOLDER, Clue.STEM}
"""No word says that these are people or machines, so the labels must bear them out."""


class _Candidate(NamedTuple):
    clue: Clue
    name: str
    values: NDArray[Any]
    """(series,), None where it is not known."""


class Doubt(InputError):
    """Two columns may be the group."""


def clue_in(name: str, otherwise: Clue | None = None) -> Clue | None:
    """What the name of a column or an array says."""
    if columns.is_subject(name):
        return Clue.MACHINE if columns.key(name).startswith("machine") else Clue.PERSON
    return otherwise


def grouped(
    series: Collection, rule: str | None, *, by_name: bool = True, are_paths: bool = False
) -> tuple[Collection, tuple[str, ...]]:
    """Labelled series with their groups, and notes on these. `rule` is that of `window_label`."""
    ids = series.windows.series if series.windows else series.ids
    offered = [
        _Candidate(clue, name, one) for (clue, name), one in (series.candidates or {}).items()
    ]
    named = list(_in_names(ids, are_paths)) if by_name and ids.dtype.kind in "OU" else []
    series = replace(series, group=None, candidates=None)
    if not offered and not named:
        return series, ()
    recordings = pd.factorize(ids)[0] if series.windows else np.arange(len(series))
    shared = [one for one in (*offered, *named) if _is_shared(one.values, recordings)]
    shared.sort(key=lambda one: one.clue)
    labels = np.asarray(series.labels)
    if not (fitting := [one for one in shared if _fits(one, labels, rule)]):
        return series, ()
    best = _best(fitting, shared)
    first, second = map(str, pd.Series(best.values).dropna().unique()[:2])
    notes = [f"the {best.name} tell groups, such as {first!r} and {second!r}"]
    if best.clue in _COLUMNS:
        notes = [f"the rows of one {best.name!r} are a group"]
    counts = _pairs(best.values, labels).label.value_counts()
    if rule == "commonest" and len(lone := counts.index[counts == 1]):
        notes += [f"the class {str(lone[0])!r} has only one group, so a test must miss it"]
    return replace(series, group=best.values), tuple(notes)


def _is_shared(values: NDArray[Any], recordings: NDArray[Any]) -> bool:
    return 1 < pd.Series(values).nunique() < len(np.unique(recordings[pd.notna(values)]))


def _pairs(values: NDArray[Any], labels: NDArray[Any]) -> pd.DataFrame:
    return pd.DataFrame({"group": values, "label": labels}).dropna().drop_duplicates()


def _fits(candidate: _Candidate, labels: NDArray[Any], rule: str | None) -> bool:
    """Whether a model can be tested on groups that it has not seen."""
    clue, pairs = candidate.clue, _pairs(candidate.values, labels)
    if pairs.empty or (clue in (Clue.ID_PART, Clue.STEM) and not pairs.group.is_unique):
        return False  # Any part of a name sorts the series. It leaks if it gives the label away.
    if _are_quantities(pairs.label, rule, clue):
        return clue not in (Clue.TOP_FOLDER, Clue.STEM) or pairs.group.nunique() >= _FEWEST_LEVELS
    # Where no class has two groups, they are the classes under other names.
    n_learned = (pairs.label.value_counts() > 1).sum()
    return bool(n_learned > (pd.Series(labels).nunique() / 2 if clue in _GUESSES else 0))


def _are_quantities(labels: pd.Series, rule: str | None, clue: Clue) -> bool:
    if rule in ("mean", "commonest") or guessed_rule(labels.to_numpy()) == "mean":
        return rule != "commonest"
    # Classes are counted from 0 or 1. Names alone are too weak a clue to rely on that.
    numbers = np.sort(pd.to_numeric(pd.Series(labels.unique()), errors="coerce").to_numpy(float))
    are_counted = len(numbers) <= 2 or (numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())
    return bool(clue in _COLUMNS and np.isfinite(numbers).all() and not are_counted)


def _best(fitting: list[_Candidate], shared: list[_Candidate]) -> _Candidate:
    """That of the strongest clue. Of equal columns, the one that keeps the others' groups whole."""
    first = fitting[0]
    equals = [one for one in fitting if one.clue == first.clue] if first.clue in _COLUMNS else []
    equals = equals or [first]
    machines = [one for one in fitting if one.clue == Clue.MACHINE and first.clue in _GUESSES]
    # Of `listener, stimulus`, the second fixes the label, and yet the first is the person.
    parts = [one for one in shared if one.clue == first.clue == Clue.ID_PART]
    fitted = {one.name for one in equals}
    others = [one for one in parts if one.name not in fitted and not columns.is_repeat(one.name)]
    rivals = [*equals, *(one for one in others if not _holds(one, first))]
    for one in sorted((*machines, *equals), key=lambda one: (-one.clue, one.name)):
        if all(_holds(one, other) for other in rivals):
            return one
    names = sorted(one.name for one in rivals)
    advice = " or ".join(option("group_column", name) for name in (*names, columns.NONE))
    raise Doubt(
        f"the series of one {' or of one '.join(map(repr, names))} may belong together, and a test"
        f" can keep only one kind of group whole; choose with {advice}"
    )


def _holds(outer: _Candidate, inner: _Candidate) -> bool:
    return _pairs(inner.values, outer.values).group.is_unique


def _in_names(ids: NDArray[Any], are_paths: bool) -> Iterator[_Candidate]:
    """Within a clue, the likeliest comes first."""
    codes, distinct = pd.factorize(ids)
    split = rf"(?i)(^|[^\pL])(?:{SPLITS})(?:/|([^\pL]|$))"
    names = pc.replace_substring_regex(pa.array(distinct.astype(str)), split, r"\1\2")

    def candidate(clue: Clue, found: pa.Array) -> _Candidate:
        return _Candidate(clue, "names", found.to_numpy(zero_copy_only=False)[codes])

    patterns = [(Clue.NUMBERED, pattern) for pattern in columns.NUMBERED_SUBJECTS]
    for clue, pattern in patterns + [(Clue.TOP_FOLDER, "^(?P<folder>[^/]+)/")] * are_paths:
        if not (found := pc.extract_regex(names, pattern)).null_count:
            yield candidate(clue, found.field(0))
    stems = [names]  # without the last word or number, without the last two, and so on
    while len(stems[-1].unique()) > 1:
        stems.append(pc.replace_substring_regex(stems[-1], _LAST_PART, "", max_replacements=1))
    for found in reversed(stems[1:-1]):
        counts = found.value_counts().field("counts").to_numpy()
        if 2 * np.sum(counts == 1) < len(found):  # A few of many random names agree by chance.
            yield candidate(Clue.STEM, found)

"""Which feature sets are asked for, the parts of a table that they fill, and the columns' names."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from netf_cli.collection import Collection, Floats
from netf_cli.errors import InputError
from netf_cli.features import SETS
from netf_cli.features.feature_set import FeatureSet, FeatureSettings
from netf_cli.settings import Setting, values_of

States = Mapping[tuple[str, int | None], Any]
"""What each set that has a `fit` step learned, by the set's name and the channel's number."""


@dataclass(frozen=True)
class Part:
    """One feature set on one channel, or on all: a step of the pipeline."""

    name: str
    channel: int | None
    settings: dict[str, Any]
    state: Any
    version: str

    @classmethod
    def of(
        cls, name: str, channel: int | None, given: Mapping[str, Any], state: Any = None
    ) -> "Part":
        return cls(name, channel, values_of(SETS[name].settings, given), state, SETS[name].version)

    @property
    def set(self) -> FeatureSet:
        return SETS[self.name]

    def __call__(self, series: Collection) -> Floats:
        if self.set.fit:
            return self.set.compute(self.seen(series), self.state)
        return self.set.compute(self.seen(series), **self.settings)

    def seen(self, series: Collection) -> Collection:
        if (row := self.channel) is None:
            return series
        return replace(series, data=series.data[row : row + 1], channels=(series.channels[row],))


def parts_of(
    sets: str | Sequence[str], n_channels: int, settings: FeatureSettings, states: States
) -> list[Part]:
    """In the order of the table's columns."""
    places = _places(set_names(sets), n_channels)
    return [Part.of(*place, vars(settings), states.get(place)) for place in places]


def fit_states(series: Collection, sets: str | Sequence[str], settings: FeatureSettings) -> States:
    """Empty unless a set has a `fit` step."""
    return {
        (part.name, part.channel): part.set.fit(part.seen(series), settings.seed, **part.settings)
        for part in parts_of(sets, len(series.channels), settings, {})
        if part.set.fit
    }


def set_names(sets: str | Sequence[str]) -> tuple[str, ...]:
    """The checked names in `"a,b"` or in a sequence, less any set that another one contains.

    >>> set_names("tsfeatures, wnvg, netf")
    ('tsfeatures', 'netf')
    """
    listed = sets if isinstance(sets, Iterable) and not isinstance(sets, str) else [sets]
    names = dict.fromkeys(name.strip() for item in listed for name in str(item).split(","))
    names.pop("", None)
    if not names:
        raise InputError(f"no feature set is named; choose from {', '.join(SETS)}")
    return tuple(name for name in names if SETS[name].part_of not in names)


def settings_of(sets: str | Sequence[str]) -> list[Setting]:
    return list(dict.fromkeys(one for name in set_names(sets) for one in SETS[name].settings))


def meanings(sets: str | Sequence[str], channels: Sequence[str] = ("value",)) -> dict[str, str]:
    """Each column of the feature table, in order, and what it measures in plain words.

    A name that two sets use gets its set's name in front, and any name its channel's if there are
    several.

    >>> list(meanings("qg", ["x", "y"]))[4:6]
    ['x_qg_modularity', 'y_qg_degree']
    """
    names = set_names(sets)
    uses = Counter(column for name in names for column in SETS[name].columns)
    words = {}
    for name, row in _places(names, len(channels)):
        alone = row is None or len(channels) == 1
        prefix, topic = ("", "") if alone else (f"{channels[row or 0]}_", f"{channels[row or 0]}: ")
        for column, meaning in SETS[name].columns.items():
            words[prefix + f"{name}_" * (uses[column] > 1) + column] = topic + meaning
    return words


def _places(names: Sequence[str], n_channels: int) -> list[tuple[str, int | None]]:
    """Each channel with its sets, and then the sets that see the channels together."""
    rows = [*range(n_channels), None]
    return [(name, row) for row in rows for name in names if SETS[name].together == (row is None)]

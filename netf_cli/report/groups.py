"""What the cluster and class reports have in common: series sorted into named groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.io.time.clock import written
from netf_cli.report import series_map, sketches, traits
from netf_cli.report.tallies import label_texts
from netf_cli.report.timeline import timelines

GROUPS_SHOWN = 100

_SERIES_DRAWN = 400  # in the charts of all groups together; likewise the ids listed
_IDS_LISTED = 5_000
_THUMBNAILS = 6
_LEAST_SURE = 12
_LABELS_NAMED = 3


class Card(NamedTuple):
    """One group, as its part of the page shows it."""

    group: int
    name: str
    size: int
    typical: sketches.Thumbnail
    period: list[str]
    charts: list[sketches.Chart]
    thumbnails: list[sketches.Thumbnail]
    traits: list[traits.Trait]
    labels: dict[str, int]
    confidence: float | None
    ids: list[str]
    place: Floats


class Exhibit(NamedTuple):
    """One series that deserves a look."""

    thumbnail: sketches.Thumbnail
    group: int
    label: str | None
    confidence: float | None


@dataclass(frozen=True, eq=False)
class Grouping:
    collection: Collection
    groups: Ints
    """(series,), an index into `names`."""
    names: Sequence[str]
    points: Floats
    """(series, coordinates): where the series lie, for the map and for what counts as typical."""
    confidence: Floats | None

    def context(self, features: pd.DataFrame, meanings: Mapping[str, str]) -> dict[str, Any]:
        """What `groups.html` needs, but for the title, the settings and the views' weights."""
        points = self.points / (np.abs(self.points).max(initial=0.0) or 1.0)
        layout = series_map.series_map(points)
        sizes = np.bincount(self.groups)
        largest = np.argsort(-sizes, kind="stable")[:GROUPS_SHOWN]
        shown = np.sort(largest[sizes[largest] > 0])
        found = traits.traits_by_group(features, meanings, self.groups, shown)
        return {
            "collection": self.collection,
            "groups": self.groups,
            "names": self.names,
            "confidence": self.confidence,
            "n_groups": np.count_nonzero(sizes),
            "cards": [
                self._card(group, points, layout.places, its_traits, len(shown))
                for group, its_traits in zip(shown, found, strict=True)
            ],
            "map": layout,
            "sureness": self._sureness(),
            "series_map": series_map,
            "timelines": self.collection.windows
            and timelines(self.collection, self.groups, self.names),
            "traits_sample": traits.SAMPLE_SIZE,
        }

    def exhibits(self, indices: Ints) -> list[Exhibit]:
        labels = label_texts(self.collection, indices)
        return [
            Exhibit(
                sketches.thumbnail(self.collection, index),
                self.groups[index],
                label,
                None if self.confidence is None else self.confidence[index],
            )
            for index, label in zip(indices, labels, strict=True)
        ]

    def _card(
        self, group: int, points: Floats, places: Ints, found: list[traits.Trait], n_cards: int
    ) -> Card:
        members = np.flatnonzero(self.groups == group)
        remoteness = np.linalg.norm(points[members] - points[members].mean(axis=0), axis=1)
        members = members[np.argsort(remoteness, kind="stable")]
        typical, others = members[0], members[1:]
        behind = _evenly(others, min(24, _SERIES_DRAWN // n_cards))
        labels = pd.Series(label_texts(self.collection, members)).value_counts()
        return Card(
            group=group,
            name=self.names[group],
            size=len(members),
            typical=sketches.thumbnail(self.collection, typical),
            period=_period(self.collection, typical),
            charts=sketches.charts(self.collection, typical, behind),
            thumbnails=[
                sketches.thumbnail(self.collection, other) for other in _evenly(others, _THUMBNAILS)
            ],
            traits=found,
            labels=labels.head(_LABELS_NAMED).to_dict(),
            confidence=None if self.confidence is None else self.confidence[members].mean(),
            ids=[str(name) for name in self.collection.ids[members[: _IDS_LISTED // n_cards]]],
            place=np.median(places[members], axis=0),
        )

    def _sureness(self) -> dict[str, Any] | None:
        if self.confidence is None:
            return None
        tenths = np.bincount(np.minimum(self.confidence * 10, 9).astype(int), minlength=10)
        doubtful = np.argsort(self.confidence, kind="stable")[:_LEAST_SURE]
        return {
            "histogram": {f"{10 * i}–{10 * i + 10}%": count for i, count in enumerate(tenths)},
            "median": np.median(self.confidence),
            "least": self.exhibits(doubtful[self.confidence[doubtful] < 1]),
        }


def _period(collection: Collection, index: int) -> list[str]:
    """A series' first and last time as the user gave them; nothing if there were none."""
    if collection.stamps is None:
        return []
    ends = collection.stamps[[collection.offsets[index], collection.offsets[index + 1] - 1]]
    return written(ends).tolist()


def _evenly(members: Ints, count: int) -> Ints:
    """Up to `count` of the members, from the first to the last."""
    return members[np.linspace(0, len(members) - 1, min(count, len(members))).round().astype(int)]

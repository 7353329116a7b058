"""The features that set a group of series apart from all the others.

Features are compared by rank, so units and outliers do not matter. Strength is how often
a member's value is beyond a non-member's, ties counting half: the area under the ROC curve.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from netf_cli.collection import Ints
from netf_cli.compare.rank_tests import SAME_NEWS, centred_ranks, varying

SAMPLE_SIZE = 10_000
"""With more series, each group is thinned in proportion, though never below `_ALWAYS_KEPT`."""

_ALWAYS_KEPT = 30
_TRAITS_SHOWN = 3
_LEAST_STRENGTH = 0.65


class Trait(NamedTuple):
    name: str
    meaning: str
    higher: bool
    strength: float
    inside: float
    """The members' median."""
    outside: float
    quartiles: tuple[float, float]
    """Where the middle half of the members lie among all series, from 0 to 1."""


def traits_by_group(
    features: pd.DataFrame, meanings: Mapping[str, str], groups: Ints, shown: Ints
) -> list[list[Trait]]:
    """The strongest traits of each group in `shown`. `groups` numbers each series' group from 0."""
    rows = _thinned(groups)
    features, groups = features.iloc[rows], groups[rows]
    names, table = varying(features)
    centred, known = centred_ranks(table).T, ~np.isnan(table).T
    counts = known.sum(axis=0)
    directions = centred / np.linalg.norm(centred, axis=0)

    def traits(member: np.ndarray) -> list[Trait]:
        members = known[member].sum(axis=0)
        lead = centred[member].sum(axis=0) / np.maximum(members * (counts - members), 1)
        chosen: list[int] = []
        for column in np.argsort(-np.abs(lead), kind="stable"):
            if len(chosen) == _TRAITS_SHOWN or 0.5 + abs(lead[column]) < _LEAST_STRENGTH:
                break
            if (np.abs(directions[:, column] @ directions[:, chosen]) < SAME_NEWS).all():
                chosen.append(column)
        return [trait(member, column, lead[column]) for column in chosen]

    def trait(member: np.ndarray, column: int, lead: float) -> Trait:
        name = names[column]
        halves = features[name] / 2  # a median adds two values, which could overflow
        places = centred[member & known[:, column], column] / counts[column] + 0.5
        return Trait(
            name=name,
            meaning=meanings.get(name, name),
            higher=lead > 0,
            strength=0.5 + abs(lead),
            inside=2 * halves[member].median(),
            outside=2 * halves[~member].median(),
            quartiles=tuple(np.quantile(places, [0.25, 0.75])),
        )

    return [traits(groups == group) for group in shown]


def _thinned(groups: Ints) -> Ints:
    chances = np.maximum(SAMPLE_SIZE / len(groups), _ALWAYS_KEPT / np.bincount(groups)[groups])
    return np.flatnonzero(np.random.default_rng(0).random(len(groups)) < chances)

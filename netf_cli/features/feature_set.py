"""What a feature set is, and the settings that reach it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from netf_cli.collection import Floats
from netf_cli.settings import Setting

ZSCORE = Setting("zscore", bool, False, "Give each series mean 0 and variance 1 first.")


class FeatureSettings(SimpleNamespace):
    """The settings that a caller gave, by key. Each set takes those that it declares."""

    seed: int = 0


@dataclass(frozen=True)
class FeatureSet:
    """Features of one series at a time."""

    columns: Mapping[str, str]
    """Each column's name, and what it measures in a few plain words."""
    compute: Callable[..., Floats]
    """(series, **settings) -> (series, columns), NaN where undefined. After `fit`, the call is
    (series, state)."""
    settings: tuple[Setting, ...] = ()
    fit: Callable[..., Any] | None = None
    """(series, seed, **settings) -> state, for a set that learns from the series."""
    together: bool = False
    """Whether it sees all channels at once. Otherwise it gets each alone, with columns for each."""
    keeps_unit: bool = False
    """Whether values are in the series' own unit, where one outlier would flatten all the rest."""
    readable: bool = True
    """Whether `netf compare` takes it by default: few columns, with meanings of their own."""
    part_of: str = ""
    """A set that has all of these columns, and more."""
    version: str = ""
    """That of an outside library whose releases may change the values, and so outdate the cache."""
    view: Callable[..., Any] | None = None
    """(series, seed, smooth, reach) -> what the default estimators take in place of the set at its
    default settings: a callable with a `width`, from series to the columns of all channels."""

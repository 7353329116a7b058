"""What a user can say about how to prepare the series that were read."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from netf_cli.errors import InputError, option, unknown_name
from netf_cli.io.time.spans import Span, span_of
from netf_cli.settings import Setting, Settings, declared

TRANSFORMS = ("log", "diff", "returns", "zscore")
POINTS = "points"
"""After a window's count, it says that points are meant even where they make whole days."""


def _length(least: int, value: int | str) -> int | str:
    """A count of points as a number; a length of time, or a count with `POINTS`, as it is."""
    if isinstance(value, str) and not re.fullmatch(rf"[+-]?\d+( ?{POINTS})?", value):
        span_of(value)
        return value
    count = int(str(value).removesuffix(POINTS))
    if not least <= count < Setting.below:
        bound = f"at least {least}" if count < least else f"less than {Setting.below:,}"
        raise ValueError(f"input should be {bound}")
    return f"{count}{POINTS}" if str(value).endswith(POINTS) else count


def _width(value: float | str) -> float | str:
    if isinstance(value, str) and not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)", value):
        span_of(value)
        return value
    if not 0 < (number := float(value)) < 2**53:
        raise ValueError("input should be above 0, and less than 2**53")
    return int(number) if number.is_integer() else number


def _transforms(texts: tuple[str, ...]) -> tuple[str, ...]:
    names = tuple(name.strip() for text in texts for name in text.split(","))
    for name in set(names) - set(TRANSFORMS):
        raise unknown_name("transform", name, TRANSFORMS)
    return names


def _declared_length(help: str, least: int) -> Any:
    return declared(None, help, tidy=partial(_length, least), metavar="N|TIME")


def extent(value: int | str) -> int | Span:
    """What a checked length means: a count of points, or a span of time."""
    if isinstance(value, str) and not value.endswith(POINTS):
        return span_of(value)
    return int(str(value).removesuffix(POINTS))


@dataclass(frozen=True)
class Preparing(Settings):
    """Each field is an option of the commands, and a keyword of `netf.read`.

    They stand in the order in which they are applied.
    """

    duplicates: Literal["mean", "first", "last", "keep"] | None = declared(
        None, "What to do with repeated times; keep takes the rows as they come, without times."
    )
    resample: int | float | str | None = declared(
        None,
        "Make one point of each stretch of this length, such as 1h.",
        tidy=_width,
        metavar="TIME",
    )
    aggregate: Literal["mean", "sum", "min", "max", "last"] | None = declared(
        None, "What a resampled point is of its stretch; else the mean."
    )
    missing: Literal["drop", "interpolate"] | None = declared(
        None, "What to do with gaps inside a series."
    )
    max_gap: int | str | None = _declared_length(
        "The longest gap to fill; else 3 absent rows, or an eighth of a window up to 3h.", 0
    )
    transform: tuple[str, ...] = declared(
        (),
        f"Steps to apply to each series, in order, joined by commas: {', '.join(TRANSFORMS)}.",
        tidy=_transforms,
        metavar="NAMES",
    )
    window: int | str | None = _declared_length(
        "Cut each series into windows of this many points, or by the calendar, such as 1D.", 2
    )
    step: int | str | None = _declared_length(
        "From one window's start to the next; else the window.", 1
    )
    window_label: Literal["commonest", "mean", "last"] | None = declared(
        None,
        "A window's label, if its points' labels differ; else the commonest class or the mean.",
    )
    frequency: int | None = declared(
        None, "Points per seasonal cycle; else from the dates.", least=1
    )
    skip_bad: bool = declared(False, "Go on past bad series, and list them.")

    spacing: tuple[str, ...] = ()
    """The steps of the series that a model learned from, which these must share."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for key, needed in (("step", "window"), ("aggregate", "resample")):
            if getattr(self, key) and not getattr(self, needed):
                raise InputError(f"{option(key)} needs {option(needed)}")
        if self.window and self.step:
            window, step = extent(self.window), extent(self.step)
            both = f"{option('window', self.window)} and {option('step', self.step)}"
            if type(window) is not type(step):
                raise InputError(f"{both} must both count points, or both be times")
            if (
                isinstance(window, Span)
                and isinstance(step, Span)
                and window.months > 0 == step.months
            ):
                raise InputError(f"{both} do not fit: windows of months move by months")
        if self.duplicates == "keep" and self.needs_dates:
            raise InputError(
                f"{option('duplicates', 'keep')} drops the times, which {self.needs_dates} needs"
            )

    @property
    def grid(self) -> Span | None:
        """The step that dated series are resampled to."""
        return span_of(self.resample) if isinstance(self.resample, str) else None

    @property
    def reads_meter(self) -> bool:
        """Whether points are the changes between the last readings of stretches of time."""
        return bool(self.grid) and self.aggregate == "last" and "diff" in self.transform

    @property
    def period(self) -> Span | None:
        """The length of windows by the calendar."""
        window = self.window and extent(self.window)
        return window if isinstance(window, Span) else None

    @property
    def needs_dates(self) -> str:
        """The option that counts in time, if any, for a message."""
        if self.grid:
            return option("resample", self.resample)
        return option("window", self.window) if self.period else ""

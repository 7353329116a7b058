"""What was understood of a table: each column's role, and the layout."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from netf_cli.io.groups import Clue
from netf_cli.io.table.sample import Sample
from netf_cli.io.table.times import WHOLE, Parts
from netf_cli.io.time.dates import evident_order

ATTRIBUTE, COUNTER, EMPTY, TEXT, UNCHOSEN = (
    "attribute",
    "row counter",
    "empty",
    "text",
    "not chosen",
)


@dataclass
class Plan:
    """Columns by position. All start as values, and leave those as they get other roles."""

    values: list[int]
    ids: list[int] = field(default_factory=list)
    time: Parts = field(default_factory=dict)
    label: int | None = None
    group: int | None = None
    """The label and the group may also be among the ids."""
    candidates: dict[int, Clue] = field(default_factory=dict)
    """The columns that may be the group, where no option names one."""
    frequency: int | None = None
    kind: int | None = None
    """In a long table with one column of values, the channel that each row belongs to."""
    index: int | None = None
    """What pandas or R wrote before each row."""
    aside: dict[int, str] = field(default_factory=dict)
    """Why a column is no value. It is left out, unless it has one of the roles above."""
    layout: str = ""
    replicates: bool = False
    """Whether rows that are a series each share ids, and so are numbered within them."""

    @property
    def texts(self) -> list[int]:
        """The columns of text that have no role yet."""
        return [one for one, why in self.aside.items() if why == TEXT and one not in self.ids]

    @property
    def used(self) -> list[int]:
        single = [self.label, self.group, self.frequency, self.kind, *self.candidates]
        given = (one for one in single if one is not None)
        return sorted({*self.values, *self.ids, *self.time.values(), *given})

    def set_aside(self, chosen: Iterable[int | None], why: str = ATTRIBUTE) -> None:
        found = {one: why for one in chosen if one is not None}
        self.aside |= found
        self.values = [one for one in self.values if one not in found]

    def identify(self, ids: Iterable[int]) -> None:
        self.ids = list(ids)
        self.values = [one for one in self.values if one not in self.ids]


def described(sample: Sample, plan: Plan) -> tuple[tuple[str, str], ...]:
    """Each column's name, and its role in words."""
    are_channels = plan.layout != "columns" and len(plan.values) > 1
    value = "point" if plan.layout == "rows" else "value (a channel)" if are_channels else "value"
    given: list[tuple[int | None, str]] = [(one, "id") for one in plan.ids]
    for part, column in plan.time.items():
        given.append((column, "time" if part == WHOLE else f"part of the time ({part})"))
    given += [(plan.label, "label"), (plan.group, "group"), (plan.frequency, "frequency")]
    given += [(one, "perhaps the group") for one in plan.candidates if one not in plan.ids]
    given += [(plan.kind, "names the channel"), *((one, value) for one in plan.values)]
    words: dict[int | None, str] = {}
    for one, role in given:
        words[one] = f"{words[one]} and {role}" if one in words else role
    return tuple(
        (name, words.get(one) or f"left out ({plan.aside.get(one, ATTRIBUTE)})")
        for one, name in enumerate(sample.names)
    )


def pinned(sample: Sample, plan: Plan) -> dict[str, Any]:
    """The options that give another table's columns these roles.

    A wide table names its series or its points in the header. Only the points' names carry over.
    """
    is_wide = plan.layout in ("columns", "rows") and not sample.options.value_columns
    has_points = is_wide and plan.layout == "rows" and sample.table.has_header
    time = [*plan.time.values()]
    label = None if plan.label is None else sample.handle(plan.label)
    is_nameless = (
        is_wide and not sample.table.has_header and plan.label in (0, len(sample.names) - 1)
    )
    options = {
        "pinned": True,
        "layout": None if plan.layout == "lists" else plan.layout,
        "id_column": [sample.handle(one) for one in plan.ids if one != plan.index],
        "time_column": [*map(sample.handle, time)],
        "value_columns": [] if is_wide else [*map(sample.handle, plan.values)],
        "label_column": label if sample.options.label_column or not is_nameless else None,
        "labelled_width": len(sample.names) if label and is_nameless else 0,
        "group_column": None if plan.group is None else sample.handle(plan.group),
        "point_names": [sample.names[one] for one in plan.values if has_points],
        "date_order": evident_order(sample.head[time[0]]) if time else None,
    }
    return {key: value for key, value in options.items() if value}

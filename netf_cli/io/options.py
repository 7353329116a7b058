"""What a user can say about how to read the input. Each field is an option of the commands."""

from dataclasses import dataclass, replace
from typing import Literal

from netf_cli.io.prepare.options import Preparing
from netf_cli.settings import declared


@dataclass(frozen=True)
class ReadOptions(Preparing):
    """What is left as None is understood from the data.

    A column is chosen by its name, in any letter case, or by its number from 1.
    """

    layout: Literal["long", "columns", "rows", "channels"] | None = declared(
        None, "One point a row; one series a column or row; or one channel a column."
    )
    header: bool | None = declared(None, "Whether the first row holds names.")
    header_row: int | None = declared(
        None, "Row of the names, from 1; with --no-header, the first row of data.", least=1
    )
    id_column: tuple[str, ...] | None = declared(
        None,
        "Column that names the series; repeat for more. Columns go by name, or by number from 1.",
    )
    time_column: tuple[str, ...] | None = declared(
        None, "Column of times; repeat for a time in several, such as year and month."
    )
    label_column: str | None = declared(None, "Column of labels or targets; none ignores them.")
    label_case: Literal["keep", "ignore"] | None = declared(
        None, "Whether labels that differ only in letter case stay apart; else words are one."
    )
    group_column: str | None = declared(
        None, "Column that tells which series belong together, such as a person or a machine."
    )
    value_columns: tuple[str, ...] = declared((), "Column of values; repeat for more.")
    missing_marks: tuple[str, ...] = declared(
        (), "Text or number that stands for a missing value; repeat for more.", metavar="MARK"
    )
    flagged: Literal["keep", "missing"] | None = declared(
        None, "Read a flagged number, such as 79.7 p or <1, as its number or as missing."
    )
    date_order: Literal["dmy", "mdy"] | None = declared(
        None, "Whether 01/02/2020 has its day or month first."
    )
    time_zone: str | None = declared(None, "Zone of local times that cross a clock change.")
    decimal: Literal[".", ","] | None = declared(None, "Decimal mark.")
    separator: Literal[",", ";", "|", "tab", "space", "none"] | None = declared(
        None, "What parts the fields of a text table.", metavar="MARK"
    )
    encoding: str | None = declared(None, "Text encoding, if neither UTF-8 nor Windows-1252.")
    sheet: str | None = declared(None, "Sheet of a workbook.")

    pinned: bool = False
    """The columns were named after another table, and this one may lack its label and group."""
    point_names: tuple[str, ...] = ()
    """The names of the points in that table, if it had one series a row."""
    labelled_width: int = 0
    """The columns of that table, if it had a label but no names."""

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that are given a role, other than the label's."""
        group = (self.group_column,) if self.group_column else ()
        return (*(self.id_column or ()), *(self.time_column or ()), *self.value_columns, *group)

    def without_names(self) -> "ReadOptions":
        """For bare numbers, to which the names pinned from another table cannot apply."""
        if not self.pinned or all(map(str.isdecimal, self.value_columns)):
            return self
        return replace(
            self,
            layout=None if self.layout == "long" else self.layout,
            id_column=None,
            time_column=None,
            label_column=None,
            group_column=None,
            value_columns=(),
        )


DEFAULTS = ReadOptions()

"""What a user can say about how to read the input. Each field is an option of the commands."""

from dataclasses import dataclass
from typing import Literal

from netf_cli.io.prepare.options import Preparing
from netf_cli.settings import declared


@dataclass(frozen=True)
class ReadOptions(Preparing):
    """What is left as None is understood from the data.

    A column is chosen by its name, in any letter case, or by its number from 1.
    """

    layout: Literal["long", "columns", "rows"] | None = declared(
        None, "One point a row, or one series a column or row."
    )
    header: bool | None = declared(None, "Whether the first row holds names.")
    id_column: str | None = declared(
        None, "Column that names the series. Columns go by name, or by number from 1."
    )
    time_column: str | None = declared(None, "Column of times.")
    label_column: str | None = declared(None, "Column of class labels; none ignores the labels.")
    value_columns: tuple[str, ...] = declared((), "Column of values; repeat for more.")
    missing_marks: tuple[str, ...] = declared(
        (), "Text or number that stands for a missing value; repeat for more.", metavar="MARK"
    )
    date_order: Literal["dmy", "mdy"] | None = declared(
        None, "Whether 01/02/2020 has its day or month first."
    )
    time_zone: str | None = declared(None, "Zone of local times that cross a clock change.")
    decimal: Literal[".", ","] | None = declared(None, "Decimal mark.")
    encoding: str | None = declared(None, "Text encoding, if neither UTF-8 nor Windows-1252.")
    sheet: str | None = declared(None, "Sheet of a workbook.")

    pinned: bool = False
    """The columns were named after another table, and this one may lack its label and group."""


DEFAULTS = ReadOptions()

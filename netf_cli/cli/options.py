"""The options that commands share, and how a command comes to take them.

No option has a default here: one that is not given is None, which leaves the config's value, or
else the default of `Config`.
"""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from netf_cli.distances import DISTANCES
from netf_cli.features import SETS

if TYPE_CHECKING:
    from netf_cli.commands.config import Config

Function = TypeVar("Function", bound=Callable[..., None])

_METAVARS = {int: "N", float: "X", str: "NAME", bool: None}
INPUT_HELP = "A file, a folder, - for standard input, a data set's name, or a YAML config."

Input = Annotated[str, typer.Argument(metavar="INPUT", help=INPUT_HELP, show_default=False)]


def option(key: str, kind: Any, help: str, *flags: str, metavar: str | None = None) -> Parameter:
    """The option that sets `key` of `Config`."""
    flags = flags or (f"--{key.replace('_', '-')}",)
    info = typer.Option(*flags, help=help, metavar=metavar or _METAVARS[kind], show_default=False)
    annotation = Annotated[kind | None, info]
    return Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def takes(*options: Parameter) -> Callable[[Function], Function]:
    """Declare the options that a command receives as `**options`."""

    def declare(command: Any) -> Any:
        *own, _ = signature(command).parameters.values()
        command.__signature__ = signature(command).replace(parameters=[*own, *options])
        return command

    return declare


class Command(TyperCommand):
    """A command whose help adds the defaults of `Config`, unless it says "; else" what happens."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        from netf_cli.commands.config import Config

        for parameter in self.params:
            default = getattr(Config.model_fields.get(parameter.name or ""), "default", None)
            text = getattr(parameter, "help", "")
            if default not in (None, ()) and not isinstance(default, bool) and "; else" not in text:
                shown = ",".join(default) if isinstance(default, tuple) else default
                parameter.help = f"{text}  [default: {shown}]"  # type: ignore[attr-defined]
        super().format_help(ctx, formatter)


def configure(source: str | None, options: dict[str, Any]) -> "Config":
    """The settings from a command's argument, which may be a config, and from its options."""
    from netf_cli.commands.config import is_config, load_config

    if source is not None and is_config(source):
        return load_config(source, **options)
    return load_config(None, input=source, **options)


COMPUTING = (
    option("seed", int, "Seed of every random choice."),
    option("jobs", int, "Threads: -1 is all cores, -2 all but one.", "--jobs", "-j"),
    option("cache", bool, "Keep features on disk, and use those kept.", "--cache/--no-cache"),
    option("scheduler", str, "Compute features on this Dask cluster.", metavar="ADDRESS"),
)
"""Every command takes these, so that a script can pass them to all."""

REPORT = option("report", bool, "Write report.html.", "--report/--no-report")
OUT_FOLDER = option("out", str, "Folder for the results; else one in netf-out/.", metavar="DIR")
OUT_TABLE = option(
    "out", str, "A .csv, .tsv, .parquet or .xlsx file; else one in netf-out/.", metavar="FILE"
)

QUANTILES = option("quantiles", int, "Nodes of the quantile graph.")
FEATURES = (
    option(
        "set",
        list[str],
        f"Feature sets, joined by commas: {', '.join(SETS)}.",
        metavar="NAMES",
    ),
    QUANTILES,
    option("zscore", bool, "Give each series mean 0 and variance 1 first.", "--zscore/--no-zscore"),
    option("seasonal_window", int, "STL's seasonal window in tsfeatures; odd."),
)

BAND = option("band", bool, "Sample within the paper's band, not optimally.", "--band/--no-band")
DISTANCE = (
    option("dist", str, f"Distance: {', '.join(DISTANCES)}."),
    option("rho", float, "Share of the points to drop first, from 0 to under 1."),
    BAND,
    option("dtw_window", int, "Furthest that DTW may shift a point; else no limit."),
)

READING = (
    option(
        "layout",
        str,
        "One point a row, or one series a column or row.",
        metavar="long|columns|rows",
    ),
    option("header", bool, "Whether the first row holds names.", "--header/--no-header"),
    option(
        "id_column", str, "Column that names the series. Columns go by name, or by number from 1."
    ),
    option("time_column", str, "Column of times."),
    option("label_column", str, "Column of class labels; none ignores the labels."),
    option(
        "value_columns",
        list[str],
        "Column of values; repeat for more.",
        "--value-column",
        metavar="NAME",
    ),
    option("date_order", str, "Whether 01/02/2020 has its day or month first.", metavar="dmy|mdy"),
    option("time_zone", str, "Zone of local times that cross a clock change."),
    option("decimal", str, "Decimal mark.", metavar=".|,"),
    option("encoding", str, "Text encoding, if neither UTF-8 nor Windows-1252."),
    option("sheet", str, "Sheet of a workbook."),
    option("missing", str, "What to do with gaps inside a series.", metavar="drop|interpolate"),
    option("frequency", int, "Points per seasonal cycle; else from the dates."),
    option("window", int, "Cut each series into windows of this many points."),
    option("step", int, "Points from one window's start to the next; else the window."),
    option("skip_bad", bool, "Go on past bad series, and list them.", "--skip-bad/--no-skip-bad"),
)

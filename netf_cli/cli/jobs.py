"""The commands that run a job of `commands/` under a config: the help and the settings of each."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from netf_cli.cli.options import OUT_FOLDER, Command, reworded
from netf_cli.cli.terminal import say_all
from netf_cli.commands.config import COMPUTING, DISTANCE, READING, Config
from netf_cli.settings import Setting

_SOURCES = "A file, a folder, - for standard input, a data set's name, or a YAML config."
_INPUT = click.Argument(["input"], help=_SOURCES)
_OPTIONAL_INPUT = click.Argument(["input"], required=False, help=_SOURCES)
_CONFIG = click.Argument(
    ["config"], required=False, help="A YAML config, which can set parameters."
)
_MODEL = click.Argument(["model"], help="A file that --save wrote.")
_FOLDER = (OUT_FOLDER, "report")


def job(
    name: str,
    help: str,
    settings: list[str | Setting],
    arguments: Sequence[click.Argument] = (_INPUT,),
) -> Command:
    """The command that prints the lines of `run(config)` in `commands/NAME.py`."""

    def run(config: str | None = None, **options: Any) -> None:
        from netf_cli.commands.config_file import is_config, load_config

        if is_config(options.get("input") or ""):
            config = options.pop("input")
        loaded = load_config(config, **options)
        say_all(import_module(f"netf_cli.commands.{name}").run(loaded))

    return Command(name, [*settings, *COMPUTING], callback=run, params=[*arguments], help=help)


def _sets(default: str) -> Setting:
    return reworded("set", f"{Config.declarations()['set'].help[:-1]}; {default}.")


_LEARNING = ("predict", "folds", "leave_one_out", "save", *_FOLDER, _sets("else the default views"))


JOBS = [
    job(
        "simulate",
        """Generate series from known processes.

        Writes a table with the columns id, label, t and value.""",
        ["dgp", "n", "T", "out"],
        [_CONFIG],
    ),
    job(
        "inspect",
        """Show how the input is understood, and write nothing.

        Gives each column's role, and the series with their steps, gaps and repeats.""",
        [*READING],
    ),
    job(
        "features",
        """Describe each series by a row of features.

        Writes a table with the columns id, label, then the features.""",
        ["set", "out", *READING],
    ),
    job(
        "cluster",
        """Group similar series.

        Writes assignments.csv, scores.csv and report.html. Labels, if any, set the default k and
        score the result; they never shape the clusters.""",
        ["k", "method", *_FOLDER, "set", *DISTANCE, "starts", "repetitions", "save", *READING],
    ),
    job(
        "classify",
        """Learn labels from series, and predict them.

        Writes predictions.csv, scores.csv and report.html. Tests on the TEST part where INPUT has a
        TRAIN/TEST split, else by cross-validation, which keeps a recording's windows and a group's
        series together. Learns from features, unless --dist or --rho asks for nearest neighbours.
        Without INPUT, runs the eight data sets of Fuad (2016).""",
        [*_LEARNING, "classes", *DISTANCE, "neighbors", *READING],
        [_OPTIONAL_INPUT],
    ),
    job(
        "regress",
        """Learn numbers from series, and predict them.

        Writes predictions.csv, scores.csv and report.html, and tests as classify does. The labels
        are the numbers; each prediction comes with a 90% interval.""",
        [*_LEARNING, *READING],
    ),
    job(
        "predict",
        """Apply a saved model to new series.

        Writes a table with id, predicted, unfamiliar and how sure. INPUT is read and prepared as
        the model's own series were; options say only what differs.""",
        ["out", *READING],
        [_MODEL, _INPUT],
    ),
    job(
        "compare",
        """Find the features that differ between labels, or go with a numeric label.

        Writes differences.csv and report.html. A recording or a group counts once.""",
        [_sets("else all that a person can read"), "classes", *_FOLDER, *READING],
    ),
    job(
        "outliers",
        """Rank series by how odd they are.

        Writes outliers.csv and report.html. With --window, ranks stretches of long recordings.""",
        ["normal", "save", *_FOLDER, *READING],
    ),
    job(
        "search",
        """Find the series, or the stretches within series, that are nearest to a query.

        Writes matches.csv and report.html.""",
        ["like", "span", "inside", "top", *_FOLDER, *DISTANCE, *READING],
    ),
    job(
        "sample",
        """Keep the points that best trace each series.

        Takes one of --rho, --points and --error. Writes id, label (if any), t and value of the kept
        points, and prints the error.""",
        [
            reworded("rho", "Share of the points to drop, from 0 to under 1; else a quarter."),
            *("points", "error", "band", "out", "plot", *READING),
        ],
    ),
    job(
        "graph",
        "Write or draw the graph of one series.",
        [
            reworded(
                "out",
                "A .graphml file, an edge list (.csv, .tsv, .parquet) or a picture (.png, .svg,"
                " .pdf); else GraphML in netf-out/.",
            ),
            *("kind", "series", "nodes", "colour", *READING),
        ],
    ),
]

"""Every command's settings, each declared once, whether it comes as an option or from YAML."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from os.path import expanduser
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from netf_cli.distances import DISTANCES
from netf_cli.features import SETS
from netf_cli.graphs import KINDS
from netf_cli.io.options import ReadOptions
from netf_cli.settings import Setting, declared, values_of

if TYPE_CHECKING:
    from netf_cli.experiments.evaluation.spec import Evaluation
    from netf_cli.experiments.papers.spec import Experiment
    from netf_cli.features.feature_set import FeatureSettings

Group = TypeVar("Group")

READING = tuple(ReadOptions.declarations())
COMPUTING = ("seed", "jobs", "cache", "scheduler")
"""Every command takes these, so that a script can pass them to all."""
DISTANCE = ("dist", "rho", "band", "dtw_window")
SAMPLE_SIZES = ("rho", "points", "error")
"""The ways to say how many points to keep. One of them as an option replaces the config's."""
SECTIONS = ("experiment", "evaluation")


def _names(help: str, *default: str) -> Any:
    def split(texts: tuple[str, ...]) -> tuple[str, ...]:
        if not texts:
            raise ValueError("input should have at least one name")
        return tuple(name.strip() for text in texts for name in text.split(","))

    return declared(default, help, tidy=split, metavar="NAMES")


def _source(help: str) -> Any:
    return declared(None, help, tidy=expanduser, metavar="FILE")  # A Path would drop a "./".


def _target(help: str) -> Any:
    return declared(None, help, tidy=lambda path: Path(expanduser(path)), metavar="FILE")


@dataclass(frozen=True)
class Config(ReadOptions):
    """Settings, named as the options are."""

    input: str | None = _source("A file, a folder, - for standard input, or a data set's name.")
    out: Path | None = _target("A .csv, .tsv, .parquet or .xlsx file; else one in netf-out/.")
    seed: int = declared(0, "Seed of every random choice.", least=0)
    jobs: int = declared(
        -1, "Threads: -1 is all cores, -2 all but one.", least=-(2**32), aliases=("-j",)
    )
    cache: bool = declared(True, "Keep features on disk, and use those kept.")
    scheduler: str | None = declared(
        None, "Compute features on this Dask cluster.", metavar="ADDRESS"
    )
    report: bool = declared(True, "Write report.html.")

    dgp: tuple[str, ...] = _names(
        "Processes, joined by commas; all is the NetF paper's eleven: wn, ar1-negative,"
        " ar1-positive, ar2, arima, arfima, setar, hmm, garch, egarch-logvar, inar."
        " There are also egarch, cbf and synthetic-control; and mnetf is six with two channels:"
        " ibwn, cbwn, wvar, svar, wgarch, sgarch.",
        "all",
    )
    n: int = declared(100, "Series of each process.", least=1)
    T: int | None = declared(
        None,
        "Points in each series; else as published: 10,000 for the eleven.",
        least=2,
        aliases=("--length",),
    )
    parameters: dict[str, dict[str, Any]] | None = declared(None, "Those of each process.")

    set: tuple[str, ...] = _names(f"Feature sets, joined by commas: {', '.join(SETS)}.", "netf")

    rho: float = declared(
        0.0, "Share of the points to drop first, from 0 to under 1.", least=0, below=1
    )
    points: int | None = declared(None, "Points to keep of each series.", least=2)
    error: float | None = declared(
        None, "Keep the fewest points within this root mean square error.", least=0, below=1e309
    )
    band: bool = declared(False, "Sample within the paper's band, not optimally.")
    plot: Path | None = _target("Also draw the kept points, to a .png, .svg or .pdf.")
    dist: str = declared("dtw", f"Distance: {', '.join(DISTANCES)}.")
    dtw_window: int | None = declared(
        None, "Furthest that DTW may shift a point; else no limit.", least=0
    )

    method: Literal["views", "paper", "kmeans"] | None = declared(
        None,
        "views fuses several views of the series; paper is the NetF paper's protocol, implied by"
        " --set; kmeans works under a distance, and is implied by --dist or --rho. Else views.",
    )
    k: int | Literal["auto"] | None = declared(
        None,
        "Clusters; else as many as the labels' classes, or auto without labels.",
        least=1,
        metavar="N|auto",
    )
    starts: int | None = declared(
        None, "Starts of each k-means run; else the method's own number.", least=1
    )
    repetitions: int = declared(10, "Runs that the paper method's scores are the mean of.", least=1)

    predict: str | None = _source("Learn from all of INPUT, and label these series.")
    folds: int | None = declared(
        None, "Cross-validate in this many folds, even with a split; else in 5.", least=2
    )
    leave_one_out: bool = declared(
        False, "Hold out each series, recording or group in turn, even with a split."
    )
    classes: bool | None = declared(
        None, "Whether numeric labels name classes; else by how often they repeat."
    )
    save: Path | None = _target("Keep the fitted model in this file, for netf predict.")
    model: Path | None = _target("A file that --save wrote.")
    neighbors: int = declared(1, "Nearest series that vote.", least=1, aliases=("--k",))

    normal: str | None = _source("Ordinary series to judge INPUT by; else it is judged by itself.")
    like: str | None = declared(
        None, "The query: the id of a series in INPUT, or a file of series.", metavar="ID|FILE"
    )
    span: str | None = declared(
        None,
        "Take this part of the query, both ends included; implies --inside.",
        metavar="FROM..TO",
    )
    inside: bool = declared(False, "Find stretches within the series, as long as the query.")
    top: int = declared(5, "Matches for each query.", least=1)

    kind: str = declared("wnvg", f"Kind of graph: {', '.join(KINDS)}.")
    series: str | None = declared(
        None, "The series to use; else the first.", metavar="ID", aliases=("--id",)
    )
    nodes: Path | None = _target("Also write each node's measures, to a table.")
    colour: (
        Literal["degree", "strength", "clustering", "closeness", "betweenness", "community"] | None
    ) = declared(
        None, "Colour the picture's series by this measure of its nodes.", aliases=("--color",)
    )

    experiment: "Experiment | None" = None
    evaluation: "Evaluation | None" = None
    tuning: Mapping[str, Any] = field(default_factory=dict)
    """The settings that feature sets and kinds of graph declare for themselves."""

    path: Path | None = None
    """The YAML file that the settings came from."""
    keys_given: frozenset[str] = frozenset()
    keys_used: tuple[str, ...] = ()

    def given(self, *keys: str) -> list[str]:
        """Those of `keys` that the user set, by option or in the config."""
        return [key for key in keys if key in self.keys_given]

    def only(self, keys: Container[str], tuning: Iterable[Setting] = ()) -> "Config":
        """A copy for a job that uses these settings. All others are back at their defaults."""
        tuned = values_of(tuning, self.tuning)
        used = tuple(key for key in (*self.declarations(), *SECTIONS) if key in keys)
        kept = replace(Config(), **{key: getattr(self, key) for key in used})
        given = frozenset(self.given(*used, *tuned))
        return replace(kept, tuning=tuned, path=self.path, keys_given=given, keys_used=used)

    def settings(self) -> dict[str, Any]:
        """The settings that the job uses, as plain data."""
        from pydantic_core import to_jsonable_python

        values = {key: getattr(self, key) for key in self.keys_used} | dict(self.tuning)
        plain = to_jsonable_python(values, exclude_none=True)
        return {key: value for key, value in plain.items() if value not in (None, [], {})}

    def group(self, kind: type[Group]) -> Group:
        """The settings that a lower layer takes as one dataclass."""
        return kind(**{one.name: getattr(self, one.name) for one in fields(kind)})  # type: ignore[arg-type]

    @property
    def reading(self) -> ReadOptions:
        return self.group(ReadOptions)

    @property
    def feature_settings(self) -> "FeatureSettings":
        from netf_cli.features.feature_set import FeatureSettings

        return FeatureSettings(**self.tuning, seed=self.seed)


TABLES: dict[str, Mapping[str, Any]] = {"set": SETS, "kind": KINDS}
"""The options that choose from a table whose entries have `settings` of their own."""


def tuning_settings(*choosers: str) -> dict[str, Setting]:
    """All that the entries of these tables declare. This imports each entry."""
    entries = [entry for chooser in choosers for entry in TABLES[chooser].values()]
    return {setting.key: setting for entry in entries for setting in entry.settings}

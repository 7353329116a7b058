"""The one schema for every command's settings, whether they come as options or from YAML."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import fields
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, get_args

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from netf_cli.errors import InputError, unknown_name
from netf_cli.experiments.evaluation.spec import Evaluation
from netf_cli.experiments.papers.spec import Experiment
from netf_cli.features.feature_set import FeatureSettings
from netf_cli.files import shipped
from netf_cli.io.options import ReadOptions

Group = TypeVar("Group", ReadOptions, FeatureSettings)

SAMPLE_SIZES = ("rho", "points", "error")
"""The ways to say how many points to keep. One of them as an option replaces the config's."""


def _as_names(value: Any) -> Any:
    """Names from "a,b", or from a list of such."""
    if not isinstance(texts := _as_list(value), list | tuple):
        return value
    return [name.strip() for text in texts for name in str(text).split(",")]


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):  # YAML reads yes, no, on and off as booleans.
        raise ValueError("input should be a number")
    return value


def _not_empty(value: Any) -> Any:
    if value == "":  # An unset shell variable, which Path would read as the current folder.
        raise ValueError("input should be a path")
    return value


Whole = Annotated[int, BeforeValidator(_not_boolean), Field(lt=2**32)]
Count = Annotated[Whole, Field(ge=1)]
Real = Annotated[float, BeforeValidator(_not_boolean), Field(allow_inf_nan=False)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_names), Field(min_length=1)]
Text = Annotated[str, Field(min_length=1)]
Source = Annotated[Text, AfterValidator(expanduser)]  # Not a Path, which would drop a leading "./".
Target = Annotated[
    Path, BeforeValidator(_not_empty), AfterValidator(lambda path: Path(expanduser(path)))
]


class Config(BaseModel):
    """Settings, named as the options are. docs/commands.md describes each."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    input: Source | None = None
    out: Target | None = None
    seed: Annotated[Whole, Field(ge=0)] = 0
    jobs: Whole = -1
    cache: bool = True
    scheduler: Text | None = None
    report: bool = True

    # Reading
    layout: Literal["long", "columns", "rows"] | None = None
    header: bool | None = None
    id_column: str | None = None
    time_column: str | None = None
    label_column: str | None = None
    value_columns: Annotated[tuple[str, ...], BeforeValidator(_as_list)] = ()
    date_order: Literal["dmy", "mdy"] | None = None
    time_zone: Text | None = None
    decimal: Literal[".", ","] | None = None
    encoding: Text | None = None
    sheet: Text | None = None
    missing: Literal["drop", "interpolate"] | None = None
    frequency: Count | None = None
    window: Annotated[Whole, Field(ge=2)] | None = None
    step: Count | None = None
    skip_bad: bool = False

    # Simulation
    dgp: Names = ("all",)
    n: Count = 100
    T: Annotated[Whole, Field(ge=2)] | None = None
    parameters: dict[str, dict[str, Any]] = {}

    # Features
    set: Names = ("netf",)
    quantiles: Count = FeatureSettings.quantiles
    zscore: bool = FeatureSettings.zscore
    seasonal_window: Annotated[Whole, Field(ge=3)] = FeatureSettings.seasonal_window

    # Sampling and distances
    rho: Annotated[Real, Field(ge=0, lt=1)] = 0.0
    points: Annotated[Whole, Field(ge=2)] | None = None
    error: Annotated[Real, Field(ge=0)] | None = None
    band: bool = False
    plot: Target | None = None
    dist: str = "dtw"
    dtw_window: Annotated[Whole, Field(ge=0)] | None = None

    # Clustering
    method: Literal["views", "paper", "kmeans"] | None = None
    k: Count | Literal["auto"] | None = None
    starts: Count | None = None
    repetitions: Count = 10

    # Classification
    predict: Source | None = None
    leave_one_out: bool = False
    neighbors: Count = 1

    # Graphs
    kind: Literal["wnvg", "whvg", "qg"] = "wnvg"
    series: str | None = None

    experiment: Experiment | None = None
    evaluation: Evaluation | None = None

    _path: Path | None = None

    @property
    def path(self) -> Path | None:
        """The YAML file that the settings came from."""
        return self._path

    def given(self, *keys: str) -> list[str]:
        """Those of `keys` that the user set, by option or in the config."""
        return [key for key in keys if key in self.model_fields_set]

    def only(self, keys: Iterable[str]) -> "Config":
        """A copy in which all but `keys` are back at their defaults."""
        kept = Config.model_construct(**{key: getattr(self, key) for key in self.given(*keys)})
        kept._path = self._path
        return kept

    def settings(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values that `keys` have, as plain data."""
        values = self.model_dump(mode="json", include={*keys}, exclude_none=True)
        return {key: value for key, value in values.items() if value not in ([], {})}

    def group(self, kind: type[Group]) -> Group:
        """The settings that a lower layer takes as one object."""
        return kind(**{field.name: getattr(self, field.name) for field in fields(kind)})


def flag(key: str) -> str:
    """The option that sets `key`."""
    if key == "input":
        return "INPUT"
    negated = "no-" if Config.model_fields[key].default is True else ""
    return f"--{negated}{'value-column' if key == 'value_columns' else key.replace('_', '-')}"


def is_config(source: str) -> bool:
    return source.lower().endswith((".yaml", ".yml"))


def load_config(path: str | Path | None = None, **overrides: Any) -> Config:
    """The config at `path`, if any, under those `overrides` that are not None.

    A `configs/NAME.yaml` that is not on disk means the packaged one.

    >>> load_config(None, set="netf,catch22", seed=None).set
    ('netf', 'catch22')
    """
    options = {key: value for key, value in overrides.items() if value is not None}
    located = None if path is None else _located(Path(path))
    written = {} if located is None else _read_yaml(located)
    if not options.keys().isdisjoint(SAMPLE_SIZES):
        written = {key: value for key, value in written.items() if key not in SAMPLE_SIZES}
    try:
        config = Config.model_validate(written | options)
    except ValidationError as problems:
        raise _explained(problems, path, options) from None
    config._path = located
    return config


def _located(path: Path) -> Path:
    if path.exists():
        return path
    if path.parent != Path("configs"):
        raise InputError(f"{path}: no such file")
    packaged = sorted(config.name for config in shipped("configs").glob("*.yaml"))
    if path.name not in packaged:
        raise InputError(f"{path}: {unknown_name('config', path.name, packaged)}")
    return shipped("configs", path.name)


class _Loader(yaml.SafeLoader):
    """PyYAML would let the last of two equal keys win in silence, and read 010 as 8."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if node.tag.endswith(":int") and re.fullmatch(r"0\d+", str(node.value)):
            return node.value
        return super().construct_object(node, deep)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = []
        for key, _ in node.value:
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value!r} is set twice", key.start_mark
                )
            seen.append(key.value)
        return super().construct_mapping(node, deep)


def _read_yaml(path: Path) -> dict[Any, Any]:
    try:
        settings = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as problem:
        line = f", line {problem.problem_mark.line + 1}" if problem.problem_mark else ""
        raise InputError(f"{path}{line}: {problem.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as problem:
        raise InputError(f"{path}: not YAML: {str(problem).splitlines()[0]}") from None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: a config needs lines of the form `key: value`")
    # A key without a value is one left at its default.
    return {k: v for k, v in settings.items() if v is not None or k not in Config.model_fields}


def _explained(
    problems: ValidationError, path: str | Path | None, options: dict[str, Any]
) -> InputError:
    # A misspelt key also leaves the right one missing, so it is the better news.
    errors = sorted(problems.errors(), key=lambda error: error["type"] != "extra_forbidden")
    first = errors[0]
    place = first["loc"]
    if first["type"] == "extra_forbidden":
        section = ".".join(map(str, place[:-1]))
        unknown = unknown_name("key", str(place[-1]), _keys_of(Config, place[:-1]))
        return InputError(": ".join(str(part) for part in (path, section, unknown) if part))
    cause = first["msg"].removeprefix("Value error, ")
    if place[0] == "k":
        place, cause = place[:1], "input should be a positive whole number or 'auto'"
    where = flag(str(place[0])) if place[0] in options else f"{path}: {'.'.join(map(str, place))}"
    got = f", not {first['input']!r}" if isinstance(first["input"], str | int | float) else ""
    return InputError(f"{where}: {cause[:1].lower()}{cause[1:]}{got}")


def _keys_of(annotation: Any, place: Sequence[str | int]) -> list[str]:
    """The keys allowed at `place` within a type, through any lists, mappings and unions."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys_of(inner, place)]
    for depth, step in enumerate(place):
        if isinstance(step, str) and (field := annotation.model_fields.get(step)):
            return _keys_of(field.annotation, place[depth + 1 :])
    return list(annotation.model_fields)

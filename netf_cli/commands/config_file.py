"""From options and a YAML file to a `Config`, with one clear message for any fault."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from netf_cli.commands.config import SAMPLE_SIZES, SECTIONS, TABLES, Config, tuning_settings
from netf_cli.errors import InputError, spelled, unknown_name
from netf_cli.files import shipped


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
    replaced = {*options, *SAMPLE_SIZES} if options.keys() & SAMPLE_SIZES else {*options}
    written = {} if located is None else _written(located)
    try:
        with spelled(lambda key, _: key):
            values = _checked({key: written[key] for key in written if key not in replaced})
    except InputError as problem:
        raise InputError(f"{path}: {problem}") from None
    values |= _checked(options)
    given = frozenset(values)
    tuning = {key: values.pop(key) for key in sorted(given - {*Config.declarations(), *SECTIONS})}
    return Config(**values, tuning=tuning, path=located, keys_given=given)


def _checked(values: dict[Any, Any]) -> dict[str, Any]:
    known = Config.declarations()
    if values.keys() - {*known, *SECTIONS}:
        known = known | tuning_settings(*TABLES)
    for key in values:
        if key not in (*known, *SECTIONS):
            raise unknown_name("key", str(key), [*known, *SECTIONS])
    return {
        key: known[key].checked(value) if key in known else _section(key, value)
        for key, value in values.items()
        if value is not None  # A key without a value is one left at its default.
    }


def _section(key: str, value: Any) -> BaseModel:
    from netf_cli.experiments.evaluation.spec import Evaluation
    from netf_cli.experiments.papers.spec import Experiment

    model: type[BaseModel] = Experiment if key == "experiment" else Evaluation
    try:
        return model.model_validate(value)
    except ValidationError as problems:
        # A misspelt key also leaves the right one missing, so it is the better news.
        first = min(problems.errors(), key=lambda error: error["type"] != "extra_forbidden")
    place, cause = first["loc"], first["msg"].removeprefix("Value error, ")
    if first["type"] == "extra_forbidden":
        place, cause = (
            place[:-1],
            str(unknown_name("key", str(place[-1]), _keys_of(model, place[:-1]))),
        )
    elif isinstance(first["input"], str | int | float):
        cause += f", not {first['input']!r}"
    raise InputError(f"{'.'.join(map(str, (key, *place)))}: {cause[:1].lower()}{cause[1:]}")


def _keys_of(annotation: Any, place: Sequence[str | int]) -> list[str]:
    """The keys allowed at `place` within a type, through any lists, mappings and unions."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in get_args(annotation) for key in _keys_of(inner, place)]
    for depth, step in enumerate(place):
        if isinstance(step, str) and (field := annotation.model_fields.get(step)):
            return _keys_of(field.annotation, place[depth + 1 :])
    return list(annotation.model_fields)


def _located(path: Path) -> Path:
    if path.exists():
        return path
    if path.parent != Path("configs"):
        raise InputError(f"{path}: no such file")
    packaged = sorted(config.name for config in shipped("configs").glob("*.yaml"))
    if path.name not in packaged:
        raise InputError(f"{path}: {unknown_name('config', path.name, packaged)}")
    return shipped("configs", path.name)


def _written(path: Path) -> dict[Any, Any]:
    from netf_cli.commands.yaml_file import read_yaml  # Most commands are given no config.

    return read_yaml(path)

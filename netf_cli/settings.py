"""A setting is declared once. Its option, its key in a config and its Python keyword follow."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, get_args, get_origin

from netf_cli.errors import InputError, option


@dataclass(frozen=True)
class Setting:
    key: str
    kind: Any
    """Its type. Text is converted to it, and one value to a tuple of one."""
    default: Any
    help: str
    """For `--help`, which adds the default unless this says "; else" what happens."""
    least: float | None = None
    below: float = 2**32
    """The bounds of a number. The upper one holds only where there is a lower one."""
    tidy: Callable[[Any], Any] | None = None
    """A last step that may change the value, or refuse it with a ValueError."""
    metavar: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def kinds(self) -> list[Any]:
        """The types that it takes, without their parameters."""
        is_union = type(None) in get_args(self.kind)
        return [
            get_origin(one) or one for one in (get_args(self.kind) if is_union else [self.kind])
        ]

    def checked(self, value: Any) -> Any:
        """The value in the setting's own type.

        >>> Setting("delay", int, 1, "Steps apart.", least=1).checked("3")
        3
        """
        if value is self.default:
            return value
        try:
            return self._converted(value)
        except ValueError as problem:
            cause = problem
        got = f", not {value!r}" if isinstance(value, str | int | float) else ""
        raise InputError(f"{option(self.key).rstrip('=')}: {cause}{got}")

    def _converted(self, value: Any) -> Any:
        from pydantic import ValidationError

        value = value.item() if getattr(value, "ndim", None) == 0 else value
        if isinstance(value, bool) and {int, float} & {*self.kinds}:
            raise ValueError("input should be a number")  # YAML reads yes and no as booleans.
        if tuple in self.kinds and isinstance(value, str | int):
            value = (value,)
        if isinstance(value, str) and not value:  # As an unset shell variable gives.
            raise ValueError("input should not be empty")
        try:
            value = _validator(self.kind)(value)
        except ValidationError as problems:
            wanted = [
                re.sub("^Input should be |, (unable|got) .*", "", one["msg"])
                for one in problems.errors()
            ]
            raise ValueError(f"input should be {' or '.join(dict.fromkeys(wanted))}") from None
        if self.least is not None and isinstance(value, int | float):
            if value < self.least:
                raise ValueError(f"input should be at least {self.least}")
            if value >= self.below:
                raise ValueError(f"input should be less than {self.below:,}")
        return self.tidy(value) if self.tidy and value is not None else value


@cache
def _validator(kind: Any) -> Callable[[Any], Any]:
    from pydantic import ConfigDict, TypeAdapter

    style = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)
    return TypeAdapter(kind, config=style).validate_python


def values_of(settings: Iterable[Setting], given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked value of each of `settings`: the one given, or else its default."""
    return {one.key: one.checked(given.get(one.key, one.default)) for one in settings}


def declared(default: Any, help: str, **details: Any) -> Any:
    """A field of a `Settings` dataclass. `details` are further fields of its `Setting`."""
    return field(default=default, metadata={"help": help, **details})


@dataclass(frozen=True)
class Settings:
    """A base for a fixed group of settings, which are checked when it is made."""

    def __post_init__(self) -> None:
        for key, value in values_of(self.declarations().values(), vars(self)).items():
            object.__setattr__(self, key, value)

    @classmethod
    @cache
    def declarations(cls) -> dict[str, Setting]:
        own = [one for one in fields(cls) if one.metadata]
        return {one.name: Setting(one.name, one.type, one.default, **one.metadata) for one in own}

"""What every process is: checked parameters, and a way to draw series from them."""

import math
import reprlib
from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from netf_cli.collection import Floats
from netf_cli.errors import InputError, unknown_name

Generators = Mapping[int, np.random.Generator]
"""Each series' own random numbers, by its index within the process."""

MAX_BURN_IN = 100_000
_FORGOTTEN = 1e-16


class Model(BaseModel):
    """The fields of a subclass are the parameters that a config may set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    classes: ClassVar[tuple[str, ...]] = ()
    """The labels that successive series take in turn, where a process has several."""
    usual_length: ClassVar[int] = 10_000
    channels: ClassVar[tuple[str, ...]] = ("value",)

    @abstractmethod
    def draw(self, generators: Generators, length: int) -> Floats:
        """(series, length), or (channels, series, length). A series depends on its own generator
        and index alone."""

    @property
    def burn_in(self) -> int:
        """Steps that are drawn and discarded before a series' first point."""
        return 0

    def with_parameters(self, changes: Mapping[str, Any]) -> Self:
        """A checked copy with some parameters changed."""
        if not isinstance(changes, Mapping):
            raise InputError(f"name each parameter, as in {dict(self)}")
        for name in changes:
            if name not in type(self).model_fields:
                raise unknown_name("parameter", str(name), type(self).model_fields)
        try:
            return self.model_validate({**dict(self), **changes})
        except ValidationError as problems:
            first = problems.errors()[0]
            if not first["loc"]:
                raise InputError(str(first["ctx"]["error"])) from None
            field, cause = first["loc"][0], first["msg"].lower()
            raise InputError(f"{field}: {cause}, not {reprlib.repr(first['input'])}") from None


def steps_to_forget(persistence: float) -> int:
    """Steps until a start whose effect shrinks by `persistence` a step is lost in rounding."""
    if persistence >= 1:
        return MAX_BURN_IN
    steps = math.log(_FORGOTTEN) / math.log(max(persistence, _FORGOTTEN))
    return min(math.ceil(steps), MAX_BURN_IN)


def normal_shocks(generators: Generators, count: int) -> Floats:
    """(series, count) standard normal values, each row from its own generator."""
    shocks = np.empty((len(generators), count))
    for row, generator in zip(shocks, generators.values(), strict=True):
        generator.standard_normal(out=row)
    return shocks

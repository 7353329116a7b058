"""The `evaluation:` section of a config."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from netf_cli.errors import unknown_name
from netf_cli.experiments.evaluation import TASKS

_Names = Annotated[tuple[str, ...], Field(min_length=1)]
_USUAL_TASKS = ("clustering", "classification")


class Ablation(BaseModel):
    """Scores with each view alone, and with all but that one."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    series: Annotated[int, Field(ge=10, le=2_000)] = 1_000
    """At most so many are clustered, learned from, and classified."""
    candidates: tuple[str, ...] = ()
    """Feature sets and distances to try as one more view of the clusterer."""
    groups: _Names | None = None
    """The groups to try them on; else all."""


class Evaluation(BaseModel):
    """Which labelled data sets to score the defaults on."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    groups: Annotated[dict[str, _Names], Field(min_length=1)]
    """Data sets by the name of their group. Each group is summed up apart."""
    tasks: Annotated[dict[str, _Names], Field(min_length=1)] | None = None
    """The tasks to run, each with its groups. Else all groups are clustered and classified."""
    totals: dict[str, _Names] | None = None
    """Groups that are also summed up together, under a name. Else all of them are, as `all`."""
    ablation: Ablation | None = None

    def tasks_of(self, group: str) -> list[str]:
        tasks = self.tasks or dict.fromkeys(_USUAL_TASKS, tuple(self.groups))
        return [task for task, groups in tasks.items() if group in groups]

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        for task in self.tasks or {}:
            if task not in TASKS:
                raise unknown_name("task", task, TASKS)
        ablated = self.ablation.groups or () if self.ablation else ()
        for groups in (*(self.tasks or {}).values(), *(self.totals or {}).values(), ablated):
            for group in groups:
                if group not in self.groups:
                    raise unknown_name("group", group, self.groups)
        return self

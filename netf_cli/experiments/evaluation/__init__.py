"""The default estimators on benchmark sets, beside their peers.

A new task is a file with a `Task`, and a line in this table.
"""

from typing import TYPE_CHECKING

from netf_cli.registry import Registry

if TYPE_CHECKING:
    from netf_cli.experiments.evaluation.task import Task

TASKS: "Registry[Task]" = Registry(
    "task",
    __name__,
    {
        "clustering": ".clustering:CLUSTERING",
        "clustering-without-k": ".clustering:CLUSTERING_WITHOUT_K",
        "classification": ".learning:CLASSIFICATION",
        "regression": ".learning:REGRESSION",
        "outliers": ".outliers:OUTLIERS",
        "features": ".feature_sets:FEATURE_SETS",
    },
)

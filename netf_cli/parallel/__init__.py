"""The one place that spreads work, over threads or a Dask cluster, within the machine's limits."""

from netf_cli.parallel.algebra import repeatable_algebra
from netf_cli.parallel.memory import scratch, scratch_budget
from netf_cli.parallel.spreading import on_cluster, spread, thread_count
from netf_cli.parallel.threads import with_help

__all__ = [
    "on_cluster",
    "repeatable_algebra",
    "scratch",
    "scratch_budget",
    "spread",
    "thread_count",
    "with_help",
]

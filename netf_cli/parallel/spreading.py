"""Where tasks run: in turn, on threads, or on the cluster that a command has named."""

from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from netf_cli import progress
from netf_cli.errors import InputError, option
from netf_cli.parallel import memory
from netf_cli.parallel.threads import Result, Task, on_threads

if TYPE_CHECKING:
    from netf_cli.parallel.cluster import Cluster

THREAD_BYTES = 256 << 20
"""A thread's stack, its part of the allocator, and its chunk of work."""

_cluster: ContextVar["Cluster | None"] = ContextVar("cluster", default=None)
on_worker: ContextVar[bool] = ContextVar("on_worker", default=False)
"""Whether this is a thread of a Dask worker, whose other threads have tasks of their own."""


def thread_count(n_jobs: int | None) -> int:
    """Threads for `n_jobs` as scikit-learn reads it: None is one, -1 all cores, -2 all but one.

    Cores count as far as a container's quota goes, and threads as far as memory does.
    """
    if n_jobs == 0:
        raise InputError("the number of jobs cannot be 0; use -1 for all cores")
    if n_jobs is None or n_jobs == 1 or on_worker.get():
        return 1
    if n_jobs < 0:
        from joblib import cpu_count

        n_jobs += cpu_count() + 1
    return max(1, min(n_jobs, memory.room() // THREAD_BYTES))


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Inside the block, work marked `portable` runs on the Dask cluster at `address`."""
    try:
        from netf_cli.parallel.cluster import connected
    except ImportError:
        raise InputError(
            f"{option('scheduler')} needs Dask: install netf with its [dask] extra"
        ) from None
    with connected(address) as cluster:
        token = _cluster.set(cluster)
        try:
            yield
        finally:
            _cluster.reset(token)


def spread(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    n_jobs: int | None,
    *,
    stage: str | None = None,
    portable: bool = False,
) -> Iterator[Result]:
    """Yield `function(task)` for each task, in order, drawing tasks only a few ahead.

    Threads gain only where `function` releases the GIL, as kernels do. A task that runs out of
    memory beside others is run again alone. `stage` names the work in progress reports.

    `portable` says that function, tasks and results pickle, so Dask may run them. The function
    travels once, so bind to it what the tasks share.
    """
    total = len(tasks) if isinstance(tasks, Sized) else None
    if portable and (cluster := _cluster.get()):
        results = cluster.spread(function, tasks)
    elif (total != 1 or not n_jobs) and (threads := thread_count(n_jobs)) > 1:
        results = on_threads(function, tasks, threads)
    else:
        results = (function(task) for task in tasks)
    for done, result in enumerate(results, 1):
        if stage:
            progress.report(stage, done, total)
        yield result

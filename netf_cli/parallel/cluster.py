"""Tasks on a Dask cluster, whose workers must all run this very code."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from itertools import islice
from math import inf
from typing import Any

import cloudpickle
from distributed import Client, KilledWorker

from netf_cli.errors import InputError, as_flag, as_keyword, spelled, worded
from netf_cli.files import ARITHMETIC, code_digest
from netf_cli.parallel.algebra import repeatable_algebra
from netf_cli.parallel.spreading import on_worker
from netf_cli.parallel.threads import TASKS_AHEAD_PER_THREAD, Result, Task

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 30
"""How long a run waits for a new worker, once it has lost the last."""

_POLL_SECONDS = 1
_PARCEL_SECONDS = 0.25  # Dask takes milliseconds for each call, so short tasks travel together.
_MOST_IN_PARCEL = 16


@contextmanager
def connected(address: str) -> Iterator["Cluster"]:
    client = None
    try:
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as problem:
            raise InputError(f"no Dask scheduler with a worker at {address}: {problem}") from None
        yield Cluster(client, address)
    finally:
        if client:
            with suppress(OSError):
                client.close(timeout=CONNECT_SECONDS)


class Cluster:
    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._guard = _guard(code_digest())
        self._spelling = as_flag if worded("command", "") else as_keyword
        self._n_threads, self._counted_at, self._empty_since = 1, -inf, inf
        with self._losses_explained():
            # One that dies meanwhile is no fault, and each parcel is guarded again anyway.
            answers = client.run(self._guard, on_error="ignore")
            if strangers := [worker for worker, answer in answers.items() if answer is None]:
                raise _other_code(strangers[0])
            self._count_threads()

    def spread(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """All travels as bytes, which no worker opens before it has compared its code."""
        tasks = iter(tasks)
        running: deque[Any] = deque()
        size = 1
        work = cloudpickle.dumps((_run_parcel, self._spelling, function))
        with self._losses_explained():
            shared = self._client.submit(bytes, work, pure=False)
        while True:
            room = TASKS_AHEAD_PER_THREAD * self._n_threads - len(running)
            if room > 0 and (parcel := list(islice(tasks, size))):
                with self._losses_explained():
                    packed = cloudpickle.dumps(parcel)
                    running.append(self._client.submit(self._guard, shared, packed, pure=False))
            elif running:
                results, seconds = self._outcome(running.popleft())
                fitting = _PARCEL_SECONDS * len(results) / max(seconds, 1e-6)
                size = max(1, min(int(fitting), 2 * size, _MOST_IN_PARCEL))
                yield from results
            else:
                return

    def _outcome(self, future: Any) -> tuple[list[Any], float]:
        with self._losses_explained():
            while True:
                self._count_threads()
                with suppress(TimeoutError):
                    answer = future.result(timeout=_POLL_SECONDS)
                    break
        if isinstance(answer, str):
            raise _other_code(answer)
        return pickle.loads(answer)

    def _count_threads(self) -> None:
        if time.monotonic() - self._counted_at < _POLL_SECONDS:
            return
        n_threads = sum(self._client.nthreads(callback_timeout=NO_WORKER_SECONDS).values())
        self._counted_at = time.monotonic()
        self._n_threads = n_threads or self._n_threads
        self._empty_since = inf if n_threads else min(self._empty_since, self._counted_at)
        if self._counted_at - self._empty_since > NO_WORKER_SECONDS:
            raise InputError(
                f"the Dask cluster at {self._address} has had no worker for {NO_WORKER_SECONDS}"
                " seconds; run again to resume"
            )

    @contextmanager
    def _losses_explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as problem:
            is_loss = isinstance(problem, CancelledError | KilledWorker | OSError)
            if is_loss or self._client.status != "running":
                lost = f"lost the Dask cluster at {self._address}; run again to resume"
                raise InputError(lost) from None
            raise


def _guard(digest: bytes) -> Callable[..., Any]:
    """An inner function travels as its code, so it runs on a worker with any netf, or none."""

    def guarded(work: bytes = b"", parcel: bytes = b"") -> bytes | str | None:
        """The parcel's outcome, or the address of a worker with other code.

        Without work, it only compares, and None says that the code differs.
        """
        import pickle

        from distributed import get_worker

        try:
            from netf_cli.files import code_digest

            is_same = code_digest() == digest
        except Exception:
            is_same = False
        if not is_same:
            return get_worker().address if work else None
        if not work:
            return b""
        run, *arguments = pickle.loads(work)
        return pickle.dumps(run(*arguments, pickle.loads(parcel)))

    return guarded


def _run_parcel(spelling: Any, function: Any, tasks: list[Any]) -> tuple[list[Any], float]:
    token = on_worker.set(True)
    try:
        with spelled(spelling), repeatable_algebra():
            start = time.perf_counter()
            return [function(task) for task in tasks], time.perf_counter() - start
    finally:
        on_worker.reset(token)


def _other_code(worker: str) -> InputError:
    return InputError(
        f"the Dask worker at {worker} does not run the code of this machine; install the same"
        f" versions of netf, {', '.join(ARITHMETIC)} there, and start it again"
    )

"""Tasks on threads, and on fewer of them when the system has no more threads or memory to give."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

TASKS_AHEAD_PER_THREAD = 4

_own_pool: ContextVar["_Pool | None"] = ContextVar("pool", default=None)


def on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], n_threads: int
) -> Iterator[Result]:
    tasks = iter(tasks)
    running: deque[tuple[Task, Future[Result]]] = deque()
    pool = _Pool(n_threads)
    try:
        while True:
            for task in islice(tasks, TASKS_AHEAD_PER_THREAD * n_threads - len(running)):
                running.append((task, pool.submit(function, task)))
            if not running or isinstance(running[0][1].exception(), MemoryError):
                break
            yield running.popleft()[1].result()
    finally:
        started = [future for _, future in running if not future.cancel()]
        pool.close()
    # What did not fit beside other tasks may fit alone.
    wait(started)
    failed = [future.cancelled() or future.exception() is not None for _, future in running]
    left = [(task, None if bad else one) for (task, one), bad in zip(running, failed, strict=True)]
    running.clear()  # A failure holds on to the arrays of its task.
    started.clear()
    yield from (future.result() if future else function(task) for task, future in left)
    yield from map(function, tasks)


def with_help(function: Callable[[Task], Result], parts: Sequence[Task]) -> list[Result]:
    """`function` of each part of one task, in order. Threads that have no task take some over."""
    pool = _own_pool.get()
    if pool is None:
        return [function(part) for part in parts]
    # An offer can wait in the queue long after it is withdrawn, so it must not hold the data.
    calls = [partial(function, part) for part in parts]
    offers = [pool.submit(lambda place: calls[place](), place) for place in range(1, len(calls))]
    try:
        results = {0: calls[0]()}
        results |= {place: calls[place]() for place, one in enumerate(offers, 1) if one.cancel()}
        return [
            results[at] if at in results else offers[at - 1].result() for at in range(len(calls))
        ]
    except MemoryError:  # The task is run again once its parts have given their memory back.
        wait([offer for offer in offers if not offer.cancel()])
        raise
    finally:
        for offer in offers:
            offer.cancel()
        calls.clear()


class _Pool:
    """ThreadPoolExecutor loses track of a task when its thread cannot be started."""

    def __init__(self, most_threads: int) -> None:
        self._most_threads, self._n_threads = most_threads, 0
        self._calls: SimpleQueue[tuple[Any, ...] | None] = SimpleQueue()
        self._lock = threading.Lock()

    def submit(self, function: Callable[[Task], Result], task: Task) -> "Future[Result]":
        with self._lock, suppress(RuntimeError):
            if self._n_threads < self._most_threads:
                threading.Thread(target=self._serve, daemon=True).start()
                self._n_threads += 1
        future: Future[Result] = Future()
        if self._n_threads:
            context = copy_context()
            context.run(_own_pool.set, self)
            self._calls.put((future, context.run, function, task))
        else:
            _settle(future, function, task)
        return future

    def close(self) -> None:
        with self._lock:
            self._most_threads = 0
        for _ in range(self._n_threads):
            self._calls.put(None)

    def _serve(self) -> None:
        while call := self._calls.get():
            _settle(*call)
            del call


def _settle(future: "Future[Any]", function: Callable[..., Any], *arguments: Any) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(function(*arguments))
        except BaseException as problem:
            future.set_exception(problem)

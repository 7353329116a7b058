"""Linear algebra that rounds alike on every number of cores."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_lock = threading.Lock()
_n_inside = 0
_counts_before: list[int] = []


@contextmanager
def repeatable_algebra() -> Iterator[None]:
    """LAPACK's rounding depends on its number of threads, so inside this block it has one.

    In most libraries that number belongs to the whole process. So the first thread in sets it, and
    the last one out puts it back.
    """
    global _n_inside
    with _lock:
        of_process, of_thread = _libraries()
        if not _n_inside:
            _counts_before[:] = _exchange(of_process, [1] * len(of_process))
        _n_inside += 1
    own_before = _exchange(of_thread, [1] * len(of_thread))
    try:
        yield
    finally:
        _exchange(of_thread, own_before)
        with _lock:
            _n_inside -= 1
            if not _n_inside:
                _exchange(of_process, _counts_before)


def _exchange(libraries: list[Any], counts: list[int]) -> list[int]:
    before = [library.get_num_threads() for library in libraries]
    for library, count in zip(libraries, counts, strict=True):
        # For OpenBLAS, threadpoolctl heeds only the thread that set the number last.
        release = getattr(library, "clear_controlling_thread", lambda force: None)
        release(force=True)
        library.set_num_threads(count)
        release(force=True)
    return before


@cache
def _libraries() -> tuple[list[Any], list[Any]]:
    """Each BLAS whose number of threads is the process's; and each where it is a thread's."""
    import scipy.linalg  # noqa: F401  It has a BLAS of its own, which must be loaded to be found.
    from threadpoolctl import ThreadpoolController

    found = ThreadpoolController().select(user_api="blas").lib_controllers
    of_thread = [
        one
        for one in found
        if one.internal_api == "mkl" or getattr(one, "threading_layer", "") == "openmp"
    ]
    return [one for one in found if one not in of_thread], of_thread

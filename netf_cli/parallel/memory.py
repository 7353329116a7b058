"""How much memory this process may take, and large buffers that threads share within that."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]

_ALIGNMENT = 64
_KEPT_BYTES = 1 << 30  # Fresh memory costs as much as a fifth of Walktrap's work on it.
_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")
_LIMIT_FILES = {"": ("memory.max", "memory.high"), "memory": ("memory.limit_in_bytes",)}

_turn = threading.Condition()
_spare: list[Bytes] = []
_n_lent_bytes = _n_waiting = 0


def room() -> int:
    """The bytes left to this process, by the machine, its container and `ulimit`.

    Scratch buffers count as free, as far as they can be told from other memory.
    """
    import psutil

    process = psutil.Process()
    used, held = process.memory_info(), _held_bytes()
    limits = [(_physical_limit(), used.rss)]
    if hasattr(process, "rlimit"):
        limits.append((process.rlimit(psutil.RLIMIT_AS)[0], used.vms))
        limits.append((process.rlimit(psutil.RLIMIT_DATA)[0], getattr(used, "data", used.vms)))
    return max(0, min(limit - max(0, taken - held) for limit, taken in limits if limit > 0))


def scratch_budget() -> int:
    """The bytes that the `scratch` buffers of all threads may take together."""
    return room() // 2


@contextmanager
def scratch(n_bytes: int) -> Iterator[Bytes]:
    """Aligned memory with any content, once other threads leave room for it. Do not nest it."""
    global _n_lent_bytes, _n_waiting
    with _turn:
        _n_waiting += 1
        try:
            while (buffer := _obtained(n_bytes + _ALIGNMENT)) is None:
                _turn.wait()
        finally:
            _n_waiting -= 1
        _n_lent_bytes += len(buffer)
    try:
        start = -buffer.ctypes.data % _ALIGNMENT
        yield buffer[start : start + n_bytes]
    finally:
        with _turn:
            _n_lent_bytes -= len(buffer)
            if _n_waiting or len(buffer) <= _KEPT_BYTES:
                _spare.append(buffer)
            _turn.notify_all()


def _obtained(n_bytes: int) -> Bytes | None:
    """The smallest spare buffer that is large enough, or a new one. One alone never waits."""
    _spare.sort(key=len)
    for place in range(len(_spare)):
        if len(_spare[place]) >= n_bytes:
            return _spare.pop(place)
    _spare.clear()
    if _n_lent_bytes and _n_lent_bytes + n_bytes > scratch_budget():
        return None
    return np.empty(n_bytes, np.uint8)


def _held_bytes() -> int:
    with _turn:
        return _n_lent_bytes + sum(map(len, _spare))


@cache
def _physical_limit() -> int:
    import psutil

    return min([psutil.virtual_memory().total, *_group_limits()])


def _group_limits() -> Iterator[int]:
    """Those of Linux's control groups: a container's, or a batch job's and all above it."""
    with suppress(OSError, ValueError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controller, path = line.split(":", 2)
            group = PurePosixPath(path.lstrip("/"))
            for name in _LIMIT_FILES.get(controller, ()):
                for level in (group, *group.parents):
                    with suppress(OSError, ValueError):  # No limit is written "max".
                        yield int((_GROUPS / controller / level / name).read_text())

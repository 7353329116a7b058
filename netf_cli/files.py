"""Where netf's own files are, and how any output comes to appear whole or not at all."""

import hashlib
import os
import platform
import shutil
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import platformdirs

from netf_cli.errors import InputError

ARITHMETIC = ("numpy", "scipy", "scikit-learn")
_LOCK = "lock"
_ABANDONED_SECONDS = 7 * 24 * 3600

_unfinished: set[Path] = set()
_changing = threading.Lock()  # So that a signal never ends the process with half the files moved.


def shipped(*parts: str) -> Path:
    """A path under `configs/`, `data/` or `results/`, in an installed wheel or in a checkout."""
    package = Path(__file__).parent
    in_wheel = package / "_shipped"
    return (in_wheel if in_wheel.is_dir() else package.parent).joinpath(*parts)


@cache
def code_digest() -> bytes:
    """A digest of the whole package, and of the releases of what does its arithmetic.

    It is the same on every system, so that Dask workers can be compared by it.
    """
    from importlib.metadata import version

    digest = hashlib.sha256(repr([version(name) for name in ARITHMETIC]).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.digest()


def user_cache(*parts: str) -> Path:
    """A path in the user's cache, which `NETF_CACHE` can move."""
    return Path(os.environ.get("NETF_CACHE") or platformdirs.user_cache_dir("netf"), *parts)


class CannotWrite(InputError):
    """An output that the disk did not take."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return f"{self.path}: cannot write: {self.cause}"


@contextmanager
def staging(folder: Path, name: str = "") -> Iterator[Path]:
    """Yield an empty folder whose entries move into `folder` only if the block succeeds.

    A failure to write is told of the place that the user knows, and of `name` if it names none.
    """
    # Staging inside the nearest folder that exists keeps the move on one file system.
    home = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))
    hidden = home / f".netf-{uuid.uuid4().hex}"
    stage = hidden / "new"

    def known(path: Path) -> Path:
        return folder / path.relative_to(stage) if path.is_relative_to(stage) else path

    _remove_abandoned(home)
    try:
        with _held(hidden):
            stage.mkdir()
            yield stage
            with _changing:
                _move(stage, folder)
    except CannotWrite as problem:
        raise CannotWrite(known(problem.path), problem.cause) from None
    except OSError as problem:
        path = Path(problem.filename) if isinstance(problem.filename, str) else hidden
        if not (path.is_relative_to(hidden) or path.is_relative_to(folder)):
            raise
        cause = os.strerror(problem.errno) if problem.errno else str(problem)
        is_named = not name and (path.is_relative_to(stage) or not path.is_relative_to(hidden))
        raise CannotWrite(known(path) if is_named else folder / name, cause) from None


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a path of the same name to write to; it replaces `path` only if the block succeeds."""
    check_not_special(path)
    with staging(path.parent, path.name) as stage:
        yield stage / path.name


def check_not_special(path: Path) -> None:
    """An output is moved into place, which would destroy what others read through that name."""
    if os.path.exists(path) and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path} is a pipe, socket or device; give the name of an ordinary file")


def discard_unfinished() -> None:
    """Remove what is still being staged, and stage no more: the process is about to end."""
    _changing.acquire()
    for hidden in list(_unfinished):
        with suppress(OSError):  # Under another name, no thread can go on filling it.
            hidden = hidden.rename(hidden.with_name(f".netf-{uuid.uuid4().hex}"))
        shutil.rmtree(hidden, ignore_errors=True)


def _move(stage: Path, folder: Path) -> None:
    for staged in sorted(path for path in stage.rglob("*") if path.is_file()):
        target = folder / staged.relative_to(stage)
        target.parent.mkdir(parents=True, exist_ok=True)
        staged.replace(target)


@contextmanager
def _held(hidden: Path) -> Iterator[None]:
    """Make a folder with a lock, which the system lifts however this process ends."""
    try:
        with _changing:
            _unfinished.add(hidden)
            hidden.mkdir()
        with open(hidden / _LOCK, "wb", buffering=0) as lock:
            if _take(lock):
                lock.write(platform.node().encode() + b"\n")
            yield
    finally:
        shutil.rmtree(hidden, ignore_errors=True)
        _unfinished.discard(hidden)


def _take(lock: BinaryIO) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def _remove_abandoned(home: Path) -> None:
    """A killed run may have staged further up, if `home` did not exist yet."""
    with suppress(OSError):
        above = [one for one in home.absolute().parents if one.is_relative_to(Path.cwd())]
        for folder in (home, *(above or home.absolute().parents[:1])):
            for hidden in folder.glob(".netf-" + "[0-9a-f]" * 32):
                with suppress(OSError, ValueError):
                    if hidden not in _unfinished and _is_abandoned(hidden):
                        shutil.rmtree(hidden)


def _is_abandoned(hidden: Path) -> bool:
    with suppress(FileNotFoundError), open(hidden / _LOCK, "r+b") as lock:
        # A lock is signed once it is taken. Those of other machines may not be seen from here.
        if signature := lock.read():
            lock.seek(0)
            if not _take(lock):
                return False
            if signature == platform.node().encode() + b"\n":
                return True
    last_change = max(path.lstat().st_mtime for path in (hidden, *hidden.rglob("*")))
    return time.time() - last_change > _ABANDONED_SECONDS

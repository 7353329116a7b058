"""Results kept on disk between runs of a command, one file for each chunk of series.

A file is named by a digest of all that its values depend on, so an outdated one is never found. It
starts with a checksum of that name and the values, so a damaged, misplaced or half-written one is
never believed. That is why runs need no locks, and why any failure of the disk only costs time.
"""

import hashlib
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import numpy as np

from netf_cli.collection import Collection, Floats
from netf_cli.files import code_digest, user_cache

MAX_BYTES = 2**30

_SHELVES = 256  # One subfolder for each first byte of a key, so that trimming lists few files.
_FULL_SHARE = 7 / 8  # A shelf is trimmed to this, which leaves room to write before the next trim.
_BLOCK_BYTES = 4096
_CHECKSUM_BYTES = 32

_active: ContextVar["FeatureCache | None"] = ContextVar("cache", default=None)


@contextmanager
def caching(enabled: bool = True) -> Iterator[None]:
    """Inside the block, results are read from and written to the user's cache, or are not."""
    token = _active.set(FeatureCache(user_cache("features"), MAX_BYTES) if enabled else None)
    try:
        yield
    finally:
        _active.reset(token)


def active_cache() -> "FeatureCache | None":
    return _active.get()


def recipe(step: object) -> bytes:
    """A digest of our code and of a function, pickled with all that it is bound to.

    So no setting or part of a fitted state can be forgotten. Pickles are only hashed, never loaded.
    """
    return hashlib.sha256(code_digest() + pickle.dumps(step)).digest()


def series_digest(series: Collection) -> bytes:
    """A digest of all that features can see of the series: not their ids, labels or source."""
    digest = hashlib.sha256()
    for array in (series.offsets, series.data, series.times, series.frequency):
        if array is None:
            digest.update(b"none")
        else:
            digest.update(f"{array.dtype.str}{array.shape}".encode())
            digest.update(np.ascontiguousarray(array).data)
    return digest.digest()


class FeatureCache:
    """Arrays of doubles by key, in at most `max_bytes`; those unused for longest go first."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self._folder = folder
        self._shelf_bytes = max_bytes // _SHELVES
        self._room: dict[Path, int] = {}

    def get(self, key: bytes) -> Floats | None:
        """The flat values stored under `key`, if they are there and whole."""
        path = self._path(key)
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        checksum, payload = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != _checksum(key, payload):
            return None
        with suppress(OSError):
            os.utime(path)
        return np.frombuffer(payload, "<f8")

    def put(self, key: bytes, values: Floats) -> None:
        path, payload = self._path(key), values.astype("<f8", copy=False).tobytes()
        size = _on_disk(_CHECKSUM_BYTES + len(payload))
        if size > self._shelf_bytes:
            return
        shelf = path.parent
        with suppress(OSError):
            if self._room.get(shelf, 0) < size:
                self._room[shelf] = self._make_room(shelf, size)
            self._room[shelf] -= size
            path.write_bytes(_checksum(key, payload) + payload)

    def _path(self, key: bytes) -> Path:
        name = hashlib.sha256(key).hexdigest()
        return self._folder / name[:2] / name[2:]

    def _make_room(self, shelf: Path, size: int) -> int:
        """Free `size` bytes or more; return how many may be written before looking again."""
        # Features can tell much about private data.
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        shelf.mkdir(exist_ok=True)
        room = max(size, int(self._shelf_bytes * (1 - _FULL_SHARE)))
        with os.scandir(shelf) as entries:
            files = [(entry.stat(), entry.path) for entry in entries]
        used = room
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            used += _on_disk(status.st_size)
            if used > self._shelf_bytes:
                Path(path).unlink(missing_ok=True)
        return room


def _checksum(key: bytes, payload: bytes) -> bytes:
    return hashlib.sha256(key + payload).digest()


def _on_disk(size: int) -> int:
    return -(-size // _BLOCK_BYTES) * _BLOCK_BYTES

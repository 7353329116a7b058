"""Machine code on disk, one file for each variant of a kernel.

A file lists the sources that it was made from, and has a checksum of them and of itself. So one
that is outdated, damaged or half written is never run, and a failure of the disk only costs time.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from netf_cli.files import user_cache
from netf_cli.jit.sources import source_digest, sources_of

_CHECKSUM_BYTES = 32


class Store:
    def __init__(self, function: Callable[..., Any], chosen_folder: str) -> None:
        self._source = Path(function.__code__.co_filename)
        self._name = f"{self._source.stem}.{function.__name__}"
        self._identity = (function.__qualname__, function.__code__.co_code)
        self._chosen_folder = chosen_folder

    def load(self, variant: str, releases: str) -> bytes | None:
        for path in self._paths(variant):
            with suppress(OSError, ValueError):
                stored = path.read_bytes()
                names, _, code = stored[_CHECKSUM_BYTES:].partition(b"\n\n")
                if stored[:_CHECKSUM_BYTES] == self._checksum(variant + releases, names, code):
                    return code
        return None

    def save(self, variant: str, releases: str, code: bytes) -> None:
        with suppress(OSError, ValueError, SyntaxError):
            # Listing the sources is slow. But while none of them changes, nor does their list.
            listed = (os.path.relpath(one, self._source.parent) for one in sources_of(self._source))
            names = os.fsencode("\n".join(listed))
            stored = self._checksum(variant + releases, names, code) + names + b"\n\n" + code
            for path in self._paths(variant):
                if _written(path, stored):
                    return

    def _checksum(self, key: str, names: bytes, code: bytes) -> bytes:
        sources = source_digest(self._source.parent, os.fsdecode(names).split("\n"))
        return hashlib.sha256(repr((key, self._identity)).encode() + sources + code).digest()

    def _paths(self, variant: str) -> Iterator[Path]:
        """Under NUMBA_CACHE_DIR, or else beside the source; failing that, in the user's cache."""
        name = f"{self._name}.{sys.implementation.cache_tag}.{_short(self._identity[0] + variant)}"
        install = _short(str(self._source.parent))
        if self._chosen_folder:
            yield Path(self._chosen_folder, f"netf-{install}", f"{name}.kernel")
        else:
            yield self._source.parent / "__pycache__" / f"{name}.kernel"
        yield user_cache("kernels", install, f"{name}.kernel")


def _written(path: Path, content: bytes) -> bool:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError:
        with suppress(OSError):
            path.unlink()
        return False
    return True


def _short(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]

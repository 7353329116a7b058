"""Where netf's own files are, and how any output comes to appear whole or not at all."""

import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import platformdirs

_ARITHMETIC = ("numpy", "scipy", "scikit-learn")

_unfinished: set[Path] = set()


def shipped(*parts: str) -> Path:
    """A path under `configs/`, `data/` or `results/`, in an installed wheel or in a checkout."""
    package = Path(__file__).parent
    in_wheel = package / "_shipped"
    return (in_wheel if in_wheel.is_dir() else package.parent).joinpath(*parts)


@cache
def code_digest() -> bytes:
    """A digest of the whole package, and of the releases of what does its arithmetic."""
    from importlib.metadata import version

    digest = hashlib.sha256(repr([version(name) for name in _ARITHMETIC]).encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.digest()


def user_cache(*parts: str) -> Path:
    """A path in the user's cache, which `NETF_CACHE` can move."""
    return Path(os.environ.get("NETF_CACHE") or platformdirs.user_cache_dir("netf"), *parts)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield an empty folder whose entries move into `folder` only if the block succeeds."""
    # Staging inside the nearest folder that exists keeps the move on one file system.
    home = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    stage = home / f".netf-{uuid.uuid4().hex}"
    _unfinished.add(stage)
    try:
        stage.mkdir()
        yield stage
        for staged in sorted(path for path in stage.rglob("*") if path.is_file()):
            target = folder / staged.relative_to(stage)
            target.parent.mkdir(parents=True, exist_ok=True)
            staged.replace(target)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
        _unfinished.discard(stage)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a path of the same name to write to; it replaces `path` only if the block succeeds."""
    with staging(path.parent) as stage:
        yield stage / path.name


def discard_unfinished() -> None:
    """Remove what is still being staged, before the process is ended in mid-work."""
    for stage in list(_unfinished):
        shutil.rmtree(stage, ignore_errors=True)

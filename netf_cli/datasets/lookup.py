"""Where on this machine a data set is: under `NETF_DATA`, else in the user's cache."""

import os
from collections.abc import Iterator
from pathlib import Path

from netf_cli.datasets.catalogue import ARCHIVES, entry_of
from netf_cli.files import user_cache


def download_folder() -> Path:
    return user_cache("datasets")


def data_folders() -> list[Path]:
    """The folders that are searched, in order."""
    own = os.environ.get("NETF_DATA")
    return [Path(own).expanduser(), download_folder()] if own else [download_folder()]


def locate(name: str) -> Path | None:
    """The file or folder that holds a data set, in the catalogue or not. Downloads nothing."""
    return next((path for root in data_folders() for path in _copies(name, root)), None)


def _copies(name: str, root: Path) -> Iterator[Path]:
    entry = entry_of(name)
    name = entry.name if entry else name
    if entry and entry.sha256:
        yield from filter(os.path.isfile, (root / entry.file, root / name / entry.file))
    for home in (*(root / archive for archive in ARCHIVES), root):
        if _holds_series(home / name):
            yield home / name
        yield from filter(os.path.isfile, (home / f"{name}.zip", home / name / f"{name}.zip"))


def _holds_series(folder: Path) -> bool:
    """A folder with only a zip or a description in it is not yet a data set."""
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    return any("_TRAIN" in name.upper() or "_TEST" in name.upper() for name in names)

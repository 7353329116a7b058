"""Where results go, and the checks that keep inputs and earlier results safe."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from netf_cli import files
from netf_cli.commands.config import Config
from netf_cli.commands.record import RECORD, TABLES, recorded_command, recorded_files, write_record
from netf_cli.errors import InputError

DEFAULT_FOLDER = Path("netf-out")
_STEM_CHARACTERS = 60
_FIRST_MARKS = {"assignments.csv": "cluster", "predictions.csv": "classify"}


class Result(NamedTuple):
    """What a command writes in its folder."""

    command: str
    files: Collection[str] = ()
    """Every fixed name that it may write, beside the record."""


PAPER_TABLES = Result(TABLES)
"""Experiments and `reproduce` name their tables by the config, and may share a folder."""

_COMMON_FILES = ("report.html", "scores.csv")


def destination(config: Config, ending: str) -> Path:
    """`--out`, or else a name made from the input's, so that results of other inputs stay."""
    if config.out:
        return config.out
    source = config.input or config.path
    name = "stdin" if source == "-" else Path(source).resolve().name if source else ""
    stem = name.removesuffix(".gz").rsplit(".", 1)[0][:_STEM_CHARACTERS]
    return DEFAULT_FOLDER / (f"{stem}_{ending}" if stem else ending)


def check_file(path: Path, config: Config, read: Iterable[Path] = (), flag: str = "--out") -> None:
    """Refuse an output that cannot be written, or that would replace or join an input."""
    if path.is_dir():
        raise InputError(f"{path} is a folder, but the output is a file")
    files.check_not_special(path)
    home = next(folder for folder in path.absolute().parents if os.path.lexists(folder))
    if not home.is_dir():
        raise InputError(f"cannot write in {path.parent}: {home} is not a folder")
    if not os.access(home, os.W_OK | os.X_OK):
        raise InputError(f"cannot write in {path.parent}: permission denied")
    named = ["/dev/stdin" if name == "-" else name for name in (config.input, config.predict)]
    for source in (*named, config.path, *read):
        if source and _same(source, path):
            raise InputError(f"{path} is an input, and would be overwritten; choose another {flag}")
        if source and _same(source, path.parent):
            raise InputError(f"{path} would become part of the input folder; choose another {flag}")


def check_folder(folder: Path, config: Config, read: Iterable[Path], result: Result) -> None:
    """Refuse, before any work, a folder where the result would harm an input or another result."""
    read = list(read)
    for name in (*result.files, RECORD):
        check_file(folder / name, config, read)
    if owner := _other_owner(folder, result):
        raise InputError(
            f"{folder} holds the result of {owner}, which would be replaced in part;"
            " choose another --out, or remove that folder"
        )


def _other_owner(folder: Path, result: Result) -> str | None:
    kept = {name for name in recorded_files(folder) if os.path.lexists(folder / name)}
    command = recorded_command(folder)
    if not kept or command == result.command:
        return None
    if command:
        return "an experiment" if command == TABLES else f"netf {command}"
    # The first release recorded no command, but its files tell.
    first = next((name for mark, name in _FIRST_MARKS.items() if mark in kept), TABLES)
    return None if first == result.command else "another command"


def check_not_the_users(path: Path) -> None:
    """Refuse to replace a file of a common name in a folder where netf has never written."""
    if path.exists() and not recorded_files(path.parent):
        raise InputError(
            f"{path} would be overwritten, and netf has no record of writing in this folder;"
            " choose another --out"
        )


def _same(one: str | Path, other: Path) -> bool:
    try:
        return os.path.samefile(one, other.resolve())
    except OSError:
        return False


@contextmanager
def result_folder(folder: Path, config: Config, result: Result) -> Iterator[Path]:
    """Yield a folder to write in. On success its files and their record move into `folder`.

    Of the result's files, those that the last run wrote and this one does not are removed.
    """
    check_folder(folder, config, (), result)
    earlier = set(recorded_files(folder))
    with files.staging(folder) as stage:
        yield stage
        write_record(stage, config, result.command)
        for path in sorted(folder / staged.name for staged in stage.iterdir() if staged.is_file()):
            check_file(path, config)
            if path.name in (*result.files, *_COMMON_FILES, RECORD):
                check_not_the_users(path)
    for name in earlier.intersection(result.files).difference(recorded_files(folder)):
        (folder / name).unlink(missing_ok=True)

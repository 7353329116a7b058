"""The record of what made a result folder."""

import json
import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from netf_cli.commands.config import Config

RECORD = "run.json"
TABLES = "tables"
"""As the command of a record: experiments and `reproduce`, whose tables can share a folder."""
_FORMAT = 1


def write_record(folder: Path, config: Config, command: str = TABLES) -> None:
    """Write `run.json` in `folder`, after the results."""
    record = {
        "format": _FORMAT,
        "command": command,
        "seed": config.seed,
        "settings": config.settings(),
        "files": sorted(path.name for path in folder.iterdir()),
        "versions": _versions(),
    }
    text = json.dumps(record, indent=2)
    (folder / RECORD).write_text(text + "\n", encoding="utf-8")


def recorded_files(folder: Path) -> list[str]:
    """The names of the files that the last run wrote in `folder`."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [str(name) for name in json.loads((folder / RECORD).read_bytes())["files"]]
    return []


def recorded_command(folder: Path) -> str | None:
    """None also for a record of the first release."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((folder / RECORD).read_bytes())["command"])
    return None


def _versions() -> dict[str, str]:
    needs = [need for need in metadata.requires("netf") or [] if "extra ==" not in need]
    names = ["netf", *(re.split(r"[^\w.-]", need)[0] for need in needs)]
    return {"python": platform.python_version()} | {name: metadata.version(name) for name in names}

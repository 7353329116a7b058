"""The data sets that netf knows by name, read from `data/catalogue.toml`."""

import tomllib
from dataclasses import dataclass
from typing import Any

from netf_cli.errors import InputError
from netf_cli.files import shipped

ARCHIVES = ("ucr", "uea", "tser")
"""Each is a table of the catalogue, and a folder within a data folder."""


class MissingData(InputError):
    """A data set that is neither on this machine nor to be downloaded now."""


@dataclass(frozen=True)
class Entry:
    name: str
    description: str
    credit: str
    file: str = ""
    """Where the download belongs, within a data folder."""
    url: str = ""
    sha256: str = ""
    """Empty for the archives' sets, whose zips are rebuilt now and then and checked by reading."""
    record_url: str = ""
    """The Zenodo record that is the second source of an archive's set."""
    simulation: dict[str, Any] | None = None
    """The arguments of `simulate`, for a set that is generated."""


def _read_catalogue() -> dict[str, Entry]:
    catalogue = tomllib.loads(shipped("data", "catalogue.toml").read_text(encoding="utf-8"))
    entries = {name: Entry(name, **fields) for name, fields in catalogue["sets"].items()}
    for folder in ARCHIVES:
        archive = catalogue[folder]
        for name, record in archive["records"].items():
            entries[name] = Entry(
                name,
                archive["description"],
                archive["credit"],
                file=f"{folder}/{name}.zip",
                url=archive["url"].format(name=name),
                record_url=archive["record_url"].format(record=record),
            )
    return entries


CATALOGUE = _read_catalogue()


def entry_of(name: str) -> Entry | None:
    """The entry of this name. Letter case and underscores, which old releases had, do not count.

    >>> entry_of("CinC_ECG_torso").name
    'CinCECGTorso'
    """
    folded = name.replace("_", "").casefold()
    return next((entry for entry in CATALOGUE.values() if entry.name.casefold() == folded), None)

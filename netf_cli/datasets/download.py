"""Downloads, which reach the user's cache only once they are complete and checked.

A UCR set is kept as one zip and never unpacked, so it appears whole or not at all.
"""

import json
import os
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from netf_cli import progress
from netf_cli.datasets.catalogue import CATALOGUE, Entry, MissingData, entry_of
from netf_cli.datasets.lookup import data_folders, download_folder, locate
from netf_cli.errors import InputError, unknown_name
from netf_cli.files import CannotWrite, whole_file

if TYPE_CHECKING:
    from netf_cli.collection import Collection

_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = 600
_CHUNK_BYTES = 1 << 16
_TOO_MANY_REQUESTS = 429
_BUSY = (_TOO_MANY_REQUESTS, 502, 503, 504)
_TRIES = 5
_RATE_SECONDS = 60  # Zenodo counts the requests of a minute.
_LONGEST_WAIT_SECONDS = 180

_paused_until: dict[str, float] = {}
"""Hosts that could not be reached in time, or stayed busy. Else every set would wait for them."""


class _BadDownload(Exception):
    """One source did not deliver the data set. The message says why, in a few words."""


class _Busy(_BadDownload):
    """The host asks to be tried again later."""

    def __init__(self, response: Any) -> None:
        super().__init__(f"HTTP status {response.status_code}")
        self.seconds = _asked_wait(response)


def fetch(name: str) -> Path | None:
    """Where a data set is, after downloading it if need be. None for one that is generated."""
    entry = entry_of(name)
    if entry and entry.simulation:
        return None
    if path := locate(name):
        return path
    if entry is None:
        raise MissingData(unknown_set(name))
    if os.environ.get("NETF_OFFLINE", "") not in ("", "0"):
        raise _missing(entry, "is not here, and NETF_OFFLINE forbids downloads")
    target = download_folder() / entry.file
    failures = []
    for url, download in _sources(entry):
        try:
            with whole_file(target) as staged:
                download(entry, staged)
            return target
        except _BadDownload as problem:
            failures.append(f"{urlsplit(url).netloc}: {problem}")
        except CannotWrite as problem:
            raise _missing(entry, f"cannot be saved as {target} ({problem.cause})") from None
    raise _missing(entry, f"could not be downloaded ({'; '.join(failures)})")


def unknown_set(name: str) -> str:
    """The nearest name where there is one; the catalogue is too long to list in a message."""
    message = str(unknown_name("data set", name, CATALOGUE))
    return (
        message if message.endswith("?") else f"unknown data set {name!r}; see netf datasets list"
    )


def _missing(entry: Entry, cause: str) -> MissingData:
    place = data_folders()[0] / entry.file
    return MissingData(f"data set {entry.name} {cause}; save {entry.url} as {place}")


def _sources(entry: Entry) -> list[tuple[str, Callable[[Entry, Path], None]]]:
    if entry.sha256:
        return [(entry.url, _download_known_bytes)]
    return [(entry.record_url, _download_record), (entry.url, _download_zip)]


def _download_known_bytes(entry: Entry, path: Path) -> None:
    import pooch

    _get(entry.url, path)
    if pooch.file_hash(str(path)) != entry.sha256:
        raise _BadDownload("the checksum is wrong")


def _download_zip(entry: Entry, path: Path) -> None:
    _get(entry.url, path)
    _check_zip(path)


def _download_record(entry: Entry, path: Path) -> None:
    record = path.with_name("record.json")
    _get(entry.record_url, record)
    names = [f"{entry.name}_{split}.ts" for split in ("TRAIN", "TEST")]
    try:
        files = {file["key"]: file for file in json.loads(record.read_bytes())["files"]}
        links = {name: files[name]["links"]["self"] for name in names}
        origins = {urlsplit(link)[:2] for link in links.values()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise _BadDownload(f"the record does not list {' and '.join(names)}") from None
    if origins != {urlsplit(entry.record_url)[:2]}:
        raise _BadDownload("the record links to another site")
    record.unlink()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, link in links.items():
            split = path.with_name(name)
            _get(link, split)
            archive.write(split, name)
            split.unlink()
    _check_zip(path)


def _check_zip(path: Path) -> None:
    from netf_cli.io.options import ReadOptions
    from netf_cli.io.reading import open_input

    try:
        with zipfile.ZipFile(path) as archive:
            members = [PureWindowsPath(name) for name in archive.namelist()]  # Either slash.
    except zipfile.BadZipFile:
        raise _BadDownload("what came is not a zip file") from None
    if any(member.anchor or ".." in member.parts for member in members):
        raise _BadDownload("the zip has paths that leave its folder")
    try:
        series = open_input(path, ReadOptions(missing="drop")).collection()
    except InputError as problem:
        cause = str(problem).replace(str(path), path.name)
        raise _BadDownload(f"the series cannot be read: {cause}") from None
    if not has_both_splits(series):
        raise _BadDownload("the TRAIN or the TEST part is missing")


def has_both_splits(series: "Collection") -> bool:
    return series.is_test is not None and 0 < series.is_test.sum() < len(series)


def _get(url: str, path: Path) -> None:
    host = urlsplit(url).netloc
    if time.monotonic() < _paused_until.get(host, 0):
        raise _BadDownload("no answer earlier")
    for tries_left in reversed(range(_TRIES)):
        try:
            return _request(url, path)
        except _Busy as busy:
            if not tries_left or busy.seconds > _LONGEST_WAIT_SECONDS:
                _paused_until[host] = time.monotonic() + _PAUSE_SECONDS
                raise
            stage = f"Waiting {busy.seconds:.0f} s for {host}"
            progress.report(stage, 0, None)
            time.sleep(busy.seconds)
            progress.report(stage, 1, 1)


def _asked_wait(response: Any) -> float:
    """Seconds, which hosts give as such, as a date, or as the time when their count starts anew."""
    from email.utils import parsedate_to_datetime

    headers, now = response.headers, time.time()
    with suppress(KeyError, ValueError, OverflowError):
        now = parsedate_to_datetime(headers["Date"]).timestamp()  # Our clock may differ.
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["Retry-After"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(1.0, parsedate_to_datetime(headers["Retry-After"]).timestamp() - now)
    if response.status_code != _TOO_MANY_REQUESTS:
        return 1
    with suppress(KeyError, ValueError):
        return max(1.0, float(headers["X-RateLimit-Reset"]) - now)
    return _RATE_SECONDS


def _request(url: str, path: Path) -> None:
    from importlib.metadata import version

    import pooch
    import requests

    agent = {"User-Agent": f"netf/{version('netf')}"}  # Zenodo refuses the library's own.
    # pooch.retrieve would log to the terminal, so its downloader is called directly.
    downloader = pooch.HTTPDownloader(
        _Progress(f"Downloading {path.name}"),
        _CHUNK_BYTES,
        timeout=_TIMEOUT_SECONDS,
        headers=agent,
    )
    try:
        downloader(url, str(path), None)
    except requests.HTTPError as problem:
        status = getattr(problem.response, "status_code", "")
        if status in _BUSY:
            raise _Busy(problem.response) from None
        raise _BadDownload(f"HTTP status {status}") from None
    except (requests.ConnectionError, requests.Timeout) as problem:
        if isinstance(problem, requests.ConnectTimeout):
            _paused_until[urlsplit(url).netloc] = time.monotonic() + _PAUSE_SECONDS
        raise _BadDownload("no answer") from None
    except (requests.RequestException, ValueError):
        raise _BadDownload("the transfer broke off") from None


@dataclass
class _Progress:
    """The progress bar that pooch expects, passing its counts on to our listener."""

    stage: str
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        progress.report(self.stage, min(self.done, self.total or self.done), self.total or None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        progress.report(self.stage, 1, 1)

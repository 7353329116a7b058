"""A file's bytes and text, wherever it lies and however it is packed, within the size limits."""

import gzip
import lzma
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from netf_cli.errors import InputError, option

MAX_BYTES = 4 * 2**30
"""For a file that is read whole, once unpacked."""
MAX_EXPANSION = 200
"""Tables of real numbers pack to a twentieth at best; files made to exhaust memory, to a 1000th."""
FREE_BYTES = 2**27
"""Up to this size, any expansion is allowed."""

_BLOCK = 2**24
_DAMAGE = (
    *(gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, RuntimeError, ValueError),
)
_GZIP = b"\x1f\x8b"
_NOTHING = re.compile(rb"(\xef\xbb\xbf|\0{,2}\xfe\xff|\xff\xfe\0{,2})?\s*")  # A byte order mark.
_SPLIT = re.compile(r"(.*)_(TRAIN|TEST)(\.\w+)?", re.IGNORECASE)


@dataclass(frozen=True)
class File:
    source: str
    """As messages name it."""
    path: Path | None = None
    member: str | None = None
    """Its name inside the zip at `path`."""
    content: bytes = b""
    """Its bytes, if they have been read: standard input and pipes give them only once."""
    folders: tuple[str, ...] = ()
    """The folders that lead to it, within the folder or zip that was given."""

    @property
    def name(self) -> PurePosixPath:
        """The last part of its name, without `.gz`."""
        name = PurePosixPath(self.member or (self.path.name if self.path else "stdin"))
        return PurePosixPath(name.stem if name.suffix.lower() == ".gz" else name.name)

    @property
    def split(self) -> tuple[str, str] | None:
        """For `Coffee_TRAIN.txt`, ("Coffee", "TRAIN")."""
        found = _SPLIT.fullmatch(str(self.name))
        return (found[1], found[2]) if found and found[2].isupper() else None

    @property
    def is_plain(self) -> bool:
        """Whether it is on disk just as its format wrote it."""
        return bool(self.path and self.path.name == str(self.name) and not self.content)

    def read(self) -> bytes:
        with unpacking():
            if self.content or self.path is None:
                data = self.content
            elif self.member:
                with zipfile.ZipFile(self.path) as archive:
                    data = archive.read(self.member)
            else:
                _check_size(self.path.stat().st_size)
                data = self.path.read_bytes()
            if data.startswith(_GZIP):
                data = read_within_limits(gzip.GzipFile(fileobj=BytesIO(data)), len(data))
        if _NOTHING.fullmatch(data):
            raise InputError("the file is empty")
        return data


def as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, tuple[str, ...]]:
    """Text as UTF-8 without a byte order mark, and a note if it had another encoding."""
    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff").encode(), ()
        except (LookupError, UnicodeError) as problem:
            raise InputError(f"{option('encoding', encoding)} does not fit: {problem}") from None
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    if decoded.original_encoding == "utf-8":
        return decoded.markup, ()
    return (decoded.unicode_markup or "").encode(), (f"as {decoded.original_encoding}",)


def read_within_limits(stream: IO[bytes] | gzip.GzipFile, packed: int | None = None) -> bytes:
    content = BytesIO()
    while block := stream.read(_BLOCK):
        content.write(block)
        _check_size(content.tell(), packed)
    return content.getvalue()


def zip_members(archive: Path | IO[bytes]) -> list[zipfile.ZipInfo]:
    with unpacking(), zipfile.ZipFile(archive) as opened:
        return [member for member in opened.infolist() if member.filename and not member.is_dir()]


def check_sizes(members: list[zipfile.ZipInfo]) -> None:
    _check_size(sum(one.file_size for one in members), sum(one.compress_size for one in members))


def _check_size(size: int, packed: int | None = None) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"it holds more than {MAX_BYTES / 2**30:g} GiB, the limit for a file that is read"
            " whole; split it, or save it as Parquet, which has no limit"
        )
    if packed is not None and size > max(FREE_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"it unpacks to more than {MAX_EXPANSION} times its size, which is the limit;"
            " if you trust it, unpack it first"
        )


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError("it is damaged: the names inside it cannot be read") from None
    except _DAMAGE as problem:
        raise InputError(f"it is damaged or cannot be unpacked: {problem}") from None

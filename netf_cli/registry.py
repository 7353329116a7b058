"""A table of things by name, each loaded on first use so that netf starts quickly."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TypeVar

from netf_cli.errors import unknown_name

Entry = TypeVar("Entry")


class Registry(Mapping[str, Entry]):
    """`homes` gives each name's `module:ATTRIBUTE`; a leading dot stands for `package`."""

    def __init__(self, kind: str, package: str, homes: dict[str, str]) -> None:
        self.homes = {name: package * home.startswith(".") + home for name, home in homes.items()}
        self._kind = kind

    def __getitem__(self, name: str) -> Entry:
        if name not in self:
            raise unknown_name(self._kind, str(name), self)
        module, _, attribute = self.homes[name].partition(":")
        entry: Entry = getattr(import_module(module), attribute)
        return entry

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self.homes

    def __iter__(self) -> Iterator[str]:
        return iter(self.homes)

    def __len__(self) -> int:
        return len(self.homes)

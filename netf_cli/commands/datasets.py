"""`netf datasets list` and `netf datasets fetch`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from netf_cli.datasets import CATALOGUE, MissingData, entry_of, fetch, locate
from netf_cli.datasets.download import unknown_set


def listing() -> Iterator[str]:
    """The data sets under their credit and source, each with its place on this machine."""
    families = defaultdict(list)
    for entry in CATALOGUE.values():
        source = entry.url.replace(f"/{entry.name}.zip", "/<Name>.zip")
        families[entry.description, entry.credit, source].append(entry)
    width = max(map(len, CATALOGUE))
    for (description, credit, source), entries in families.items():
        yield description
        yield f"Credit: {credit}"
        if source:
            yield f"Source: {source}"
        for entry in entries:
            place = "generated" if entry.simulation else locate(entry.name) or "not fetched"
            yield f"  {entry.name:{width}}  {place}"
        yield ""


def fetch_all(names: Sequence[str]) -> Iterator[str]:
    """Fetch each set that can be had, and only then fail for those that cannot."""
    for name in names:
        if not (entry_of(name) or locate(name)):
            raise MissingData(unknown_set(name))
    failures = []
    for name in names:
        try:
            yield f"{name}: {fetch(name) or 'generated when it is used; nothing to fetch'}"
        except MissingData as problem:
            failures.append(str(problem))
    if failures:
        raise MissingData("; ".join(failures))

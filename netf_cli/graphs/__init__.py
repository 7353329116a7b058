"""The kinds of graph by name. A new one is a file with a `Kind`, and a line in this table."""

from typing import TYPE_CHECKING, Any

from netf_cli.registry import Registry

if TYPE_CHECKING:
    from netf_cli.graphs.graph import Kind

KINDS: "Registry[Kind]" = Registry(
    "kind of graph",
    __name__,
    {
        "wnvg": ".visibility_graphs:NATURAL",
        "whvg": ".visibility_graphs:HORIZONTAL",
        "qg": ".quantile:QUANTILE",
    },
)


def __getattr__(name: str) -> Any:
    """The kinds' builders, by their own names."""
    if not name.endswith("_graph"):
        raise AttributeError(name)
    return next(kind.build for kind in KINDS.values() if kind.build.__name__ == name)

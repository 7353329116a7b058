"""The kinds of graph by name. A new one is a file with a `Kind`, and a line in this table."""

from typing import TYPE_CHECKING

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
        "ordinal": ".ordinal:ORDINAL",
        "recurrence": ".recurrence:RECURRENCE",
        "multilayer": ".multilayer:MULTILAYER",
    },
)

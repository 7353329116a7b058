"""The feature sets by name. A new one is a file with a `FeatureSet`, and a line in this table."""

from typing import TYPE_CHECKING

from netf_cli.registry import Registry

if TYPE_CHECKING:
    from netf_cli.features.feature_set import FeatureSet

SETS: "Registry[FeatureSet]" = Registry(
    "feature set",
    __name__,
    {
        "netf": ".netf:NETF",
        "wnvg": ".netf:WNVG",
        "whvg": ".netf:WHVG",
        "qg": ".netf:QG",
        "visibility": ".visibility:VISIBILITY",
        "ordinal": ".ordinal:ORDINAL",
        "recurrence": ".recurrence:RECURRENCE",
        "multiplex": ".multiplex:MULTIPLEX",
        "mnetf": ".mnetf:MNETF",
        "mnetf-intra": ".mnetf:INTRA",
        "mnetf-inter": ".mnetf:INTER",
        "mnetf-all": ".mnetf:ALL",
        "mnetf-relational": ".mnetf:RELATIONAL",
        "tsfeatures": ".tsfeatures:TSFEATURES",
        "catch22": ".catch22:CATCH22",
        "catch22-2021": ".catch22:CATCH22_2021",
        "plain": ".plain:PLAIN",
        "kernels": ".random_kernels:KERNELS",
        "shape-kernels": ".random_kernels:SHAPE_KERNELS",
        "intervals": ".intervals:INTERVALS",
    },
)

"""The sizes past which a series is refused, before memory runs out."""

from netf_cli.settings import Setting

MAX_LENGTH = 5_000_000
MAX_EDGES = 40_000_000
MAX_WALK_STEPS = 10**13
MAX_QUANTILES = 10_000

ADVICE = "cut it up with --window, or thin it out with `netf sample`"
TOO_LONG = f"it has more than {MAX_LENGTH:,} points; {ADVICE}"
TOO_MANY_EDGES = (
    f"its natural visibility graph has more than {MAX_EDGES:,} edges, as long smooth or convex"
    f" curves have; {ADVICE}"
)
TOO_MUCH_WALKING = (
    f"finding its graphs' communities would take more than {MAX_WALK_STEPS:.0e} steps, as for long"
    f" smooth or wandering curves; {ADVICE}"
)


QUANTILES = Setting("quantiles", int, 50, "Nodes of the quantile graph.", 1, MAX_QUANTILES + 1)

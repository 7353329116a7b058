"""The sizes past which a series is refused, before memory runs out."""

from netf_cli.collection import Collection
from netf_cli.errors import InputError, option, worded
from netf_cli.settings import Setting

MAX_LENGTH = 5_000_000
MAX_EDGES = 40_000_000
MAX_WALK_STEPS = 10**14
MAX_QUANTILES = 10_000

QUANTILES = Setting("quantiles", int, 50, "Nodes of the quantile graph.", 1, MAX_QUANTILES + 1)

TOO_MUCH_WALKING = (
    f"finding its graphs' communities would take more than {MAX_WALK_STEPS:.0e} steps in the"
    " memory at hand, as for long smooth or wandering curves"
)


class TooLarge(InputError):
    """A series past a limit. `index` is its graph's place in a batch."""

    def __init__(self, cause: str, index: int = 0, setting: str = "") -> None:
        super().__init__(cause)
        self.index, self._setting = index, setting

    def __str__(self) -> str:
        lower = f"lower {option(self._setting).rstrip('=')}, " if self._setting else ""
        cut = worded("--window", "netf.read(X, window=...)")
        thin = worded("`netf sample`", "netf.adaptive_sample")
        return f"{self.args[0]}; {lower}cut it up with {cut}, or thin it out with {thin}"


def check_lengths(series: Collection, most: int | None = None, purpose: str = "") -> None:
    """Refuse a series of more points than `most`, which `purpose` explains, or than any graph's."""
    longest, most = int(series.lengths.argmax()), MAX_LENGTH if most is None else most
    if series.lengths[longest] > most:
        raise series.error(str(TooLarge(f"it has more than {most:,} points{purpose}")), longest)


def check_channels(series: Collection, name: str, most: int) -> int:
    """Refuse too few or too many for a feature set that compares them. Returns their pairs."""
    count, choose = len(series.channels), option("value_columns")
    if count < 2:
        raise series.error(
            f"{name} compares channels, but there is only one; if the columns are channels, give"
            f" {option('layout', 'channels')}; else take another feature set"
        )
    if count > most:
        raise series.error(
            f"{name} takes at most {most:,} channels, not {count:,}; choose some with {choose}"
        )
    return count * (count - 1) // 2


def too_dense(graph: str, setting: str = "", index: int = 0) -> TooLarge:
    """`setting` is one that makes such a graph denser."""
    why = ", as long smooth or convex curves have" if graph.startswith("natural") else ""
    return TooLarge(f"its {graph} has more than {MAX_EDGES:,} edges{why}", index, setting)

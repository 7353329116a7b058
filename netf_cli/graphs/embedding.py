"""A state is `dimension` points of a series, `delay` apart. One starts at each point with room."""

from netf_cli.errors import InputError, option
from netf_cli.settings import Setting


def _positive(value: float) -> float:
    if value <= 0:
        raise ValueError("input should be more than 0")
    return value


DIMENSION = Setting("dimension", int, 3, "Points in an ordinal pattern or a state.", 1, 101)
DELAY = Setting("delay", int, 1, "Steps between the points of a pattern or a state.", 1)
RADIUS = Setting(
    "radius",
    float | None,
    None,
    "Distance, in standard deviations, below which two states recur; else --rate chooses it.",
    least=0,
    tidy=_positive,
)
RATE = Setting("rate", float, 0.05, "Share of the pairs of states that recur.", 0, 1, _positive)


def count_states(length: int, dimension: int, delay: int) -> int:
    """Refuses a series that has none."""
    span = (dimension - 1) * delay + 1
    if length < span:
        raise InputError(
            f"{option('dimension', dimension)} and {option('delay', delay)} need {span:,} points,"
            f" but the series has {length:,}"
        )
    return length - span + 1

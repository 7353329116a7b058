"""What a user can say about how to prepare the series that were read."""

from dataclasses import dataclass
from typing import Literal

from netf_cli.errors import InputError, option
from netf_cli.settings import Settings, declared


@dataclass(frozen=True)
class Preparing(Settings):
    """Each field is an option of the commands, and a keyword of `netf.read`."""

    missing: Literal["drop", "interpolate"] | None = declared(
        None, "What to do with gaps inside a series."
    )
    frequency: int | None = declared(
        None, "Points per seasonal cycle; else from the dates.", least=1
    )
    window: int | None = declared(
        None, "Cut each series into windows of this many points.", least=2
    )
    step: int | None = declared(
        None, "Points from one window's start to the next; else the window.", least=1
    )
    skip_bad: bool = declared(False, "Go on past bad series, and list them.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.step and not self.window:
            raise InputError(f"{option('step')} needs {option('window')}")

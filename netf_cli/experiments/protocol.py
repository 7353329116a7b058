"""The settings under which an experiment runs."""

from dataclasses import dataclass

from netf_cli.features.feature_set import FeatureSettings
from netf_cli.io.options import ReadOptions


@dataclass(frozen=True)
class Protocol:
    """Each is the config's setting of the same name."""

    seed: int
    jobs: int
    reading: ReadOptions
    feature_settings: FeatureSettings
    starts: int | None
    repetitions: int
    dist: str
    rho: float
    band: bool
    dtw_window: int | None
    neighbors: int

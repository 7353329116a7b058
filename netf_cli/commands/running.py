"""What the jobs share: which settings they use, and where features are computed."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

import pandas as pd

from netf_cli import parallel
from netf_cli.collection import Collection
from netf_cli.commands.config import COMPUTING, DISTANCE, SECTIONS, Config
from netf_cli.distances import DISTANCES
from netf_cli.errors import InputError
from netf_cli.features.cache import caching
from netf_cli.features.columns import meanings
from netf_cli.features.extract import feature_table
from netf_cli.settings import Setting


def using(
    config: Config, keys: Iterable[str], what: str, tuning: Iterable[Setting] = ()
) -> Generator[str, None, Config]:
    """The config with only these settings. Yields a line that names those dropped."""
    keys = {"out", *keys, *COMPUTING}
    if config.given(*{*SECTIONS} - keys):
        raise InputError(f"{config.path} describes an experiment, which netf cluster runs")
    used = config.only(keys, tuning)
    if unused := sorted(config.keys_given - used.keys_given):
        yield f"Ignored, as {what} has no use for it: {', '.join(unused)}"
    return used


def distance_keys(config: Config) -> list[str]:
    """Those of `DISTANCE` that the chosen distance uses."""
    distance = DISTANCES[config.dist]
    cuts_up = isinstance(config.window, int) and not config.step
    if distance.takes_window and cuts_up and config.dtw_window is None:
        raise InputError(
            "--window cuts the series into pieces: add --step if that is meant,"
            " or use --dtw-window to limit DTW"
        )
    used = {"dtw_window": distance.takes_window, "band": distance.takes_band}
    return [key for key in DISTANCE if used.get(key, True)]


def plain_features(series: Collection) -> tuple[pd.DataFrame, dict[str, str]]:
    """The features that a report describes groups by, and what each measures."""
    return feature_table(series, "plain"), meanings("plain", series.channels)


@contextmanager
def computing(config: Config) -> Iterator[None]:
    """Inside the block, features use the cache and the Dask cluster that `config` asks for."""
    with ExitStack() as stack:
        if config.cache:
            stack.enter_context(caching())
        if config.scheduler:
            stack.enter_context(parallel.on_cluster(config.scheduler))
        yield


def view_line(weights: Mapping[str, float]) -> str:
    heaviest_first = sorted(weights, key=weights.__getitem__, reverse=True)
    return f"Views: {', '.join(f'{name} {weights[name]:.0%}' for name in heaviest_first)}"

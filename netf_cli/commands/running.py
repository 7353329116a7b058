"""What the jobs share: which settings they use, and where features are computed."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import fields

from netf_cli import parallel
from netf_cli.commands.config import Config
from netf_cli.distances import distance_named
from netf_cli.errors import InputError
from netf_cli.features.cache import caching
from netf_cli.features.columns import set_names
from netf_cli.io.options import ReadOptions

READING = ("input", "out", *(field.name for field in fields(ReadOptions)))
COMPUTING = ("seed", "jobs", "cache", "scheduler")
FEATURES = ("set", "quantiles", "zscore", "seasonal_window")
DISTANCE = ("dist", "rho", "band", "dtw_window")


def using(config: Config, keys: Iterable[str], what: str) -> Generator[str, None, Config]:
    """The config with only `keys` set. Yields a line that names the settings dropped."""
    keys = {*keys, *COMPUTING}
    if config.given(*{"experiment", "evaluation"} - keys):
        raise InputError(f"{config.path} describes an experiment, which netf cluster runs")
    if unused := sorted(config.model_fields_set - keys):
        yield f"Ignored, as {what} has no use for it: {', '.join(unused)}"
    return config.only(keys)


def feature_keys(config: Config) -> list[str]:
    """Those of `FEATURES` that the chosen sets use."""
    sets = set(set_names(config.set))
    unused = {"quantiles": not sets & {"netf", "qg"}, "seasonal_window": "tsfeatures" not in sets}
    return [key for key in FEATURES if not unused.get(key)]


def distance_keys(config: Config) -> list[str]:
    """Those of `DISTANCE` that the chosen distance uses."""
    warps = distance_named(config.dist).geometry == "warping"
    if warps and config.window and not config.step and config.dtw_window is None:
        raise InputError(
            "--window cuts the series into pieces: add --step if that is meant,"
            " or use --dtw-window to limit DTW"
        )
    unused = {"dtw_window": not warps, "band": config.dist == "dft"}
    return [key for key in DISTANCE if not unused.get(key)]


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

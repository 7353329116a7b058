"""Configs that run over many data sets, whichever of `cluster` and `classify` is given them."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from netf_cli.commands.config import Config
from netf_cli.commands.outputs import destination, result_folder
from netf_cli.commands.running import COMPUTING, computing, using

_PROTOCOL = (
    "starts",
    "repetitions",
    "quantiles",
    "zscore",
    "seasonal_window",
    "band",
    "dtw_window",
    "neighbors",
)


def run(config: Config) -> Iterator[str]:
    if config.experiment:
        from netf_cli.experiments.papers.run import run_experiment

        return run_in_folder(run_experiment, config, ("experiment", *_PROTOCOL), "an experiment")

    from netf_cli.experiments.evaluation.run import run_evaluation

    return run_in_folder(run_evaluation, config, ("evaluation",), "an evaluation")


def run_in_folder(
    work: Callable[[Config, Path], Iterable[str]], config: Config, keys: Iterable[str], what: str
) -> Iterator[str]:
    """Run `work`, which writes in a folder and returns lines to print. `keys` are its settings."""
    keys = ("out", *COMPUTING, *keys)
    config = yield from using(config, keys, what)
    out = destination(config, "tables" if config.experiment or config.evaluation else "classify")
    with result_folder(out, config, keys) as folder, computing(config):
        lines = list(work(config, folder))
    yield from lines
    yield f"Wrote {out}"

"""Configs that run over many data sets, whichever of `cluster` and `classify` is given them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from netf_cli.commands.config import Config
from netf_cli.commands.outputs import PAPER_TABLES, Result, destination, result_folder
from netf_cli.commands.running import computing, using
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.columns import settings_of

_CLASSIFY = Result("classify", ("scores.csv", "predictions.csv"))
_PROTOCOL = ("experiment", "starts", "repetitions", "band", "dtw_window", "neighbors")

Work = Callable[[Protocol, Path], Iterable[str]]
"""Writes in a folder, and returns the lines to print."""


def run(config: Config) -> Iterator[str]:
    if config.experiment:
        from netf_cli.commands.selection import experiment_of
        from netf_cli.experiments.papers.run import run_experiment

        tuning = [one for sets in config.experiment.features.values() for one in settings_of(sets)]
        config = yield from using(config, _PROTOCOL, "an experiment", tuning)
        yield from _in_folder(partial(run_experiment, experiment_of(config)), config, PAPER_TABLES)
    elif evaluation := config.evaluation:
        from netf_cli.experiments.evaluation.run import run_evaluation

        config = yield from using(config, ["evaluation"], "an evaluation")
        yield from _in_folder(partial(run_evaluation, evaluation), config, PAPER_TABLES)


def classify_paper_sets(config: Config, keys: Iterable[str]) -> Iterator[str]:
    """The data sets of Fuad's Table 1, with the paper's settings wherever the user gave none."""
    from netf_cli.commands.selection import experiment_of, shipped_config
    from netf_cli.experiments.papers import run

    paper = shipped_config("fuad_table_1")
    kept = {key: getattr(paper, key) for key in run.METHOD_KEYS if not config.given(key)}
    config = yield from using(replace(config, **kept), keys, "netf classify without INPUT")
    work = partial(run.classify_paper_sets, experiment_of(paper), paper.group(Protocol))
    yield from _in_folder(work, config, _CLASSIFY)


def _in_folder(work: Work, config: Config, result: Result) -> Iterator[str]:
    out = destination(config, result.command)
    with result_folder(out, config, result) as folder, computing(config):
        lines = list(work(config.group(Protocol), folder))
    yield from lines
    yield f"Wrote {out}"

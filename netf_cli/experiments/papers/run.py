"""The papers' experiments as `netf cluster CONFIG` and `netf classify` run them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from netf_cli import progress
from netf_cli.commands.config import Config
from netf_cli.datasets import MissingData
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import rho_column
from netf_cli.experiments.papers.data_set import DataSet, simulated
from netf_cli.experiments.papers.fuad_tables import error_rate, predictions
from netf_cli.experiments.papers.outcome import compute, missing_lines
from netf_cli.experiments.papers.selection import experiment_of, shipped_config
from netf_cli.io.writing import write_table

_PAPER_SETS = "fuad_table_1"
_METHOD_KEYS = ("band", "dtw_window", "neighbors")
_REAL = "real"


def run_experiment(config: Config, folder: Path) -> list[str]:
    """Write the config's table and figures in `folder`, and return the lines to print."""
    outcome = compute(config, {})
    outcome.write(folder)
    title = outcome.experiment.title or outcome.experiment.name
    return [title, *_printed(outcome.table.reset_index()), *missing_lines(outcome.missing)]


def with_paper_settings(config: Config) -> Config:
    """The settings of `classify_paper_sets`: the paper's, wherever the user gave none."""
    kept = set(_METHOD_KEYS) - config.model_fields_set
    return config.model_copy(update=shipped_config(_PAPER_SETS).model_dump(include=kept))


def classify_paper_sets(config: Config, folder: Path) -> list[str]:
    """Classify the data sets of Fuad's Table 1 with the config's distance and ρ.

    Writes scores.csv and predictions.csv in `folder`, and returns the lines to print.
    """
    paper = shipped_config(_PAPER_SETS)
    config = with_paper_settings(config).model_copy(update={"experiment": paper.experiment})
    experiment = experiment_of(config)
    published = _published_errors(config, paper)

    scores: list[tables.Row] = []
    predicted, missing, generated = [], {}, []
    for done, name in enumerate(experiment.datasets):
        progress.report("Classifying", done, len(experiment.datasets))
        data = DataSet(name, config, {})
        if not data.absence:
            series, row = data.series, {"data": _REAL, "published": published.get(name)}
        elif isinstance(data.absence, MissingData) and name in experiment.stand_ins:
            stand_in = experiment.stand_ins[name]
            series, row = simulated(stand_in, config.seed, config.jobs), {"data": tables.GENERATED}
            generated.append(name)
        else:
            missing[name] = data.absence
            scores.append({"dataset": name, "data": tables.MISSING})
            continue
        test, labels = predictions(series, config)
        scores.append({"dataset": name, "error": error_rate(test, labels), **row})
        columns = {"dataset": name, "id": test.ids, "label": test.labels, "predicted": labels}
        predicted.append(pd.DataFrame(columns))

    table = pd.DataFrame(scores, columns=["dataset", "error", "published", "data"])
    table = table.astype({"error": float, "published": float})
    write_table(table, folder / "scores.csv")
    if predicted:
        write_table(pd.concat(predicted), folder / "predictions.csv")
    title = f"{config.neighbors}-NN error with {config.dist} at ρ = {config.rho:g} (Fuad 2016)"
    return [title, *_printed(table), *_remarks(published, generated), *missing_lines(missing)]


def _published_errors(config: Config, paper: Config) -> dict[str, float]:
    """The paper's error on each data set; nothing if it did not try these settings."""
    table = tables.published_table(experiment_of(paper).name)
    methods = [name for name, dist in experiment_of(paper).methods.items() if dist == config.dist]
    as_in_paper = all(getattr(config, key) == getattr(paper, key) for key in _METHOD_KEYS)
    if table is None or not methods or not as_in_paper or rho_column(config.rho) not in table:
        return {}
    return table.xs(methods[0], level="method")[rho_column(config.rho)].dropna().to_dict()


def _remarks(published: dict[str, float], generated: list[str]) -> Iterator[str]:
    if not published:
        yield "The paper gives no errors for these settings."
    if generated:
        yield (
            f"{' and '.join(generated)}: the real data is missing, so the series were generated"
            " from the published formulas, and are not compared with the paper."
        )


def _printed(table: pd.DataFrame) -> list[str]:
    text = table.to_string(index=False, na_rep="", float_format="{:.3f}".format)
    return [line.rstrip() for line in text.splitlines()]

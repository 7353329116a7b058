"""The papers' experiments as `netf cluster CONFIG` and `netf classify` run them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from netf_cli import progress
from netf_cli.datasets import MissingData
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import rho_column
from netf_cli.experiments.papers.data_set import DataSet, simulated
from netf_cli.experiments.papers.fuad_tables import error_rate, predictions
from netf_cli.experiments.papers.outcome import compute, missing_lines
from netf_cli.experiments.papers.spec import Experiment
from netf_cli.experiments.protocol import Protocol
from netf_cli.io.writing import write_table

METHOD_KEYS = ("band", "dtw_window", "neighbors")
_REAL = "real"


def run_experiment(experiment: Experiment, protocol: Protocol, folder: Path) -> list[str]:
    """Write the config's table and figures in `folder`, and return the lines to print."""
    outcome = compute(experiment, protocol, {})
    if experiment.paper is None and outcome.published is not None:
        # No report of `netf reproduce` compares this table, so it holds the published cells itself.
        theirs = outcome.published.drop(columns=tables.NOTE).add_prefix("published_")
        both = outcome.table.drop(columns=tables.NOTE).join(theirs)
        outcome.tables[experiment.name] = both.join(outcome.table[tables.NOTE])
    outcome.write(folder)
    title = outcome.experiment.title or outcome.experiment.name
    return [title, *_printed(outcome.table.reset_index()), *missing_lines(outcome.missing)]


def classify_paper_sets(
    experiment: Experiment, paper: Protocol, protocol: Protocol, folder: Path
) -> list[str]:
    """Classify the data sets of Fuad's Table 1, which has the protocol `paper`, with another.

    Writes scores.csv and predictions.csv in `folder`, and returns the lines to print.
    """
    published = _published_errors(experiment, protocol, paper)
    scores: list[tables.Row] = []
    predicted, missing, generated = [], {}, []
    for done, name in enumerate(experiment.datasets):
        progress.report("Classifying", done, len(experiment.datasets))
        data = DataSet(name, experiment, protocol, {})
        if not data.absence:
            series, row = data.series, {"data": _REAL, "published": published.get(name)}
        elif isinstance(data.absence, MissingData) and name in experiment.stand_ins:
            stand_in = experiment.stand_ins[name]
            series, row = (
                simulated(stand_in, protocol.seed, protocol.jobs),
                {"data": tables.GENERATED},
            )
            generated.append(name)
        else:
            missing[name] = data.absence
            scores.append({"dataset": name, "data": tables.MISSING})
            continue
        test, labels = predictions(series, protocol)
        scores.append({"dataset": name, "error": error_rate(test, labels), **row})
        columns = {"dataset": name, "id": test.ids, "label": test.labels, "predicted": labels}
        predicted.append(pd.DataFrame(columns))

    table = pd.DataFrame(scores, columns=["dataset", "error", "published", "data"])
    table = table.astype({"error": float, "published": float})
    write_table(table, folder / "scores.csv")
    if predicted:
        write_table(pd.concat(predicted), folder / "predictions.csv")
    title = (
        f"{protocol.neighbors}-NN error with {protocol.dist} at ρ = {protocol.rho:g} (Fuad 2016)"
    )
    return [title, *_printed(table), *_remarks(published, generated), *missing_lines(missing)]


def _published_errors(
    experiment: Experiment, protocol: Protocol, paper: Protocol
) -> dict[str, float]:
    """The paper's error on each data set; nothing if it did not try these settings."""
    table = tables.published_table(experiment.name)
    methods = [name for name, dist in experiment.methods.items() if dist == protocol.dist]
    as_in_paper = all(getattr(protocol, key) == getattr(paper, key) for key in METHOD_KEYS)
    if table is None or not methods or not as_in_paper or rho_column(protocol.rho) not in table:
        return {}
    return table.xs(methods[0], level="method")[rho_column(protocol.rho)].dropna().to_dict()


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

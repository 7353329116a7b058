"""One experiment, from its config to its tables and figures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from netf_cli import progress
from netf_cli.datasets import MissingData
from netf_cli.errors import InputError
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import rho_column
from netf_cli.experiments.papers.data_set import DataSet, Memo
from netf_cli.experiments.papers.fuad_tables import SECONDS, TASKS, measured_rows
from netf_cli.experiments.papers.netf_tables import LAYOUTS
from netf_cli.experiments.papers.pictures import Picture, netf_pictures, rho_pictures
from netf_cli.experiments.papers.spec import Experiment
from netf_cli.experiments.papers.tables import MISSING, NOTE, Row
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.columns import set_names

FIGURES = "figures"
TIMINGS = "timings"


@dataclass
class Outcome:
    experiment: Experiment
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    """By file name. The one named as the experiment is the paper's."""
    seconds: pd.DataFrame | None = None
    published: pd.DataFrame | None = None
    pictures: list[Picture] = field(default_factory=list)
    missing: dict[str, InputError] = field(default_factory=dict)
    """Each data set that could not be had, and why."""
    splits: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Where cells are errors: each data set's series in TRAIN and in TEST."""

    @property
    def table(self) -> pd.DataFrame:
        return self.tables[self.experiment.name]

    def write(self, folder: Path) -> None:
        for name, table in self.tables.items():
            tables.write_table(table, folder / f"{name}.csv")
        if self.seconds is not None:
            tables.write_table(self.seconds, folder / TIMINGS / f"{self.experiment.name}.csv")
        for picture in self.pictures:
            picture.write(folder / FIGURES)


def compute(experiment: Experiment, protocol: Protocol, memo: Memo, quick: bool = False) -> Outcome:
    """Run an experiment. A `quick` one has its rows marked as generated, and no published table."""
    for sets in experiment.features.values():
        set_names(sets)  # A misspelt name is refused before any work.
    outcome = Outcome(experiment)
    outcome.published = None if quick else tables.published_table(experiment.name)
    data_sets = _data_sets(experiment, protocol, memo, outcome.missing)
    (_by_rho if experiment.kind in TASKS else _by_layout)(data_sets, outcome)
    if quick:
        for table in outcome.tables.values():
            table[NOTE] = (f"{tables.GENERATED}; " + table[NOTE]).str.removesuffix("; ")
    return outcome


def _data_sets(
    experiment: Experiment, protocol: Protocol, memo: Memo, missing: dict[str, InputError]
) -> Iterator[DataSet]:
    """One at a time, so that only one data set's series are in memory."""
    for done, name in enumerate(experiment.datasets):
        progress.report(experiment.name, done, len(experiment.datasets))
        data = DataSet(name, experiment, protocol, memo)
        if data.absence:
            missing[name] = data.absence
        yield data
    progress.report(experiment.name, len(experiment.datasets), len(experiment.datasets))


def _by_layout(data_sets: Iterator[DataSet], outcome: Outcome) -> None:
    experiment = outcome.experiment
    layout = LAYOUTS[experiment.kind]
    columns = layout.columns(experiment)
    rows: list[Row] = []
    for data in data_sets:
        if not data.absence:
            rows += layout.rows(data)
            outcome.pictures += netf_pictures(data)
        elif columns[0] == "dataset":
            rows.append({"dataset": data.name, NOTE: MISSING})
        else:
            rows += [
                {columns[0]: one, NOTE: f"{MISSING}: {data.name}"} for one in experiment.features
            ]
    table = tables.table_of(rows, columns)
    if experiment.summary:
        table = tables.with_summary(table, tables.present(table).index)
    outcome.tables[experiment.name] = table


def _by_rho(data_sets: Iterator[DataSet], outcome: Outcome) -> None:
    experiment = outcome.experiment
    task = TASKS[experiment.kind]
    rows: dict[str, list[Row]] = defaultdict(list)
    for data in data_sets:
        if data.absence:
            for name in (*task.names, SECONDS):
                rows[name] += [
                    {"dataset": data.name, "method": method, NOTE: MISSING}
                    for method in experiment.methods
                ]
        else:
            for name, row in measured_rows(data):
                rows[name].append(row)
            if experiment.kind == "classification":
                n_test = int(np.asarray(data.series.is_test).sum())
                outcome.splits[data.name] = len(data.labels) - n_test, n_test

    def table(name: str) -> pd.DataFrame:
        return tables.table_of(rows[name], ["dataset", "method", *map(rho_column, experiment.rhos)])

    main, *beside = task.names
    outcome.tables[experiment.name] = table(main)
    outcome.tables |= {f"{experiment.name}_{name}": table(name) for name in beside}
    outcome.seconds = table(SECONDS)
    outcome.pictures += rho_pictures(experiment, outcome.table, outcome.published, outcome.seconds)


def missing_lines(missing: Mapping[str, InputError]) -> Iterator[str]:
    """Name every missing data set, and say why for each damaged one and the first absent one."""
    absent = [why for why in missing.values() if isinstance(why, MissingData)]
    if missing:
        yield f"Missing, and marked so: {', '.join(missing)}."
    yield from (str(why) for why in missing.values() if why not in absent[1:])
    if absent[1:]:
        yield "For the others, netf datasets fetch NAME says which file to put where."

"""Score the defaults on the data sets of a config, and write the tables."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from netf_cli import progress
from netf_cli.collection import Collection
from netf_cli.datasets import MissingData, load
from netf_cli.errors import InputError
from netf_cli.experiments.evaluation import TASKS
from netf_cli.experiments.evaluation.spec import Evaluation
from netf_cli.experiments.evaluation.summary import ablation_means, against_peers, mean
from netf_cli.experiments.evaluation.task import Task
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.cache import caching
from netf_cli.files import shipped
from netf_cli.io.options import ReadOptions
from netf_cli.io.writing import write_table
from netf_cli.parallel import repeatable_algebra

Row = dict[str, Any]


@caching(enabled=False)  # The tables hold times.
def run_evaluation(evaluation: Evaluation, protocol: Protocol, folder: Path) -> list[str]:
    """Write the tables that docs/defaults.md describes. Returns the lines to print."""
    scores: dict[str, list[Row]] = {}
    trials: list[Row] = []
    lines: list[str] = []
    for place, series in _data_sets(evaluation, lines):
        for name in evaluation.tasks_of(place["group"]):
            if (task := TASKS[name]).needs_split and series.is_test is None:
                continue
            if name not in scores:  # so that the first data set's time does not include compiling
                task.score(_toy(), protocol)
            scores.setdefault(name, []).append(place | _scored(task, series, protocol))
            ablation = evaluation.ablation
            if ablation and task.trials and place["group"] in (ablation.groups or [place["group"]]):
                with repeatable_algebra():
                    found = task.trials(series, ablation, protocol)
                    trials += [{**place, "task": name, **trial._asdict()} for trial in found]
    if not scores:
        raise InputError(" ".join(["none of the data sets could be scored.", *lines[:1]]))
    tables = {name: _beside_peers(pd.DataFrame(rows), TASKS[name]) for name, rows in scores.items()}
    contests = {
        name: against_peers(
            table,
            [*_peers(TASKS[name]).columns, *TASKS[name].rivals],
            evaluation.totals,
            TASKS[name].is_error,
        )
        for name, table in tables.items()
    }
    for name, table in tables.items():
        lines += _lines(name, table, contests[name])
    tables["summary"] = pd.concat(contests, names=["task"]).reset_index("task")
    if trials:
        tables["ablation_by_set"] = pd.DataFrame(trials)
        tables["ablation"] = ablation_means(tables["ablation_by_set"], evaluation.totals)
    for name, table in tables.items():
        write_table(_rounded(table), folder / f"{name}.csv")
    return lines


def _data_sets(evaluation: Evaluation, missing: list[str]) -> Iterator[tuple[Row, Collection]]:
    """Each set that a task wants, with its name and group. Those not to be had go to `missing`."""
    groups = {
        group: names for group, names in evaluation.groups.items() if evaluation.tasks_of(group)
    }
    wanted = [{"dataset": name, "group": group} for group in groups for name in groups[group]]
    for done, place in enumerate(wanted):
        progress.report("Data sets", done, len(wanted))
        try:
            series = load(place["dataset"], ReadOptions(missing="interpolate"))
        except MissingData as absence:
            missing.append(f"Missing: {absence}")
            continue
        if series.labels is None:
            raise series.error("there are no labels to score against")
        yield place, series
    progress.report("Data sets", len(wanted), len(wanted))


def _toy() -> Collection:
    rows, values = np.arange(24), np.random.default_rng(0).random((24, 20))
    return Collection.from_series(list(values), labels=rows % 2, is_test=rows >= 16)


def _scored(task: Task, series: Collection, protocol: Protocol) -> Row:
    start = process_time()
    columns = task.score(series, protocol)
    size = {"series": len(series), "length": int(series.lengths.max())}
    return size | {"seconds": round(process_time() - start, 2)} | columns


def _peers(task: Task) -> pd.DataFrame:
    tables = [
        pd.read_csv(shipped("data", *one.split("/")), index_col="dataset") for one in task.peers
    ]
    return reduce(pd.DataFrame.combine_first, tables, pd.DataFrame(index=pd.Index([], dtype=str)))


def _beside_peers(ours: pd.DataFrame, task: Task) -> pd.DataFrame:
    return ours.join(_peers(task), on="dataset")


def _lines(name: str, scores: pd.DataFrame, contests: pd.DataFrame) -> Iterator[str]:
    """The task's mean, and in each group the contest with the strongest peer."""
    task = TASKS[name]
    overall = mean(scores["netf"], task.is_error)
    yield (
        f"{name.capitalize()} of {len(scores)} data set(s) in {scores['seconds'].sum():.0f} s:"
        f" {'geometric ' * task.is_error}mean {task.measure} {overall:.3f}"
    )
    for _, rows in contests.groupby("group", sort=False) if len(contests) else ():
        rows = rows[rows["sets"] == rows["sets"].max()]
        row = rows.sort_values("peer_mean", ascending=task.is_error).iloc[0]
        yield (
            f"  {row.group} ({row.sets}): {row.netf_mean:.3f} against {row.peer_mean:.3f} for"
            f" {row.peer}, {row.wins} wins and {row.losses} losses, p = {row.p_value}"
        )


def _rounded(table: pd.DataFrame) -> pd.DataFrame:
    """To significant digits, since errors come in any unit."""
    return table.assign(
        **{
            name: [float(f"{value:.5g}") for value in column]
            for name, column in table.select_dtypes(float).items()
        }
    )

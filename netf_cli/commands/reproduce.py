"""`netf reproduce`: compute the chosen tables, set them beside the papers, and check them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from netf_cli import files
from netf_cli.commands.config import COMPUTING, Config, tuning_settings
from netf_cli.commands.config_file import load_config
from netf_cli.commands.outputs import DEFAULT_FOLDER, Result, check_folder, check_not_the_users
from netf_cli.commands.record import RECORD, TABLES, write_record
from netf_cli.commands.running import computing
from netf_cli.commands.selection import Selection, experiment_of
from netf_cli.errors import InputError
from netf_cli.experiments.figures.page import Section, write_papers_report
from netf_cli.experiments.papers.comparison import COLUMNS, compare
from netf_cli.experiments.papers.data_set import Memo
from netf_cli.experiments.papers.findings import findings, headline
from netf_cli.experiments.papers.outcome import Outcome, compute, missing_lines
from netf_cli.experiments.papers.regression import check
from netf_cli.experiments.protocol import Protocol

COMPARISON = "comparison.csv"
REPORT = "report.html"
RECORDS = "records"


def baseline_folder(quick: bool) -> Path:
    return files.shipped("results", "quick") if quick else files.shipped("results")


def reproduce(
    selection: Selection, checking: bool, options: Mapping[str, Any], say: Callable[[str], None]
) -> bool:
    """Write each table as it is done, then the comparison and the report. False: a check failed."""
    if checking and options.get("cache") is None:
        options = {**options, "cache": False}  # Kept features could hide the change sought.
    run = load_config(None, **options)
    configs = selection.configs(options)
    default = DEFAULT_FOLDER / ("reproduce_quick" if selection.quick else "reproduce")
    folder = run.out or default
    _protect_baselines(folder, selection, checking)
    check_folder(folder, run, (), Result(TABLES, (COMPARISON, REPORT)))
    for name in (COMPARISON, REPORT, RECORD):
        check_not_the_users(folder / name)

    if selection.quick:
        say("Quick size: small generated series stand in for the papers' data.")
    outcomes: list[Outcome] = []
    memo: Memo = {}
    with computing(run):
        for config in configs:
            outcome = compute(experiment_of(config), config.group(Protocol), memo, selection.quick)
            outcomes.append(outcome)
            _write_with_record(outcome, config, folder)
            lacking = f"; sets missing: {len(outcome.missing)}" * bool(outcome.missing)
            say(f"{outcome.experiment.name}: {headline(outcome)}{lacking}")

    with files.staging(folder) as stage:
        _write_overview(outcomes, stage, selection.quick)
        write_record(stage, run.only(COMPUTING))
    for line in missing_lines({name: why for one in outcomes for name, why in one.missing.items()}):
        say(line)
    say(f"Wrote the tables, {COMPARISON} and {REPORT} in {folder}")
    if not checking:
        return True
    passed, lines = check(
        outcomes, baseline_folder(selection.quick), selection.only, bool(selection.datasets)
    )
    for line in lines:
        say(line)
    return passed


def _write_with_record(outcome: Outcome, config: Config, folder: Path) -> None:
    """Each table has its own record, since a folder may hold the tables of several runs."""
    with files.staging(folder) as stage:
        outcome.write(stage)
        tuning = [one for one in tuning_settings("set").values() if config.given(one.key)]
        write_record(stage, config.only(config.keys_given - {"out"}, tuning))
        (stage / RECORDS).mkdir()
        (stage / RECORD).rename(stage / RECORDS / f"{outcome.experiment.name}.json")


def _write_overview(outcomes: Sequence[Outcome], folder: Path, quick: bool) -> None:
    compared = [compare(outcome) for outcome in outcomes]
    lines = pd.concat(compared)[COLUMNS].map(_plain)
    lines.to_csv(folder / COMPARISON, index=False, lineterminator="\n")
    sections = [_section(outcome, cells) for outcome, cells in zip(outcomes, compared, strict=True)]
    write_papers_report(folder / REPORT, list(findings(outcomes)), sections, quick)


def _plain(value: Any) -> Any:
    return f"{value:.6g}" if isinstance(value, float) and pd.notna(value) else value


def _section(outcome: Outcome, compared: pd.DataFrame) -> Section:
    experiment = outcome.experiment
    return Section(
        name=experiment.name,
        paper=experiment.paper,
        kind=experiment.kind,
        title=experiment.title,
        headline=headline(outcome),
        notes=experiment.notes,
        tables=outcome.tables,
        compared=compared,
        pictures=[(picture.caption, picture.png) for picture in outcome.pictures],
        missing=list(outcome.missing),
    )


def _protect_baselines(folder: Path, selection: Selection, checking: bool) -> None:
    """Refuse to write in a baseline anything but whole tables of its own size."""
    for quick in (False, True):
        if folder.resolve() != baseline_folder(quick).resolve():
            continue
        if checking:
            raise InputError(
                f"--check never changes the baseline; choose another --out than {folder}"
            )
        if selection.datasets:
            raise InputError(f"--datasets would cut rows from the baseline in {folder}")
        if quick != selection.quick:
            size = "quick" if selection.quick else "full"
            raise InputError(f"the {size} baseline belongs in {baseline_folder(selection.quick)}")

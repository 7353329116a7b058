"""The regression check: tables just computed against the baseline, cell by cell."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from netf_cli.datasets import MissingData
from netf_cli.errors import InputError
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.outcome import Outcome
from netf_cli.experiments.papers.spec import Tolerance


@dataclass
class Verdict:
    compared: int = 0
    failures: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Rows whose data set is missing, here or in the baseline."""


def check(
    outcomes: Sequence[Outcome], baseline: Path, only: Sequence[str], narrowed: bool
) -> tuple[bool, list[str]]:
    """Whether the tables still are the baseline's, and the lines that say so or name the cells.

    Rows without data are passed over, unless nothing else is left, or their table is among `only`,
    or the run is `narrowed` to chosen data sets.
    """
    compared = 0
    failures: list[str] = []
    passed_over: list[str] = []
    for outcome in outcomes:
        failures += [
            f"{outcome.experiment.name}: {name} is here but cannot be read"
            for name, why in outcome.missing.items()
            if not isinstance(why, MissingData)  # The fault could be in netf's readers.
        ]
        for name, table in outcome.tables.items():
            tolerance = outcome.experiment.tolerance
            verdict = check_table(table, baseline / f"{name}.csv", tolerance, narrowed)
            compared += verdict.compared
            failures += verdict.failures
            if verdict.unchecked:
                asked_for = narrowed or (name in only and not verdict.compared)
                (failures if asked_for else passed_over).append(
                    f"{name}: not checked, for want of data here or in the baseline:"
                    f" {', '.join(verdict.unchecked)}"
                )
    if failures:
        ending = f"Check failed: {len(failures)} problem(s), with {compared} cells compared."
    elif compared:
        ending = f"Check passed: {compared} cells are within tolerance of {baseline}."
    else:
        ending = "Check failed: no cell could be compared with the baseline."
    return bool(compared) and not failures, [*passed_over, *failures, ending]


def check_table(table: pd.DataFrame, path: Path, tolerance: Tolerance, narrowed: bool) -> Verdict:
    """Compare `table` with the baseline at `path`, whose other rows a `narrowed` table may lack."""
    if not path.exists():
        return Verdict(failures=[f"{path.stem}: there is no baseline at {path}"])
    try:
        baseline = tables.read_table(path)
    except ValueError as problem:
        raise InputError(f"{path}: not a table of netf reproduce: {problem}") from None

    ours, theirs = set(tables.row_names(table)), set(tables.row_names(baseline))
    ours_missing, theirs_missing = _missing_rows(table), _missing_rows(baseline)
    left_out = ours_missing | theirs_missing | (theirs - ours if narrowed else set())
    if ours_missing != theirs_missing or narrowed:
        left_out |= set(tables.SUMMARY_ROWS)  # they were taken over other data sets

    # A set that both sides lack is no news, unless it was asked for.
    unchecked = ours_missing | theirs_missing if narrowed else ours_missing ^ theirs_missing
    verdict = Verdict(unchecked=sorted(unchecked & ours))
    now, before = tables.cells(table), tables.cells(baseline)
    for cell in now | before:
        if cell[0] in left_out:
            continue
        verdict.compared += 1
        if not _within(now.get(cell), before.get(cell), tolerance):
            verdict.failures.append(
                f"{path.stem} {'/'.join(cell)}: {_shown(now.get(cell))},"
                f" but the baseline has {_shown(before.get(cell))}"
            )
    return verdict


def _missing_rows(table: pd.DataFrame) -> set[str]:
    return set(tables.row_names(table[tables.is_missing(table)]))


def _within(now: float | str | None, before: float | str | None, tolerance: Tolerance) -> bool:
    if isinstance(now, float) and isinstance(before, float):
        return abs(now - before) <= tolerance.absolute + tolerance.relative * abs(before)
    return now == before


def _shown(value: float | str | None) -> str:
    return f"{value:.6g}" if isinstance(value, float) else value or "nothing"

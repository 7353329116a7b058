"""Our table beside the published one, cell by cell."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.outcome import Outcome

COLUMNS = ["table", "cell", "published", "ours", "difference"]

_ROUNDING = 1e-9
_LAST_DIGIT = 0.0005  # of an error printed to three decimals


def compare(outcome: Outcome) -> pd.DataFrame:
    """A line for each cell of the paper's table: `COLUMNS`, and its `row`, `column` and `agrees`.

    `agrees` is missing where nothing was compared, and for the mean and win rows. A published error
    is `impossible` if it is no whole number of test series; then it may be one `of_train`.
    """
    lines = pd.DataFrame(_lines(outcome), columns=[*COLUMNS, "row", "column", "agrees"])
    lines["impossible"] = lines["of_train"] = False
    if outcome.splits:
        sizes = np.array(
            [outcome.splits.get(row.split("/")[0], (np.nan,) * 2) for row in lines.row]
        )
        errors = lines.published.to_numpy(float)[:, np.newaxis]
        off = np.abs(errors - (errors * sizes).round() / sizes) > _LAST_DIGIT + _ROUNDING
        lines["impossible"], lines["of_train"] = off[:, 1], off[:, 1] & ~off[:, 0]
    return lines.astype({"difference": float, "agrees": "boolean"})


def _lines(outcome: Outcome) -> Iterator[tuple]:
    name, within = outcome.experiment.name, outcome.experiment.agrees_within
    ours, published = tables.cells(outcome.table), _published_cells(outcome)
    for row in tables.row_names(outcome.table):
        for column in outcome.table.columns:
            mine, theirs = ours.get((row, column)), published.get((row, column))
            if mine is None and theirs is None:
                continue
            difference, agrees = np.nan, None
            if within is not None and mine is not None and theirs is not None:
                agrees = mine == theirs
                if isinstance(mine, float) and isinstance(theirs, float):
                    difference = round(mine - theirs, tables.DECIMALS) + 0.0
                    agrees = abs(mine - theirs) <= within + _ROUNDING
            agrees = None if row in tables.SUMMARY_ROWS else agrees
            yield name, f"{row}/{column}", theirs, mine, difference, row, column, agrees


def _published_cells(outcome: Outcome) -> dict[tables.Cell, float | str]:
    published = outcome.published
    if published is None:
        return {}
    if outcome.experiment.summary:
        published = tables.with_summary(published, tables.present(outcome.table).index)
    return tables.cells(published)

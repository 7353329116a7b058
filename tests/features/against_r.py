"""Feature values computed in R, and the series behind them.

`r_values/` has 72 generated edge cases with their values from R 4.0.3, igraph 1.2.6, tsfeatures
1.0.2 (forecast 8.17), Rcatch22 0.1.12 and the NetF authors' scripts. Those of real data sets are
not in the repository.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from netf_cli.collection import Collection
from netf_cli.datasets import load

KEPT = Path(__file__).with_name("r_values")


def expected_and_series(request, table):
    """A table such as "m3_catch22", less the rows where R gave up, and those rows' series."""
    source = table.split("_")[0]
    folder = KEPT if source == "cases" else request.getfixturevalue("reference")
    expected = pd.read_csv(folder / f"{table}.csv", index_col="id").dropna(how="all")
    series = _cases() if source == "cases" else load(source.capitalize())
    return expected, series.take(pd.Index(series.ids).get_indexer(expected.index))


def _cases():
    groups = pd.read_csv(KEPT / "cases.csv.gz").groupby("id", sort=False)
    frequency = groups["frequency"].first()
    return Collection.from_series(
        [values for _, values in groups["value"]],
        ids=np.array(frequency.index),
        frequency=frequency.to_numpy(),
    )

"""The guide's three raw recordings, run from the text of its page."""

import re
import runpy

import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.cli.test_manual import DOCS, blocks


@pytest.fixture
def job(netf):
    """Run the guide's command that writes this folder, check what it prints, and read a table."""
    runpy.run_path(str(DOCS / "examples.py"))

    def run(folder, table):
        (session,) = (
            one for one in blocks("own-data.md", "shell-session") if f"--out {folder}" in one
        )
        command, shown = session.split("\n", 1)
        printed = netf(command.removeprefix("$ netf "))
        pattern = "(?s:.*)".join(map(re.escape, re.split(r"(?m)^\.\.\.\n|\.\.\.", shown)))
        assert re.fullmatch(pattern, printed), printed
        return pd.read_csv(f"{folder}/{table}.csv")

    return run


def test_kinds_of_day(job):
    days = job("days", "assignments")
    dates = pd.to_datetime(days.id.str.removeprefix("kW@")).dt
    is_off = (dates.day_of_week > 4) | days.id.str.endswith(("05-01", "10-03", "12-25", "12-26"))
    kinds = (1 + dates.month.isin([6, 7, 8])) * ~is_off
    assert adjusted_rand_score(kinds, days.cluster) == 1


def test_stocks_by_their_returns(job):
    stocks = job("stocks", "assignments")
    assert adjusted_rand_score(stocks.id.str[:-1], stocks.cluster) == 1


def test_activities(job):
    takes = job("activities", "predictions")
    assert takes.predicted.tolist() == [name.split("/")[0] for name in takes.id]

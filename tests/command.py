"""Fixtures for tests that run the command."""

import shlex
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from netf_cli.cli.main import run


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Netf:
    """The command, run in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, line):
        status = run(shlex.split(line))
        return Ran(status, *self._capsys.readouterr())

    def __call__(self, line):
        """What a run that must succeed printed."""
        ran = self.run(line)
        assert (ran.status, ran.err) == (0, "")
        return ran.out

    def refusal(self, line):
        """The one line of a run that must be refused."""
        ran = self.run(line)
        assert ran.status == 2
        (message,) = ran.err.splitlines()
        return message


@pytest.fixture
def netf(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Netf(capsys)


@pytest.fixture
def series(tmp_path):
    """series.csv: 8 waves and 8 spiky series, as a long table."""
    rng = np.random.default_rng(0)
    t = np.arange(48)
    shapes = {"wave": np.sin(t / 4), "spikes": 3.0 * (t % 6 == 0)}
    table = pd.concat(
        pd.DataFrame(
            {"id": f"{label}{i}", "label": label, "t": t, "value": rng.normal(shape, 0.05)}
        )
        for label, shape in shapes.items()
        for i in range(8)
    )
    table.to_csv(tmp_path / "series.csv", index=False)
    return table

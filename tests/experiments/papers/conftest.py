import numpy as np
import pytest

from netf_cli.cli.main import run
from netf_cli.commands import reproduce
from netf_cli.simulate import simulate


@pytest.fixture
def netf(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, without data: (exit status, all that it printed)."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("NETF_DATA", str(tmp_path / "data"))

    def command(line):
        status = run([*line.split(), "--jobs", "1"])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return command


@pytest.fixture
def put_set(tmp_path):
    """Put a few generated series into the data folder, under a UCR set's name."""

    def put(name, seed=0, constant=0):
        series = simulate("cbf", 18, 40, seed)
        rows = np.column_stack([np.arange(18) % 3, series.values.reshape(18, -1)])
        rows[:constant, 1:] = 1
        folder = tmp_path / "data" / "ucr" / name
        folder.mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / f"{name}_TRAIN.tsv", rows[:6], "%.6g", "\t")
        np.savetxt(folder / f"{name}_TEST.tsv", rows[6:], "%.6g", "\t")

    return put


@pytest.fixture
def baseline(tmp_path, monkeypatch):
    """Move the baseline to results/ in the test's folder, where `--out results` writes it."""
    folder = tmp_path / "results"
    monkeypatch.setattr(
        reproduce, "baseline_folder", lambda quick: folder / "quick" if quick else folder
    )
    return folder

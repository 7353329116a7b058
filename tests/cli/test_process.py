"""What only a process of its own shows: imports, signals, pipes and the terminal."""

import errno
import io
import os
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netf_cli import load, read
from netf_cli.cli.main import run
from netf_cli.features import pipeline
from tests.cli.processes import NETF, PATIENCE, cached_chunks, started, wait_until

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and pseudo-terminals")


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "netf_cli", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    names = {line.rpartition("|")[2].strip() for line in lines}
    return names | {name.split(".")[0] for name in names}


def test_help_imports_nothing_heavy():
    loaded = imported_by("--help")
    assert "click" in loaded
    assert loaded.isdisjoint({"numpy", "pandas", "pydantic", "rich", "yaml", "numba"})


def test_features_imports_only_what_it_uses(netf, series):
    loaded = imported_by("features", "series.csv")
    assert "numba" in loaded
    unused = {"sklearn", "matplotlib", "statsmodels", "igraph", "rich", "pooch", "jinja2", "dask"}
    assert loaded.isdisjoint(unused)


@pytest.mark.parametrize(
    ("line", "unused"),
    [
        ("classify --dist dtw", {"sklearn", "yaml.loader", "joblib", "chardet.pipeline"}),
        ("outliers", {"scipy.stats._stats_py", "numpy.f2py.f2py2e"}),
        ("graph", {"matplotlib.pyplot", "soupsieve.css_parser"}),
    ],
)
def test_libraries_load_only_as_far_as_they_are_used(netf, line, unused):
    netf("simulate --dgp cbf --n 4 --T 30 --out three.csv")
    netf(f"{line} three.csv")  # Compiling imports more.
    loaded = imported_by(*line.split(), "three.csv")
    assert "numba" in loaded
    assert loaded.isdisjoint(unused)


def test_saved_neighbours_predict_as_the_estimator_without_scikit_learn(netf, series):
    netf("classify series.csv --dist dtw --predict series.csv --save model.netf")
    assert "NearestNeighborClassifier" in netf("predict model.netf series.csv")
    assert "sklearn" not in imported_by("predict", "model.netf", "series.csv", "--out", "p.csv")
    expected = load("model.netf").predictions(read("series.csv"))
    assert pd.read_csv("p.csv").to_dict("list") == expected.to_dict("list")


def test_a_picture_is_drawn_after_igraph_was_denied_matplotlib(netf, series):
    line = "graph series.csv --colour betweenness --out graph.png"
    assert {"igraph", "matplotlib.figure"} <= imported_by(*line.split())
    assert Path("graph.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "command", ["simulate", "features", "cluster", "classify", "sample", "graph"]
)
def test_each_command_has_help(netf, command):
    assert command in netf("")
    assert "--out" in netf(f"{command} --help")


def test_a_shell_can_complete_options(netf, monkeypatch):
    monkeypatch.setenv("_NETF_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "netf classify --gr")
    monkeypatch.setenv("COMP_CWORD", "2")
    assert "--group-column" in netf("")


def test_help_shows_the_config_s_defaults(netf):
    assert "quantile graph. [default: 50]" in " ".join(netf("features --help").split())


def test_standard_input_is_read_but_never_overwritten(netf, series):
    before = Path("series.csv").read_bytes()
    for out, status in (("kept.csv", 0), ("series.csv", 2)):
        with open("series.csv") as file:
            ran = subprocess.run(
                [*NETF, "sample", "-", "--out", out], stdin=file, capture_output=True
            )
        assert ran.returncode == status
    assert Path("series.csv").read_bytes() == before
    assert len(Path("kept.csv").read_text().splitlines()) == 1 + 16 * 36


@posix
def test_ctrl_c_ends_a_long_kernel_and_restores_the_terminal(netf):
    import pty

    # DTW between these would take many minutes, nearly all of it in one kernel call.
    Path("Long").mkdir()
    for part in ("TRAIN", "TEST"):
        values = np.random.default_rng(len(part)).integers(0, 9, 2_000_000)
        Path(f"Long/Long_{part}.ts").write_text(
            "@problemName Long\n@classLabel true 4 5\n@data\n"
            f"{','.join(map(str, values))}:{len(part)}\n"
        )
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    shown = bytearray()

    def seen(text):
        with suppress(OSError):
            shown.extend(os.read(screen, 1 << 16))
        return text in shown.partition(b"series (")[2]

    command = [*NETF, "classify", "./Long", "--dist", "dtw"]
    environment = os.environ | {"TERM": "xterm"}
    with started(*command, stdout=terminal, stderr=terminal, env=environment) as process:
        wait_until(lambda: seen(b"Working") and seen(b"0:00:02"), process)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert seen(b"\x1b[?25h")  # The cursor is back.
    assert b"Traceback" not in shown
    assert os.listdir() == ["Long"]
    os.close(screen)
    os.close(terminal)


@posix
@pytest.mark.parametrize("stop", ["SIGHUP", "SIGKILL"])
def test_no_staging_outlasts_a_hangup_or_the_run_after_a_kill(netf, stop):
    command = (*NETF, "simulate", "--dgp", "wn", "--n", "20000", "--out", "a.csv")
    heed_hangups = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    with started(*command, preexec_fn=heed_hangups) as process:
        wait_until(lambda: any(Path().glob(".netf-*/new/a.csv")), process)
        process.send_signal(getattr(signal, stop))
        status = process.wait(PATIENCE)
    if stop == "SIGHUP":
        assert (status, os.listdir()) == (129, [])
    netf("simulate --dgp wn --n 1 --out b.csv")
    assert os.listdir() == ["b.csv"]


@posix
def test_nohup_is_heeded(netf):
    command = ("nohup", *NETF, "simulate", "--dgp", "wn", "--n", "20000", "--out", "a.csv")
    with started(*command, stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: any(Path().glob(".netf-*/new/a.csv")), process)
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == 128 + signal.SIGTERM


def limited(line, name, most):
    """Run the command under one of the limits of `ulimit`."""
    import resource

    def limit():
        resource.setrlimit(getattr(resource, name), (most, most))

    return subprocess.run([*NETF, *line.split()], preexec_fn=limit, capture_output=True, text=True)


@posix
@pytest.mark.parametrize(
    ("line", "most", "named"),
    [
        ("sample series.csv --rho 0 --out o/a.xlsx", 3000, "o/a.xlsx"),
        ("sample tiny.csv --rho 0 --out o/a.xlsx", 3000, "o/a.xlsx"),
        ("sample series.csv --rho 0 --out o/a.parquet", 3000, "o/a.parquet"),
        ("graph tiny.csv --out o/a.graphml", 100, "o/a.graphml"),
        ("graph series.csv --series wave0 --out o/a.graphml", 3000, "o/a.graphml"),
        ("cluster series.csv --dist ed --no-report --out o", 100, "o/assignments.csv"),
    ],
)
def test_a_full_disk_gives_one_line_that_names_the_output(netf, series, line, most, named):
    Path("tiny.csv").write_text("price\n4\n1\n5\n")
    netf(line.replace("--out o", "--out first"))  # So that its kernels are stored.
    before = set(os.listdir())
    ran = limited(line, "RLIMIT_FSIZE", most)
    (message,) = ran.stderr.splitlines()
    assert (ran.returncode, set(os.listdir())) == (2, before)
    assert f" {named}: cannot write: " in message


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_many_threads_fit_under_the_limit_that_one_needs(netf):
    # For series this long, Walktrap would like 4 GiB on each thread.
    np.save("long.npy", np.random.default_rng(0).normal(size=(3, 24_000)))
    line = "features long.npy --layout rows --set netf --no-cache"
    netf(f"{line} --jobs 1 --out one.csv")
    ran = limited(f"{line} --jobs 8 --out many.csv", "RLIMIT_AS", 6 << 30)
    assert (ran.returncode, ran.stderr) == (0, "")
    assert Path("many.csv").read_bytes() == Path("one.csv").read_bytes()


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_does_not_end_the_job(netf, series, monkeypatch, code):
    class Closed(io.TextIOWrapper):
        def write(self, text):
            raise OSError(code, "closed")

    with Closed(io.FileIO(os.devnull, "w")) as stream:
        monkeypatch.setattr(sys, "stdout", stream)
        netf("cluster series.csv --dist ed --no-report --out r")
    assert Path("r/run.json").exists()


@posix
def test_a_stopped_run_leaves_nothing_and_resumes(netf, monkeypatch):
    np.save("many.npy", np.random.default_rng(0).normal(size=(800, 500)))
    line = "features many.npy --layout rows --jobs 1 --out f.csv"
    with started(*NETF, *line.split()) as process:
        wait_until(lambda: len(cached_chunks()) > 3, process)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert os.listdir() == ["many.npy"]

    computed = []
    compute = pipeline._run

    def counting(steps, task):
        computed.append(isinstance(task, pipeline._Task))
        return compute(steps, task)

    monkeypatch.setattr(pipeline, "_run", counting)
    netf(line)
    assert 0 < sum(computed) <= len(computed) - 3
    computed.clear()
    netf("features many.npy --layout rows --jobs 2 --no-cache --out whole.csv")
    assert all(computed)
    assert Path("f.csv").read_bytes() == Path("whole.csv").read_bytes()


@posix
@pytest.mark.parametrize("command", ["", "cluster", "datasets", "datasets list", "datasets fetch"])
def test_help_into_a_closed_pipe_ends_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        line = [*NETF, *command.split(), "--help"]
        ended = subprocess.run(line, stdout=pipe, stderr=subprocess.PIPE)
    assert (ended.returncode, ended.stderr) == (0, b"")


@posix
@pytest.mark.parametrize(
    "line",
    ["features --out p.csv", "graph --nodes p.csv", "cluster --save p.csv", "cluster --out p.csv"],
)
def test_a_named_pipe_is_refused_as_an_output(netf, series, capsys, line):
    os.mkfifo("p.csv")
    assert run([*line.split(), "series.csv"]) == 2
    assert "p.csv is " in capsys.readouterr().err and Path("p.csv").is_fifo()

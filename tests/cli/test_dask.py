"""`--scheduler` against a real scheduler and workers on loopback."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

import netf_cli
from netf_cli.errors import InputError, as_flag, option, spelled
from netf_cli.parallel import on_cluster, spread
from tests.cli.processes import NETF, PATIENCE, cached_chunks, started, wait_until

distributed = pytest.importorskip("distributed")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
MANY = "features many.npy --layout rows"


class Dask:
    def __init__(self, stack, folder):
        self._stack, card = stack, folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(card.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))
        self._workers = []

    def _start(self, *arguments, **options):
        command = (sys.executable, "-m", "dask", *arguments, *LOOPBACK)
        return self._stack.enter_context(started(*command, stderr=subprocess.DEVNULL, **options))

    def add_worker(self, **options):
        count = len(self.client.nthreads())
        worker = self._start("worker", self.address, "--nthreads", "1", "--no-nanny", **options)
        wait_until(lambda: len(self.client.nthreads()) > count, worker)
        self._workers.append(worker)

    def kill_worker(self):
        count = len(self.client.nthreads())
        self._workers.pop().kill()
        wait_until(lambda: len(self.client.nthreads()) < count, self.scheduler)

    def n_done(self):
        return sum(self.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with ExitStack() as stack:
        yield Dask(stack, tmp_path_factory.mktemp("dask"))


@pytest.fixture
def dask(running):
    """The cluster, with one worker."""
    if not running.client.nthreads():
        running.add_worker()
    return running


@pytest.fixture
def many(netf):
    np.save("many.npy", np.random.default_rng(0).normal(size=(800, 500)))


def test_dask_gives_the_table_of_threads_although_a_worker_is_killed(netf, many, dask):
    netf(f"{MANY} --jobs 2 --no-cache --out threads.csv")
    dask.add_worker()
    command = (*NETF, *MANY.split(), "--scheduler", dask.address, "--out", "dask.csv")
    with started(*command, stderr=subprocess.PIPE) as run:
        wait_until(cached_chunks, run)
        dask.kill_worker()
        assert run.wait(PATIENCE) == 0, run.stderr.read()
    assert dask.n_done() > 0
    assert Path("dask.csv").read_bytes() == Path("threads.csv").read_bytes()


@pytest.mark.parametrize("job", ["cluster", "classify", "classify --dist ed"])
def test_the_work_on_many_series_goes_to_the_workers(netf, dask, job):
    rng = np.random.default_rng(0)
    Path("Many").mkdir()
    for part, count in {"TRAIN": 40, "TEST": 2600}.items():
        labels = np.arange(count) % 2
        values = rng.normal(np.sin(np.outer(1 + labels, range(24))), 0.3)
        np.savetxt(f"Many/Many_{part}.txt", np.c_[labels, values])
    line, before = f"{job} ./Many --no-cache --no-report --out", dask.n_done()
    netf(f"{line} there --scheduler {dask.address}")
    netf(f"{line} here")
    assert dask.n_done() > before
    for table in Path("here").glob("*.csv"):
        assert table.read_bytes() == Path("there", table.name).read_bytes()


def test_a_saved_model_predicts_alike_on_workers_and_from_the_cache(netf, series, dask):
    np.save("many.npy", np.random.default_rng(0).normal(size=(2600, 48)))
    netf("classify series.csv --predict series.csv --save m --no-report --no-cache")
    line, before = "predict m many.npy --out", dask.n_done()
    netf(f"{line} there.csv --scheduler {dask.address}")
    kept = cached_chunks()
    assert dask.n_done() > before and len(kept) > 1
    kept[0].unlink()  # As if the run had been stopped before this chunk.
    netf(f"{line} resumed.csv")
    netf(f"{line} here.csv --no-cache")
    assert len(cached_chunks()) == len(kept)
    assert len({Path(f"{name}.csv").read_bytes() for name in ("there", "resumed", "here")}) == 1


def test_workers_advise_as_the_command_does(dask):
    with spelled(as_flag), on_cluster(dask.address):
        assert list(spread(option, ["skip_bad"], 1, portable=True)) == ["--skip-bad"]


def test_a_worker_with_other_code_is_refused_also_when_it_joins_late(netf, series, dask, tmp_path):
    other = tmp_path / "other" / "netf_cli"
    shutil.copytree(Path(netf_cli.__file__).parent, other, ignore=shutil.ignore_patterns("__pyc*"))
    with (other / "features" / "plain.py").open("a") as file:
        file.write("EDITED = True\n")
    with on_cluster(dask.address):
        dask.kill_worker()
        dask.add_worker(cwd=other.parent, env=os.environ | {"PYTHONPATH": str(other.parent)})
        with pytest.raises(InputError, match=r"worker at tcp.* does not run the code"):
            list(spread(abs, [1], 1, portable=True))
    before = dask.n_done()
    assert "does not run the code" in netf.refusal(
        f"features series.csv --scheduler {dask.address}"
    )
    assert (dask.n_done(), cached_chunks()) == (before, [])
    dask.kill_worker()


def test_losing_the_last_worker_ends_the_run_and_keeps_its_chunks(netf, many, dask, monkeypatch):
    def kill_at_the_first_chunk(stage, done, total):
        if stage == "Features" and dask.client.nthreads():
            dask.kill_worker()

    monkeypatch.setattr("netf_cli.parallel.cluster.NO_WORKER_SECONDS", 3)
    monkeypatch.setattr("netf_cli.cli.main.bars.note", kill_at_the_first_chunk)
    assert "has had no worker for" in netf.refusal(f"{MANY} --scheduler {dask.address}")
    assert cached_chunks()
    assert os.listdir() == ["many.npy"]


def test_losing_the_scheduler_ends_the_run(tmp_path):
    with ExitStack() as stack:
        dask = Dask(stack, tmp_path)
        dask.add_worker()
        with pytest.raises(InputError, match="lost the Dask cluster"), on_cluster(dask.address):
            for _ in spread(time.sleep, [0] + [1] * 99, 1, portable=True):
                dask.client.close()
                dask.scheduler.kill()


def test_a_malformed_address_is_refused(netf, series):
    assert "no Dask scheduler" in netf.refusal(
        "features series.csv --scheduler tcp://127.0.0.1:port"
    )

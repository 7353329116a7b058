"""How NetF's time and memory grow with the length.

`python -m benchmarks.growth [PROCESS...]` goes to a million points for the processes named, and to
100,000 for the others. Each length runs in a process of its own, so that its peak is its own. The
time is the best of three runs, or of fewer once they have taken a minute.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import netf_cli as netf
from benchmarks.characters import draw
from netf_cli.simulate import PAPER_PROCESSES, simulate

MIB = 2**20 if sys.platform == "darwin" else 2**10
SEED = 4


def measure(y):
    times = []
    while len(times) < 3 and sum(times) < 60:
        start = time.perf_counter()
        netf.extract_features([y])
        times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MIB
    return f"{len(netf.natural_visibility_graph(y).edges)},{min(times):.3f},{peak:.0f}"


def series_of(process, length):
    if process in PAPER_PROCESSES:
        return np.array(*simulate([process], 1, length, SEED))
    return draw(process, 1, length, SEED)[0]


if __name__ == "__main__":
    print("process,length,edges,seconds,peak_mib")
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as pool:
        for process in (*PAPER_PROCESSES, "random walk"):
            for length in (10_000, 100_000, 1_000_000)[: 3 if process in sys.argv else 2]:
                try:
                    row = pool.submit(measure, series_of(process, length)).result()
                except netf.InputError:
                    row = "past the limit"
                print(f"{process},{length},{row}", flush=True)

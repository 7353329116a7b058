"""Feed damaged files to the readers, or to `netf.load`, for some seconds.

    python -m tests.fuzz readers 600
    python -m tests.fuzz models 600

A case follows from its number, so `--first N` with 0 seconds repeats one. The first file that
fails in each way is kept. Cases run in a process of their own, under a cap on time and memory.
"""

import argparse
import faulthandler
import multiprocessing
import shutil
import sys
import tempfile
import time
import traceback
from pathlib import Path

CASE_SECONDS = 20
EXTRA_BYTES = 2 << 30


def keep(path, number, kept):
    kept.mkdir(parents=True, exist_ok=True)
    return shutil.copy(path, kept / f"{number}_{path.name}")


def run_cases(target, number, n_failed, deadline, folder, kept):
    from tests.fuzz.cases import case

    cap_memory()
    seen = set()
    while True:
        for stale in folder.iterdir():
            stale.unlink()
        path, options, judged = case(target, number.value, folder)
        faulthandler.dump_traceback_later(CASE_SECONDS, exit=True)
        try:
            judged()
        except BaseException as problem:  # A panic of a Rust library is no Exception.
            frames = traceback.extract_tb(problem.__traceback__)
            ours = [frame for frame in frames if "netf_cli" in frame.filename] or frames
            place = f"{type(problem).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
            n_failed.value += 1
            if place not in seen:
                seen.add(place)
                copy = keep(path, number.value, kept)
                print(f"{copy} {options}\n    {place}\n    {str(problem)[:200]!r}", flush=True)
        faulthandler.cancel_dump_traceback_later()
        number.value += 1
        if time.time() > deadline:
            return


def cap_memory():
    if sys.platform == "linux":
        import resource

        import psutil
        import pyarrow

        pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # Its own reserves a GiB at a time.
        most = psutil.Process().memory_info().data + EXTRA_BYTES
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("target", choices=["readers", "models"])
    parser.add_argument("seconds", type=float)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--keep", type=Path, default=Path("netf-out", "fuzz"))
    given = parser.parse_args()
    number, n_failed = (multiprocessing.RawValue("q", start) for start in (given.first, 0))
    deadline = time.time() + given.seconds
    with tempfile.TemporaryDirectory() as folder:
        work = (given.target, number, n_failed, deadline, Path(folder), given.keep)
        while number.value == given.first or time.time() < deadline:
            process = multiprocessing.Process(target=run_cases, args=work)
            process.start()
            process.join()
            if process.exitcode:
                copy = keep(next(Path(folder).iterdir()), number.value, given.keep)
                print(f"{copy}\n    hung, or ended the process with {process.exitcode}", flush=True)
                number.value += 1
                n_failed.value += 1
    print(f"{number.value - given.first:,} cases, {n_failed.value:,} failed")
    return bool(n_failed.value)


if __name__ == "__main__":
    sys.exit(main())

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from netf_cli.parallel import memory, repeatable_algebra, scratch, spread, thread_count, with_help

GIB = 1 << 30


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Lay out control groups as Linux shows them."""

    def limited(membership, files):
        (tmp_path / "cgroup").write_text(membership)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "cgroup")
        monkeypatch.setattr(memory, "_GROUPS", tmp_path)
        memory._physical_limit.cache_clear()

    yield limited
    memory._physical_limit.cache_clear()


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/\n", {"memory.max": GIB}),
        ("0::/job/step\n", {"job/memory.max": GIB, "job/step/memory.max": "max"}),
        ("4:memory:/docker/1a\n1:cpu:/\n", {"memory/memory.limit_in_bytes": GIB}),
    ],
)
def test_a_containers_memory_bounds_the_threads(groups, membership, files):
    groups(membership, files)
    assert memory.room() < GIB
    assert 1 <= thread_count(64) < 4


def test_a_cpu_quota_bounds_all_cores(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 3)
    monkeypatch.setattr(memory, "room", lambda: 64 * GIB)
    assert [thread_count(n) for n in (None, -1, -2, -9, 8)] == [1, 3, 2, 1, 8]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
def test_threads_wait_for_room_before_they_reserve_it():
    program = """if True:
        import resource, time, psutil
        from netf_cli.parallel import scratch, spread

        def work(task):
            with scratch(1 << 30) as buffer:
                buffer[0] = task
                time.sleep(0.02)
                return int(buffer[0])

        limit = psutil.Process().memory_info().vms + (5 << 29)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        assert list(spread(work, range(16), 8)) == list(range(16))
    """
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ)


def test_scratch_is_aligned_and_used_again():
    with scratch(1 << 20) as first:
        assert (len(first), first.ctypes.data % 64) == (1 << 20, 0)
    with scratch(1 << 20) as second:
        assert second.ctypes.data == first.ctypes.data


def test_a_task_that_finds_no_memory_beside_others_runs_alone():
    caller = threading.current_thread()

    def work(task):
        if task % 7 == 3 and threading.current_thread() is not caller:
            raise MemoryError
        return task

    assert list(spread(work, iter(range(50)), 2)) == list(range(50))
    with pytest.raises(MemoryError):
        list(spread(bytearray, [1, 1 << 62], 2))


@pytest.mark.parametrize("allowed", [0, 1])
def test_work_goes_on_when_no_more_threads_start(monkeypatch, allowed):
    start, started = threading.Thread.start, []

    def limited(thread):
        if len(started) == allowed:
            raise RuntimeError("can't start new thread")
        started.append(start(thread))

    monkeypatch.setattr(threading.Thread, "start", limited)
    assert list(spread(abs, range(0, -30, -1), 4)) == list(range(30))


def test_overlapping_fits_give_blas_its_threads_back():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with repeatable_algebra():  # Loads every BLAS.
        pass
    first_in, second_in, first_out = (threading.Event() for _ in range(3))

    def second():
        first_in.wait()
        with repeatable_algebra():
            second_in.set()
            first_out.wait()
            return blas_threads()

    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        before, later = blas_threads(), pool.submit(second)
        with repeatable_algebra():
            first_in.set()
            second_in.wait()
        first_out.set()
        assert later.result() <= {1}
        assert blas_threads() == before


def test_an_idle_thread_takes_over_a_part():
    meeting = threading.Barrier(2, timeout=30)  # Only two parts at once get past it.
    (results,) = spread(
        lambda _: with_help(lambda part: (meeting.wait(), part)[1], "ab"), iter([0]), 2
    )
    assert results == ["a", "b"]


@pytest.mark.parametrize("n_jobs", [1, 2, 3])
def test_parts_nest_and_keep_their_order_among_busy_threads(n_jobs):
    def task(base):
        return with_help(lambda tens: with_help(lambda ones: base + tens + ones, [0, 1]), [0, 10])

    expected = [[[base, base + 1], [base + 10, base + 11]] for base in range(0, 5000, 100)]
    assert list(spread(task, range(0, 5000, 100), n_jobs)) == expected


def test_a_part_that_fails_fails_its_task():
    with pytest.raises(ZeroDivisionError):
        list(spread(lambda _: with_help(lambda part: 1 / part, [1, 0, 2]), iter([0]), 2))

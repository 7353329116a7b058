import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from netf_cli.cli import imports

SLOW = "import time, loads\nloads.count += 1\ntime.sleep(0.2)\nanswer = 42\n"


def test_threads_wait_for_a_module_that_another_is_first_to_use(tmp_path, monkeypatch):
    (tmp_path / "slow.py").write_text(SLOW)
    (tmp_path / "loads.py").write_text("count = 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(imports, "_ON_FIRST_USE", {"slow"})
    monkeypatch.setattr(sys, "meta_path", [imports.SparingFinder(), *sys.meta_path])
    slow, loads = import_module("slow"), import_module("loads")
    try:
        assert loads.count == 0
        with ThreadPoolExecutor(4) as pool:
            assert [*pool.map(lambda _: slow.answer, range(4))] == [42] * 4
        assert loads.count == 1
    finally:
        del sys.modules["slow"], sys.modules["loads"]

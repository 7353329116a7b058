"""The cache of machine code, in processes that run a small kernel of a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import netf_cli
from netf_cli.jit import graph_kernel, kernel, sources

STEP = """
from netf_cli.jit import routine

@routine
def step(x):
    return x + {}
"""
TOP = """
import numpy as np
from netf_cli.jit import kernel
from .steps import (
    step,
)

@kernel
def top(x):
    return step(np.sort(np.full(3, x)).sum())
"""
PROGRAM = """
from netf_cli import progress, top
stages = []
{}
with progress.listening(lambda *report: stages.append(report)):
    print(top.top(1.0), "compiled" if stages else "loaded")
"""


@pytest.fixture
def package(tmp_path):
    original, copy = Path(netf_cli.__file__).parent, tmp_path / "netf_cli"
    shutil.copytree(original / "jit", copy / "jit", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("errors.py", "files.py", "progress.py"):
        shutil.copy(original / name, copy)
    for name, text in {"__init__": "", "steps": STEP.format(1), "top": TOP}.items():
        (copy / f"{name}.py").write_text(text)
    return copy


def run(package, first="", **variables):
    kept = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    done = subprocess.run(
        [sys.executable, "-B", "-c", PROGRAM.format(first)],
        cwd=package.parent,
        env=kept | variables,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_damaged_or_outdated_code_is_made_anew(package):
    assert [run(package), run(package)] == ["4.0 compiled", "4.0 loaded"]
    (stored,) = package.glob("__pycache__/*.kernel")
    whole = stored.read_bytes()
    for damaged in (b"", whole[:-100], whole[:2000] + bytes(4096) + whole[6096:]):
        stored.write_bytes(damaged)
        assert run(package) == "4.0 compiled"
    (package / "steps.py").write_text(STEP.format(2))
    assert [run(package), run(package)] == ["5.0 compiled", "5.0 loaded"]
    assert len(list(package.glob("__pycache__/*"))) == 1


def test_code_that_is_edited_under_a_running_process_is_not_stored_as_the_new(package):
    edit = f"open('netf_cli/steps.py', 'w').write({STEP.format(2)!r})"
    assert [run(package, edit), run(package)] == ["4.0 compiled", "5.0 compiled"]


OTHERS = """
import numpy as np
from netf_cli.jit import kernel
from netf_cli.top import top as inner

@kernel
def caller(x):
    found = [inner(x), inner(x + 1)]
    if x < 0:
        raise ValueError("negative", x)
    return np.array(found)

@kernel
def hashed(x):
    return hash(str(x))
"""


def test_loaded_code_runs_without_the_compiler_and_serves_it_later(package):
    (package / "others.py").write_text(OTHERS)
    calls = "from netf_cli.others import *; assert caller(1.0).tolist() == [4, 7]"
    raises = "\ntry: caller(-1.0)\nexcept ValueError as problem: print(problem.args)"
    idle = "\nimport sys; assert 'numba.np.arrayobj' not in sys.modules"
    assert run(package) == "4.0 compiled"
    for program in ("top.top(1.0); " + calls + raises, calls + raises + idle):
        assert run(package, program) == "('negative', -1.0)\n4.0 loaded"
    for _ in range(2):
        run(package, "from netf_cli.others import *; assert hashed(12) == hash('12')")


def test_a_read_only_install_uses_the_users_cache(package):
    (package / "__pycache__").write_text("no folder")
    assert [run(package), run(package)] == ["4.0 compiled", "4.0 loaded"]


@pytest.mark.skipif(os.name != "posix", reason="needs limits on a process")
def test_a_full_disk_only_costs_time(package):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert run(package, limit) == "4.0 compiled"
    assert not list(package.rglob("*.kernel"))


def test_numbas_switch_is_left_to_other_packages(package):
    others = "top.top(1.0); import numba; assert numba.njit(run := lambda: 1) is run"
    assert run(package, others, NUMBA_DISABLE_JIT="1").startswith("4.0")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("from netf_cli.steps.near import (\n    step,\n)", {"steps/near", "far"}),
        ("from netf_cli import (\n    far,  # why\n    top,\n)", {"far"}),
        ("from netf_cli import far as other, \\\n    unused", {"far", "unused"}),
        ("import numpy, netf_cli.far as far", {"far"}),
        ("from .steps import near", {"steps/near", "far"}),
        ("from . import far", {"far"}),
        ("from netf_cli.steps import LIMIT", {"steps/__init__"}),
        ("try:\n    from .far import *\nexcept ImportError:\n    pass", {"far"}),
        ("if TYPE_CHECKING:\n    from . import unused\nelse:\n    from . import far", {"far"}),
        ("def later():\n    from . import unused", set()),
    ],
)
def test_every_way_to_import_is_followed(statement, expected, tmp_path, monkeypatch):
    package = tmp_path / "netf_cli"
    (package / "steps").mkdir(parents=True)
    modules = {"top": statement, "steps/near": "from ..far import x", "steps/__init__": ""}
    for name, text in (modules | {"far": "", "unused": ""}).items():
        (package / f"{name}.py").write_text(text)
    monkeypatch.setattr(sources, "_PACKAGE", package)
    found = sources.sources_of(package / "top.py")
    assert set(found) == {package / f"{name}.py" for name in {"top", *expected}}


def test_plain_loops_leave_other_kernels_their_vector_instructions():
    def total(values):
        summed = 0
        for index in range(len(values)):
            summed += values[index]
        return summed

    def is_vectorised(decorator):
        compiled = decorator(total)
        compiled._cache.load_overload = compiled._cache.save_overload = lambda *_: None
        assert compiled(np.arange(100)) == 4950
        return "vector.body" in compiled.inspect_llvm(compiled.signatures[0])

    assert not is_vectorised(graph_kernel)
    assert is_vectorised(kernel)

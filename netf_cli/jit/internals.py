"""All that netf uses of Numba's private parts, for which pyproject.toml bounds Numba's version.

Numba's own cache sees no change in the routines that a kernel imports, and runs whatever it finds.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core import codegen, compiler, compiler_lock, environment, serialize
from numba.core.caching import NullCache
from numba.core.runtime import _nrt_python  # type: ignore[attr-defined]

from netf_cli import progress
from netf_cli.jit.store import Store

_COMPILING = "Compiling (once per install)"
_RELEASES = (sys.hexversion, numba.__version__, llvmlite.__version__, np.__version__)

_config: Any = numba.config
_codegen: Any = codegen
_STARTED_DISABLED = bool(_config.DISABLE_JIT)


def keep_on_disk(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)
    dispatcher.compile = compiler_enabled()(dispatcher.compile)
    dispatcher._compilation_chain_init_hook = lambda: None  # It searches all packages for plug-ins.


@contextmanager
def compiler_enabled() -> Iterator[None]:
    """Kernels cannot run as Python, so NUMBA_DISABLE_JIT is left to other packages' code."""
    if not (_STARTED_DISABLED or _config.DISABLE_JIT):
        yield
        return
    with compiler_lock.global_compiler_lock:
        disabled, _config.DISABLE_JIT = _config.DISABLE_JIT, 0
        try:
            yield
        finally:
            _config.DISABLE_JIT = disabled


def keep_loops_plain(dispatcher: Any) -> None:
    dispatcher.compile = _plain_loops()(dispatcher.compile)


@contextmanager
def _plain_loops() -> Iterator[None]:
    """Numba has no setting for one kernel that keeps LLVM from unrolling and vectorising."""

    def create(machine: Any, opt: int, **_: Any) -> Any:
        tuning = llvm.create_pipeline_tuning_options(min(opt, 2))
        tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = False
        return llvm.create_pass_builder(machine, tuning)

    with compiler_lock.global_compiler_lock:
        usual, _codegen.create_pass_builder = _codegen.create_pass_builder, create
        try:
            yield
        finally:
            _codegen.create_pass_builder = usual


class _Cache(NullCache):
    def __init__(self, function: Any) -> None:
        self._store = Store(function, _config.CACHE_DIR)
        self._closure = function.__closure__ or ()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        stored = self._store.load(self._variant(sig, target_context.codegen()), repr(_RELEASES))
        if stored is None:
            target_context.refresh()
            progress.report(_COMPILING, 0, None)
            return None
        return _unpacked(stored, target_context)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # Those are addresses in this process.
            variant = self._variant(sig, cres.codegen)
            self._store.save(variant, repr(_RELEASES), _packed(cres))
        progress.report(_COMPILING, 1, 1)

    def _variant(self, sig: Any, codegen: Any) -> str:
        """What one install may need side by side: types of arguments, processors, checks."""
        closure = [serialize.dumps(cell.cell_contents) for cell in self._closure]
        return repr((sig, codegen.magic_tuple(), bool(_config.BOUNDSCHECK), closure))


def _packed(result: Any) -> bytes:
    """What Numba would store, but so that loading it needs none of the compiler.

    Numba would parse all the bitcode to find the entry's name, and import each module that lent a
    function. For a short run, either takes longer than the work.
    """
    (name, kind, (code, bitcode)), description, *rest, lenders = result._reduce()
    entry = llvm.parse_assembly(f'@"{description.llvm_cpython_wrapper_name}" = global i8 0')
    library = name, kind, (code, entry.as_bitcode())
    constants = {one.env_name: one.consts for one in lenders}
    return bytes(serialize.dumps((library, description, rest, constants, bitcode)))


def _unpacked(stored: bytes, target_context: Any) -> Any:
    library, description, rest, constants, bitcode = pickle.loads(stored)
    _link_runtime()
    if b"_numba_hashsecret" in stored:  # For hashing text; only the compiler defines it.
        target_context.refresh()
    lenders = [
        environment._rebuild_env(description.modname, values, name)
        for name, values in constants.items()
    ]
    parts = library, description, *rest, lenders
    result = compiler.CompileResult._rebuild(target_context, *parts)
    # Needed only to compile another kernel that calls this one.
    result.library._get_module_for_linking = cache(lambda: llvm.parse_bitcode(bitcode))
    return result


@cache
def _link_runtime() -> None:
    """The runtime's C functions. Each kernel has a copy of the rest, which Numba would compile."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)

"""All that netf uses of Numba's private parts, for which pyproject.toml bounds Numba's version.

Numba's own cache sees no change in the routines that a kernel imports, and runs whatever it finds.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import compiler, compiler_lock, serialize
from numba.core.caching import NullCache
from numba.core.runtime import rtsys

from netf_cli import progress
from netf_cli.jit.store import Store

_COMPILING = "Compiling (once per install)"
_RELEASES = (sys.hexversion, numba.__version__, llvmlite.__version__, np.__version__)

_config: Any = numba.config
_STARTED_DISABLED = bool(_config.DISABLE_JIT)


def keep_on_disk(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)
    dispatcher.compile = compiler_enabled()(dispatcher.compile)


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
        # A refresh imports all of the compiler, a fifth of a short run. Machine code that is
        # already made needs only the runtime.
        rtsys.initialize(target_context)
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(stored))

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # Those are addresses in this process.
            variant = self._variant(sig, cres.codegen)
            self._store.save(variant, repr(_RELEASES), serialize.dumps(cres._reduce()))
        progress.report(_COMPILING, 1, 1)

    def _variant(self, sig: Any, codegen: Any) -> str:
        """What one install may need side by side: types of arguments, processors, checks."""
        closure = [serialize.dumps(cell.cell_contents) for cell in self._closure]
        return repr((sig, codegen.magic_tuple(), bool(_config.BOUNDSCHECK), closure))

"""The decorators that make Numba kernels, so that all are compiled and cached alike.

`kernel` is for functions that Python calls. The others are for functions that only compiled code
calls: they have no Python wrapper, which saves compile time. `routine` and `inline` also have no
reference counting, so a named tuple of arrays costs nothing to pass, but they cannot allocate.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import overload

from netf_cli.jit import internals

Function = TypeVar("Function", bound=Callable[..., Any])

# Casts for kernels. Numba compiles a routine once for each integer type, and for each literal, that
# it is called with; and it spares an unsigned index the test for counting from the end.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

_OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile on first call, keep the machine code on disk, and run without the GIL."""
    dispatcher = _compiled(function, nogil=True, _nrt=True)
    internals.keep_on_disk(dispatcher)
    return cast(Function, dispatcher)


def graph_kernel(function: Function) -> Function:
    """A kernel whose loops are short and uneven, as those over a node's links.

    They are compiled as written. Unrolled, they would take longer both to compile and to run.
    """
    dispatcher = kernel(function)
    internals.keep_loops_plain(dispatcher)
    return dispatcher


def allocating(function: Function) -> Function:
    """Compile a step of a kernel that makes arrays."""
    return _inner(function, _nrt=True, forceinline=False)


def routine(function: Function) -> Function:
    """Compile a step of a kernel."""
    return _inner(function, _nrt=False, forceinline=False)


def inline(function: Function) -> Function:
    """Compile a short step of a kernel into each of its callers."""
    return _inner(function, _nrt=False, forceinline=True)


def by_class(steps: dict[type, Callable[..., Any]]) -> Callable[..., Any]:
    """One `inline` step that is whichever of these suits the named tuple that it gets first."""

    def step(*_: Any) -> Any:
        raise NotImplementedError("only kernels can call this")

    options: Any = _OPTIONS | {"_nrt": False, "forceinline": True}
    register = overload(step, jit_options=options, strict=False)
    register(lambda first, *_: cast(Any, steps[first.instance_class]).py_func)
    return step


def _inner(function: Function, **options: Any) -> Function:
    return cast(Function, _compiled(function, no_cpython_wrapper=True, **options))


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    with internals.compiler_enabled():
        return numba.njit(**options, **_OPTIONS)(function)

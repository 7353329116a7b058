"""Spare a command what its libraries import for others' sake, which outlasts a small job's work.

Only the command's own process is arranged so. A program that imports netf sees no change.
"""

import sys
import threading
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

_ON_FIRST_USE = {
    "scipy.stats",  # imported by scikit-learn
    "numpy.f2py",  # by SciPy
    "numpy.testing",
    "pandas.api.typing",  # by pandas
    "pandas.testing",
    "soupsieve",  # by Beautiful Soup
    "chardet",  # by that and by CleverCSV
    "yaml",  # by Numba
}


class SparingFinder:
    """For the front of `sys.meta_path`.

    It hands out a placeholder, whose first use is an ordinary import: other threads wait for that.
    With importlib's `LazyLoader`, they can see an empty module on Python 3.11.
    """

    def __init__(self) -> None:
        self._unused, self._lock = set(_ON_FIRST_USE), threading.Lock()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name == "matplotlib" and _is_loading_igraph():
            raise ModuleNotFoundError("igraph draws nothing for netf", name=name)
        if name in self._unused and PathFinder.find_spec(name, path):
            return ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(self._attribute, module.__name__)

    def _attribute(self, name: str, attribute: str) -> Any:
        with self._lock:
            if name in self._unused:
                self._unused.remove(name)
                del sys.modules[name]
        return getattr(import_module(name), attribute)


def _is_loading_igraph() -> bool:
    return "igraph" in sys.modules and not hasattr(sys.modules["igraph"], "Graph")

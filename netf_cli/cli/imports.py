"""Spare a command what its libraries import for others' sake, which outlasts a small job's work.

Only the command's own process is arranged so. A program that imports netf sees no change.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader

_ON_FIRST_USE = {
    "scipy.stats",  # imported by scikit-learn
    "numpy.f2py",  # by SciPy
    "numpy.testing",
    "soupsieve",  # by Beautiful Soup
    "yaml",  # by Numba
}


class SparingFinder:
    """For the front of `sys.meta_path`."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name == "matplotlib" and _is_loading_igraph():
            raise ModuleNotFoundError("igraph draws nothing for netf", name=name)
        if name in _ON_FIRST_USE and (spec := PathFinder.find_spec(name, path)) and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            return spec
        return None


def _is_loading_igraph() -> bool:
    return "igraph" in sys.modules and not hasattr(sys.modules["igraph"], "Graph")

"""What `netf_cli` exports: to Python, to type checkers, and in the manual."""

import ast
import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import BaseEstimator

import netf_cli as netf

PUBLIC = {name: getattr(netf, name) for name in netf.__all__}
ESTIMATORS = [
    one for one in PUBLIC.values() if inspect.isclass(one) and issubclass(one, BaseEstimator)
]


def test_type_checkers_see_what_python_does():
    tree = ast.parse(inspect.getsource(netf))
    (block,) = [node for node in tree.body if isinstance(node, ast.If)]
    typed = {name.asname: line.module for line in block.body for name in line.names}
    assert typed == {name: f"netf_cli.{home}" for name, home in netf._HOMES.items()}
    assert Path(netf.__file__).with_name("py.typed").exists()


def test_the_manual_lists_every_name():
    page = (Path(__file__).parents[1] / "docs/python.md").read_text(encoding="utf-8")
    listed = " ".join(line.split(" | ")[0] for line in page.splitlines() if line.startswith("| `"))
    assert {*PUBLIC, "__version__"} <= {*re.findall(r"`(\w+)", listed)}


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_estimators_take_the_settings_that_they_advise(estimator):
    X, y = np.random.default_rng(0).normal(size=(10, 20)), np.arange(10) % 2
    X[0, 5] = np.nan
    with pytest.raises(netf.InputError, match='missing="drop" or missing="interpolate"'):
        estimator().fit(X, y)
    for missing in ("drop", "interpolate"):
        assert estimator(missing=missing).fit(X, y).channels_ == ("value",)

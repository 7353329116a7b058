import os
import re
from pathlib import Path

import pytest
from hypothesis import settings

from tests.command import netf, series  # noqa: F401

_KERNEL_TESTS = re.compile(
    r"^tests/(distances|graphs|measures|sampling|matching|cluster/euclidean|cluster/test_kmeans"
    r"|transform/test_familiarity"
    r"|features/test_(tsfeatures|view_sets|ordinal|recurrence|visibility|multi|mnetf))"
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _KERNEL_TESTS.search(item.nodeid):
            item.add_marker("kernels")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    """No test downloads anything or touches the user's cache."""
    monkeypatch.setenv("NETF_OFFLINE", "1")
    monkeypatch.setenv("NETF_CACHE", str(tmp_path_factory.mktemp("cache")))


def _beside_data(name):
    data = os.environ.get("NETF_DATA")
    if not data or not (Path(data) / name).is_dir():
        pytest.skip(f"needs the folder $NETF_DATA/{name}")
    return (Path(data) / name).resolve()


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data sets."""
    return _beside_data("ucr").parent


@pytest.fixture(scope="session")
def reference():
    """The folder of feature values computed in R."""
    return _beside_data("../reference")


@pytest.fixture(scope="session")
def formats():
    """The folder of real files in the field's formats."""
    return _beside_data("../formats")

import pytest

from netf_cli.io.options import ReadOptions
from netf_cli.io.reading import open_input


@pytest.fixture
def read(tmp_path):
    """Save text or bytes as a file, and read it with the given options."""

    def saved_and_read(content, name="data.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_input(path, ReadOptions(**options)).collection()

    return saved_and_read


@pytest.fixture
def small_batches(monkeypatch):
    """Make a few hundred rows take the paths of a few hundred million."""
    for module in (
        "reading",
        "table.grouping",
        "table.series",
        "prepare.windows",
        "formats.parquet",
        "formats.npy",
    ):
        monkeypatch.setattr(f"netf_cli.io.{module}.BATCH_POINTS", 40)

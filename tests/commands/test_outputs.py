import json
from pathlib import Path

import pytest

CLUSTER, CLASSIFY = (
    f"{command} series.csv --dist ed --no-report --out r" for command in ("cluster", "classify")
)


def contents():
    return {path.name: path.read_bytes() for path in Path("r").iterdir()}


@pytest.mark.parametrize("is_first_release", [False, True])
@pytest.mark.parametrize(
    ("first", "second"),
    [(CLUSTER, CLASSIFY), (CLASSIFY, CLUSTER), (CLUSTER, "reproduce --quick --out r")],
)
def test_another_commands_result_is_not_replaced(netf, series, first, second, is_first_release):
    netf(first)
    if is_first_release:
        record = json.loads(Path("r/run.json").read_text())
        del record["command"]
        Path("r/run.json").write_text(json.dumps(record))
    before = contents()
    assert "r holds the result of" in netf.refusal(second)
    assert contents() == before
    netf(first)

"""One quick run, which takes every table's and figure's code, checked against its baseline."""

import base64
import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from netf_cli.commands.reproduce import baseline_folder, reproduce
from netf_cli.commands.selection import Selection
from netf_cli.experiments.papers import data_set, tables


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    folder, lines = tmp_path_factory.mktemp("quick"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(data_set, "open_source")  # so that any use of real data fails
        options = {"out": folder, "cache": False, "jobs": 1}
        passed = reproduce(Selection(quick=True), True, options, lines.append)
    return folder, passed, lines


def test_every_table_is_the_baselines(quick):
    folder, passed, lines = quick
    assert passed, "\n".join(lines)
    expected = {path.name for path in baseline_folder(quick=True).glob("*.csv")}
    assert {path.name for path in folder.glob("*.csv")} == expected | {"comparison.csv"}
    assert "numpy" in json.loads((folder / "run.json").read_text())["versions"]
    settings = json.loads((folder / "records" / "netf_table_3.json").read_text())["settings"]
    assert settings["experiment"]["datasets"] == ["small-processes", "small-cbf"]


def test_nothing_is_compared_with_the_papers(quick):
    folder, *_ = quick
    comparison = pd.read_csv(folder / "comparison.csv")
    assert list(comparison) == ["table", "cell", "published", "ours", "difference"]
    assert comparison["ours"].notna().all()
    assert comparison[["published", "difference"]].isna().all(axis=None)
    for path in folder.glob("*_table_*.csv"):
        assert tables.read_table(path)["note"].str.startswith("generated").all()
    page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert not page.select("td small, td.differs")
    assert "supported" not in page.get_text().lower()


def test_the_page_holds_every_figure(quick):
    folder, *_ = quick
    page = BeautifulSoup((folder / "report.html").read_text(encoding="utf-8"), "html.parser")
    shown = {base64.b64decode(image["src"].partition(",")[2]) for image in page.select("img")}
    files = {path.stem: path.read_bytes() for path in (folder / "figures").iterdir()}
    assert shown == set(files.values())
    assert set(files) == {
        *(f"netf_figure_{number}" for number in ("5", "6", "8", "9", "b1", "c2", "e3")),
        *("fuad_table_1_error", "fuad_table_1_time", "fuad_table_2_gavrilov", "fuad_table_2_time"),
    }
    assert all(page.select(link["href"]) for link in page.select("a"))

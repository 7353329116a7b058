"""Bad input and usage end in one line and status 2, and no input or earlier result is harmed."""

import os
from pathlib import Path

import pytest

from netf_cli.cli.main import run
from netf_cli.commands import features


def snapshot():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("clustr series.csv", "cluster"),
        ("cluster", "INPUT"),
        ("cluster series.csv --kk 2", "--k"),
        ("cluster series.csv --k two", "--k: input should be a valid integer or 'auto'"),
        ("cluster series.csv --k 17", "series.csv: k is 17"),
        ("cluster series.csv --method papers", "'paper'"),
        ("cluster series.csv --set netf --dist dtw", "--set is for --method paper"),
        ("cluster series.csv --dist dwt", "'dtw'"),
        ("cluster series.csv --out series.csv", "not a folder"),
        ("classify series.csv --predict series.csv --leave-one-out", "exclude each other"),
        ("classify series.csv --dist dtw --window 3", "--dtw-window"),
        ("classify series.csv --neighbors 16", "neighbours"),
        ("classify --predict series.csv", "without INPUT"),
        ("features nothing.csv", "nothing.csv"),
        ("features configs/ucr.yaml", "netf cluster"),
        ("features series.csv --set net", "'netf'"),
        ("features series.csv --step 3", "--step needs --window"),
        ("features series.csv --jobs 0", "jobs"),
        ("features series.csv --out f.json", ".parquet"),
        ("features series.csv --out ''", "--out"),
        ("sample series.csv --rho 1", "--rho: input should be less than 1"),
        ("sample series.csv --rho nan", "--rho"),
        ("sample series.csv --rho 0.5 --points 4", "only one"),
        ("sample series.csv --plot p.bmp", ".png"),
        ("graph series.csv --series nobody", "'nobody'"),
        ("simulate --dgp arma --n 1", "'arima'"),
        ("simulate --n 0", "--n"),
        ("datasets fetch GunPiont", "'GunPoint'"),
    ],
)
def test_bad_usage(netf, series, line, words):
    before = snapshot()
    assert words in netf.refusal(line)
    assert snapshot() == before


@pytest.mark.parametrize("command", ["features", "cluster", "classify", "sample", "graph"])
@pytest.mark.parametrize("last_rows", ["b,y,0,1\nb,y,1,oops", "b,y,0,1\nb,y,1,inf", "b,y,0,1"])
def test_a_bad_series_is_named(netf, command, last_rows):
    Path("a.csv").write_text(f"id,label,t,value\na,x,0,1\na,x,1,2\n{last_rows}\n")
    assert "a.csv: series 'b'" in netf.refusal(f"{command} a.csv")
    assert os.listdir() == ["a.csv"]


@pytest.mark.parametrize(
    ("rows", "words"),
    [("", "needs rows"), ("a,,1\nb,,oops", "series 'b': 'oops'"), ("a,,1\na,,2", "the id 'a'")],
)
def test_a_bad_table_of_features_is_refused(netf, rows, words):
    Path("f.csv").write_text(f"id,label,qg_degree\n{rows}\n")
    assert words in netf.refusal("cluster f.csv")


@pytest.mark.parametrize("line", ["features", "cluster --method paper --no-report", "sample"])
def test_skipped_series_are_listed(netf, series, line):
    with open("series.csv", "a") as file:
        file.write("lonely,wave,0,1\n")
    assert "Skipped series.csv: series 'lonely'" in netf(f"{line} series.csv --skip-bad")


def test_a_failure_in_the_report_leaves_the_earlier_result(netf, series, monkeypatch):
    def fail(*_):
        raise MemoryError

    netf("cluster series.csv --dist ed --no-report --out r")
    before = snapshot()
    monkeypatch.setattr("netf_cli.report.clusters.write_cluster_report", fail)
    assert "out of memory" in netf.refusal("cluster series.csv --dist ed --k 3 --out r")
    assert snapshot() == before


@pytest.mark.parametrize(
    "line",
    [
        "features series.csv --out series.csv",
        "features series.csv --out new/../series.csv",
        "features link.csv --out series.csv",
        "features series.csv --out link.csv",
        "features c.yaml --out series.csv",
        "features r --out r/f.csv",
        "sample series.csv --out series.csv",
        "graph series.csv --out series.csv",
        "cluster r/scores.csv --out r",
        "classify series.csv --dist ed --no-report --predict r/scores.csv --out r",
    ],
)
def test_no_output_replaces_an_input(netf, series, line):
    Path("link.csv").symlink_to("series.csv")
    Path("c.yaml").write_text("input: series.csv\n")
    Path("r").mkdir()
    series.to_csv("r/scores.csv", index=False)
    before = snapshot()
    assert "input" in netf.refusal(line)
    assert snapshot() == before


def test_a_bad_output_is_refused_before_the_work(netf, series, monkeypatch):
    monkeypatch.delattr(features, "feature_batches")
    assert "not a folder" in netf.refusal("features series.csv --out series.csv/f.csv")


def test_a_rerun_removes_only_its_own_command_s_stale_files(netf, series):
    netf("cluster series.csv --dist ed --k auto --out r")
    Path("r/confidence.csv").write_text("the user's own")
    netf("cluster series.csv --dist ed --no-report --out r")
    kept = {"assignments.csv", "confidence.csv", "run.json", "scores.csv"}
    assert set(os.listdir("r")) == kept


@pytest.mark.parametrize("name", ["scores.csv", "run.json"])
def test_a_namesake_in_the_user_s_folder_is_not_replaced(netf, series, name):
    Path(name).write_text("the user's own")
    before = snapshot()
    assert name in netf.refusal("classify series.csv --dist ed --no-report --out .")
    assert snapshot() == before


def test_labels_stay_text_in_the_terminal(netf, series):
    labels = series.label.map({"wave": "[red]x[/]", "spikes": "\x1b[2J"})
    series.assign(label=labels).to_csv("a.csv", index=False)
    out = netf("classify a.csv --dist ed --no-report")
    assert "[red]x[/]" in out
    assert "\\x1b[2J" in out
    assert "\x1b" not in out


def test_reproduce_spares_a_users_own_report(netf):
    Path("report.html").write_text("mine")
    assert "report.html would be overwritten" in netf.refusal("reproduce --quick --out .")
    assert Path("report.html").read_text() == "mine"


@pytest.mark.parametrize("line", ["inspect", "features --value-column zz"])
@pytest.mark.parametrize("columns", [1, 2])
def test_a_long_header_is_shown_without_its_middle(netf, capsys, line, columns):
    names = ",".join(f"{'long ' * 999}end{number}" for number in range(columns))
    rows = (f"{one},{at}{f',{at**2}.5' * columns}\n" for one in "ab" for at in range(9))
    Path("wide.csv").write_text(f"id,time,{names}\n" + "".join(rows))
    run([*line.split(), "wide.csv"])
    said = "".join(capsys.readouterr())
    assert "long end0" in said and max(map(len, said.splitlines())) < 400

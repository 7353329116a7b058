"""Each command writes what the library computes, in the promised files and columns."""

import io
import json
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
import pytest

import netf_cli
from netf_cli.simulate import simulate


def read(path):
    return pd.read_csv(path, engine="pyarrow")  # which reads doubles exactly


def pipe(monkeypatch, path):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(Path(path).read_bytes())))


def rows_of(series):
    return series.value.to_numpy().reshape(series.id.nunique(), -1)


def test_simulate_writes_the_library_s_series(netf):
    netf("simulate --dgp wn,setar --n 3 --T 40 --seed 5 --out a.csv")
    table, expected = read("a.csv"), simulate("wn,setar", 3, 40, seed=5)
    assert list(table) == ["id", "label", "t", "value"]
    assert table.value.tolist() == expected.values.tolist()


def test_simulate_takes_parameters_from_a_config_and_options_over_it(netf):
    Path("c.yaml").write_text("dgp: wn\nn: 9\nT: 30\nparameters:\n  wn: {sigma: 1000}\n")
    assert "netf-out/simulated.parquet" in netf("simulate c.yaml --n 2")
    table = pd.read_parquet("netf-out/simulated.parquet")
    assert len(table) == 60
    assert table.value.std() > 500


def test_features_equal_the_library_s(netf, series):
    out = netf("features series.csv --quantiles 8 --zscore")
    assert "16 series of 48 points" in out
    assert "netf-out/series_features.csv" in out
    table = read("netf-out/series_features.csv")
    expected = netf_cli.extract_features(rows_of(series), quantiles=8, zscore=True)
    assert list(table) == ["id", "label", *expected]
    np.testing.assert_array_equal(table.iloc[:, 2:], expected)


def test_reading_options_reach_the_reader(netf):
    Path("a.csv").write_text("who;when;x;y\n" + "".join(f"007;{i};{i % 3},5;1\n" for i in range(9)))
    netf(
        "features a.csv --id-column who --time-column 2 --value-column x"
        " --window 5 --step 2 --out f.csv"
    )
    assert len(read("f.csv")) == 3


@pytest.mark.parametrize(
    ("options", "method"),
    [("", "views"), ("--set wnvg", "paper"), ("--dist ed", "kmeans"), ("--rho 0.25", "kmeans")],
)
def test_cluster_infers_its_method_and_finds_the_groups(netf, series, options, method):
    assert f"Method {method}, k = 2 (as the labels have)" in netf(
        f"cluster series.csv {options} --seed 3 --out r"
    )
    assignments, scores = read("r/assignments.csv"), read("r/scores.csv")
    assert assignments.to_dict("list") == {
        "id": list(series.id.unique()),
        "cluster": [0] * 8 + [1] * 8,
    }
    assert list(scores) == ["ari", "nmi", "silhouette"]
    assert scores.ari.tolist() == [1]
    assert "spikes" in Path("r/report.html").read_text(encoding="utf-8")
    record = json.loads(Path("r/run.json").read_text())
    assert (record["seed"], record["settings"]["method"]) == (3, method)
    assert record["versions"]["numpy"] == np.__version__


def test_k_is_chosen_without_labels_or_on_request(netf, series):
    series.drop(columns="label").to_csv("bare.csv", index=False)
    for arguments in ("bare.csv", "series.csv --k auto"):
        assert "k = 2 (by silhouette)" in netf(f"cluster {arguments} --dist ed --no-report --out r")
        assert read("r/k_scores.csv").k.tolist() == list(range(2, 16))
    assert "k = 3 (as asked)" in netf("cluster series.csv --dist ed --no-report --k 3")


@pytest.mark.parametrize("name", ["f.csv", "f.tsv.gz", "f.parquet", "f.xlsx"])
def test_a_table_of_features_is_clustered_as_features(netf, series, name, monkeypatch):
    netf(f"features series.csv --out {name}")
    netf(f"cluster {name} --k 5 --no-report --out from_table")
    pipe(monkeypatch, name)
    netf("cluster - --method paper --set netf --k 5 --no-report --out piped")
    netf("cluster series.csv --method paper --k 5 --no-report --out direct")
    for folder in ("from_table", "piped"):
        assert (
            Path(folder, "assignments.csv").read_text()
            == Path("direct/assignments.csv").read_text()
        )
        rounding = 1e-12 if name == "f.xlsx" else 0  # A workbook keeps 16 digits.
        np.testing.assert_allclose(
            read(f"{folder}/scores.csv"), read("direct/scores.csv"), rounding
        )
    assert "holds features" in netf.refusal(f"classify {name}")
    assert "needs series" in netf.refusal(f"cluster {name} --method kmeans")


def test_features_that_pandas_saved_are_still_features(netf, series):
    table = netf_cli.extract_features(rows_of(series)).rename_axis("id")
    table.reset_index().to_csv("a.csv", sep=";", decimal=",", encoding="utf-8-sig")
    table.set_axis(table.index.astype(str)).to_parquet("a.parquet")
    for name in ("a.csv", "a.parquet"):
        assert "a table of 15 features of 16 series" in netf(f"cluster {name} --k 2 --no-report")


@pytest.mark.parametrize(
    ("line", "unused"),
    [
        ("cluster --method paper --no-report", "--rho 0.5"),
        ("cluster --dist ed --no-report", "--dtw-window 3"),
        ("classify --dist dft --no-report", "--band"),
        ("features --set wnvg", "--quantiles 9"),
        ("graph", "--quantiles 4"),
    ],
)
def test_an_unused_option_is_named_and_changes_nothing(netf, series, line, unused):
    def run(line):
        lines = netf(f"{line} series.csv").splitlines()
        return lines, {path: path.read_bytes() for path in Path("netf-out").rglob("*.*")}

    lines, written = run(line)
    (note, *others), again = run(f"{line} {unused}")
    assert note.startswith("Ignored")
    assert note.endswith(unused.split()[0][2:].replace("-", "_"))
    assert (others, again) == (lines, written)


def test_one_config_and_the_same_options_serve_every_command(netf):
    Path("c.yaml").write_text(
        "{dgp: cbf, n: 6, T: 40, input: netf-out/simulated.parquet,"
        " set: netf, method: paper, k: 2, dist: ed, rho: 0.5, report: false}"
    )
    for command in ("simulate", "features", "cluster", "classify", "sample", "graph"):
        assert "Wrote" in netf(f"{command} c.yaml --seed 1 --jobs 2 --no-cache")


def test_repeated_names_add_up(netf):
    assert "3 series" in netf("simulate --dgp cbf,setar --dgp hmm --n 1 --T 30 --out a.csv")
    assert "10 features" in netf("features a.csv --set wnvg --set qg")


def test_the_record_s_settings_repeat_the_run(netf, series):
    netf("cluster series.csv --set qg --quantiles 5 --k 4 --seed 7 --no-report --out first")
    settings = json.loads(Path("first/run.json").read_text())["settings"]
    Path("again.yaml").write_text(json.dumps(settings))
    netf("cluster again.yaml --out second")
    assert Path("first/scores.csv").read_text() == Path("second/scores.csv").read_text()


@pytest.mark.parametrize("options", ["", "--dist dtw", "--rho 0.25 --neighbors 3"])
def test_classify_cross_validates_without_a_split(netf, series, options):
    out = netf(f"classify series.csv {options} --out r")
    assert ("Feature classifier" in out) == (not options)
    assert "Error 0.000 (0 of 16 wrong)" in out
    assert ["spikes", "8", "0", "1.00"] in [line.split() for line in out.splitlines()]
    assert list(read("r/predictions.csv")) == ["id", "label", "predicted", "unfamiliar", "fold"]
    assert read("r/scores.csv").error.tolist() == [0]


def test_classify_tests_on_the_test_part(netf):
    Path("Toy").mkdir()
    Path("Toy/Toy_TRAIN.tsv").write_text("1\t0\t0\t0\n2\t9\t9\t9\n")
    Path("Toy/Toy_TEST.tsv").write_text("1\t1\t0\t1\n2\t8\t9\t8\n1\t7\t7\t7\n1\t0\t1\t0\n")
    assert "Error 0.250" in netf("classify ./Toy --dist ed --no-report --out r")
    assert read("r/predictions.csv").predicted.tolist() == [1, 2, 2, 1]
    assert read("r/confusion.csv").to_numpy().tolist() == [[1, 1, 2], [1, 2, 1], [2, 2, 1]]
    assert "predicted each of 6 series by leave-one-out" in netf(
        "classify ./Toy --dist ed --no-report --leave-one-out"
    )


@pytest.mark.parametrize("labels", [("007", "NA"), ("0.5", "1.5"), ("-1", "1")])
@pytest.mark.parametrize("options", ["", "--dist ed"])
def test_predicted_labels_are_as_they_were_typed(netf, series, labels, options):
    kinds = series.label.map(dict(zip(["wave", "spikes"], labels, strict=True)))
    series.drop(columns="label").assign(kind=kinds).to_csv("known.csv", index=False)
    series.drop(columns="label").to_csv("new.csv", index=False)
    netf(f"classify known.csv --label-column kind --predict new.csv {options} --no-report --out r")
    table = pd.read_csv("r/predictions.csv", dtype=str, keep_default_na=False)
    assert list(table) == ["id", "predicted", "unfamiliar"]
    assert table.predicted.tolist() == [labels[0]] * 8 + [labels[1]] * 8
    assert {*read("r/probabilities.csv")} == {"id", *(f"p_{label}" for label in labels)}


@pytest.mark.parametrize("new", ["new.csv", "-"])
def test_series_to_predict_keep_their_first_value(netf, monkeypatch, new):
    Path("known.csv").write_text("1,9,0,0,0\n2,0,0,0,0\n")
    Path("new.csv").write_text("9,0,0,0\n0,0,0,0\n")
    pipe(monkeypatch, "new.csv")
    netf(
        f"classify known.csv --layout rows --label-column 1 --predict {new}"
        " --dist ed --no-report --out r"
    )
    assert read("r/predictions.csv").iloc[:, :2].to_dict("list") == {
        "id": [0, 1],
        "predicted": [1, 2],
    }


@pytest.mark.parametrize(("row", "points"), [("2,9,9,9", 3), ("9,9,9", 3), ("9,9,9,9,9", 5)])
def test_a_model_of_an_archive_s_set_takes_new_rows_with_or_without_labels(netf, row, points):
    Path("Toy_TRAIN.csv").write_text("1,0,0,1\n2,9,9,8\n")
    Path("new.csv").write_text(f"{row}\n{row}\n")
    said = netf("classify Toy_TRAIN.csv --predict new.csv --dist dtw --no-report --out r")
    assert f"2 series of {points} points" in said.splitlines()[1]


def test_series_without_a_label_are_predicted(netf, series):
    series.assign(label=series.label.mask(series.id == "wave3")).to_csv("a.csv", index=False)
    netf("classify a.csv --dist ed --out r")
    assert read("r/predictions.csv").to_numpy().tolist() == [["wave3", "wave", False]]


def test_classify_without_input_or_data_runs_generated_sets(netf, monkeypatch):
    monkeypatch.delenv("NETF_DATA", raising=False)
    assert "generated" in netf("classify --rho 0.25 --dist ed --out r")
    assert read("r/scores.csv").dropna(subset="error").dataset.tolist() == [
        "SyntheticControl",
        "CBF",
    ]


@pytest.mark.parametrize("size", [{"rho": 0.5}, {"points": 7}, {"error": 0.1}, {}])
def test_sample_keeps_the_library_s_points_at_their_own_times(netf, size):
    t, y = np.cumsum(np.arange(30) % 4 + 1) + 2000, np.cos(np.arange(30) / 3)
    pd.DataFrame({"id": "a", "t": t, "value": y}).to_csv("a.csv", index=False)
    out = netf(f"sample a.csv {''.join(f'--{k} {v}' for k, v in size.items())} --out s.csv")
    expected = netf_cli.adaptive_sample(y, t, **size)
    kept = expected.indices
    assert read("s.csv").to_dict("list") == {
        "id": ["a"] * len(kept),
        "t": list(t[kept]),
        "value": list(y[kept]),
    }
    assert f"{expected.error:.6g}" in out
    assert "exact" in out


def test_sample_draws_and_keeps_labels(netf, series):
    netf("sample series.csv --points 5 --plot p.png --out s.csv")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert read("s.csv").groupby("label").size().tolist() == [40, 40]


def test_graph_writes_the_chosen_series(netf, series):
    assert "Using the first series, 'wave0'" in netf("graph series.csv")
    assert igraph.read("netf-out/series_wnvg.graphml").vcount() == 48
    netf("graph series.csv --kind whvg --series spikes1 --out edges.csv")
    expected = netf_cli.horizontal_visibility_graph(rows_of(series)[9])
    np.testing.assert_array_equal(read("edges.csv")[["source", "target"]], expected.edges)


def test_datasets_are_listed_and_found(netf, monkeypatch, tmp_path):
    monkeypatch.setenv("NETF_DATA", str(tmp_path))
    Path("ucr/Beef").mkdir(parents=True)
    Path("ucr/Beef/Beef_TRAIN.tsv").write_text("1\t0\t1\n")
    places = dict(
        line.split(None, 1) for line in netf("datasets list").splitlines() if line[:1] == " "
    )
    assert len(places) == 225
    assert (places["Beef"], places["M3"]) == (str(tmp_path / "ucr/Beef"), "not fetched")
    ran = netf.run("datasets fetch M3 Beef")
    assert ran.status == 2
    assert "ucr/Beef" in ran.out
    assert "M3.rda" in ran.err


def test_the_packaged_examples_run_from_any_folder(netf):
    for command in ("simulate", "features", "cluster", "classify", "sample"):
        assert "Wrote netf-out/simulated" in netf(f"{command} configs/{command}.yaml")


def test_a_data_set_by_name(netf, real_data):
    assert "Error 0.087 (13 of 150 wrong)" in netf("classify GunPoint --dist ed --no-report")
    netf("cluster GunPoint --method paper --no-report")
    assert read("netf-out/GunPoint_cluster/scores.csv").ari[0] == pytest.approx(0.19, abs=0.05)

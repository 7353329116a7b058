import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError
from netf_cli.commands.config_file import load_config
from netf_cli.experiments.evaluation.run import run_evaluation
from netf_cli.experiments.evaluation.summary import against_peers
from netf_cli.experiments.protocol import Protocol
from netf_cli.features.cache import caching
from netf_cli.files import shipped, user_cache
from tests.waves import waves


@pytest.fixture
def own_set(tmp_path, monkeypatch):
    """A data folder that holds one set, Waves."""
    folder = tmp_path / "data" / "ucr" / "Waves"
    folder.mkdir(parents=True)
    for seed, part in enumerate(["TRAIN", "TEST"]):
        series, labels = waves(24, seed=seed, noise=0.8)
        rows = np.column_stack([labels, [values[:60] for values in series]])
        np.savetxt(folder / f"Waves_{part}.tsv", rows, delimiter="\t")
    monkeypatch.setenv("NETF_DATA", str(tmp_path / "data"))


def evaluate(section, folder):
    config = load_config(evaluation=section, jobs=1)
    return run_evaluation(config.evaluation, config.group(Protocol), folder)


def test_scores_the_sets_present_and_names_the_rest(own_set, tmp_path):
    section = {"groups": {"own": ["Waves", "Beef"]}, "ablation": {"candidates": ["sbd"]}}
    with caching():
        lines = evaluate(section, tmp_path)
    assert not user_cache("features").exists()  # The times would be those of reading it.
    assert lines[0].startswith("Missing") and "Beef" in lines[0]
    trials = pd.read_csv(tmp_path / "ablation.csv", index_col=["task", "variant"])["all"]
    assert {"without dtw", "only netf", "with sbd"} <= set(trials["clustering"].index)
    for task in ("clustering", "classification"):
        (score,) = pd.read_csv(tmp_path / f"{task}.csv")["netf"]
        assert score > 0.8
        assert trials[task, "all views"] == pytest.approx(score, abs=0.1)


def test_a_task_runs_alone_on_its_groups(own_set, tmp_path):
    groups = {"own": ["Waves"], "other": ["Beef"]}
    (line,) = evaluate({"groups": groups, "tasks": {"regression": ["own"]}}, tmp_path)
    assert "geometric mean RMSE" in line
    assert {path.name for path in tmp_path.glob("*.csv")} == {"regression.csv", "summary.csv"}
    assert pd.read_csv(tmp_path / "regression.csv")["netf"][0] < 0.5


@pytest.mark.parametrize(
    ("tasks", "advice"), [({"regresion": ["own"]}, "regression"), ({"regression": ["onw"]}, "own")]
)
def test_misspelt_names_are_refused(tasks, advice, tmp_path):
    with pytest.raises(InputError, match=advice):
        evaluate({"groups": {"own": ["Beef"]}, "tasks": tasks}, tmp_path)


def test_errors_win_by_being_lower_and_have_a_geometric_mean():
    scores = pd.DataFrame(
        {"group": ["a", "b", "c"], "netf": [1e-4, 1e4, 9], "rival": [4e-4, 1e4, 1]}
    )
    total = against_peers(scores, ["rival"], {"ab": ["a", "b"]}, is_error=True).iloc[-1]
    assert total[["group", "wins", "ties", "losses"]].tolist() == ["ab", 1, 1, 0]
    assert total[["netf_mean", "peer_mean"]].tolist() == pytest.approx([1, 2])


def test_refuses_to_run_on_nothing(own_set, tmp_path):
    with pytest.raises(InputError, match="Beef"):
        evaluate({"groups": {"own": ["Beef"]}}, tmp_path)


def test_contests_use_the_sets_that_both_sides_have():
    scores = pd.DataFrame(
        {
            "group": ["a", "a", "a", "b", "b"],
            "netf": [0.9, 0.5, 0.3, 0.7, 0.0],
            "rival": [0.5, 0.5, 0.4, 0.5, np.nan],
        }
    )
    overall = against_peers(scores, ["rival"]).set_index("group").loc["all"]
    assert overall[["sets", "wins", "ties", "losses"]].tolist() == [4, 2, 1, 1]
    assert overall[["netf_mean", "peer_mean", "p_value"]].tolist() == pytest.approx(
        [0.6, 0.475, 0.5]
    )


def test_the_shipped_halves_keep_families_together():
    groups = load_config(shipped("configs", "evaluation.yaml")).evaluation.groups
    for family in ("Phalan", "GunPoint", "InsectEPG", "Worms"):
        assert sum(any(family in name for name in names) for names in groups.values()) == 1

from netf_cli.commands.selection import experiment_of, shipped_config
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.comparison import compare
from netf_cli.experiments.papers.findings import findings
from netf_cli.experiments.papers.outcome import Outcome
from netf_cli.files import shipped

SPLITS = {
    "SyntheticControl": (300, 300),
    "GunPoint": (50, 150),
    "CBF": (30, 900),
    "Trace": (100, 100),
    "Lightning2": (60, 61),
    "Lightning7": (70, 73),
    "ECG200": (100, 100),
    "Adiac": (390, 391),
}


def test_errors_that_are_no_whole_number_of_test_series_are_marked():
    name = "fuad_table_1"
    ours = {name: tables.read_table(shipped("results", f"{name}.csv"))}
    published = tables.published_table(name)
    outcome = Outcome(experiment_of(shipped_config(name)), ours, None, published, splits=SPLITS)
    cells = compare(outcome)
    assert (cells.impossible.sum(), cells.of_train.sum()) == (47, 37)
    assert not cells.agrees[cells.impossible].any()
    assert "No method could match 47 of the 216" in next(findings([outcome])).text

import numpy as np
import pytest

from netf_cli import progress
from netf_cli.errors import InputError
from netf_cli.simulate import PAPER_PROCESSES, PROCESSES, run, simulate
from netf_cli.simulate.processes import process_names


def test_all_is_the_papers_eleven_in_its_notation():
    series = simulate("all", 2, 30, 0)
    assert series.lengths.tolist() == [30] * 22
    assert len(set(series.ids)) == 22
    assert " ".join(series.labels[::2]) == (
        "WN AR(1)-0.5 AR(1)0.5 AR(2) ARIMA ARFIMA SETAR HMM GARCH EGARCH INAR"
    )


@pytest.mark.parametrize("length", [2, 3001])
@pytest.mark.parametrize("name", PROCESSES)
def test_a_series_depends_only_on_seed_process_and_index(name, length, monkeypatch):
    others = ["svar", "ibwn"] if len(PROCESSES[name].model.channels) > 1 else ["ar2", "wn"]
    together = simulate([*others, name], 9, length, 5)
    monkeypatch.setattr(run, "_BATCH_SERIES", 3)
    alone = simulate(name, 7, length, 5, n_jobs=2)
    same = together.take(np.isin(together.ids, alone.ids))
    assert np.array_equal(alone.data, same.data)
    assert np.array_equal(alone.labels, same.labels)
    assert not np.array_equal(alone.data, simulate(name, 7, length, 6).data)


def test_series_and_processes_share_no_random_numbers():
    rows = simulate("wn,ar1-positive,garch", 3, 2000, 0).values.reshape(9, -1)
    assert np.abs(np.corrcoef(rows) - np.eye(9)).max() < 0.1


def test_each_process_has_a_usual_length():
    assert simulate("wn,cbf,synthetic-control", 1).lengths.tolist() == [10_000, 128, 60]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("AR(1)-0.5, ar(1)0.5,AR(2)", ["ar1-negative", "ar1-positive", "ar2"]),
        (["Wn", "wn", "SyntheticControl"], ["wn", "synthetic-control"]),
        ("EGARCH,Egarch-LogVar", ["egarch", "egarch-logvar"]),
        ("ALL,cbf,wn", [*PAPER_PROCESSES, "cbf"]),
    ],
)
def test_spellings(text, names):
    assert process_names(text) == names


def test_parameters_change_only_their_process_and_that_run():
    plain = simulate("wn,ar2", 1, 20, 0).values
    changed = simulate("wn,ar2", 1, 20, 0, {"WN": {"sigma": 2}}).values
    assert np.array_equal(changed, plain * np.repeat([2, 1], 20))
    assert np.array_equal(simulate("wn,ar2", 1, 20, 0).values, plain)


def test_numbers_that_yaml_reads_as_text_are_numbers():
    as_text = simulate("garch", 1, 20, 0, {"garch": {"omega": "1e-6"}})
    assert np.array_equal(as_text.values, simulate("garch", 1, 20, 0).values)


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("garch", {"omgea": 1}, "garch: unknown parameter 'omgea'; did you mean 'omega'"),
        ("garch", {"alpha": 0.2}, "alpha \\+ beta must be below 1"),
        ("garch", {"omega": 0}, "omega: input should be greater than 0, not 0"),
        ("garch", {"omega": "much"}, "omega: .* number, not 'much'"),
        ("garch", {"omega": 1e308}, "overflow"),
        ("garch", 0.5, "name each parameter"),
        ("ar2", {"phi": [1.5, -0.5]}, "unit root"),
        ("ar2", {"phi": [2, -1]}, "unit root"),
        ("ar2", {"phi": -1.01}, "explosive"),
        ("ar2", {"phi": [1e308, 1e308]}, "explosive"),
        ("ar2", {"phi": float("nan")}, "finite"),
        ("ar2", {"phi": [0] * 10_000}, "at most 400"),
        ("arima", {"d": 0.4}, "d: .*integer"),
        ("arfima", {"d": 0.5}, "less than 0.5"),
        ("setar", {"alpha": -0.6}, "explodes"),
        ("hmm", {"rates": [1, 2, 3]}, "3 rows of 3"),
        ("hmm", {"rates": [-1, 2]}, "rates: .*greater than or equal to 0"),
        ("hmm", {"transitions": [[0.5, 0.4], [0, 1]]}, "add up to 1"),
        ("inar", {"alpha": 1}, "less than 1"),
        ("inar", {"rate": 1e30}, "mean count"),
        ("egarch", {"beta": 1}, "less than 1"),
        ("egarch", {"omega": 1e4}, "overflow"),
        ("egarch-logvar", {"gamma": 50}, "overflow"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_bad_parameters_get_one_short_line(name, changes, message):
    with pytest.raises(InputError, match=message) as caught:
        simulate(name, 2, 200, 0, {name: changes})
    assert "\n" not in str(caught.value) and len(str(caught.value)) < 200


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"processes": "garhc"}, "did you mean 'garch'"),
        ({"processes": []}, "at least one process"),
        ({"parameters": {"stear": {}}}, "did you mean 'setar'"),
        ({"parameters": {"EGARCH": {"beta": 0.5}}}, "egarch-logvar"),
        ({"n": 0}, "at least 1"),
        ({"length": 1}, "from 2 to"),
        ({"length": 10**12}, "from 2 to"),
        ({"n": 10**12, "length": 2}, "too many"),
        ({"n": 10**4}, "too many"),
        ({"n": 10**5, "length": 2, "parameters": {"wn": {"phi": 0.99999}}}, "burn in"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_requests_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(**arguments)


def test_progress_counts_series():
    reports = []
    with progress.listening(lambda *report: reports.append(report)):
        simulate("wn,ar2", 3, 10, 0)
    assert reports == [("Simulating", 3, 6), ("Simulating", 6, 6)]


@pytest.mark.parametrize("given", [{"n": 2.5}, {"length": 1e3}, {"seed": None}])
def test_sizes_and_seeds_are_whole_numbers(given):
    with pytest.raises(InputError, match=f"{next(iter(given))} must be a whole number"):
        simulate("wn", **given)

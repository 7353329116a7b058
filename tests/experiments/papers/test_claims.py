import pytest

from netf_cli.commands.selection import experiment_of, shipped_config
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import Support, support
from netf_cli.experiments.papers.findings import findings, headline
from netf_cli.experiments.papers.outcome import Outcome
from netf_cli.experiments.papers.spec import Claim

ERRORS = tables.table_of(
    [
        {"dataset": "a", "method": "x", "0%": 0.2, "50%": 0.3},
        {"dataset": "a", "method": "y", "0%": 0.2, "50%": 0.1},
        {"dataset": "b", "method": "x", "0%": 0.1, "50%": 0.4},
        {"dataset": "b", "method": "y", "0%": 0.3, "50%": 0.5},
        {"dataset": "c", "method": "x", "note": "missing"},
        {"dataset": "c", "method": "y", "note": "missing"},
    ],
    ["dataset", "method"],
)
X_BEATS_Y = {"these": {"methods": ["x"], "rhos": [0, 0.5]}, "than": {"methods": ["y"]}}
HALF_WILL_DO = {"these": {"methods": ["x", "y"], "rhos": [0.5]}, "than": {"rhos": [0]}}


@pytest.mark.parametrize(
    ("claim", "higher_is_better", "expected"),
    [
        (X_BEATS_Y, False, Support(2, 1, 4, True)),
        (X_BEATS_Y, True, Support(1, 1, 4, False)),
        (X_BEATS_Y | {"datasets": ["c"]}, False, Support(0, 0, 0, False)),
        (HALF_WILL_DO, False, Support(1, 0, 4, False)),
        (HALF_WILL_DO | {"may_lose": 0.1}, False, Support(2, 0, 4, True)),
    ],
)
def test_cases_are_counted(claim, higher_is_better, expected):
    assert support(Claim(text="", share=0.5, **claim), ERRORS, higher_is_better) == expected


def test_the_reports_statements_follow_our_table():
    published = tables.published_table("fuad_table_1")
    experiment = experiment_of(shipped_config("fuad_table_1"))
    outcome = Outcome(experiment, {"fuad_table_1": published.copy()}, published=published)
    assert headline(outcome).startswith("216 of 216 cells")
    *_, claims = findings([outcome])
    assert claims.grid.loc["Sampling always improves DFT.", "Our figures"] == "Supported: 48 of 48"

    outcome.table.loc[("Trace", "DFT-PLA"), "50%"] = 0.9
    cells, claims = findings([outcome])
    assert headline(outcome).startswith("215 of 216 cells")
    assert cells.grid.loc["DFT-PLA", "50%"] == "7 of 8"
    verdicts = claims.grid.loc["Sampling always improves DFT."].tolist()[1:]
    assert verdicts == ["Not supported: 47 of 48", "Supported: 48 of 48"]

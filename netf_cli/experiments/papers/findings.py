"""What agrees with the papers and what does not, in sentences computed from the tables."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from netf_cli.experiments.figures.page import SCORE_NAMES, Finding
from netf_cli.experiments.papers import tables
from netf_cli.experiments.papers.claims import Support, criterion, support
from netf_cli.experiments.papers.comparison import compare
from netf_cli.experiments.papers.fuad_tables import TASKS
from netf_cli.experiments.papers.outcome import Outcome


def headline(outcome: Outcome) -> str:
    """How much of one table agrees with the paper."""
    experiment, cells = outcome.experiment, _compared(outcome)
    if tables.present(outcome.table).empty:
        return "nothing computed, for want of data"
    if outcome.published is None:
        return f"{len(tables.cells(outcome.table))} cells, not compared with a paper"
    if cells.empty:
        return "shown beside the paper's values, but not matched"
    within = f"are within {experiment.agrees_within:g} of" if experiment.agrees_within else "equal"
    return f"{_count(cells['agrees'])} cells {within} the paper's"


def findings(outcomes: Sequence[Outcome]) -> Iterator[Finding]:
    """The summary at the head of the report."""
    outcomes = [one for one in outcomes if one.published is not None]
    compared = [one for one in outcomes if not _compared(one).empty]
    if pooled := [one for one in compared if one.experiment.kind == "scores"]:
        yield _scores_by_features(pooled)
    for outcome in compared:
        if outcome.experiment.kind == "feature_profiles":
            yield _profiles(outcome)
        if outcome.experiment.kind in TASKS:
            yield _cells_by_rho(outcome)
    for outcome in outcomes:
        if outcome.experiment.claims and not tables.present(outcome.table).empty:
            yield _claims(outcome)


def _compared(outcome: Outcome) -> pd.DataFrame:
    return compare(outcome).dropna(subset="agrees")


def _count(agrees: pd.Series) -> str:
    return f"{agrees.sum()} of {len(agrees)}"


def _scores_by_features(outcomes: Sequence[Outcome]) -> Finding:
    cells = pd.concat(map(_compared, outcomes)).drop_duplicates("cell")
    experiment = outcomes[0].experiment

    def entry(column: str) -> str:
        own = cells[cells["column"] == column]
        share, gap = own["agrees"].mean(), own["difference"].abs().mean()
        return f"{_count(own['agrees'])} ({share:.0%}), off by {gap:.3f}"

    grid = {
        features: {shown: entry(f"{score}_{features}") for score, shown in SCORE_NAMES.items()}
        for features in experiment.features
    }
    return Finding(
        "Clustering scores",
        f"Data sets whose score is within {experiment.agrees_within:g} of the paper's, and the mean"
        f" absolute difference. Over {' and '.join(one.experiment.name for one in outcomes)},"
        " each data set counted once.",
        pd.DataFrame(grid),
    )


def _profiles(outcome: Outcome) -> Finding:
    cells = _compared(outcome)
    means = cells[cells["row"].str.endswith("/mean")].astype({"ours": float, "published": float})
    columns = means.groupby([means["row"].str.split("/").str[0], "column"])
    correlations = columns[["ours", "published"]].apply(lambda pair: pair.corr().iloc[0, 1])
    return Finding(
        "Features of the simulated processes",
        f"The {len(means)} means of {outcome.experiment.name} differ from the paper's by"
        f" {means['difference'].abs().mean():.3f} on average, and {_count(means['agrees'])} are"
        f" within {outcome.experiment.agrees_within:g}. Over the processes, the lowest correlation"
        f" of a feature's means with the paper's is {correlations.min():.3f}.",
    )


def _cells_by_rho(outcome: Outcome) -> Finding:
    cells = _compared(outcome)
    methods = cells["row"].str.split("/").str[-1].rename(None)
    grid = cells.groupby([methods, "column"], sort=False)["agrees"].agg(_count).unstack(sort=False)
    whole = cells.groupby([methods, "column"], sort=False)["agrees"].all()
    named = ", ".join(f"{method} at ρ = {rho}" for method, rho in whole.index[whole.to_numpy(bool)])
    others = cells[~whole.loc[list(zip(methods, cells["column"], strict=True))].to_numpy(bool)]
    text = f"Reproduced on every data set: {named or 'no method at any ρ'}."
    if len(others):
        text += (
            f" Of the other {len(others)} cells, {(~others['agrees']).sum()} do not reproduce;"
            f" ours is the lower in {(others['difference'][~others['agrees']] < 0).sum()} of those."
        )
    if impossible := cells["impossible"].sum():
        text += (
            f" No method could match {impossible} of the {len(cells)} published errors, marked †:"
            f" they are no whole number of test series. {cells['of_train'].sum()} of those fit the"
            " size of the training set."
        )
    return Finding(
        f"Cells of {outcome.experiment.name} that reproduce",
        f"{text} Data sets on which each method reproduces, by ρ:",
        grid.fillna("").rename_axis(columns=None),
    )


def _claims(outcome: Outcome) -> Finding:
    assert outcome.published is not None
    higher_is_better = TASKS[outcome.experiment.kind].higher_is_better
    ours = tables.present(outcome.table)
    sides: Mapping[str, pd.DataFrame] = {
        "Our figures": ours,
        "The paper's figures": outcome.published.loc[ours.index],
    }
    grid = {
        claim.text: {"Test": criterion(claim)}
        | {side: _verdict(support(claim, table, higher_is_better)) for side, table in sides.items()}
        for claim in outcome.experiment.claims
    }
    return Finding(
        f"The paper's claims about {outcome.experiment.name}",
        f"Each is put to a test of ours, on {', '.join(ours.index.unique('dataset'))}.",
        pd.DataFrame(grid).T,
    )


def _verdict(found: Support) -> str:
    if not found.cases:
        return "Not tested"
    verdict = "Supported" if found.supported else "Not supported"
    return f"{verdict}: {found.holds} of {found.cases}" + f", {found.ties} tied" * bool(found.ties)

"""From each data set's scores to means, wins, losses and a signed-rank test."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean, wilcoxon

Totals = Mapping[str, Sequence[str]] | None

_TIE = 5e-4  # scores that agree to three decimals, or errors to about three digits


def mean(scores: pd.Series, is_error: bool) -> float:
    return float(gmean(scores) if is_error else scores.mean())


def against_peers(
    scores: pd.DataFrame, peers: Iterable[str], totals: Totals = None, is_error: bool = False
) -> pd.DataFrame:
    """A row for each group and peer, over the data sets on which both sides have a score."""
    rows = [
        {"group": group, "peer": peer, **_contest(both["netf"], both[peer], is_error)}
        for group, part in _groups(scores, totals)
        for peer in peers
        if len(both := part.dropna(subset=["netf", peer]))
    ]
    return pd.DataFrame(rows)


def ablation_means(trials: pd.DataFrame, totals: Totals) -> pd.DataFrame:
    """A row for each task and variant: its mean score in each group, and its seconds in all."""
    keys = ["task", "variant"]
    means = {
        group: part.groupby(keys, sort=False)["score"].mean()
        for group, part in _groups(trials, totals)
    }
    means["seconds"] = trials.groupby(keys, sort=False)["seconds"].sum()
    return pd.DataFrame(means).reset_index()


def _groups(table: pd.DataFrame, totals: Totals) -> Iterator[tuple[Any, pd.DataFrame]]:
    yield from table.groupby("group", sort=False)
    if totals is None:
        yield "all", table
    for name, groups in (totals or {}).items():
        if len(part := table[table["group"].isin(groups)]):
            yield name, part


def _contest(ours: pd.Series, theirs: pd.Series, is_error: bool) -> dict[str, float]:
    gains = np.asarray(np.log(theirs / ours) if is_error else ours - theirs)
    decided = gains[np.abs(gains) > _TIE]
    return {
        "sets": len(gains),
        "netf_mean": mean(ours, is_error),
        "peer_mean": mean(theirs, is_error),
        "wins": int((decided > 0).sum()),
        "ties": len(gains) - len(decided),
        "losses": int((decided < 0).sum()),
        "p_value": float(f"{wilcoxon(decided).pvalue:.2g}") if len(decided) else 1.0,
    }

"""The tests of `netf compare` beside tsfresh's relevance table, on the same features."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import netf_cli as netf
from benchmarks.case import Case, Contest
from netf_cli.compare.differences import differences
from netf_cli.holdout.folds import SERIES, Units
from netf_cli.simulate import simulate

_PROCESSES = "wn,ar1-negative,ar1-positive,ar2,garch"


def cases() -> Iterator[Case]:
    for labels, classes in (("2 classes", 2), ("5 classes", 5), ("a number", 0)):
        for count in (100, 5_000):
            prepare = partial(_relevance, classes, count)
            yield Case("Features that differ", f"{labels}, {count:,} series", "tsfresh", prepare)


def _relevance(n_classes: int, count: int, seed: int, scratch: Path) -> Contest:
    from tsfresh.feature_selection.relevance import calculate_relevance_table

    series = simulate(_PROCESSES.split(","), count // 5, 100, seed)
    features = netf.extract_features(series, "netf,tsfeatures,catch22,plain")
    features = features.dropna(axis=1).reset_index(drop=True)
    process = pd.factorize(series.labels)[0]
    noise = np.random.default_rng(seed).random(count)
    target = process % n_classes if n_classes else process + noise
    names = [str(one) for one in range(n_classes)] or None

    def peer() -> pd.DataFrame:
        task = "classification" if n_classes else "regression"
        return calculate_relevance_table(
            features, pd.Series(target), task, n_classes > 2, n_jobs=0, hypotheses_independent=True
        )

    def agree(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
        """Its tests differ but for two classes, so the surest findings are compared."""
        return bool(theirs.relevant[ours.feature[ours.q < 1e-4]].all())

    units = Units(np.arange(count), SERIES)
    return Contest(lambda: differences(features, target, units, names).table, peer, agree)

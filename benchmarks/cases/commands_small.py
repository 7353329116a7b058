"""The commands that `commands.py` lacks, on a few dozen series, where start-up decides."""

from functools import partial

import numpy as np
import pandas as pd

from benchmarks.case import Contest, run_netf
from benchmarks.cases.commands import CHANCE, NEAREST_LABEL, case, command_contest, run_script

SIZE = (60, 128)


def cases():
    script = """
    table = pd.DataFrame(X)
    result = pd.DataFrame({"points": table.count(axis=1), "gaps": table.isna().sum(axis=1)})
    print(result.describe(), pd.Series(y).value_counts())
    """
    yield from case("inspect", "pandas", script, _counts_all, SIZE)

    script = """
    from aeon.regression.convolution_based import MultiRocketRegressor
    result = MultiRocketRegressor(random_state=0).fit(X[:n], y[:n]).predict(X[n:])
    """
    yield from case("regress", "aeon's MultiRocket", script, _regresses_as_well, SIZE)

    script = """
    from pycatch22 import catch22_all
    from scipy.stats import false_discovery_control, kruskal
    table = np.array([catch22_all(series, mask_nans=False)["values"] for series in X])
    table = table[:, np.ptp(table, axis=0) > 0]
    result = false_discovery_control(kruskal(*(table[y == one] for one in set(y))).pvalue)
    """
    yield from case("compare --set catch22", "pycatch22 + SciPy", script, _same_q, SIZE)

    script = """
    from sklearn.neighbors import LocalOutlierFactor
    result = -LocalOutlierFactor().fit(X).negative_outlier_factor_
    """
    yield from case("outliers", "scikit-learn's LOF", script, _scores_all, SIZE)

    script = """
    from dtaidistance.dtw import distance_fast
    result = [np.sort([distance_fast(query, one) for one in X])[:5] for query in X[n:]]
    """
    yield from case("search --like TEST", "dtaidistance", script, _same_distances, SIZE)

    fit = """
    import pickle
    from aeon.classification.convolution_based import MiniRocketClassifier
    with open(sys.argv[1] + ".pickle", "wb") as file:
        pickle.dump(MiniRocketClassifier(random_state=0).fit(X[:n], y[:n]), file)
    result = []
    """
    script = """
    import pickle
    with open(sys.argv[1] + ".pickle", "rb") as file:
        result = pickle.load(file).predict(X[n:])
    """
    contest = partial(_prediction, "classify", fit)
    yield from case("predict", "aeon's MiniRocket", script, _errs_as_little, SIZE, contest=contest)

    line, contest = (
        "predict, with DTW",
        partial(_prediction, "classify --dist dtw", "result = []\n"),
    )
    yield from case(line, "dtaidistance", NEAREST_LABEL, _errs_as_little, SIZE, contest=contest)


def _prediction(learning, fit, line, script, agree, count, length, seed, scratch):
    """Both sides learn from TRAIN beforehand."""
    source, model = scratch / "CBF", scratch / "model.netf"
    ours, theirs, test = scratch / "ours.csv", scratch / "theirs.csv", source / "CBF_TEST.tsv"
    saving = command_contest(f"{learning} --save {model}", fit, None, count, length, seed, scratch)
    saving.ours(), saving.peer()
    labels = pd.read_csv(test, sep="\t", header=None)[0].to_numpy()
    return Contest(
        partial(run_netf, "predict", model, test, "--jobs", 1, "--no-cache", "--out", ours),
        partial(run_script, script, source, theirs),
        lambda *_: agree(pd.read_csv(ours).predicted, pd.read_csv(theirs).iloc[:, 0], labels),
    )


def _counts_all(ours, theirs, X, y):
    """The command writes nothing; that it succeeded is checked as it runs."""
    return theirs[:, 0].sum() == X.size


def _regresses_as_well(ours, theirs, X, y):
    error = np.sqrt(np.mean((theirs[:, 0] - y[-len(theirs) :]) ** 2))
    return pd.read_csv(ours / "scores.csv").rmse[0] <= 1.1 * error


def _same_q(ours, theirs, X, y):
    return np.allclose(np.sort(pd.read_csv(ours / "differences.csv").q), np.sort(theirs[:, 0]))


def _scores_all(ours, theirs, X, y):
    """The methods differ, and no series here is odd. `searching.py` compares what they find."""
    return pd.read_csv(ours / "outliers.csv").score.count() == len(theirs)


def _same_distances(ours, theirs, X, y):
    return np.allclose(pd.read_csv(ours / "matches.csv").distance, theirs.ravel())


def _errs_as_little(ours, theirs, labels):
    return np.mean(ours != labels) <= np.mean(theirs != labels) + CHANCE

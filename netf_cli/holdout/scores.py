"""What held-out answers are worth, beside what guessing would give."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from netf_cli.collection import Floats, Ints
from netf_cli.scaling import rescaled, safe_exponent

_TAIL = 0.025


def class_scores(pairs: pd.DataFrame, units: Ints) -> dict[str, float]:
    """From the columns `label` and `predicted`. Series of one unit tend to err together."""
    wrong = (pairs.label != pairs.predicted).to_numpy()
    low, high = _share_interval(wrong, units)
    return {
        "error": wrong.mean(),
        "error_low": low,
        "error_high": high,
        "guess_error": 1 - pairs.label.value_counts(normalize=True).max(),
        "balanced_accuracy": recalls(pairs).recall.mean(),
    }


def recalls(pairs: pd.DataFrame) -> pd.DataFrame:
    """For each label, its series and the share of them that were recognised."""
    right = (pairs.label == pairs.predicted).groupby(pairs.label)
    return right.agg(count="size", recall="mean").reset_index()


def roc(is_positive: NDArray[np.bool_], chances: Floats) -> tuple[pd.DataFrame, float]:
    """The corners of the ROC curve, and the area under it. scikit-learn's is slow to import."""
    positive = np.asarray(is_positive)
    thresholds, steps = np.unique(chances, return_inverse=True)
    sides = [np.bincount(steps[side], minlength=len(thresholds)) for side in (~positive, positive)]
    counts = np.array(sides)[:, ::-1].cumsum(axis=1)
    corners = np.ones(len(thresholds), bool)
    corners[1:-1] = np.diff(counts, 2).any(axis=0)
    false, true = np.pad(counts[:, corners] / counts[:, -1:], ((0, 0), (1, 0)))
    thresholds = np.append(np.inf, thresholds[::-1][corners])
    curve = {"threshold": thresholds, "false_positive_rate": false, "true_positive_rate": true}
    return pd.DataFrame(curve), float(np.trapezoid(true, false))


def regression_scores(answers: pd.DataFrame, units: Ints) -> dict[str, float]:
    """From the columns `label`, `predicted`, `lower` and `upper`."""
    exponent = safe_exponent(answers[["label", "predicted"]].to_numpy(), top=0)
    true, predicted = (rescaled(answers[name], exponent) for name in ("label", "predicted"))
    squares, variance = np.square(predicted - true), np.var(true)
    n_units = len(np.unique(units))
    # The mean square is skewed, so its interval is taken on the scale of logarithms.
    margin = (
        stdtrit(n_units - 1, 1 - _TAIL) * _standard_error(squares, units) / (squares.mean() or 1)
    )
    in_unit = {
        "rmse": np.sqrt(squares.mean()),
        "mae": np.abs(predicted - true).mean(),
        "rmse_low": np.sqrt(squares.mean() * np.exp(-margin)),
        "rmse_high": np.sqrt(squares.mean() * np.exp(margin)),
        "guess_rmse": np.sqrt(variance),
    }
    return {name: float(rescaled(value, -exponent)) for name, value in in_unit.items()} | {
        "r2": 1 - squares.mean() / variance if variance else np.nan,
        "coverage": answers.label.between(answers.lower, answers.upper).mean(),
    }


def _share_interval(flags: NDArray[np.bool_], units: Ints) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval, for as many independent series as the units are worth."""
    share, n_units = flags.mean(), len(np.unique(units))
    size = len(flags) / n_units
    variance = _standard_error(flags, units) ** 2 * len(flags)
    inflation = np.clip(variance / (share * (1 - share)), 1, size) if variance > 0 else 1
    # Few mistakes cannot show whether they come in clumps, so those are taken to.
    doubt = 1 / (1 + min(len(np.unique(units[flags == side])) for side in (True, False)))
    worth = len(flags) / (inflation + doubt * (size - inflation))
    hits, misses = worth * share, worth * (1 - share)
    low = betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
    return low, betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0


def _standard_error(values: NDArray, units: Ints) -> float:
    """That of the mean, where only the units are independent. NaN for a single unit."""
    sums = np.bincount(np.unique(units, return_inverse=True)[1], values - values.mean())
    if len(sums) == 1:
        return np.nan
    return float(np.sqrt(sums @ sums * len(sums) / (len(sums) - 1)) / len(values))

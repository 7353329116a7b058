"""Probabilities from the scores of several views: the softmax of their weighted sum.

The weights are the likeliest given held-out scores. Their ratios say which views to trust, and
their size calibrates the probabilities.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from netf_cli.collection import Floats

# A prior on the weights' logarithms, which decides where the series are few or all come out right.
_USUAL_TOTAL = 8
_PULL_TO_USUAL = 0.2
_PULL_TOGETHER = 1.0


def fit_weights(scores: Floats, truth: Floats) -> Floats:
    """A positive weight for each learner, from scores of shape (series, classes, learners).

    `truth` is (series, classes), with 1 in the column of each series' class.
    """
    usual = np.log(_USUAL_TOTAL / scores.shape[2])

    def loss(logarithms: Floats) -> tuple[float, Floats]:
        weights = np.exp(logarithms)
        likelihoods = log_softmax(scores @ weights, axis=1)
        apart, unusual = logarithms - logarithms.mean(), logarithms.mean() - usual
        prior = _PULL_TOGETHER * apart @ apart + _PULL_TO_USUAL * unusual**2
        slope = np.einsum("sc,scv->v", np.exp(likelihoods) - truth, scores) * weights
        slope += 2 * (_PULL_TOGETHER * apart + _PULL_TO_USUAL * unusual / len(weights))
        return prior - (likelihoods * truth).sum(), slope

    start = np.full(scores.shape[2], usual)
    bounds = [(-10, 10)] * len(start)
    return np.exp(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x)

"""The default classifier and regressor, fitted on a data set's TRAIN and scored on its TEST."""

from collections.abc import Iterator, Sequence
from time import process_time

import numpy as np
from sklearn.metrics import root_mean_squared_error

from netf_cli.classify.feature_classifier import FeatureClassifier
from netf_cli.classify.stacking import fit_weights
from netf_cli.collection import Collection
from netf_cli.experiments.evaluation.spec import Ablation
from netf_cli.experiments.evaluation.task import Task, Trial, sample, variants
from netf_cli.experiments.protocol import Protocol
from netf_cli.regress.feature_regressor import FeatureRegressor


def _split(series: Collection) -> tuple[Collection, Collection]:
    is_test = np.asarray(series.is_test)
    return series.take(~is_test), series.take(is_test)


def _accuracy(series: Collection, protocol: Protocol) -> dict[str, float]:
    train, test = _split(series)
    model = FeatureClassifier(protocol.seed, protocol.jobs).fit(train, train.labels)
    return {"classes": len(model.classes_), "netf": model.score(test, test.labels)}


def _error(series: Collection, protocol: Protocol) -> dict[str, float]:
    train, test = _split(series)
    model = FeatureRegressor(protocol.seed, protocol.jobs).fit(train, train.labels)
    truth, (lower, upper) = np.asarray(test.labels, float), model.predict_interval(test).T
    return {
        "coverage": np.mean((lower <= truth) & (truth <= upper)),
        "netf": root_mean_squared_error(truth, (lower + upper) / 2),
    }


def _trials(series: Collection, ablation: Ablation, protocol: Protocol) -> Iterator[Trial]:
    """Accuracy on the test series. The variants share the views' work."""
    train, test = (sample(part, ablation.series, protocol.seed) for part in _split(series))
    names, left_out, scores, seconds = list(FeatureClassifier.VIEWS), {}, {}, {}
    for name in names:
        start = process_time()
        model = FeatureClassifier(protocol.seed, protocol.jobs, sets=name).fit(train, train.labels)
        (voter,) = model._voters
        left_out[name], scores[name] = voter.left_out, voter.scores(test, protocol.jobs)
        seconds[name] = process_time() - start
    truth = np.equal.outer(np.asarray(train.labels), model.classes_).astype(np.float64)
    fair = truth @ truth.sum(axis=0) > 1

    def trial(variant: str, views: Sequence[str], weigh: bool = True) -> Trial:
        weights = np.ones(len(views))
        if weigh:
            weights = fit_weights(np.dstack([left_out[name] for name in views])[fair], truth[fair])
        best = (np.dstack([scores[name] for name in views]) @ weights).argmax(axis=1)
        accuracy = float(np.mean(model.classes_[best] == test.labels))
        return Trial(variant, accuracy, sum(seconds[name] for name in views))

    yield from (trial(*variant) for variant in variants(names))
    yield trial("equal weights", names, weigh=False)


_PEERS = (
    "peers/classification_accuracy.csv",
    "published/peer_ucr_accuracy.csv",
    "published/peer_uea_accuracy.csv",
)
CLASSIFICATION = Task("accuracy", _accuracy, _PEERS, _trials, needs_split=True)
REGRESSION = Task(
    "RMSE", _error, ("published/peer_tser_rmse.csv",), needs_split=True, is_error=True
)

"""The outlier detector, on a data set's largest class with a few series of the others mixed in."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from netf_cli.collection import Collection
from netf_cli.experiments.evaluation.task import Task
from netf_cli.experiments.protocol import Protocol
from netf_cli.outliers.detector import OutlierDetector

_MOST_NORMAL, _ODD_SHARE, _LEAST_ODD = 200, 0.05, 3
_DRAWS = 3


def _area(series: Collection, protocol: Protocol) -> dict[str, float]:
    classes = pd.factorize(series.labels, sort=True)[0]
    is_odd = classes != np.bincount(classes).argmax()
    random, areas = np.random.default_rng(protocol.seed), []
    for _ in range(_DRAWS):
        normal = random.permutation(np.flatnonzero(~is_odd))[:_MOST_NORMAL]
        count = max(_LEAST_ODD, round(_ODD_SHARE * len(normal)))
        rows = np.concatenate((normal, random.permutation(np.flatnonzero(is_odd))[:count]))
        model = OutlierDetector(random_state=protocol.seed, n_jobs=protocol.jobs)
        areas.append(roc_auc_score(is_odd[rows], model.fit(series.take(rows)).outlier_scores_))
    return {"netf": float(np.mean(areas))}


OUTLIERS = Task("AUC", _area)

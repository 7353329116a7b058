"""Classify a series by the labels of its nearest neighbours."""

from typing import Any

from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from netf_cli.classify.neighbor_vote import NeighborVote
from netf_cli.collection import Collection
from netf_cli.transform.validation import Scored, SeriesEstimator, validated_labels


class NearestNeighborClassifier(Scored, ClassifierMixin, NeighborVote, SeriesEstimator):
    """k-NN under DTW or another distance, on the series as they are or compressed.

    Of equally near series the first one fitted counts. A tied vote goes to the nearest voter.

    Parameters
    ----------
    dist : "dtw", "ed", "dft", "dft-pla" or "sbd"
    rho : float
        The share of each series to drop before comparing; 0 keeps all.
    n_neighbors : int
    window : int or None
        DTW's window, in points of the compressed series. Other distances ignore it.
    band : bool
        Sample with the band of Fuad (2016).
    n_jobs : int
        Threads; -1 is all cores. The result does not depend on it.
    missing : "drop", "interpolate" or None
        What to do with gaps inside a series. None refuses them.

    Examples
    --------
    >>> model = NearestNeighborClassifier().fit([[0, 1, 0, 0], [0, -1, 0]], ["peak", "dip"])
    >>> model.predict([[0, 0, 0, 2, 0]]).tolist()
    ['peak']
    """

    def leave_one_out(self) -> NDArray[Any]:
        """The label of each fitted series, as predicted from the others.

        Series that belong together, as the windows of a recording do, are left out together.
        """
        check_is_fitted(self)
        return self._left_out_answers()["predicted"]

    def _labels(self, y: Any, series: Collection) -> NDArray[Any]:
        return validated_labels(y, series)

"""New frames' columns are matched to the fitted ones."""

import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError, NearestNeighborClassifier

RISING = np.arange(6.0)


@pytest.mark.parametrize("names", [range(6), range(900, 906), RISING / 2 + 1, [*"345678"]])
def test_numbered_columns_are_put_back_in_order(names):
    X = pd.DataFrame([RISING, RISING[::-1]], columns=names)
    model = NearestNeighborClassifier().fit(X, ["up", "down"])
    for new in (X.iloc[:, ::-1], X.iloc[:, [4, 5, 3, 2, 0, 1]], pd.DataFrame(X.to_numpy())):
        assert model.predict(new).tolist() == ["up", "down"]


def test_other_numbered_columns_are_refused():
    X = pd.DataFrame([RISING, RISING[::-1]], columns=range(900, 906))
    model = NearestNeighborClassifier().fit(X, ["up", "down"])
    assert model.predict(X.rename(columns=str).iloc[:, ::-1]).tolist() == ["up", "down"]
    with pytest.raises(InputError, match="a column 900, which X lacks"):
        model.predict(X.set_axis(range(901, 907), axis=1))

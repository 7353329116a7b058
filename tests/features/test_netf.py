import numpy as np
import pandas as pd
import pytest

from netf_cli import InputError
from netf_cli.collection import Collection
from netf_cli.features.netf import NETF
from tests.features.against_r import expected_and_series

TOLERANCES = {
    "exact": {"communities": 0, "modularity": 1e-5},
    "walktrap_tie": {},
}


@pytest.mark.parametrize("table", ["cases_netf", "brazil_netf", "m3_netf"])
def test_features_agree_with_the_authors_r_scripts(request, table):
    expected, series = expected_and_series(request, table)
    computed = NETF.compute(series)
    ours = pd.DataFrame(computed, expected.index, list(NETF.columns))
    for graph in ("wnvg", "whvg", "qg"):
        for check, extra in TOLERANCES.items():
            rows = expected[f"{graph}_check"] == check
            tolerances = dict.fromkeys(["degree", "path_length", "clustering"], 1e-10) | extra
            for measure, tolerance in tolerances.items():
                column = f"{graph}_{measure}"
                gaps = (ours[column] - expected[column].fillna(0))[rows].abs()
                assert gaps[gaps > tolerance].to_dict() == {}, column


def test_a_long_convex_curve_is_refused_by_name():
    series = Collection.from_series([[1, 2], np.arange(50_000.0) ** 2], ids=np.array(["a", "bowl"]))
    with pytest.raises(InputError, match=r"'bowl'.*edges.*netf\.read\(X, window="):
        NETF.compute(series)

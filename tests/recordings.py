import numpy as np
import pandas as pd
from scipy.signal import lfilter


def recordings(labels, length, seed=0):
    """A long table. Each recording has a rhythm and a size of its own, whatever its label."""
    random = np.random.default_rng(seed)
    values = [
        lfilter([random.lognormal()], [1, -1.8 * np.cos(random.uniform(0.1, 2)), 0.81], noise)
        for noise in random.normal(size=(len(labels), length))
    ]
    return long_table(np.array(values), labels)


def long_table(X, labels):
    count, length = X.shape
    return pd.DataFrame(
        {
            "id": np.repeat(range(count), length),
            "label": np.repeat(labels, length),
            "t": np.tile(range(length), count),
            "value": X.ravel(),
        }
    )

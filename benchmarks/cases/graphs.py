"""The graphs beyond NetF's three, and their measures."""

from functools import partial

import numpy as np

import netf_cli as netf
from benchmarks.case import Case, Contest
from benchmarks.cases.network import _same_edges
from benchmarks.characters import draw


def cases():
    for character in ("noise", "random walk"):
        for limit in (1, 4):
            prepare = partial(_penetrable, character, limit)
            yield Case("Penetrable natural graph", f"{character}, L = {limit}", "ts2vg", prepare)
    yield Case("Recurrence graph, three measures", "noise, 2,000", "pyunicorn", _recurrence)


def _penetrable(character, limit, seed, _):
    import ts2vg

    (y,) = draw(character, 1, 10_000, seed)
    return Contest(
        partial(netf.natural_visibility_graph, y, penetrable=limit),
        lambda: ts2vg.NaturalVG(penetrable_limit=limit).build(y),
        lambda ours, theirs: _same_edges(ours, theirs.edges),
    )


def _recurrence(seed, _):
    from pyunicorn.timeseries import RecurrenceNetwork

    (y,) = draw("noise", 1, 2000, seed)
    names = "clustering", "assortativity", "path_length"

    def peer():
        network = RecurrenceNetwork(
            y, dim=3, tau=1, metric="euclidean", normalize=True, threshold=0.8, silence_level=2
        )
        return network.transitivity(), network.assortativity(), network.average_path_length()

    return Contest(
        lambda: list(netf.recurrence_graph(y, radius=0.8).measures(*names).values()),
        peer,
        partial(np.allclose, rtol=1e-4),  # It rounds the series to float32.
    )

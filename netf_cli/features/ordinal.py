"""Entropies and gaps of the ordinal graph: which orders of a few points occur, and follow which."""

import math
from itertools import pairwise

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import FeatureSet
from netf_cli.graphs.embedding import DELAY, DIMENSION
from netf_cli.graphs.links import Nodes, from_arcs
from netf_cli.graphs.ordinal import checked_dimension, pattern_codes
from netf_cli.jit import kernel, routine
from netf_cli.measures.degrees import entropy, tally

_MEANINGS = {
    "ordinal_entropy": "unpredictability of the order of successive values",
    "ordinal_complexity": "structure between strict order and noise",
    "ordinal_move_entropy": "unpredictability of the next order, given the last",
    "ordinal_missing_patterns": "share of the orders that never occur",
    "ordinal_missing_arcs": "share of the moves between orders that never occur",
}
_FEW_PATTERNS = 720  # Up to here, a pattern's code serves as its node.


def _compute(series: Collection, dimension: int, delay: int) -> Floats:
    n_patterns = math.factorial(checked_dimension(dimension))
    rows = np.full((len(series), len(_MEANINGS)), np.nan)
    reach = (dimension - 1) * delay
    if dimension == 1 or reach >= int(series.lengths.max()):
        return rows
    codes = pattern_codes(np.require(series.values, None, ("C", "W")), dimension, delay)
    if n_patterns > _FEW_PATTERNS:
        for first, stop in pairwise(series.offsets):
            codes[first:stop] = np.unique(codes[first:stop], return_inverse=True)[1]
    # Successive states share all but one point, unless a delay sets them apart.
    n_arcs = float(n_patterns * (dimension if delay == 1 else n_patterns))
    _fill(codes.astype(np.uint32), series.offsets, reach, float(n_patterns), n_arcs, rows)
    return rows


ORDINAL = FeatureSet(_MEANINGS, _compute, (DIMENSION, DELAY))


@kernel
def _fill(
    nodes: Nodes, offsets: Ints, reach: int, n_patterns: float, n_arcs: float, rows: Floats
) -> None:
    for index in range(len(rows)):
        if offsets[index + 1] - reach <= offsets[index]:
            continue
        visits, row = nodes[offsets[index] : offsets[index + 1] - reach], rows[index]
        counts, n_missing = tally(visits), n_patterns
        for count in counts:
            n_missing -= count > 0
        row[0] = entropy(counts) / math.log(n_patterns)
        row[1] = row[0] * _disequilibrium(counts, len(visits), n_patterns, n_missing)
        row[3] = n_missing / n_patterns
        if len(visits) > 1:
            arcs = from_arcs(visits[:-1], visits[1:], np.ones(len(visits) - 1), len(counts))
            counts[visits[0]] -= 1  # Now they count the moves that enter each node.
            summed = 0.0
            for node in range(len(counts)):
                summed += counts[node] * entropy(
                    arcs.weight[arcs.start[node] : arcs.start[node + 1]]
                )
            row[2], row[4] = summed / (len(visits) - 1), 1 - len(arcs.target) / n_arcs


@routine
def _disequilibrium(counts: Floats, total: int, n_patterns: float, n_missing: float) -> float:
    """The Jensen-Shannon divergence from equal shares, over the largest that it can be."""
    even = 1 / n_patterns
    divergence = n_missing * _apart(0.0, even)
    for count in counts:
        if count:
            divergence += _apart(count / total, even)
    return max(divergence, 0.0) / (_apart(1.0, even) + (n_patterns - 1) * _apart(0.0, even))


@routine
def _apart(share: float, even: float) -> float:
    """One pattern's term of that divergence."""
    middle = (share + even) / 2
    return (
        (share * math.log(share / middle) if share else 0.0) + even * math.log(even / middle)
    ) / 2

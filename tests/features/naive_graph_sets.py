"""The feature sets of the further graphs, straight from their definitions."""

import math
from collections import Counter
from itertools import combinations, groupby, pairwise

import igraph
import numpy as np
from scipy import stats
from scipy.spatial.distance import jensenshannon, squareform
from sklearn.metrics import mutual_info_score

from tests.graphs import naive


def ratio(top, bottom):
    return top / bottom if bottom else np.nan


def degrees(edges, n):
    return np.bincount([node for edge in edges for node in edge], minlength=n)


def visibility(y, t=None):
    n, row = len(y), []
    horizontal = naive.horizontal_edges(y)
    graphs = (naive.natural_edges(y, t), (0, 1, 2, 5, 6, 7)), (horizontal, (0, 1, 2, 4, 5, 6))
    for edges, motifs in graphs:
        k = degrees(edges, n)
        excess = k[k > k.mean()] - (math.floor(k.mean()) + 1)
        row += [k.mean(), k.std(), stats.entropy(np.bincount(k))]
        row += [np.log1p(ratio(len(excess), excess.sum()))]
        row += [igraph.Graph(n, list(edges)).assortativity_degree(directed=False)]
        codes = [
            ((i, i + 2) in edges) + 2 * ((i + 1, i + 3) in edges) + 4 * ((i, i + 3) in edges)
            for i in range(n - 3)
        ]
        assert set(codes) <= set(motifs)
        row += [ratio(codes.count(code), len(codes)) for code in motifs]
    ahead, behind = (
        Counter(sum(edge[end] == node for edge in horizontal) for node in range(1, n - 1))
        for end in (0, 1)
    )
    counts = [[side[k] + 0.5 for k in ahead | behind] for side in (ahead, behind)]
    return [*row, stats.entropy(*counts) if n > 2 else np.nan]


def ordinal(y, dimension, delay):
    patterns = [tuple(one.argsort(kind="stable")) for one in naive.states(y, dimension, delay)]
    if not patterns:
        return [np.nan] * 5
    n_patterns, counts = math.factorial(dimension), list(Counter(patterns).values())
    shares, even = np.pad(counts, (0, n_patterns - len(counts))), np.ones(n_patterns)
    entropy = stats.entropy(counts) / np.log(n_patterns)
    apart = (jensenshannon(shares, even) / jensenshannon(np.eye(1, n_patterns)[0], even)) ** 2
    arcs, leaving = Counter(pairwise(patterns)), {}
    for (source, _), count in arcs.items():
        leaving.setdefault(source, []).append(count)
    entropies = {source: stats.entropy(moves) for source, moves in leaving.items()}
    moves = ratio(sum(entropies.get(pattern, 0) for pattern in patterns[1:]), len(patterns) - 1)
    possible = n_patterns * (dimension if delay == 1 else n_patterns)
    missing_arcs = 1 - len(arcs) / possible if arcs else np.nan
    return [entropy, entropy * apart, moves, 1 - len(counts) / n_patterns, missing_arcs]


def recurrence(y, dimension, delay, radius):
    plot = squareform(naive.state_distances(y, dimension, delay)) < radius * (1 - 1e-9)

    def runs(lines):
        return np.array([len(list(run)) for line in lines for on, run in groupby(line) if on], int)

    diagonal, vertical = runs(plot.diagonal(k) for k in range(1, len(plot))), runs(plot)
    lines, stays = diagonal[diagonal > 1], vertical[vertical > 1]
    return [
        plot.mean(),
        ratio(lines.sum(), diagonal.sum()),
        stays.sum() / plot.sum(),
        ratio(lines.sum(), len(lines)),
        diagonal.max(initial=0),
        stats.entropy(np.bincount(lines)) if len(lines) else np.nan,
        ratio(stays.sum(), len(stays)),
        radius,
    ]


def multiplex(Y, t=None):
    row = []
    for layers in ([naive.natural_edges(y, t) for y in Y], [naive.horizontal_edges(y) for y in Y]):
        row.append(sum(map(len, layers)) / len(layers) / len(set().union(*layers)))
        pairs = combinations([degrees(edges, len(Y[0])) for edges in layers], 2)
        row.append(np.mean([mutual_info_score(*pair) for pair in pairs]) / np.log(2))
    return row


def mnetf(Y):
    """Of two channels, with NaN for the communities and their modularity."""
    n, edges, row = len(Y[0]), naive.multilayer_edges(Y), []
    cross = {(a, b) for a, b in edges if a < n <= b}
    for size, own in [*((n, naive.horizontal_edges(y)) for y in Y), (2 * n, cross), (2 * n, edges)]:
        paths = igraph.Graph(size, list(own)).average_path_length()
        row += [2 * len(own) / size, paths, np.nan, np.nan]
    across, total = (degrees(own, 2 * n).reshape(2, n) for own in (cross, edges))
    row += list((across / (total - across)).mean(axis=1))
    for k in (total - across, across, total):
        row.append(jensenshannon(*(np.bincount(one, minlength=2 * n) for one in k), base=2) ** 2)
    return row

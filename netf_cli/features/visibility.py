"""Degrees, motifs and irreversibility of the two visibility graphs, without weights."""

import math

import numpy as np

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.features.feature_set import FeatureSet
from netf_cli.graphs.limits import MAX_EDGES, check_lengths, too_dense
from netf_cli.graphs.links import Nodes
from netf_cli.graphs.visibility import horizontal_links, natural_links
from netf_cli.jit import allocating, kernel, routine, signed, unsigned
from netf_cli.measures.degrees import assortativity, degrees_of, entropy, tally

_MEANINGS = {
    "nvg_degree_mean": "lines of sight at a point: many in wide valleys",
    "nvg_degree_spread": "how much more some points see than others",
    "nvg_degree_entropy": "variety in how much points see",
    "nvg_degree_tail": "rarity of points that see very far",
    "nvg_assortativity": "points that see much see each other",
    "nvg_motif_0": "runs of four points that are straight or arched",
    "nvg_motif_1": "runs of four that bend up, then further down",
    "nvg_motif_2": "runs of four that bend down, then less far up",
    "nvg_motif_5": "runs of four that bend up, then a little down",
    "nvg_motif_6": "runs of four that bend a little down, then up",
    "nvg_motif_7": "runs of four that form a bowl",
    "hvg_degree_mean": "level lines of sight at a point: few with ties, trends or short cycles",
    "hvg_degree_spread": "how much more some points see than others, at eye level",
    "hvg_degree_entropy": "variety in how much points see at eye level",
    "hvg_degree_tail": "rarity of points that see very far at eye level",
    "hvg_assortativity": "points that see much at eye level see each other",
    "hvg_motif_0": "runs of four points without a dip",
    "hvg_motif_1": "runs of four with a dip at the second point, closed at the third",
    "hvg_motif_2": "runs of four with a dip at the third point, opened at the second",
    "hvg_motif_4": "runs of four with a flat dip of two points",
    "hvg_motif_5": "runs of four with a dip of two points, the first the lower",
    "hvg_motif_6": "runs of four with a dip of two points, the second the lower",
    "hvg_irreversibility": "how different the series looks when played backwards",
}
_NATURAL_MOTIFS, _HORIZONTAL_MOTIFS = (0, 1, 2, 5, 6, 7), (0, 1, 2, 4, 5, 6)
_DEGREE_COLUMNS, _GRAPH_COLUMNS = 5, 11


def _compute(series: Collection) -> Floats:
    check_lengths(series)
    values, times = (np.require(one, None, ("C", "W")) for one in (series.values, series.steps()))
    rows = np.full((len(series), len(_MEANINGS)), np.nan)
    if (n_done := _fill(values, times, series.offsets, rows)) < len(rows):
        raise series.error(str(too_dense("natural visibility graph")), n_done)
    return rows


VISIBILITY = FeatureSet(_MEANINGS, _compute)


@kernel
def _fill(values: Floats, times: Floats, offsets: Ints, rows: Floats) -> int:
    """Returns how many series it finished before one whose graph is too dense."""
    for index in range(len(rows)):
        points, row = slice(offsets[index], offsets[index + 1]), rows[index]
        start, target = natural_links(values[points], times[points])
        if len(target) > MAX_EDGES:
            return index
        _describe(start, target, _NATURAL_MOTIFS, row[:_GRAPH_COLUMNS])
        start, target = horizontal_links(values[points])
        degree = _describe(start, target, _HORIZONTAL_MOTIFS, row[_GRAPH_COLUMNS:])
        row[-1] = _irreversibility(start, degree)
    return len(rows)


@allocating
def _describe(start: Nodes, target: Nodes, motifs: tuple[int, ...], row: Floats) -> Nodes:
    """Fill the columns that both graphs have. Returns the degrees."""
    degree = degrees_of(start, target)
    n_nodes, mean, squares = tally(degree), 2 * len(target) / len(degree), 0.0
    for count in range(len(n_nodes)):
        squares += n_nodes[count] * (count - mean) ** 2
    row[0], row[1], row[2] = mean, math.sqrt(squares / len(degree)), entropy(n_nodes)
    row[3], row[4] = _decay(n_nodes[int(mean) + 1 :]), assortativity(start, target, degree, degree)
    if len(degree) > 3:
        n_runs = _count_motifs(start, target)
        for place in range(len(motifs)):
            row[_DEGREE_COLUMNS + place] = n_runs[motifs[place]] / (len(degree) - 3)
    return degree


@routine
def _decay(counts: Floats) -> float:
    """The likeliest λ, if the counts fall as exp(−λk) from k = 0 on."""
    total = excess = 0.0
    for step in range(len(counts)):
        total += counts[step]
        excess += step * counts[step]
    return math.log(1 + total / excess) if excess else np.nan


@allocating
def _count_motifs(start: Nodes, target: Nodes) -> Ints:
    """The runs of four points by their code: [0 sees 2] + 2·[1 sees 3] + 4·[0 sees 3]."""
    n_runs, last, skipped_before = np.zeros(8, np.int64), len(target) - 1, False
    for point in range(2, len(start) - 1):
        # The nearest links come first. Past a point's own, the next points' could match too.
        first, stop = signed(start[point]), signed(start[point + 1])
        skips_one = (first + 1 < stop) & (target[unsigned(min(first + 1, last))] == point - 2)
        link = first + 1 + skips_one
        skips_two = (link < stop) & (target[unsigned(min(link, last))] == point - 3)
        n_runs[unsigned(skipped_before + 2 * skips_one + 4 * skips_two)] += point > 2
        skipped_before = skips_one
    return n_runs


@allocating
def _irreversibility(start: Nodes, degree: Nodes) -> float:
    """The Kullback-Leibler divergence of the out-degrees from the in-degrees, without the two ends.

    Each degree that occurs gets half a point more on both sides, so that no share is 0.
    """
    highest = 0
    for count in degree:
        highest = max(highest, signed(count))
    ahead, behind = np.zeros(highest + 1, np.int64), np.zeros(highest + 1, np.int64)
    for point in range(1, len(degree) - 1):
        n_behind = start[point + 1] - start[point]
        behind[n_behind] += 1
        ahead[degree[point] - n_behind] += 1
    summed = total = 0.0
    for count in range(highest + 1):
        if ahead[count] or behind[count]:
            summed += (ahead[count] + 0.5) * math.log((ahead[count] + 0.5) / (behind[count] + 0.5))
            total += ahead[count] + 0.5
    return summed / total

"""Recurrence quantification: the lines of the recurrence plot, found without holding the plot.

The plot is symmetric, so only its upper half is made, a row at a time. Bit k of a state's row says
whether it recurs k steps later. A diagonal line is then a run of rows with the same bit set.
"""

import math
from typing import Any

import numpy as np

from netf_cli import lanes
from netf_cli.collection import Collection, Floats
from netf_cli.features.feature_set import FeatureSet
from netf_cli.graphs.embedding import DELAY, DIMENSION, RADIUS, RATE
from netf_cli.graphs.limits import check_lengths
from netf_cli.graphs.recurrence import (
    States,
    closer,
    embedded,
    lowest_bit,
    radius_for,
    squared_distances,
    squared_limit,
)
from netf_cli.jit import inline, kernel, routine, signed, unsigned
from netf_cli.lanes import WIDTH
from netf_cli.measures.degrees import entropy

MAX_POINTS = 250_000
"""Up to the default dimension. Time grows with the dimension and the square of the length."""

_MEANINGS = {
    "recurrence_rate": "share of the pairs of moments that are alike",
    "recurrence_determinism": "how often alike moments go on alike",
    "recurrence_laminarity": "how often the series lingers in a state",
    "recurrence_mean_diagonal": "usual length of a stretch that repeats",
    "recurrence_longest_diagonal": "length of the longest stretch that repeats",
    "recurrence_diagonal_entropy": "variety in the lengths of stretches that repeat",
    "recurrence_trapping_time": "usual length of a stay in one state",
    "recurrence_radius": "distance within which moments count as alike",
}
_WORD = 64


def _compute(
    series: Collection, dimension: int, delay: int, radius: float | None, rate: float
) -> Floats:
    most = int(MAX_POINTS * math.sqrt(min(DIMENSION.default / dimension, 1)))
    check_lengths(series, most, f", the limit of recurrence at dimension {dimension}")
    rows = np.full((len(series), len(_MEANINGS)), np.nan)
    for row, values in zip(rows, series, strict=True):
        if len(values) > (dimension - 1) * delay + 1:
            states = embedded(values, dimension, delay if dimension > 1 else 1)
            row[-1] = chosen = radius or radius_for(states, rate)
            _quantify(states, squared_limit(states, chosen), row)
    return rows


RECURRENCE = FeatureSet(_MEANINGS, _compute, (DIMENSION, DELAY, RADIUS, RATE))


@kernel
def _quantify(states: States, limit: float, row: Floats) -> None:
    n_states = states.n_states
    size = n_states // _WORD + 2
    now, last, before = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    began, n_lines = np.zeros(n_states, np.int64), np.zeros(n_states + 1, np.float64)
    n_above = n_twos = n_threes = 0
    for state in range(n_states + 1):  # A last, empty row ends every line.
        now, last, before = before, now, last
        n_words = min((n_states - state) // _WORD + 2, size)
        _fill_row(states, state, limit, now.view(np.uint8)[: n_words * WIDTH])
        for word in range(n_words - 1):
            bits = now[word]
            # The lower half's columns are the upper half's rows, so runs count along both.
            along, down = bits & _shifted(now, word, 1), bits & _shifted(last, word, 1)
            n_above += lanes.count_bits(bits)
            n_twos += lanes.count_bits(along) + lanes.count_bits(down)
            n_threes += lanes.count_bits(along & _shifted(now, word, 2))
            n_threes += lanes.count_bits(down & _shifted(before, word, 2))
        n_threes += (now[0] & last[0]) >> 1 & 1  # The run that crosses the main diagonal.
        _follow_lines(now[:n_words], last, before, state, began, n_lines)
    n_above -= n_states
    n_lines[n_states] = 0  # The main diagonal.
    count = on_lines = 0.0
    longest = min(n_above, 1)
    for length in range(2, n_states):
        if n_lines[length]:
            count, on_lines = count + n_lines[length], on_lines + length * n_lines[length]
            longest = length
    # A vertical line of n points holds n − 1 runs of two and n − 2 runs of three.
    n_vertical, n_recurrences = n_twos - n_threes, 2 * n_above + n_states
    row[0], row[1] = n_recurrences / n_states**2, on_lines / n_above
    row[2], row[3], row[4] = (n_twos + n_vertical) / n_recurrences, on_lines / count, longest
    row[5], row[6] = entropy(n_lines) if count else np.nan, (n_twos + n_vertical) / n_vertical


@routine
def _fill_row(states: States, state: int, limit: float, octets: Any) -> None:
    n_later, n_filled = states.n_states - state, 0
    for lag in range(0, n_later, WIDTH):
        distances = squared_distances(states, state, state + lag)
        octets[unsigned(n_filled)] = closer(distances, limit, n_later - lag)
        n_filled += 1
    for octet in range(n_filled, len(octets)):
        octets[octet] = 0


@inline
def _shifted(bits: Any, word: int, lags: int) -> int:
    """A word of the row, as it is from so many lags further on."""
    return signed(unsigned(bits[word]) >> unsigned(lags)) | bits[word + 1] << (_WORD - lags)


@routine
def _follow_lines(now: Any, last: Any, before: Any, state: int, began: Any, n_lines: Any) -> None:
    """Note the diagonal lines that reach two points in this row, and count those that ended."""
    for word in range(len(now)):
        changing = last[word] & (now[word] ^ before[word])
        while changing:
            bit = lowest_bit(changing)
            lag, has_ended = unsigned(word * _WORD + bit), before[word] >> bit & 1
            n_lines[unsigned(state - began[lag])] += has_ended
            began[lag] = state - 1
            changing &= changing - 1

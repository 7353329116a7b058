"""The answers of series to the 84 dilated kernels, summed up in a few statistics each.

Values are whole numbers, whose sums are exact in any order, so the compiler may vectorise them.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.jit import inline, kernel, routine

Int32s = NDArray[np.int32]

TAPS = 9
REACH = TAPS // 2
HEAVY_TAPS = np.array(list(combinations(range(TAPS), 3)))
DEVIATION = 1 << 18
"""The whole number that stands for one standard deviation."""

_N_SHARES = 4


class Slots(NamedTuple):
    """All kernels run at each slot. They are dealt into mixes, each of which reads one signal."""

    dilations: Ints
    spans: Ints
    """How many neighbouring points are averaged into one point of the signal."""
    channels: Ints
    """(slots, mixes, terms): the channels that are averaged into the signal."""
    signs: Floats
    """(slots, mixes, terms): 1 or −1, and then 0 for the terms that a mix does not use."""


class _Taps(NamedTuple):
    """For each point, the values under a kernel's three heavy taps, and the sum under all nine."""

    left: Int32s
    middle: Int32s
    right: Int32s
    sums: Int32s


@kernel
def summarise(
    values: Int32s, offsets: Ints, slots: Slots, thresholds: Int32s, features: Floats
) -> None:
    """Fill (series, slots, kernels, statistics) from (channels, points), with zeros around them."""
    longest = 0
    for row in range(len(features)):
        longest = max(longest, offsets[row + 1] - offsets[row])
    margin = REACH * slots.dilations[-1]
    totals = np.empty((len(values), longest + 2 * margin))
    mixed, sums = np.empty(longest), np.empty(longest, np.int32)
    padded = np.zeros(longest + 2 * margin, np.int32)
    per_mix = len(HEAVY_TAPS) // slots.signs.shape[1]
    for row in range(len(features)):
        length = offsets[row + 1] - offsets[row]
        for channel in range(len(values)):
            _accumulate(values[channel, offsets[row] : offsets[row + 1]], margin, totals[channel])
        for point in range(margin + length, 2 * margin + length):
            padded[point] = 0
        for slot, dilation in enumerate(slots.dilations):
            shifted = padded[margin - REACH * dilation :]
            for mix in range(slots.signs.shape[1]):
                _signal(totals, margin, slots, slot, mix, mixed[:length], padded[margin:])
                _add_taps(shifted, dilation, sums[:length])
                kernels = range(mix * per_mix, (mix + 1) * per_mix)
                out = features[row, slot]
                _pool(shifted, sums[:length], dilation, slot, kernels, thresholds[slot], out)


@inline
def _accumulate(values: Int32s, margin: int, totals: Floats) -> None:
    """`totals[margin + i]` becomes the sum of the values before point i."""
    total = 0
    for point in range(-margin, len(values) + margin):
        totals[margin + point] = total
        if 0 <= point < len(values):
            total += values[point]


@routine
def _signal(
    totals: Floats, margin: int, slots: Slots, slot: int, mix: int, mixed: Floats, out: Int32s
) -> None:
    span, terms = slots.spans[slot], 0
    for point in range(len(mixed)):
        mixed[point] = 0
    for sign in slots.signs[slot, mix]:
        if not sign:
            break
        before = totals[slots.channels[slot, mix, terms], margin - span // 2 :]
        after = before[span:]
        for point in range(len(mixed)):
            mixed[point] += sign * (after[point] - before[point])
        terms += 1
    factor = 1 / (span * terms)
    for point in range(len(mixed)):
        out[point] = np.int32(mixed[point] * factor)


@routine
def _pool(
    padded: Int32s,
    sums: Int32s,
    dilation: int,
    slot: int,
    kernels: range,
    thresholds: Int32s,
    out: Floats,
) -> None:
    """The statistics of some kernels at one dilation."""
    length, reach = len(sums), REACH * dilation
    for index in kernels:
        # Every second kernel looks only where all its taps fall on the series.
        trim = reach if (slot + index) % 2 and length > 2 * reach else 0
        taps = _Taps(
            padded[trim + HEAVY_TAPS[index, 0] * dilation :],
            padded[trim + HEAVY_TAPS[index, 1] * dilation :],
            padded[trim + HEAVY_TAPS[index, 2] * dilation :],
            sums[trim : length - trim],
        )
        _shares(taps, thresholds[index], out[index])
        if out.shape[1] > _N_SHARES:
            _peaks(taps, thresholds[index, 1], out[index, _N_SHARES:])


@routine
def _add_taps(padded: Int32s, dilation: int, sums: Int32s) -> None:
    for point in range(len(sums)):
        sums[point] = 0
    for first in range(0, TAPS, 3):
        left, middle = padded[first * dilation :], padded[(first + 1) * dilation :]
        right = padded[(first + 2) * dilation :]
        for point in range(len(sums)):
            sums[point] += left[point] + middle[point] + right[point]


@inline
def _answer(taps: _Taps, point: int) -> np.int32:
    # Numba widens every sum to 64 bits; narrowing it again doubles the points in a vector.
    heavy = taps.left[point] + taps.middle[point] + taps.right[point]
    return np.int32(3 * heavy - taps.sums[point])


@inline
def _shares(taps: _Taps, thresholds: Int32s, out: Floats) -> None:
    first, second, third, length = thresholds[0], thresholds[1], thresholds[2], len(taps.sums)
    above_first = above_second = above_third = np.int32(0)
    floored = np.int64(0)
    for point in range(length):
        answer = _answer(taps, point)
        above_first = np.int32(above_first + (answer > first))
        above_second = np.int32(above_second + (answer > second))
        above_third = np.int32(above_third + (answer > third))
        floored += max(answer, first)
    out[0], out[1], out[2] = above_first / length, above_second / length, above_third / length
    out[3] = (floored - first * length) / max(above_first, 1) / DEVIATION


@inline
def _peaks(taps: _Taps, threshold: int, out: Floats) -> None:
    peak, above, places = _answer(taps, 0), np.int32(0), 0
    for point in range(len(taps.sums)):
        answer = _answer(taps, point)
        peak = max(peak, answer)
        above = np.int32(above + (answer > threshold))
        places += point if answer > threshold else 0
    out[0] = peak / DEVIATION
    out[1] = (places / above + 0.5) / len(taps.sums) if above else 0.5

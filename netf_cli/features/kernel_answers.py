"""The answers of series to the 84 dilated kernels, summed up in a few statistics each.

Values are whole numbers, whose sums are exact in any order, so they can be vectorised.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Floats, Ints
from netf_cli.features.kernel_scan import STEP, scan
from netf_cli.jit import inline, kernel, routine, unsigned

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
    mixed, sums = np.empty(longest), np.zeros(longest + STEP, np.int32)
    padded = np.zeros(longest + 2 * margin + STEP, np.int32)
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
                signal = padded[margin : margin + length]
                for point in range(length):
                    signal[point] *= 3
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
    tripled: Int32s,
    sums: Int32s,
    dilation: int,
    slot: int,
    kernels: range,
    thresholds: Int32s,
    out: Floats,
) -> None:
    """The statistics of some kernels at one dilation. An answer is 3 × heavy taps − all taps."""
    length, reach = len(sums), REACH * dilation
    for number in kernels:
        # Every second kernel looks only where all its taps fall on the series.
        trim = reach if (slot + number) % 2 and length > 2 * reach else 0
        span, share, index = (trim, length - trim), 1 / (length - 2 * trim), unsigned(number)
        heavy, limit, row = HEAVY_TAPS[index], thresholds[index], out[index]
        taps = (heavy[0] * dilation, heavy[1] * dilation, heavy[2] * dilation)
        limits = (limit[0], limit[1], limit[2])
        if len(row) == _N_SHARES:  # The scan is faster where its last two results are not used.
            _write_shares(scan(tripled, taps, sums, span, limits), share, row)
        else:
            _, above, _, _, places, peak = found = scan(tripled, taps, sums, span, limits)
            _write_shares(found, share, row)
            row[4], row[5] = peak / DEVIATION, (places / above + 0.5) * share if above else 0.5


@inline
def _write_shares(found: tuple[int, ...], share: float, row: Floats) -> None:
    row[0], row[1], row[2] = found[0] * share, found[1] * share, found[2] * share
    row[3] = found[3] / max(found[0], 1) / DEVIATION


@routine
def _add_taps(padded: Int32s, dilation: int, sums: Int32s) -> None:
    for point in range(len(sums)):
        sums[point] = 0
    for first in range(0, TAPS, 3):
        left, middle = padded[first * dilation :], padded[(first + 1) * dilation :]
        right = padded[(first + 2) * dilation :]
        for point in range(len(sums)):
            sums[point] += left[point] + middle[point] + right[point]

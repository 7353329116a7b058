"""What is odd about a series, in plain words: how its outline differs from ordinary ones'."""

from typing import NamedTuple

import numpy as np

from netf_cli.collection import Collection, Floats, Ints, offsets_of
from netf_cli.transform.outline import ASPECTS, Outline

_ORDINARY, _TYPICAL = 500, 6
_REASONS = 3
_SPIKE_AS_NOISE = 1.5
_CLEAR = 3.0  # standard deviations of ordinary series

# Noise moves all the other columns at once, and would choose series that are faint instead.
_LOOKS = np.isin(np.repeat(list(ASPECTS), list(ASPECTS.values())), ("level", "spread", "course"))

# For a value below that of typical series, and for one above it.
_WORDS = {
    "level": ("lies lower", "lies higher"),
    "spread": ("varies less", "varies more"),
    "peaks": ("has other peaks and dips", "has a peak or dip that stands out"),
    "jumps": ("lacks the usual sharp steps", "has a sudden jump or spike"),
    "stillness": ("lacks the usual flat stretch", "stays at one value for a while"),
    "noise": ("is smoother", "is noisier"),
    "roughness": ("is smoother", "is noisier"),
    "rhythm": ("changes more slowly", "changes faster"),
    "course": ("rises and falls at other times",) * 2,
}


class Explanation(NamedTuple):
    typical: Ints
    """The rows of the ordinary series that are most like it."""
    channels: list[int]
    """From the one that differs most."""
    reasons: list[str]


def explained(odd: Collection, ordinary: Collection, rows: Ints) -> list[Explanation]:
    """Each of `odd` beside those `rows` of `ordinary`."""
    rows = rows[np.random.default_rng(0).permutation(len(rows))[:_ORDINARY]]
    outline = Outline()
    known = outline.fit_transform(ordinary.take(rows), 1)
    found = []
    for one in odd.runs(1):
        gaps = outline(one) - known
        # By logarithms, so that what is odd about it does not choose them.
        unlikeness = np.log1p(gaps**2).reshape(len(gaps), -1, len(_LOOKS)) @ _LOOKS
        nearest = np.argsort(unlikeness.sum(axis=1), kind="stable")[:_TYPICAL]
        gap = gaps[nearest].mean(axis=0)
        found.append(_explanation(one, gap, outline.unweighted(gap), rows[nearest]))
    return found


def _explanation(one: Collection, gaps: Floats, unweighted: Floats, typical: Ints) -> Explanation:
    starts = offsets_of(list(ASPECTS.values()))[:-1]
    gaps = gaps.reshape(len(one.channels), -1)
    sizes = np.sqrt(np.add.reduceat(gaps**2, starts, axis=1))
    higher = np.add.reduceat(gaps, starts, axis=1) > 0
    size, is_higher = (dict(zip(ASPECTS, table.T, strict=True)) for table in (sizes, higher))
    plain = dict(zip(ASPECTS, unweighted.reshape(gaps.shape)[:, starts].T, strict=True))
    for noise in ("noise", "roughness"):  # One spike passes for noise too, and so does a rescaling.
        rescaled = plain[noise] * (plain[noise] - plain["spread"]) < plain[noise] ** 2 / 3
        size[noise][rescaled | (size[noise] < _SPIKE_AS_NOISE * size["jumps"])] = 0
    # Beside a spike all other changes look slow.
    size["rhythm"][is_higher["peaks"] & (size["peaks"] >= _CLEAR / 2) & ~is_higher["rhythm"]] = 0
    constant = (one.data == one.data[:, :1]).all(axis=1)
    reasons = []
    for place in np.argsort(-sizes, axis=None, kind="stable"):
        channel, aspect = divmod(int(place), len(ASPECTS))
        if sizes[channel, aspect] >= _CLEAR:
            words = _WORDS[list(ASPECTS)[aspect]][int(higher[channel, aspect])]
            subject = one.channels[channel] if len(one.channels) > 1 else "It"
            reasons.append(f"{subject} {'is flat throughout' if constant[channel] else words}")
    channels = np.argsort(-sizes.max(axis=1), kind="stable").tolist()
    return Explanation(typical, channels, list(dict.fromkeys(reasons))[:_REASONS])

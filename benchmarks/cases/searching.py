"""Stretches like a query beside stumpy and dtaidistance, and odd stretches beside stumpy."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import netf_cli as netf
from benchmarks.case import Case, Contest

_POINTS, _QUERY, _TOP = 1_000_000, 128, 5
_WINDOW = _QUERY // 10
_STRETCHES_AT_ONCE = 10_000
_SERIES = {
    "random walk": lambda noise: noise.cumsum(),
    "noisy wave": lambda noise: np.sin(np.arange(len(noise)) / 9) + noise / 5,
    "white noise": lambda noise: noise,
}

_FAULTS = ("shape", "level", "noise", "flat line", "frequency")
_RECORDINGS, _RECORDING, _WIDTH, _STEP = 20, 6_000, 100, 25


def cases() -> Iterator[Case]:
    for name in _SERIES:
        yield Case("Search, Euclidean", name, "stumpy", partial(_euclidean, name))
        yield Case("Search, DTW", name, "dtaidistance", partial(_warped, name), repeat=False)
    for fault in _FAULTS:
        yield Case("Odd stretches", fault, "stumpy", partial(_oddest, fault), repeat=False)


def _query_and_series(name: str, seed: int) -> list[np.ndarray]:
    values = _SERIES[name](np.random.default_rng(seed).normal(size=_QUERY + _POINTS))
    return np.split(values, [_QUERY])


def _euclidean(name: str, seed: int, scratch: Path) -> Contest:
    import stumpy

    query, series = _query_and_series(name, seed)
    stumpy.config.STUMPY_EXCL_ZONE_DENOM = _QUERY / (_QUERY - 1.5)  # No overlap, as in netf.
    return Contest(
        lambda: netf.search(query, series, _TOP, "ed", inside=True, n_jobs=1),
        lambda: stumpy.match(query, series, max_distance=np.inf, max_matches=_TOP),
        lambda ours, theirs: ours.start.tolist() == theirs[:, 1].tolist(),
    )


def _warped(name: str, seed: int, scratch: Path) -> Contest:
    """The peer seeks only the best stretch, and gives up on each at the best distance so far."""
    from dtaidistance.dtw import distance_fast
    from scipy.stats import zscore

    query, series = _query_and_series(name, seed)
    stretches = np.lib.stride_tricks.sliding_window_view(series, _QUERY)

    def ours(points: int | None = None) -> int:
        return netf.search(query, series[:points], 1, window=_WINDOW, inside=True, n_jobs=1).start[
            0
        ]

    def peer() -> int:
        shape, best, winner = zscore(query), np.inf, 0
        for first in range(0, len(stretches), _STRETCHES_AT_ONCE):
            for start, one in enumerate(zscore(stretches[first:][:_STRETCHES_AT_ONCE], 1), first):
                distance = distance_fast(
                    shape, one, window=_WINDOW + 1, max_dist=best, use_pruning=False
                )
                if distance < best:
                    best, winner = distance, start
        return winner

    ours(5_000)
    return Contest(ours, peer, lambda ours, theirs: ours == theirs)


def _recording(fault: str, random: np.random.Generator) -> tuple[np.ndarray, slice]:
    """A cycle of random shape, period and noise, with a fault of 40 to 100 points."""
    first, noise = random.integers(500, _RECORDING - 600), random.choice([0.02, 0.1, 0.25])
    place, speed = slice(first, first + random.integers(40, _WIDTH + 1)), np.ones(_RECORDING)
    if fault == "frequency":
        speed[place] = random.choice([0.75, 1.3, 1.6])
    angles = np.outer(speed.cumsum() * 2 * np.pi / random.uniform(30, 110), range(1, 5))
    values = np.sin(angles + random.uniform(0, 7, 4)) @ [1, *random.normal(0, [0.7, 0.5, 0.3])]
    values /= values.std()
    part = values[place]
    if fault == "shape":
        part[:] = (part[::-1], -part, np.sign(part), part.clip(-0.6, 0.6))[random.integers(4)]
    values += random.normal(0, noise, _RECORDING)
    if fault == "level":
        part += random.choice([-0.8, 0.8])
    if fault == "noise":
        part += random.normal(0, max(1.5 * noise, 0.1), len(part))
    if fault == "flat line":
        part[:] = part[0]
    return values, place


def _oddest(fault: str, seed: int, scratch: Path) -> Contest:
    """They agree if our oddest window meets the fault at least as often as the peer's."""
    import stumpy

    random = np.random.default_rng([seed, _FAULTS.index(fault)])
    recordings = [_recording(fault, random) for _ in range(_RECORDINGS)]

    def ours(values: np.ndarray) -> int:
        windows = netf.read(values, window=_WIDTH, step=_STEP)
        return _STEP * netf.OutlierDetector().fit(windows).outlier_scores_.argmax()

    def peer(values: np.ndarray) -> int:
        return stumpy.stump(values, _WIDTH)[:, 0].argmax()

    def hits(oddest: Callable[[np.ndarray], int]) -> int:
        return sum(at.start - _WIDTH < oddest(values) < at.stop for values, at in recordings)

    def agree(ours: int, theirs: int) -> bool:
        print(f"({ours} hits against {theirs})", end=" ", file=sys.stderr)
        return ours >= theirs

    for compiled in (ours, peer):
        compiled(recordings[0][0])
    return Contest(partial(hits, ours), partial(hits, peer), agree)

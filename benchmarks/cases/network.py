"""NetF and its graphs."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd

import netf_cli as netf
from benchmarks.case import Case, Contest, run_netf
from benchmarks.characters import CHARACTERS, draw
from netf_cli import datasets
from netf_cli.collection import Collection
from netf_cli.simulate import PAPER_PROCESSES, simulate

PEER = "ts2vg + igraph"
REAL_SETS = {
    ("24 to 200", 200): "Adiac BME CBF ECG200 ECG5000 ElectricDevices FaceAll GunPoint"
    " MiddlePhalanxTW PowerCons SwedishLeaf SyntheticControl TwoLeadECG Wafer M3",
    ("500 to 3,000", 8): "ACSF1 BirdChicken CinCECGTorso FordA Haptics Herring Lightning2"
    " InsectEPGRegularTrain PigAirwayPressure UWaveGestureLibraryAll Worms",
}
FAR_REACHING = {
    "one spike": lambda rng, n: np.where(np.arange(n) == rng.integers(n), 50.0, 0.0),
    "rare spikes": lambda rng, n: rng.exponential(10, size=n) * (rng.random(n) < 0.003),
    "heavy tails": lambda rng, n: rng.standard_cauchy(size=n),
    "counter": lambda rng, n: rng.poisson(3, size=n).cumsum().astype(float),
    "decay": lambda rng, n: np.exp(-rng.uniform(2, 4) * np.arange(n) / n),
}


def cases():
    for process in PAPER_PROCESSES:
        yield _netf_case("NetF, T = 10,000", process, partial(_simulated, process))
    for (lengths, count), names in REAL_SETS.items():
        for name in names.split():
            yield _netf_case(f"NetF, T = {lengths}", name, partial(_sampled, name, count))
    for length, count in ((24, 1000), (1000, 10), (5000, 2)):
        for character in CHARACTERS:
            series = partial(draw, character, count, length)
            yield _netf_case("NetF, every character", f"{character}, {length}", series)
    for shape in FAR_REACHING:
        length = 3000 if shape == "decay" else 40_000
        prepare = partial(_beside_noise, shape, length)
        yield Case("NetF, far reach", f"{shape}, {length}", "our noise of 40,000", prepare)
    for count, length in ((10, 100), (10_000, 100), (300, 1000), (10, 10_000)):
        data = f"{count} × {length}"
        yield Case("NetF", data, PEER, partial(_command, count, length), via="command")
    for count, length in ((20_000, 100), (1000, 1000), (60, 10_000), (1, 100_000)):
        data = f"{count} × {length}"
        yield Case("NetF, two cores", data, "one core", partial(_two_cores, count, length))
    for kind in ("natural", "horizontal"):
        yield Case("Visibility graph, noise", kind, "pyrustygraph", partial(_beside_rust, kind))
        for character in ("ramp", "plateaus", "random walk"):
            prepare = partial(_beside_ts2vg, kind, character)
            yield Case("Visibility graph, other", f"{kind}, {character}", "ts2vg", prepare)


def _simulated(process, seed):
    return list(simulate([process], 2, 10_000, seed))


def _sampled(name, count, seed):
    series = datasets.load(name)
    return list(series.take(np.random.default_rng(seed).permutation(len(series))[:count]))


def _netf_case(work, data, make_series):
    def prepare(seed, _):
        from benchmarks import assembled

        series = make_series(seed)
        return Contest(
            lambda: netf.extract_features(series).to_numpy(),
            lambda: np.array([assembled.netf(y) for y in series]),
            partial(_same_features, series),
        )

    return Case(work, data, PEER, prepare)


def _same_features(series, ours, theirs):
    """Every graph's five measures agree, but where igraph's own answer hangs on a tie."""
    from benchmarks import assembled

    builders = netf.natural_visibility_graph, netf.horizontal_visibility_graph, netf.quantile_graph
    ours, theirs = ours.reshape(-1, 3, 5), theirs.reshape(-1, 3, 5)
    for index, kind in np.argwhere(~np.isclose(ours, theirs, rtol=1e-8).all(axis=2)):
        # ts2vg also keeps or loses edges by rounding, so igraph now gets our graph.
        graph, row = builders[kind](series[index]), ours[index, kind]
        expected = assembled.measures(graph.to_igraph(), graph.weights)
        if not np.allclose(row[[0, 1, 3]], np.take(expected, [0, 1, 3]), rtol=1e-8):
            return False
        if not (np.allclose(row, expected, rtol=1e-8) or _hangs_on_a_tie(graph, expected)):
            return False
    return True


def _hangs_on_a_tie(graph, expected):
    from benchmarks import assembled

    rng, linked = np.random.default_rng(0), graph.to_igraph()
    nudges = (1 + 1e-9 * rng.normal(size=len(graph.weights)) for _ in range(100))
    return any(
        not np.allclose(assembled.measures(linked, graph.weights * nudge), expected, rtol=1e-7)
        for nudge in nudges
    )


def _command(count, length, seed, scratch):
    from benchmarks import assembled

    series, source = draw("noise", count, length, seed), scratch / "series.parquet"
    Collection.from_series(series).to_frame().to_parquet(source)
    ours, theirs = scratch / "ours.csv", scratch / "theirs.csv"
    return Contest(
        lambda: run_netf("features", source, "--jobs", 1, "--no-cache", "--out", ours),
        lambda: subprocess.run([sys.executable, assembled.__file__, source, theirs], check=True),
        lambda *_: _same_features(
            series, pd.read_csv(ours).iloc[:, -15:].to_numpy(), pd.read_csv(theirs).to_numpy()
        ),
    )


def _two_cores(count, length, seed, _):
    series = np.array(draw("noise", count, length, seed))
    extract = partial(netf.extract_features, series)
    return Contest(partial(extract, n_jobs=2), extract, pd.DataFrame.equals)


def _beside_noise(shape, length, seed, _):
    """These are too long for igraph; the tests compare shorter ones with it."""
    y = FAR_REACHING[shape](np.random.default_rng(seed), length)
    return Contest(
        partial(netf.extract_features, [y]),
        partial(netf.extract_features, draw("noise", 1, 40_000, seed)),
        lambda ours, _: np.isfinite(ours.to_numpy()).all(),
    )


def _same_edges(ours, theirs):
    theirs = np.sort(np.asarray(theirs, dtype=np.int64)[:, :2], axis=1)
    return np.array_equal(*(np.sort(edges @ [2**32, 1]) for edges in (ours.edges, theirs)))


def _beside_rust(kind, seed, _):
    import rustygraph

    (y,) = draw("noise", 1, 1_000_000, seed)
    return Contest(
        partial(getattr(netf, f"{kind}_visibility_graph"), y),
        partial(getattr(rustygraph, f"{kind}_visibility_edges"), y),
        _same_edges,
    )


def _beside_ts2vg(kind, character, seed, _):
    import ts2vg

    (y,) = draw(character, 1, 30_000, seed)
    builder = ts2vg.NaturalVG if kind == "natural" else ts2vg.HorizontalVG
    return Contest(
        partial(getattr(netf, f"{kind}_visibility_graph"), y),
        lambda: builder().build(y),
        lambda ours, theirs: _same_edges(ours, theirs.edges),
    )

"""The feature sets of the further graphs. Each peer computes those of our columns that it has."""

from functools import partial

import numpy as np

import netf_cli as netf
from benchmarks.case import Case, Contest
from benchmarks.characters import draw

RADIUS = 0.8


def cases():
    for character in ("noise", "random walk"):
        for peer, prepare in (("pyunicorn", _pyunicorn), ("accrqa", _accrqa)):
            yield Case("Set recurrence", f"{character}, 2,000", peer, partial(prepare, character))
        data = f"{character}, 10,000"
        yield Case("Set ordinal", data, "ordpy", partial(_ordinal, character))
        for count, length in ((1, 10_000), (20, 10_000), (500, 200)):
            data, shape = f"{character}, {count} × {length:,}", (character, count, length)
            for peer, measures in (("pyrustygraph", _in_rust), ("its edges + NumPy", _in_numpy)):
                yield Case("Set visibility", data, peer, partial(_visibility, measures, *shape))
            yield Case("Set multiplex", data, "pyrustygraph", partial(_multiplex, *shape))
    long = partial(_accrqa, "noise", length=200_000)  # For the memory that it takes.
    yield Case("Long recurrence", "noise, 200,000", "accrqa", long, repeat=False)


def _ours(X, name, columns=slice(None), **settings):
    return lambda: netf.extract_features(X, name, **settings).to_numpy()[:, columns]


def _pyunicorn(character, seed, _):
    from pyunicorn.timeseries import RecurrencePlot

    (y,) = X = np.array(draw(character, 1, 2000, seed))

    def peer():
        plot = RecurrencePlot(
            y, dim=3, tau=1, metric="euclidean", normalize=True, threshold=RADIUS, silence_level=2
        )
        lines = plot.average_diaglength(), plot.max_diaglength(), plot.diag_entropy()
        shares = plot.recurrence_rate(), plot.determinism(), plot.laminarity()
        return *shares, *lines, plot.trapping_time()

    agree = partial(np.allclose, rtol=1e-3)  # It rounds the series to float32.
    return Contest(_ours(X, "recurrence", slice(7), radius=RADIUS), peer, agree)


def _accrqa(character, seed, _, length=2000):
    import accrqa

    (y,) = X = np.array(draw(character, 1, length, seed))

    def peer():
        z, norm = (y - y.mean()) / y.std(), accrqa.accrqaDistance("euclidean")
        cpu = accrqa.accrqaCompPlatform("cpu")
        return accrqa.DET(z, 1, 3, 2, RADIUS, norm, comp_platform=cpu, tidy_data=False).ravel()

    agree = partial(np.allclose, rtol=0.03)  # It treats the main diagonal otherwise.
    return Contest(_ours(X, "recurrence", [1, 3, 4, 5, 0], radius=RADIUS), peer, agree)


def _ordinal(character, seed, _):
    import ordpy

    (y,) = X = np.array(draw(character, 1, 10_000, seed))

    def peer():
        network = ordpy.ordinal_network(y, dx=4)
        shares = ordpy.ordinal_distribution(y, dx=4)[1]
        return (
            *ordpy.complexity_entropy(shares, dx=4, probs=True),
            ordpy.global_node_entropy(network, dx=4),
            1 - len(shares) / 24,
            ordpy.missing_links(network, dx=4, return_missing=False),
        )

    return Contest(_ours(X, "ordinal", dimension=4), peer, np.allclose)


def _visibility(measures, character, count, length, seed, _):
    import rustygraph
    from rustygraph import metrics

    X = np.array(draw(character, count, length, seed))
    motifs = {"natural": [0, 1, 2, 5, 6, 7], "horizontal": [0, 1, 2, 4, 5, 6]}

    def peer():
        columns = []
        for kind, codes in motifs.items():
            shares = rustygraph.visibility_motifs(X, kind)[:, codes] / (length - 3)
            columns += [*np.transpose(measures(rustygraph, kind, X)), *shares.T]
        edges, offsets = rustygraph.horizontal_visibility_batch(X)
        _, ahead, behind = metrics._degrees(edges, offsets, count, length)
        for sides in zip(ahead[:, 1:-1], behind[:, 1:-1], strict=True):
            metrics._kl(*(metrics._hist(side, 32) for side in sides))  # By another rule than ours.
        return np.transpose(columns)

    return Contest(
        _ours(X, "visibility", [0, 1, 2, *range(4, 14), *range(15, 22)]), peer, np.allclose
    )


def _in_rust(rustygraph, kind, X):
    """The degrees' mean, spread, entropy and assortativity."""
    return [
        (
            2 * graph.edge_count() / graph.node_count(),
            graph.degree_std_dev(),
            graph.degree_entropy() * np.log(2),
            graph.assortativity(),
        )
        for graph in map(getattr(rustygraph, f"{kind}_visibility"), X)
    ]


def _in_numpy(rustygraph, kind, X):
    """The same from its arrays of edges, which can be quicker than its graph objects."""
    edges, offsets = getattr(rustygraph, f"{kind}_visibility_batch")(X)
    return [_of_edges(own) for own in np.split(edges, offsets[1:-1])]


def _of_edges(edges):
    degrees = np.bincount(edges.ravel())
    shares = np.bincount(degrees) / len(degrees)
    shares, ends = shares[shares > 0], degrees[edges].astype(float)
    ends -= ends.mean()
    assortativity = 2 * ends[:, 0] @ ends[:, 1] / np.vdot(ends, ends)
    return degrees.mean(), degrees.std(), -shares @ np.log(shares), assortativity


def _multiplex(character, count, length, seed, _):
    import rustygraph
    from rustygraph import metrics

    X = np.reshape(draw(character, 3 * count, length, seed), (count, 3, length))

    def measures(Y, build):
        edges, offsets = build(Y)
        degrees = metrics._degrees(edges, offsets, 3, length)[0]
        return metrics._multiplex(edges, offsets, degrees, 1, 3, length, degrees.max())

    def peer():
        builders = rustygraph.natural_visibility_batch, rustygraph.horizontal_visibility_batch
        return np.reshape([measures(Y, build) for Y in X for build in builders], (count, 4))

    return Contest(_ours(X, "multiplex"), peer, np.allclose)

"""The table of pictures of a series with its graph. However large it is, they draw little."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netf_cli.graphs.graph import Graph
from netf_cli.graphs.multilayer import unit_range
from netf_cli.report import graph_parts as parts
from netf_cli.report.graph_parts import Scene
from netf_cli.report.page import MUTED, colour, new_figure

_CLOSE_UP_POINTS = 80
_MAX_BANDS = 50
_MAX_LAYERS, _LAYER_POINTS, _LAYER_HEIGHT = 6, 40, 1.6
_MAX_RECURRENCE_CELLS = 700


def sight_picture(graph: Graph, scene: Scene, horizontal: bool) -> Figure:
    """The series with its lines of sight; below a long series, a close-up of its start."""
    is_long = len(scene.t) > parts.DISTINCT_POINTS
    figure = new_figure(10, 7 if is_long else 4.5)
    panels = figure.subplots(1 + is_long, squeeze=False)[:, 0]
    edges, y, t = graph.edges, scene.y[0], scene.t
    if is_long:
        shown = parts.lines_to_show(edges, t)
        parts.draw_lines(panels[0], shown, y, t, horizontal)
        parts.draw_series(panels[0], scene)
        which = "all" if len(shown) == len(edges) else f"a sample of {len(shown):,}"
        _title(panels[0], f"The whole series, with {which} lines of sight")
        _title(panels[1], f"The first {_CLOSE_UP_POINTS} points")
        edges, scene = edges[edges[:, 1] < _CLOSE_UP_POINTS], scene.first(_CLOSE_UP_POINTS)
    parts.draw_lines(panels[-1], edges, y, t, horizontal, arrows=graph.directed)
    parts.draw_bars(panels[-1], scene)
    return figure


def matrix_picture(graph: Graph, scene: Scene, names: list[str] | None = None) -> Figure:
    """The series beside the graph's links: arrows, or a matrix."""
    figure = new_figure(11, 4.8)
    series, links = figure.subplots(1, 2, width_ratios=(3, 2))
    parts.draw_series(series, scene)
    if graph.directed and graph.n_nodes <= parts.MAX_ARROW_NODES:
        parts.draw_arrows(links, graph, names or list(map(str, range(graph.n_nodes))))
    else:
        parts.draw_matrix(links, graph, names)
    return figure


def bands_picture(graph: Graph, scene: Scene) -> Figure:
    """The series across its quantiles, beside the steps between them."""
    figure, bounds = matrix_picture(graph, scene), graph.nodes["upper_bound"] / scene.unit
    series, steps = figure.axes[:2]
    every = -(-len(bounds) // _MAX_BANDS)
    series.hlines(bounds[::-every], scene.t[0], scene.t[-1], color=colour(1), linewidth=0.4)
    which = "each quantile" if every == 1 else f"one quantile in {every}"
    _title(series, f"The series, with the upper bound of {which}")
    _title(steps, "Steps between quantiles, by their probability")
    return figure


def patterns_picture(graph: Graph, scene: Scene) -> Figure:
    """The series beside the moves between its ordinal patterns."""
    patterns = graph.nodes["pattern"]
    is_short = patterns[0].count("|") < 5
    names = [pattern.replace("|", "") for pattern in patterns] if is_short else None
    figure = matrix_picture(graph, scene, names)
    _title(figure.axes[1], "Moves between patterns, by their share")
    return figure


def recurrence_picture(graph: Graph, scene: Scene) -> Figure:
    """The series above its recurrence plot, which marks each pair of states that recur."""
    figure = new_figure(9, 10.5)
    series, plot = figure.subplots(2, height_ratios=(1, 4))
    parts.draw_series(series, scene, by_position=True)
    cells = min(graph.n_nodes, _MAX_RECURRENCE_CELLS)
    cell = np.arange(graph.n_nodes) * cells // graph.n_nodes
    pairs = np.bincount(cell[graph.edges[:, 0]] * cells + cell[graph.edges[:, 1]], None, cells**2)
    counts, sizes = pairs.reshape(cells, cells), np.bincount(cell)
    shares = (counts + counts.T + np.diag(sizes)) / np.outer(sizes, sizes)
    darkest = np.quantile(shares[shares > 0], 0.95)
    ends = (-0.5, graph.n_nodes - 0.5)
    plot.imshow(
        shares, "Greys", vmin=0, vmax=darkest, origin="lower", extent=(*ends, *ends), aspect="auto"
    )
    plot.set(xlabel="state", ylabel="state")
    plot.locator_params(integer=True)
    series.set_xlim(ends)
    blocks = "" if cells == graph.n_nodes else "; a darker block has more"
    _title(plot, f"Pairs of states that recur{blocks}")
    return figure


def layers_picture(graph: Graph, scene: Scene) -> Figure:
    """The start of each channel with its own lines of sight, and those between the channels."""
    n_channels, length = scene.y.shape
    layers, points = min(n_channels, _MAX_LAYERS), min(length, _LAYER_POINTS)
    figure = new_figure(11, 2 + 1.6 * layers)
    axes = figure.subplots()
    floors = -_LAYER_HEIGHT * np.arange(n_channels)
    heights = unit_range(scene.y) + floors[:, None]
    y, t = heights.ravel(), np.tile(scene.t, n_channels)
    edges = graph.edges[graph.edges[:, 1] < layers * length]
    edges = edges[(edges % length < points).all(axis=1)]
    within = edges[:, 0] // length == edges[:, 1] // length
    parts.draw_lines(axes, edges[~within], y, t, False, ink=colour(1))
    parts.draw_lines(axes, edges[within], y, t, True)
    start = scene._replace(y=heights).first(points)
    for layer in range(layers):
        axes.vlines(start.t, floors[layer], start.y[layer], color=MUTED, linewidth=2, zorder=1)
        parts.draw_points(axes, start, layer, np.arange(points), 5)
    parts.label_series(axes, "each channel, from its lowest to its highest value")
    names = [name[:20] for name in scene.channels[:layers]]
    axes.set_yticks(floors[:layers] + 0.5, names, parse_math=False)
    which = "All" if points == length else "The first"
    some = "" if layers == n_channels else f" of {layers} channels in {n_channels}"
    _title(axes, f"{which} {points} points{some}; blue lines within a channel, orange ones between")
    return figure


def _title(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", size=10)


PICTURES: dict[str, Callable[[Graph, Scene], Figure]] = {
    "sight": partial(sight_picture, horizontal=False),
    "level sight": partial(sight_picture, horizontal=True),
    "matrix": matrix_picture,
    "bands": bands_picture,
    "patterns": patterns_picture,
    "recurrences": recurrence_picture,
    "layers": layers_picture,
}

"""Pictures of a series with its graph. What they draw is bounded, however large the graph is."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netf_cli.collection import Floats, Ints
from netf_cli.graphs.graph import Graph
from netf_cli.report.page import INK, MUTED, colour, new_figure
from netf_cli.report.sketches import extremes

MAX_LINES = 3_000

_DISTINCT_POINTS = 150
_CLOSE_UP_POINTS = 80
_PIXELS = 1500
_MAX_ARROW_NODES = 12
_MAX_BANDS = 50
_MAX_CELLS = 200


def sight_picture(graph: Graph, y: Floats, t: Floats, horizontal: bool) -> Figure:
    """The series with its lines of sight; below a long series, a close-up of its start."""
    unit, y_label = _drawable_unit(y)
    y = y / unit
    is_long = len(y) > _DISTINCT_POINTS
    figure = new_figure(10, 7 if is_long else 4.5)
    panels = figure.subplots(1 + is_long, squeeze=False)[:, 0]
    for axes in panels:
        _label_series(axes, y_label)
    if not is_long:
        _draw_close_up(panels[0], graph.edges, y, t, horizontal)
        return figure

    shown = _lines_to_show(graph.edges, t)
    _draw_lines(panels[0], shown, y, t, horizontal)
    _draw_curve(panels[0], y, t)
    which = "all" if len(shown) == len(graph.edges) else f"a sample of {len(shown):,}"
    panels[0].set_title(f"The whole series, with {which} lines of sight", loc="left", size=10)
    early = graph.edges[graph.edges.max(axis=1) < _CLOSE_UP_POINTS]
    _draw_close_up(panels[1], early, y[:_CLOSE_UP_POINTS], t[:_CLOSE_UP_POINTS], horizontal)
    panels[1].set_title(f"The first {_CLOSE_UP_POINTS} points", loc="left", size=10)
    return figure


def matrix_picture(graph: Graph, y: Floats, t: Floats) -> Figure:
    """The series beside the graph's links: arrows, or a matrix."""
    unit, y_label = _drawable_unit(y)
    figure = new_figure(11, 4.8)
    series, links = figure.subplots(1, 2, width_ratios=(3, 2))
    _label_series(series, y_label)
    _draw_curve(series, y / unit, t)
    few = graph.directed and graph.n_nodes <= _MAX_ARROW_NODES
    (_draw_arrows if few else _draw_matrix)(links, graph)
    return figure


def bands_picture(graph: Graph, y: Floats, t: Floats) -> Figure:
    """The series across its quantiles, beside the steps between them."""
    figure, bounds = matrix_picture(graph, y, t), graph.nodes["upper_bound"]
    series, steps = figure.axes[:2]
    unit, _ = _drawable_unit(y)
    every = -(-len(bounds) // _MAX_BANDS)
    series.hlines(bounds[::-every] / unit, t[0], t[-1], color=colour(1), linewidth=0.4)
    which = "each quantile" if every == 1 else f"one quantile in {every}"
    series.set_title(f"The series, with the upper bound of {which}", loc="left", size=10)
    steps.set_title("Steps between quantiles, by their probability", loc="left", size=10)
    return figure


PICTURES: dict[str, Callable[[Graph, Floats, Floats], Figure]] = {
    "sight": partial(sight_picture, horizontal=False),
    "level sight": partial(sight_picture, horizontal=True),
    "matrix": matrix_picture,
    "bands": bands_picture,
}


def _drawable_unit(y: Floats) -> tuple[float, str]:
    """Matplotlib flattens tiny values and overflows on huge ones."""
    largest = float(np.abs(y).max())
    if largest == 0 or 1e-100 < largest < 1e100:
        return 1.0, "value"
    return largest, f"value / {largest:.6g}"


def _label_series(axes: Axes, y_label: str) -> None:
    axes.set(xlabel="time (steps)", ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
    axes.spines[["top", "right"]].set_visible(False)


def _draw_curve(axes: Axes, y: Floats, t: Floats) -> None:
    if len(y) <= _DISTINCT_POINTS:
        axes.plot(t, y, "o-", color=INK, linewidth=1, markersize=3)
        return
    kept = extremes(y, 2 * _PIXELS)
    axes.plot(t[kept], y[kept], color=INK, linewidth=0.4)


def _draw_close_up(axes: Axes, edges: Ints, y: Floats, t: Floats, horizontal: bool) -> None:
    _draw_lines(axes, edges, y, t, horizontal)
    size = float(np.clip(150 / len(y), 2.5, 6))
    axes.plot(t, y, "o", color=INK, markersize=size)
    floor = axes.get_ylim()[0]
    axes.vlines(t, floor, y, color=MUTED, linewidth=size / 2.5, zorder=1)
    axes.set_ylim(bottom=floor)


def _draw_lines(axes: Axes, edges: Ints, y: Floats, t: Floats, horizontal: bool) -> None:
    heights = y[edges]
    if horizontal:
        heights[:] = heights.min(axis=1, keepdims=True)
    boldness = float(np.clip(15 / np.sqrt(len(edges)), 0.4, 1))
    segments = list(np.stack((t[edges], heights), axis=-1))
    axes.add_collection(
        LineCollection(segments, color=colour(0), linewidth=1.2 * boldness, alpha=boldness)
    )


def _lines_to_show(edges: Ints, t: Floats) -> Ints:
    """All edges, or a sample in which an edge's chance grows with its width on the page."""
    if len(edges) <= MAX_LINES:
        return edges
    reach = np.cumsum(np.abs(t[edges[:, 1]] - t[edges[:, 0]]))
    # Seeded, so that the same series always gives the same picture.
    picks = np.random.default_rng(0).uniform(0, reach[-1], MAX_LINES)
    return edges[np.unique(np.searchsorted(reach, picks))]


def _draw_arrows(axes: Axes, graph: Graph) -> None:
    angles = 2 * np.pi * np.arange(graph.n_nodes) / graph.n_nodes
    places = np.column_stack((-np.sin(angles), -np.cos(angles)))
    for (source, target), weight in zip(graph.edges, graph.weights, strict=True):
        style = {"color": colour(0), "linewidth": 0.4 + 3 * weight}
        if source == target:
            axes.plot(
                *(1.17 * places[source]),
                "o",
                markersize=24,
                fillstyle="none",
                color=colour(0),
                markeredgewidth=style["linewidth"],
            )
        else:
            bent = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.15"}
            arrow = style | bent | {"shrinkA": 13, "shrinkB": 14}
            axes.annotate("", tuple(places[target]), tuple(places[source]), arrowprops=arrow)
    axes.plot(*places.T, "o", markersize=24, color=INK)
    for node, (across, up) in enumerate(places):
        axes.text(across, up, str(node), color="white", ha="center", va="center")
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    axes.set_axis_off()


def _draw_matrix(axes: Axes, graph: Graph) -> None:
    ends = (-0.5, graph.n_nodes - 0.5)
    cells = min(graph.n_nodes, _MAX_CELLS)
    source, target = (graph.edges.astype(np.int64) * cells // graph.n_nodes).T
    weights = np.zeros((cells, cells))
    np.maximum.at(weights, (source, target), graph.weights)
    shown = np.ma.masked_equal(weights, 0)
    image = axes.imshow(shown, cmap="viridis_r", vmin=0, origin="lower", extent=(*ends, *ends))
    axes.figure.colorbar(image, ax=axes, label="weight", shrink=0.8)
    axes.set(xlabel="to node", ylabel="from node")

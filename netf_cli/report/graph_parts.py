"""What the pictures of graphs are made of: a series, lines of sight, arrows and a matrix."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.ticker import MaxNLocator

from netf_cli.collection import Collection, Floats, Ints
from netf_cli.graphs.graph import Graph
from netf_cli.report.page import INK, MUTED, PALETTE, colour
from netf_cli.report.sketches import extremes
from netf_cli.scaling import rescaled, safe_exponent

MAX_LINES = 3_000
DISTINCT_POINTS = 150
MAX_ARROW_NODES = 12

_PIXELS = 1500
_MAX_CELLS, _MAX_NAMED_CELLS = 200, 24
_DRAWABLE_EXPONENT = 330


class Scene(NamedTuple):
    """A series as it is drawn."""

    y: Floats
    """(channels, points), in `unit`s."""
    t: Floats
    unit: float
    channels: tuple[str, ...]
    shades: Floats | None = None
    """(channels, points): what `palette` colours the points by; NaN for one without a node."""
    palette: ScalarMappable | None = None

    @classmethod
    def of(cls, series: Collection) -> "Scene":
        unit = _drawable_unit(series.data)
        return cls(series.data / unit, series.steps(), unit, series.channels)

    def coloured(self, of_points: Any, by_group: bool) -> "Scene":
        shades = np.full(self.y.shape, np.nan)
        shades.flat[: len(of_points)] = of_points % len(PALETTE) if by_group else of_points
        shades[np.isinf(shades)] = np.nan
        if by_group:
            palette = ScalarMappable(Normalize(-0.5, len(PALETTE) - 0.5), ListedColormap(PALETTE))
        else:
            palette = ScalarMappable(cmap="viridis")
            palette.set_array(shades)
            palette.autoscale()
        return self._replace(shades=shades, palette=palette)

    def first(self, n_points: int) -> "Scene":
        return self._replace(y=self.y[:, :n_points], t=self.t[:n_points])


def _drawable_unit(y: Floats) -> float:
    """Matplotlib flattens tiny values and overflows on huge ones."""
    exponent = safe_exponent(y, top=1)
    return float(rescaled(1.0, -exponent)) if abs(exponent) > _DRAWABLE_EXPONENT else 1.0


def label_series(axes: Axes, y_label: str, x_label: str = "time (steps)") -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=(1, 2, 5, 10)))
    axes.spines[["top", "right"]].set_visible(False)


def _value_label(scene: Scene) -> str:
    return "value" if scene.unit == 1 else f"value / {scene.unit:.6g}"


def draw_series(axes: Axes, scene: Scene, by_position: bool = False) -> None:
    if by_position:
        scene = scene._replace(t=np.arange(len(scene.t), dtype=float))
    label_series(axes, _value_label(scene), "point" if by_position else "time (steps)")
    kept, is_short = extremes(scene.y[0], 2 * _PIXELS), len(scene.t) <= DISTINCT_POINTS
    ink = INK if scene.shades is None else MUTED
    axes.plot(scene.t[kept], scene.y[0, kept], color=ink, linewidth=1 if is_short else 0.4)
    if scene.shades is not None:  # The nodes that stand out must not be thinned away.
        kept = np.union1d(kept, extremes(np.nan_to_num(scene.shades[0]), _PIXELS))
    if is_short or scene.shades is not None:
        draw_points(axes, scene, 0, kept, 3)


def draw_bars(axes: Axes, scene: Scene) -> None:
    label_series(axes, _value_label(scene))
    size = float(np.clip(150 / len(scene.t), 2.5, 6))
    draw_points(axes, scene, 0, np.arange(len(scene.t)), size)
    floor = axes.get_ylim()[0]
    axes.vlines(scene.t, floor, scene.y[0], color=MUTED, linewidth=size / 2.5, zorder=1)
    axes.set_ylim(bottom=floor)


def draw_points(axes: Axes, scene: Scene, channel: int, points: Ints, size: float) -> None:
    inks: Any = INK
    if scene.shades is not None and scene.palette:
        inks = scene.palette.to_rgba(scene.shades[channel, points])
        size *= 1.2 if len(points) > DISTINCT_POINTS else 2
    axes.scatter(scene.t[points], scene.y[channel, points], size**2, inks, linewidths=0, zorder=3)


def draw_lines(
    axes: Axes,
    edges: Ints,
    y: Floats,
    t: Floats,
    horizontal: bool,
    arrows: bool = False,
    ink: str = PALETTE[0],
) -> None:
    heights = y[edges]
    if horizontal:
        heights[:] = heights.min(axis=1, keepdims=True)
    boldness = float(np.clip(15 / np.sqrt(len(edges)), 0.4, 1))
    segments = np.stack((t[edges], heights), axis=-1)
    style: dict[str, Any] = {"color": ink, "alpha": boldness}
    axes.add_collection(LineCollection(list(segments), linewidth=1.2 * boldness, **style))
    if arrows:  # Each reaches the middle of its line, where it hides no point.
        tails, halves = segments[:, 0].T, (segments[:, 1] - segments[:, 0]).T / 2
        style |= {"width": 0.001, "headwidth": 8, "headlength": 9, "headaxislength": 8}
        axes.quiver(*tails, *halves, angles="xy", scale_units="xy", scale=1, **style)


def lines_to_show(edges: Ints, t: Floats) -> Ints:
    """All edges, or a sample in which an edge's chance grows with its width on the page."""
    if len(edges) <= MAX_LINES:
        return edges
    reach = np.cumsum(np.abs(t[edges[:, 1]] - t[edges[:, 0]]))
    # Seeded, so that the same series always gives the same picture.
    picks = np.random.default_rng(0).uniform(0, reach[-1], MAX_LINES)
    return edges[np.unique(np.searchsorted(reach, picks))]


def draw_arrows(axes: Axes, graph: Graph, names: list[str]) -> None:
    angles = 2 * np.pi * np.arange(graph.n_nodes) / graph.n_nodes
    places = np.column_stack((-np.sin(angles), -np.cos(angles)))
    widths = 0.4 + 3 * graph.weights / graph.weights.max(initial=1e-300)
    for (source, target), width in zip(graph.edges, widths, strict=True):
        if source == target:
            loop = {"fillstyle": "none", "color": colour(0), "markeredgewidth": width}
            axes.plot(*(1.17 * places[source]), "o", markersize=24, **loop)
        else:
            bent = {"arrowstyle": "-|>", "connectionstyle": "arc3,rad=0.15"}
            arrow = bent | {"color": colour(0), "linewidth": width, "shrinkA": 15, "shrinkB": 16}
            axes.annotate("", tuple(places[target]), tuple(places[source]), arrowprops=arrow)
    axes.plot(*places.T, "o", markersize=28, color=INK)
    for name, (across, up) in zip(names, places, strict=True):
        size = min(10, 38 / len(name))
        axes.text(across, up, name, color="white", ha="center", va="center", size=size)
    axes.set(xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect="equal")
    axes.set_axis_off()


def draw_matrix(axes: Axes, graph: Graph, names: list[str] | None) -> None:
    ends = (-0.5, graph.n_nodes - 0.5)
    cells = min(graph.n_nodes, _MAX_CELLS)
    source, target = (graph.edges * cells // graph.n_nodes).T
    weights = np.zeros((cells, cells))
    np.maximum.at(weights, (source, target), graph.weights)
    shown = np.ma.masked_equal(weights if graph.directed else np.maximum(weights, weights.T), 0)
    image = axes.imshow(shown, cmap="viridis_r", vmin=0, origin="lower", extent=(*ends, *ends))
    axes.figure.colorbar(image, ax=axes, label="weight", shrink=0.8)
    axes.set(xlabel="to node", ylabel="from node")
    if names and len(names) <= _MAX_NAMED_CELLS:
        axes.set_xticks(range(len(names)), names, size=7, rotation=90)
        axes.set_yticks(range(len(names)), names, size=7)

"""The figures of Silva et al. 2022. `classes` has each series' class, and their order."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netf_cli.cluster.result import Clustering
from netf_cli.collection import Collection, Floats
from netf_cli.experiments.figures.drawing import SMALL_TEXT, TEXT, legend, mark, panels
from netf_cli.features.matrix import principal_components
from netf_cli.report.page import INK, MUTED, colour

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_POINTS_SHOWN = 500  # more would print as a solid band
_RED = "#b2182b"


def examples(series: Collection, classes: pd.Categorical) -> "Figure":
    """Figure 5: the start of the first series of each class."""
    figure, axes = panels(len(classes.categories), 3, 1.5)
    values = list(series)
    for index, (panel, label) in enumerate(zip(axes, classes.categories, strict=True)):
        first = values[np.argmax(classes.codes == index)]
        panel.plot(first[:_POINTS_SHOWN], color=colour(index), linewidth=0.6)
        panel.set_title(str(label), **TEXT)
    cut = series.lengths.max() > _POINTS_SHOWN
    figure.supxlabel(f"Time (the first {_POINTS_SHOWN} points)" if cut else "Time", **TEXT)
    return figure


def biplot(scaled: pd.DataFrame, classes: pd.Categorical) -> "Figure":
    """Figure 6: the series on the first two principal components, and the features as arrows."""
    figure, (panel,) = panels(1, 1, 6.4)
    components = principal_components(scaled)
    points = components.scores[:, :2]
    for index, label in enumerate(classes.categories):
        x, y = points[classes.codes == index].T
        panel.scatter(x, y, s=14, alpha=0.7, linewidths=0, label=str(label), **mark(index))
    arrows = components.loadings[:, :2] * np.sqrt(components.shares[:2])
    lengths = np.hypot(*arrows.T)
    tips = arrows / lengths.max() * 0.7 * np.abs(points).max()
    for tip, strength in zip(tips, lengths / lengths.max(), strict=True):
        style = {"arrowstyle": "-|>", "color": _RED, "alpha": 0.3 + 0.7 * strength, "shrinkB": 0}
        panel.annotate("", tip, (0, 0), arrowprops=style)
    _name_arrows(panel, scaled.columns, tips, np.vstack([points, tips]))
    panel.axhline(0, color=MUTED, linewidth=0.5, zorder=0)
    panel.axvline(0, color=MUTED, linewidth=0.5, zorder=0)
    panel.set_xlabel(f"PC 1 ({components.shares[0]:.1%} of the variance)", **TEXT)
    panel.set_ylabel(f"PC 2 ({components.shares[1]:.1%})", **TEXT)
    legend(figure, panel, 6)
    return figure


def _name_arrows(panel: "Axes", names: Sequence[str], tips: Floats, drawn: Floats) -> None:
    """Write the names in a margin on either side, where they hide nothing, with leaders."""
    low, high = drawn.min(axis=0), drawn.max(axis=0)
    width, height = high - low
    panel.set_xlim(low[0] - 0.34 * width, high[0] + 0.34 * width)
    panel.set_ylim(low[1] - 0.05 * height, high[1] + 0.05 * height)
    for on_right, x in ((False, low[0] - 0.03 * width), (True, high[0] + 0.03 * width)):
        side = [i for i in np.argsort(tips[:, 1]) if (tips[i, 0] > 0) == on_right]
        for index, y in zip(side, np.linspace(low[1], high[1], len(side) + 2)[1:], strict=False):
            leader = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.5, "linestyle": ":"}
            panel.annotate(
                names[index],
                tips[index],
                (x, y),
                ha="left" if on_right else "right",
                va="center",
                arrowprops=leader | {"relpos": (not on_right, 0.5), "shrinkB": 0},
                **SMALL_TEXT,
            )


def contributions(scaled: pd.DataFrame) -> "Figure":
    """Figure B.1: each feature's share of the variance of all principal components."""
    figure, (panel,) = panels(1, 1, 1 + 0.18 * scaled.shape[1])
    components = principal_components(scaled)
    shares = pd.Series(100 * components.loadings**2 @ components.shares, scaled.columns)
    shares = shares.sort_values()
    panel.barh(range(len(shares)), shares, color=colour(0))
    panel.set_yticks(range(len(shares)), shares.index, **SMALL_TEXT)
    panel.axvline(shares.mean(), color=_RED, linestyle="--", label="if all were equal")
    panel.set_xlabel("Contribution (%)", **TEXT)
    panel.legend(loc="lower right", frameon=False, fontsize=SMALL_TEXT["fontsize"])
    return figure


def attribution(found: Mapping[str, Clustering], classes: pd.Categorical) -> "Figure":
    """Figures 8 and C.2: a point for each series, above its class and level with its cluster."""
    heights = [clustering.k + 1 for clustering in found.values()]
    figure, axes = panels(
        len(found), 1, 0.9 + 0.25 * np.mean(heights), sharex=True, height_ratios=heights
    )
    for panel, (name, clustering) in zip(axes, found.items(), strict=True):
        for index in range(len(classes.categories)):
            clusters = clustering.clusters[classes.codes == index]
            places = index + np.linspace(-0.38, 0.38, len(clusters))
            panel.scatter(places, clusters + 1, s=11, linewidths=0, **mark(index))
            panel.axvline(index + 0.5, color=MUTED, linewidth=0.3)
        panel.set(yticks=range(1, clustering.k + 1), ylim=(0.5, clustering.k + 0.5))
        panel.set_ylabel("Cluster", **TEXT)
        panel.set_title(f"{name}, k = {clustering.k}", **TEXT)
    names = [str(label) for label in classes.categories]
    axes[-1].set_xticks(range(len(names)), names, rotation=30, ha="right", **SMALL_TEXT)
    axes[-1].set_xlim(-0.5, len(names) - 0.5)
    return figure


def representatives(series: Collection, clustering: Clustering) -> "Figure":
    """Figure 9: the series nearest each cluster's centre."""
    figure, axes = panels(clustering.k, 2, 1.9)
    values = list(series)
    for cluster, panel in enumerate(axes):
        members = np.flatnonzero(clustering.clusters == cluster)
        points = clustering.points[members]
        nearest = members[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
        panel.plot(values[nearest], color=INK, linewidth=0.8)
        label = np.asarray(series.labels)[nearest]
        panel.set_title(f"Cluster {cluster + 1} ({len(members)} series): {label}", **TEXT)
    figure.supxlabel("Time", **TEXT)
    return figure


def k_choice(
    chosen: Mapping[str, Sequence[int]], silhouettes: Mapping[str, Mapping[int, float]]
) -> "Figure":
    """Figure E.3: the k of each repetition, and beside it the silhouettes behind the choice."""
    figure, (left, right) = panels(2, 2, 3.0)
    for index, (name, ks) in enumerate(chosen.items()):
        style = mark(index, markersize=4, linewidth=1)
        apart = 0.15 * (index - (len(chosen) - 1) / 2)  # so that equal choices all show
        left.plot(np.arange(1, len(ks) + 1) + apart, ks, label=name, linestyle="", **style)
        right.plot(list(silhouettes[name]), list(silhouettes[name].values()), **style)
    left.set_ylim(1, 1 + max(map(max, chosen.values())))
    left.locator_params(integer=True)
    right.locator_params("x", integer=True)
    for panel, x, y in ((left, "Repetition", "Best k"), (right, "k", "Mean silhouette")):
        panel.set_xlabel(x, **TEXT)
        panel.set_ylabel(y, **TEXT)
    legend(figure, left, len(chosen))
    return figure

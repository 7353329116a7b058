"""The plots that go with the tables of Fuad 2016."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from netf_cli.experiments.figures.drawing import TEXT, legend, mark, panels
from netf_cli.report.page import MUTED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ACROSS = 4
_FAINT: dict[str, Any] = {"linestyle": ":", "markerfacecolor": "white", "alpha": 0.7, "zorder": 1}


def against_rho(
    ours: pd.DataFrame, label: str, published: pd.DataFrame | None = None, logarithmic: bool = False
) -> "Figure":
    """A panel for each data set and a line for each method, from rows by both and columns of ρ."""
    datasets, methods = ours.index.unique("dataset"), ours.index.unique("method")
    figure, axes = panels(len(datasets), _ACROSS, 2.4, sharey=True)
    percent = 100 * ours.columns.to_numpy(float)
    for place, (panel, dataset) in enumerate(zip(axes, datasets, strict=True)):
        for index, method in enumerate(methods):
            style = mark(index, markersize=3.5, linewidth=1.1)
            panel.plot(percent, ours.loc[(dataset, method)], label=method, **style)
            if published is not None and (dataset, method) in published.index:
                panel.plot(percent, published.loc[(dataset, method)], **style, **_FAINT)
        panel.set_title(dataset, **TEXT)
        panel.set_xlabel("ρ (%)", **TEXT)
        panel.set_xticks([0, 25, 50, 75])
        if place % _ACROSS == 0:
            panel.set_ylabel(label, **TEXT)
        if logarithmic:
            panel.set_yscale("log")
            panel.yaxis.set_major_formatter("{x:g}")
            panel.tick_params(axis="y", which="minor", labelleft=False)
    if published is not None:
        axes[0].plot([], [], ":o", color=MUTED, markerfacecolor="white", label="published")
    legend(figure, axes[0], len(methods) + 1)
    return figure

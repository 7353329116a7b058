"""Redraw the picture of algorithms.md: `python docs/pictures/draw.py`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import netf_cli as netf

HERE = Path(__file__).parent
INK, FAINT, BLUE, ORANGE = "#222222", "#c8c8c8", "#0072b2", "#d55e00"


def cuts():
    y = np.array([9.5, 3, 4.2, 1.5, 2.4, 5.6, 2, 3.4, 1, 6.2, 2.6, 3.8, 1.2, 4.4, 2.2, 1.6, 8.0])
    cut, last = 9, len(y) - 1
    figure = Figure((8, 3), layout="constrained")
    axes = figure.subplots()
    for i, j in netf.natural_visibility_graph(y).edges:
        colour = ORANGE if cut in (i, j) else BLUE if i == 0 or j == last else FAINT
        axes.plot([i, j], y[[i, j]], color=colour, linewidth=1)
    axes.vlines(range(len(y)), 0, y, color=INK, linewidth=2)
    for node, name, colour in ((0, "gate", BLUE), (cut, "cut", ORANGE), (last, "gate", BLUE)):
        axes.text(node, y[node] + 0.3, name, color=colour, ha="center", weight="bold")
    axes.text(cut / 2, -1, "left side", ha="center")
    axes.text((cut + last) / 2, -1, "right side", ha="center")
    axes.set(ylim=(-1.4, 10.5))
    axes.set_axis_off()
    figure.savefig(HERE / "cuts.png", dpi=100)


cuts()

"""What the papers' figures share: a page's width, small type, and marks that survive grey print."""

import math
from typing import TYPE_CHECKING, Any

from netf_cli.report.page import colour, new_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

TEXT: dict[str, Any] = {"fontsize": 9, "parse_math": False}
SMALL_TEXT: dict[str, Any] = TEXT | {"fontsize": 8}

_WIDTH_INCHES = 7.5
_MARKERS = "osD^vP<>Xph*"


def panels(count: int, across: int, height: float, **options: Any) -> tuple["Figure", list["Axes"]]:
    """A figure of `count` panels, at most `across` in a row, each row `height` inches high."""
    across = min(across, count)
    down = math.ceil(count / across)
    figure = new_figure(_WIDTH_INCHES, height * down)
    axes = list(figure.subplots(down, across, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    for one in axes[:count]:
        one.spines[["top", "right"]].set_visible(False)
        one.tick_params(labelsize=SMALL_TEXT["fontsize"])
    return figure, axes[:count]


def mark(index: int, **more: Any) -> dict[str, Any]:
    """The style of the index-th group: its colour and marker."""
    return {"color": colour(index), "marker": _MARKERS[index % len(_MARKERS)], **more}


def legend(figure: "Figure", axes: "Axes", columns: int) -> None:
    """Name what is labelled in `axes`, under the figure."""
    handles, labels = axes.get_legend_handles_labels()
    box = figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
    for text in box.get_texts():
        text.set(**SMALL_TEXT)

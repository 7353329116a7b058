"""The picture that `netf sample --plot` draws: the kept points over their series."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from netf_cli.collection import Collection
from netf_cli.report.page import INK, MUTED, PALETTE, new_figure, number, save_figure
from netf_cli.report.sketches import extremes
from netf_cli.report.time_axis import local_times
from netf_cli.sampling.batch import Sample

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SERIES_SHOWN = 6

_COLUMNS = 2_000  # more than the picture has pixels across
_MARKED_UP_TO = 1_000
_WIDEST_EXPONENT = 100  # matplotlib cannot scale an axis to values much smaller or larger


def plot_samples(path: Path, collection: Collection, samples: Sequence[Sample]) -> None:
    """Draw the first series, one above another, in the format that the extension names."""
    shown = min(len(collection), SERIES_SHOWN)
    figure = new_figure(10, 1.4 + 1.6 * shown)
    for index, axes in enumerate(figure.subplots(shown, squeeze=False)[:, 0]):
        _draw(axes, collection.take(slice(index, index + 1)), samples[index])
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2,
        frameon=False,
    )
    if shown < len(collection):
        figure.suptitle(f"The first {shown} of {len(collection):,} series", color=INK)
    save_figure(figure, path)


def _draw(axes: "Axes", series: Collection, sample: Sample) -> None:
    times, values = _times(series), series.values
    if times is None:
        times = series.steps()
        axes.set_xlabel("step", fontsize=8)
    exponent = math.floor(math.log10(np.abs(values).max() or 1))
    if abs(exponent) > _WIDEST_EXPONENT:
        values = values / 10.0 ** (exponent // 2) / 10.0 ** (exponent - exponent // 2)
        axes.set_ylabel(f"× 1e{exponent}")
    every = extremes(values, _COLUMNS)
    kept = sample.indices[extremes(sample.values, _COLUMNS)]
    axes.plot(times[every], values[every], color=MUTED, linewidth=1.6, label="series")
    axes.plot(
        times[kept],
        values[kept],
        color=PALETTE[0],
        linewidth=0.8,
        marker="o" if len(kept) <= _MARKED_UP_TO else "",
        markersize=3 if len(kept) <= _MARKED_UP_TO / 5 else 1.5,
        label="kept points",
    )
    name = textwrap.wrap(str(series.ids[0]), 50, max_lines=1, placeholder="…")
    axes.set_title("".join(name), loc="left", fontsize=10, fontweight="bold", parse_math=False)
    axes.set_title(
        f"{len(sample.indices):,} of {len(values):,} points, RMS error {number(sample.error)}",
        loc="right",
        fontsize=10,
    )
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)
    axes.margins(x=0.01, y=0.08)


def _times(series: Collection) -> NDArray[Any] | None:
    """The user's own times, where they are plain numbers or dates."""
    times = None if series.stamps is None else local_times(series.stamps)
    return times if times is not None and times.dtype.kind in "iufM" else None

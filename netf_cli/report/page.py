"""What all reports and pictures share: the page, the colours, and figures without global state."""

import colorsys
import io
import math
import warnings
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netf_cli.errors import InputError
from netf_cli.files import whole_file

if TYPE_CHECKING:
    import jinja2
    from matplotlib.figure import Figure

INK = "#1f2933"
MUTED = "#98a2ad"
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),  # Okabe and Ito's
    *("#6f4c9b", "#8c6d31", "#94a323", "#882255", "#17becf", "#555f6b"),
)
PICTURE_FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")

_GOLDEN_TURN = (math.sqrt(5) - 1) / 2
_DOTS_PER_INCH = 150
_PRINT_DOTS_PER_INCH = 220


def colour(index: int) -> str:
    """The colour of the index-th group: the palette's, then hues that keep apart from each other.

    >>> colour(0), len({colour(index) for index in range(100)})
    ('#0072b2', 100)
    """
    if index < len(PALETTE):
        return PALETTE[index]
    parts = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, 0.32 + 0.1 * (index % 3), 0.6)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def number(value: float) -> str:
    """About three significant digits for a reader, and a dash for a missing value.

    >>> [number(value) for value in (0.12345, 12345.6, -1e-9, float("nan"))]
    ['0.123', '12,346', '-1e-09', '–']
    """
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value + 0.0:.3g}"


def write_page(template: str, path: Path, **context: Any) -> None:
    """Fill a template that extends `base.html`, which needs a `title`. All text is escaped."""
    page = _templates().get_template(template).render(context)
    with whole_file(path) as staged:
        staged.write_text(page, encoding="utf-8", errors="replace")  # file names may not be UTF-8


def new_figure(width: float = 7.0, height: float = 4.0) -> "Figure":
    """An empty figure (inches) that pyplot does not know. Give users' text `parse_math=False`."""
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=_DOTS_PER_INCH, layout="constrained")


def png(figure: "Figure") -> bytes:
    """The figure, fine enough for print."""
    picture = io.BytesIO()
    _save(figure, picture, format="png", dpi=_PRINT_DOTS_PER_INCH)
    return picture.getvalue()


def check_picture(path: Path) -> None:
    """Refuse a path whose extension names no picture format."""
    if path.suffix.lower() not in PICTURE_FORMATS:
        raise InputError(f"{path}: a picture's name must end in {', '.join(PICTURE_FORMATS)}")


def save_figure(figure: "Figure", path: Path) -> None:
    """Write the figure whole or not at all, in the format that the extension names."""
    check_picture(path)
    with whole_file(path) as staged:
        _save(figure, staged, format=path.suffix[1:])


def _save(figure: "Figure", target: Path | io.BytesIO, **options: Any) -> None:
    with warnings.catch_warnings():
        # A letter that the font lacks shows as a box, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not")
        figure.savefig(target, **options)


@cache
def _templates() -> "jinja2.Environment":
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("netf_cli.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # A page is filled once, so folding its constants only costs time.
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=number, colour=colour, thousands="{:,}".format)
    return templates

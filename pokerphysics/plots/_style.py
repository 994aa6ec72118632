"""The one style that every plot shares. Nothing here needs a display or touches pyplot."""

import io
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.files import check_writable, checked_path, write_atomically
from pokerphysics._support.postponed import postponed
from pokerphysics._support.types import FilePath

# The palette of Okabe and Ito (2008), which stays distinct under the common colour blindnesses.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY = "#CC79A7", "#56B4E9", "#555555"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY)

# Each format, with the metadata to leave out so that the same plot gives the same bytes.
_FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


def check_result(result: object, kind: type, maker: str) -> None:
    """Refuse a `result` that is not of the `kind` that the function named `maker` returns."""
    if not isinstance(result, kind):
        raise InputError(f"this plot needs the result of {maker}; got {checks.shown(result)}")


def panels(
    count: int, axes: Axes | Sequence[Axes] | None = None, size: tuple[float, float] = (4.8, 3.7)
) -> list[Axes]:
    """The caller's `axes`, or `count` new ones of `size` inches: in one row, or 4 or 6 in two."""
    if axes is not None:
        given = list(np.ravel(np.array(axes, dtype=object)))
        if len(given) != count or not all(isinstance(ax, Axes) for ax in given):
            raise InputError(f"this plot has {count} panels; pass {count} Matplotlib axes")
        return given
    rows, columns = (2, count // 2) if count in (4, 6) else (1, count)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    made = list(figure.subplots(rows, columns, squeeze=False).flat)
    for ax in made:
        ax.set_prop_cycle(color=COLOURS)
        ax.spines[["top", "right"]].set_visible(False)
        ax.grid(color="0.92", linewidth=0.8)
        ax.set_axisbelow(True)
    return made


def label(ax: Axes, x: str, y: str, title: str = "") -> None:
    """Label both axes, and add a legend if anything drawn has a label."""
    ax.set(xlabel=x, ylabel=y)
    ax.set_title(title, loc="left", fontsize="medium")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=False, fontsize="small")


def check_plot_path(path: FilePath) -> str:
    """Return the image format that `path` asks for, or refuse the path."""
    suffix = checked_path(path).suffix.lower().removeprefix(".")
    if suffix not in _FORMATS:
        raise InputError(f"cannot draw to {path}: end the file name with .png, .svg or .pdf")
    check_writable(path)
    return suffix


def render(axes: Axes | Sequence[Axes], image_format: str) -> bytes:
    """The figure that holds `axes`, as the bytes of a PNG, SVG or PDF file."""
    figure = (axes if isinstance(axes, Axes) else axes[0]).figure.figure
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "pokerphysics"}):
        figure.savefig(buffer, format=image_format, dpi=130, metadata=_FORMATS[image_format])
    return buffer.getvalue()


def save(axes: Axes | Sequence[Axes], path: FilePath) -> None:
    """Write the figure that holds `axes` to a PNG, SVG or PDF file, atomically."""
    with postponed():
        write_atomically(path, render(axes, check_plot_path(path)))

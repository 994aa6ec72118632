"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

from pokerphysics._support.errors import InputError


def writable(path: Path | None) -> Path | None:
    """Refuse an output path before the computation rather than after it."""
    if path is not None:
        from pokerphysics._support.files import check_writable

        check_writable(path)
    return path


def _drawable(path: Path | None) -> Path | None:
    if path is not None:
        from pokerphysics.plots._style import check_plot_path

        check_plot_path(path)
    return path


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of tables.")]
Csv = Annotated[
    Path | None,
    typer.Option("--csv", metavar="FILE", callback=writable, help="Write the table as CSV."),
]
Plot = Annotated[
    Path | None,
    typer.Option("--plot", metavar="FILE", callback=_drawable, help="Draw a PNG, SVG or PDF."),
]
Seed = Annotated[int, typer.Option("--seed", min=0, help="Seed of the random numbers.")]


def numbers(option: str, text: str) -> list[float]:
    """The numbers in the comma-separated value of an option."""
    try:
        return [float(item) for item in text.split(",")]
    except ValueError:
        raise InputError(
            f"{option} takes numbers separated by commas, such as 1,2.5,10; got {text!r}"
        ) from None


def count(option: str, text: str) -> int:
    """A number of players as people write it: 10112 or 10,112."""
    from pokerphysics._readers import parse_amount

    amount = parse_amount(option, text)
    if not amount.is_integer():
        raise InputError(f"{option} takes a whole number; got {amount:g}")
    return int(amount)

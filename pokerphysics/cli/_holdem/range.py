"""The ``range`` command."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from pokerphysics import plots
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.holdem import Board, Dead, Dialect, spaced
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, report, show

if TYPE_CHECKING:
    from pokerphysics._support.types import Array


def command(
    hands: Annotated[
        list[str],
        typer.Argument(metavar="RANGE", help="Such as 55+,ATs+,A5s-A2s,AhKh,QQ:0.5 or 15%."),
    ],
    add: Annotated[
        list[str] | None, typer.Option("--add", metavar="RANGE", help="First add these hands.")
    ] = None,
    intersect: Annotated[
        list[str] | None, typer.Option("--intersect", metavar="RANGE", help="Then keep only these.")
    ] = None,
    remove: Annotated[
        list[str] | None, typer.Option("--remove", metavar="RANGE", help="Then take these away.")
    ] = None,
    board: Board = "",
    dead: Dead = "",
    dialect: Dialect = "standard",
    as_json: Json = False,
    csv_path: Csv = None,
    plot: Plot = None,
) -> None:
    """Count a hold'em range, and show it in compact form and as a grid.

    The JSON and CSV list each combo with its weight.

    Example: `pokerphysics range "55+,ATs+,KQo" --remove AA --dead Ah`
    """
    from pokerphysics.holdem import Range, _cards
    from pokerphysics.holdem._range import surviving_weights

    result = Range(" ".join(hands), dialect=dialect)
    if not result:
        raise InputError("the range is empty; give at least one hand, such as QQ+")
    for operation, texts in (
        (Range.__or__, add),
        (Range.__and__, intersect),
        (Range.__sub__, remove),
    ):
        for text in texts or ():
            result = operation(result, Range(text, dialect=dialect))
    seen = _cards.disjoint_union(_cards.seen_cards(_cards.read_board(board, (0, 3, 4, 5)), dead))
    blockers = _cards.names(_cards.cards_in(seen))
    if result:
        surviving_weights("the range", result, seen)
    live = result.without(blockers)
    if plot is not None:
        plots.save(plots.range_grid(result, dead=blockers), plot)
    summary = [
        Item("range", "range", str(result), spaced),
        Item("shorthand", "in shorthand", result.notation(dialect="shorthand"), spaced),
        Item("blockers", "blockers" if blockers else None, blockers),
        Item("combos", "combos", len(live), ","),
        Item("weighted_combos", "combos by weight", live.count(), ",.6g"),
        Item("percent", "share of possible hands", result.percent(dead=blockers), "{:.4g}%".format),
    ]
    table = [Item("combo", None, live.combos), Item("weight", None, live.weights)]
    report("Hold'em range", summary, table, as_json=as_json, csv_path=csv_path)
    if not as_json:
        show(_grid(result.grid(dead=blockers)))


def _grid(shares: "Array") -> Text:
    """The 13 × 13 grid, readable with or without colour."""
    from pokerphysics.holdem._cards import HAND_NAMES

    text = Text()
    for cell, (name, share) in enumerate(zip(HAND_NAMES, shares.flat, strict=True)):
        text.append("\n  " if cell % 13 == 0 else " ")
        if share == 0:
            text.append(" .  ", "dim")
        elif share == 1:
            text.append(f"{name:4}", "reverse")
        else:
            text.append(f"{name + '*':4}")
    if ((shares > 0) & (shares < 1)).any():
        text.append("\n\n  * in part: some of the live combos, or a weight under 1")
    return text

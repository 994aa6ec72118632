"""Options and items that the hold'em commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics.cli._shared.output import Item

if TYPE_CHECKING:
    from pokerphysics.holdem import DrawOdds

Board = Annotated[
    str,
    typer.Option("--board", metavar="CARDS", help="The board, such as Qh7h2c.", show_default=False),
]
Dead = Annotated[
    str,
    typer.Option("--dead", metavar="CARDS", help="Cards that are out of play.", show_default=False),
]
Dialect = Annotated[
    str,
    typer.Option("--dialect", metavar="NAME", help="standard, or shorthand: A85 is A8o+ and A5s+."),
]
BET = typer.Option("--bet", metavar="CHIPS", help="The bet in chips, or of the pot, such as 75%.")
POT = typer.Option("--pot", metavar="CHIPS", help="The pot before the bet.")


def draw_items(odds: "DrawOdds") -> list[Item]:
    """The exact chances of hitting, each beside its estimate by the rule of 4 and 2."""
    return [
        Item("outs", "outs", odds.outs),
        Item("unseen", "unseen cards", odds.unseen),
        Item(
            "next_card",
            "hit on the next card",
            odds.next_card,
            f"{{:.2%}} (rule of 4 and 2: {odds.next_card_by_rule:.0%})".format,
        ),
        Item(
            "by_river",
            "hit by the river",
            odds.by_river,
            f"{{:.2%}} (rule of 4 and 2: {odds.by_river_by_rule:.0%})".format,
        ),
        Item("next_card_by_rule", None, odds.next_card_by_rule),
        Item("by_river_by_rule", None, odds.by_river_by_rule),
    ]


def bet_notes(pot: str | None, bet: str | None) -> list[str]:
    """A note on a bet such as 1/2, by which its writer may have meant half of the pot."""
    if bet is None or "/" not in bet or pot == "1":
        return []
    return [f"The bet is {bet} of a chip. Write a share of the pot like --bet 50%."]


def spaced(notation: str) -> str:
    """A range's notation, with spaces at which a terminal can wrap it."""
    return notation.replace(",", ", ") or "empty"


def yes_or_no(value: bool) -> str:
    """A flag, as the terminal shows it."""
    return "yes" if value else "no"

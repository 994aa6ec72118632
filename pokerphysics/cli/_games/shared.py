"""Options and fields that the game commands share. Numbers stay text, to be read exactly."""

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerphysics.cli._shared.output import Item

if TYPE_CHECKING:
    from pokerphysics.games import Grade

BetInAntes = Annotated[
    str, typer.Option("--bet", metavar="ANTES", help="The bet in antes, such as 2, 1/2 or 0.75.")
]

VALUE = "value to the first player"


def exact(number: Fraction) -> str:
    """A fraction, with its decimal beside it."""
    return str(number) if number.denominator == 1 else f"{number}  ({float(number):.6g})"


def value_fields(value: Fraction, unit: str) -> list[Item]:
    """The value of a game, with a decimal twin for programs that read the JSON."""
    return [
        Item("value", f"{VALUE}, {unit}", value, exact),
        Item("value_decimal", None, float(value)),
    ]


def grade_fields(
    grade: "Grade[Any, Any, Any]", style: str | Callable[[Any], str] = exact
) -> list[Item]:
    """What a user's own strategies are worth."""
    return [
        Item("own_value", "value with your strategy", grade.value, style),
        Item(
            "bettor_exploitability",
            "betting is exploitable for",
            grade.bettor_exploitability,
            style,
        ),
        Item(
            "caller_exploitability",
            "calling is exploitable for",
            grade.caller_exploitability,
            style,
        ),
    ]

"""Borel's poker, La Relance: von Neumann's game with a fold in place of the check."""

from dataclasses import dataclass
from fractions import Fraction

from pokerphysics import formulas
from pokerphysics._support.rational import Number, rational
from pokerphysics._support.stored import Stored


@dataclass(frozen=True)
class BorelSolution(Stored):
    """The equilibrium of Borel's game.

    Attributes
    ----------
    bet
        The size of the bet, in antes.
    bet_above
        The first player bets the hands above this one, and folds the rest.
    call_above
        The second player calls with the hands above this one.
    value
        The first player's expected net gain, in antes a deal. It is never positive.
    """

    bet: Fraction
    bet_above: Fraction
    call_above: Fraction
    value: Fraction


def borel(bet: Number = 1) -> BorelSolution:
    """Solve Borel's game exactly.

    Both players ante 1 and draw a hand uniformly from [0, 1]. The first folds or bets; the second
    calls or folds. Of the bettor's many optimal strategies, the threshold is the undominated one.

    Parameters
    ----------
    bet
        The size of the bet, in antes. Text such as "1/2" is read exactly.
    """
    size = rational("bet", bet)
    return BorelSolution(
        bet=size,
        bet_above=formulas.borel_bet(size),
        call_above=formulas.borel_call(size),
        value=formulas.borel_value(size),
    )

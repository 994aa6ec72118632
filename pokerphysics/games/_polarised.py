"""The polarised river: the nuts or nothing, against a hand that beats only a bluff."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.rational import SMALLEST, Number, pot_and_bet, probability
from pokerphysics._support.stored import Stored
from pokerphysics.games._check_or_bet import CheckOrBet
from pokerphysics.games._showdown import Hands


@dataclass(frozen=True)
class PolarisedSolution(Stored):
    """The equilibrium of the polarised game. The nuts always bet.

    Attributes
    ----------
    pot, bet, nuts
        As given to `polarised`.
    bluff_frequency
        How often the bettor bets a worthless hand.
    bluff_share
        The share of all bets that are bluffs.
    call_frequency
        How often the caller calls a bet.
    value
        The bettor's expected net gain in chips, if each player has put in half of the pot.
    exploitability
        The mean of what the two players could gain by a best response, in rational arithmetic.
    """

    pot: Fraction
    bet: Fraction
    nuts: Fraction
    bluff_frequency: Fraction
    bluff_share: Fraction
    call_frequency: Fraction
    value: Fraction
    exploitability: Fraction


def polarised(pot: Number, bet: Number, *, nuts: Number = Fraction(1, 2)) -> PolarisedSolution:
    """Solve the game behind the minimum defence frequency and the bluff ratio, exactly.

    The bettor bluffs just enough to make a call break even, and the caller defends just enough to
    make a bluff break even. A bettor with too few worthless hands for that bets them all, and the
    caller must then always fold.

    Parameters
    ----------
    pot
        The pot before the bet, in chips.
    bet
        The size of the bet, in chips or as a share of the pot such as "75%".
    nuts
        The probability that the bettor holds the winning hand; above 0.
    """
    chips, size = pot_and_bet(pot, bet)
    strong = probability("nuts", nuts, at_least=SMALLEST)
    weak = 1 - strong
    bluffs = strong * formulas.bluff_to_value_ratio(chips, size)
    if bluffs <= weak:
        bluff, call = bluffs / weak, formulas.minimum_defence_frequency(chips, size)
    else:
        bluff, call = Fraction(1), Fraction(0)
    bettor, caller = _hands({0: weak, 2: strong}), _hands({1: Fraction(1)})
    game = CheckOrBet(bettor, caller, signs=(1,), ante=chips / 2, bet=size, unit=1)
    bets, calls = np.array([bluff, 1]), np.array([call])
    return PolarisedSolution(
        pot=chips,
        bet=size,
        nuts=strong,
        bluff_frequency=bluff,
        bluff_share=bluff * weak / (bluff * weak + strong),
        call_frequency=call,
        value=game.value(bets, calls),
        exploitability=game.exploitability(bets, calls),
    )


def _hands(weights: dict[int, Fraction]) -> Hands:
    """Hands that do not block each other, from the weight of each strength."""
    one_group = np.zeros((len(weights), 1), dtype=np.int64)
    return Hands(np.array(list(weights.values())), np.array(list(weights)), one_group)

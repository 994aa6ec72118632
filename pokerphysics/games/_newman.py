"""Newman's poker: von Neumann's game in which the first player chooses the size of the bet."""

import math
from dataclasses import dataclass
from fractions import Fraction

from pokerphysics import formulas
from pokerphysics._support.rational import Number, probability, rational
from pokerphysics._support.stored import Stored


@dataclass(frozen=True)
class NewmanSolution(Stored):
    """The equilibrium of Newman's game. Bets are in antes.

    Each size is bet by one strong hand and by one bluff, so the size does not tell them apart.

    Attributes
    ----------
    bluff_below, raise_above
        The first player bets the hands below the one and above the other, and checks the rest.
    value
        The first player's expected net gain, in antes a deal.
    """

    bluff_below: Fraction
    raise_above: Fraction
    value: Fraction

    def value_hand(self, bet: Number) -> Fraction:
        """The strong hand that makes this bet."""
        return Fraction(formulas.newman_value_hand(rational("bet", bet)))

    def bluff_hand(self, bet: Number) -> Fraction:
        """The weak hand that makes this bet."""
        return Fraction(formulas.newman_bluff_hand(rational("bet", bet)))

    def call_above(self, bet: Number) -> Fraction:
        """The second player calls this bet with the hands above this one."""
        return Fraction(formulas.newman_call(rational("bet", bet)))

    def bet(self, hand: Number) -> float:
        """The size to bet with a hand from 0 to 1: 0 for a check, and infinite at either end."""
        from scipy.optimize import brentq

        held = probability("hand", hand)
        if self.bluff_below <= held <= self.raise_above:
            return 0.0
        if held in (0, 1):
            return math.inf
        is_bluff = held < self.bluff_below
        hand_of = formulas.newman_bluff_hand if is_bluff else formulas.newman_value_hand

        def miss(size: float) -> float:
            return float(hand_of(Fraction(size)) - held)

        limit = 1.0
        while miss(0) * miss(limit) > 0:
            limit *= 2
        return float(brentq(miss, 0, limit, xtol=1e-300, maxiter=1000))


def newman() -> NewmanSolution:
    """Solve Newman's game exactly.

    Both players ante 1 and draw a hand uniformly from [0, 1]. The first checks or bets any amount;
    the second calls or folds. The bluffs may be matched to sizes in many ways. Here the weakest
    hand bets the most.
    """
    return NewmanSolution(*formulas.newman_check_range(), value=formulas.newman_value())
